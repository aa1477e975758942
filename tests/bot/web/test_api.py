import json
import subprocess
import sys
from pathlib import Path

import pytest

from bot.as_json import reply_json
from bot.conversation import Conversation
from bot.web.guard import LARGEST_BODY
from index.guide import Guides
from tests.bot.serving import SUSHI
from tests.corpora import place

TOKEN = "a-long-enough-token"


def test_search_and_restaurant_give_what_the_bot_knows(web, conversation):
    expected = json.loads(json.dumps(reply_json(conversation.ask(SUSHI, 5))))
    assert web.get("/api/search", params={"q": SUSHI, "n": 5}).json() == expected
    found = web.get("/api/restaurant/velvet-mackerel").json()
    assert found["warnings"] == expected["results"][-1]["warnings"] != []
    assert found["aspects"]["food"]["praise"] > 0


def test_a_reviewers_ratings_and_recommendations(web):
    user = web.get("/random_user").json()["user"]
    rated, offered = (
        web.get(path, params={"user": user, "n": 50}).json() for path in ("/list", "/recommend")
    )
    stars = [place["stars"] for place in rated["results"]]
    assert stars == sorted(stars, reverse=True) != []
    assert offered["predicted"].keys().isdisjoint(place["id"] for place in rated["results"])
    assert len(web.get("/recommend", params={"user": user, "n": 2}).json()["results"]) == 2


def test_no_diners_data_is_reachable(web, chat):
    chat.say("/save Velvet Mackerel to hush")
    for path in ("/list", "/recommend"):
        assert web.get(path, params={"user": chat.diner.id}).status_code == 404
    for text in ("/favourites", "/export", "/forget", "/lists", "/review", "/start list_s0"):
        assert "no memory" in web.get("/api/search", params={"q": text}).json()["message"]


@pytest.mark.parametrize("how", ["params", "data", "json"])
def test_predictions_take_their_review_in_any_usual_way(odd_web, how):
    review = {how: {"review": "The soup was superb. Park behind the bank, and book ahead."}}
    stars, useful, cool = (
        odd_web.post(path, **review).json() for path in ("/stars", "/useful", "/cool")
    )
    assert max(stars["stars"], key=stars["stars"].get) == "5"
    assert (useful["useful"] > 0.3, cool) == (True, {"cool": None})


@pytest.mark.parametrize(
    ("method", "url", "body", "status", "cause"),
    [
        ("GET", "/api/search", None, 422, "q: Field required"),
        ("GET", "/api/search?q=a&n=51", None, 422, "n: Input should be less than or equal to 50"),
        ("GET", "/list?user=%00", None, 422, "user: "),
        ("GET", "/api/restaurant/nowhere", None, 404, "No place"),
        ("GET", "/recommend?user=u01&city=Atlantis", None, 404, "Atlantis"),
        ("GET", "/place/" + "9" * 40, None, 404, "no longer listed"),
        ("GET", "/analytics?diet=gravel", None, 404, "diet"),
        ("POST", "/stars", b"", 422, "Invalid JSON"),
        ("POST", "/funny", b'{"review": "\\ud800"}', 422, "Invalid JSON"),
        ("POST", "/api/analyze", b'{"text": "\\ud800"}', 422, "text: "),
        ("POST", "/api/analyze", b'{"text": "a", "stars": NaN}', 422, "stars: "),
        ("POST", "/api/analyze", b" " * (LARGEST_BODY + 1), 413, "100,000 bytes"),
        ("POST", "/stars", b" " * (LARGEST_BODY + 1), 413, "100,000 bytes"),
    ],
    ids=range(13),
)
def test_a_bad_request_names_its_cause(web, method, url, body, status, cause):
    response = web.request(method, url, content=body, headers={"content-type": "application/json"})
    assert (response.status_code, cause in response.json()["error"]) == (status, True)


def test_loopback_answers_only_to_its_own_name(web):
    assert web.get("/", headers={"host": "elsewhere.example"}).status_code == 403
    assert web.get("/", headers={"host": "localhost:8000"}).status_code == 200


def test_a_token_guards_everything_and_leaves_the_address_bar(serve, conversation):
    web = serve(conversation, token=TOKEN)
    for path in ("/", "/openapi.json", "/static/site.css", "/random_user", "/?token=wrong"):
        assert web.get(path).status_code == 401
    assert web.get("/random_user", headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200
    opened = web.get(f"/search?q=tacos&token={TOKEN}", follow_redirects=True)
    assert (opened.status_code, opened.url.query) == (200, b"q=tacos")


def test_another_address_needs_a_token_or_a_choice(run, demo_home):
    with pytest.raises(SystemExit, match="GOODFORK_WEB_TOKEN, or pass --public"):
        run("web", "--host", "0.0.0.0")


def test_schemathesis_finds_no_server_error(odd_web):
    options = ["--checks", "not_a_server_error", "--max-examples", "25", "--seed", "1"]
    options += ["--suppress-health-check", "too_slow", "--request-timeout", "60"]
    line = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{odd_web.base_url}/openapi.json",
    ]
    done = subprocess.run([*line, *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_reaction_is_never_met_with_gladness(odd_web):
    review = {"review": "The soup was superb and perfect, but my son had an allergic reaction."}
    found = odd_web.post("/api/draft", data=review).json()
    assert (found["unhappy"], "Sorry" in found["remark"]) == (True, True)


def test_a_state_whose_code_is_a_word_can_be_searched(serve, home_of):
    home = home_of([place("Hoosier", "Wonderful vegan tacos.", state="IN")])
    web = serve(Conversation(Guides(home.imported), home.diners))
    assert web.get("/api/search?q=vegan&city=IN").json()["results"][0]["name"] == "Hoosier"


def test_pages_hold_up_without_text_stars_state_or_coordinates(serve, home_of):
    bare = {"state": "", "latitude": None, "longitude": None}
    home = home_of([place("Rated", {"text": ""}, **bare), place("Silent", **bare)])
    web = serve(Conversation(Guides(home.imported), home.diners))
    found = Guides(home.imported).current().place_id_of("silent")
    for path in ("/", "/city/Phoenix", "/search?q=mexican", f"/place/{found}", f"/like/{found}"):
        assert web.get(path).status_code == 200
    assert "Too few reviewers" in web.get("/analytics").text


def test_pages_take_the_names_and_ids_that_the_api_gives(web):
    paths = ["/city/Tempe", "/city/tempe, az", "/state/az", "/state/Arizona"]
    paths += ["/place/velvet-mackerel", "/like/velvet-mackerel"]
    for path in (*paths, "/analytics?city=Tempe&diet=gluten-free"):
        assert web.get(path).status_code == 200, path
    assert [web.get(path).status_code for path in ("/city/Boston", "/place/nope")] == [404, 404]


def test_json_without_its_content_type_is_named_as_the_cause(web):
    assert "Content-Type" in web.post("/stars", content='{"review": "Fine."}').json()["error"]
