import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.bot.bot_api import PATIENCE_SECONDS
from tests.bot.serving import SUSHI
from tests.bot.web.conftest import MARKUP

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
PHONE = {"width": 360, "height": 700}
OPTION = "id => echarts.getInstanceByDom(document.getElementById(id)).getOption().series[0]"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Any error, dialog or request to another site fails the test."""
    faults, pages = [], []

    def open_page(web, path="/", **options):
        base = str(web.base_url)
        page = browser.new_page(base_url=base, reduced_motion="reduce", **options)
        pages.append(page)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(base) or faults.append(sent.url))
        page.goto(path)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def test_by_keyboard_from_a_question_to_a_place_with_the_bots_own_warnings(
    visit, web, conversation
):
    page = visit(web)
    for _ in range(6):
        page.keyboard.press("Tab")
    page.keyboard.type(SUSHI)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search*")
    shown = page.inner_text("main")
    assert [line for line in conversation.ask(SUSHI, 6).lines if line.text not in shown] == []
    page.get_by_role("link", name="Velvet Mackerel").press("Enter")
    expect(page.locator(".warning")).to_contain_text("a reaction")
    link = page.get_by_role("link", name="Open in Telegram").get_attribute("href")
    assert conversation.ask(f"/start {link.split('start=')[1]}").lines[0].text == "Velvet Mackerel"
    page.get_by_role("link", name="More like this").click()
    expect(page.locator("main")).to_contain_text("Like Velvet Mackerel")


def test_a_question_without_a_city_is_offered_some_and_then_more(visit, web):
    page = visit(web, "/search?q=dinner")
    page.get_by_role("link", name="Phoenix, AZ").click()
    page.get_by_role("link", name="More", exact=True).click()
    expect(page.locator(".card")).to_have_count(12)
    page.goto("/search?q=dinner in Boston")
    page.get_by_role("link", name="Phoenix, AZ").click()
    expect(page.locator("h1")).to_have_text("The best in Phoenix, AZ")


def test_state_and_city_pages_list_the_best_for_each_diet(visit, web):
    page = visit(web)
    page.get_by_role("link", name="The best in AZ").click()
    expect(page.locator("#kosher + .grid")).to_contain_text("Feldspar")
    page.get_by_role("link", name="Tempe", exact=True).click()
    expect(page.locator("#kosher + .grid")).to_have_text("No place here has evidence for it.")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_phone_and_follows_its_colour_scheme(visit, web, demo_guides, scheme):
    page = visit(web, viewport=PHONE, color_scheme=scheme)
    place = demo_guides.current().place_id_of("velvet-mackerel")
    for path in (
        "/",
        f"/search?q={SUSHI}",
        "/state/AZ",
        f"/place/{place}",
        "/analytics",
        "/review",
        "/docs",
    ):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
        expect(page.locator(".notice")).to_contain_text("fictional")
        ground = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(ground[4:].split(",")[0]) < 128) == (scheme == "dark")


def test_the_charts_are_drawn_and_the_sunburst_zooms(visit, web):
    page = visit(web, "/analytics")
    expect(page.locator(".chart canvas")).to_have_count(page.locator(".chart").count())
    points = {point["name"]: point for point in page.evaluate(OPTION, "scatter")["data"]}
    assert points["⚠ Velvet Mackerel"]["score"] < 50 < points["Paper Heron Sushi"]["score"]
    assert all(p["disappoints"] == (p["stars"] >= 4 and p["score"] < 50) for p in points.values())
    assert len(page.evaluate(OPTION, "graph")["links"]) > 30
    sunburst, side = page.locator("#sunburst"), page.locator("#sunburst").bounding_box()["width"]
    page.evaluate(
        "void echarts.getInstanceByDom(sunburst)"
        ".on('sunburstroottonode', () => { document.title = 'zoomed' })"
    )
    sunburst.click(position={"x": 0.6 * side, "y": 0.5 * side})
    expect(page).to_have_title("zoomed")


def test_markup_in_the_data_stays_text_everywhere(visit, odd_web):
    page = visit(odd_web, "/search?q=vegan tacos")
    page.get_by_role("link", name=MARKUP).click()
    for path in (
        page.url,
        "/search?q=vegan",
        f"/search?q=is {MARKUP} ok",
        "/state/AZ",
        "/analytics?diet=vegan",
    ):
        page.goto(path)
        assert page.locator("img").count() == 0
        assert (
            MARKUP in page.text_content("main") or page.input_value("[name=q]") == f"is {MARKUP} ok"
        )
    page.evaluate(
        "echarts.getInstanceByDom(scatter)"
        ".dispatchAction({type: 'showTip', seriesIndex: 0, dataIndex: 0})"
    )
    assert (page.evaluate(OPTION, "scatter")["data"][0]["name"], page.locator("img").count()) == (
        MARKUP,
        0,
    )


def test_a_draft_is_read_while_it_is_typed(visit, odd_web):
    page = visit(odd_web, "/review")
    page.fill("#draft", "The soup was superb.")
    expect(page.locator("#stars")).to_contain_text("Reads as 5★")
    page.fill(
        "#draft", "The room was lovely. The soup was vile. The curry was filthy. Never again."
    )
    expect(page.locator("#remark")).to_contain_text("pass it to a person")
    expect(page.get_by_role("link", name="Open the bot")).to_be_visible()
    moods = [point["value"] for point in page.evaluate(OPTION, "moods")["data"]]
    assert len(moods) == 4 and moods[0] > 0 > moods[-1]
