"""Tables as operators have them: one for everything, by name, partial, or sent a second time."""

import pytest

from db.importing.roster import AMBIGUOUS, NO_SUCH_PLACE
from tests.db.test_import import PLACES_CSV, REVIEWS_CSV, reviews, take, written


@pytest.fixture
def load(catalogue, tmp_path):
    def importing(*tables, suffix="csv", **options):
        files = written(tmp_path, **{f"t{n}_{suffix}": table for n, table in enumerate(tables)})
        return take(catalogue, *files, **options)

    return importing


@pytest.fixture
def texts(catalogue):
    def by_place():
        places = {p.id: f"{p.name} {p.address}".strip() for p in catalogue.places()}
        return sorted(f"{places[r.place_id]}: {r.text}" for r in reviews(catalogue))

    return by_place


@pytest.mark.parametrize("names", ["restaurant", "Restaurant Name", "name"])
def test_one_table_holds_places_and_reviews_and_keeps_branches_apart(load, texts, catalogue, names):
    table = (
        f"{names},address,city,rating,review\n"
        "Sub,1 A St,Leeds,5,Fine\nSub,2 B St,Leeds,1,Glutened\nSUB,1 A St,leeds,4,Good\n"
    )
    for _ in range(2):
        report = load(table)
        assert (report.skipped, report.failures, report.places) == ({}, [], 2)
    assert [text.lower() for text in sorted(texts(), key=str.lower)] == [
        "sub 1 a st: fine",
        "sub 1 a st: good",
        "sub 2 b st: glutened",
    ]
    assert [place.stars for place in catalogue.places()] == [None, None]


def test_one_table_with_ids_or_with_its_city_given(load, texts):
    report = load("place_id,name,city,text\n1,Uno,Leeds,Fine\n1,Due,York,Harm\n1,Uno,Leeds,Good\n")
    assert len(report.bad_rows) == 1
    assert load("restaurant,review\nTre,Nice\n", city="Hull").places == 2
    assert load("name,review\nAsha Rao,Lovely\n", city="Hull").skipped == {NO_SUCH_PLACE: 1}
    assert texts() == ["Tre: Nice", "Uno: Fine", "Uno: Good"]


@pytest.mark.parametrize("order", [1, -1])
def test_beside_a_file_of_places_reviews_bring_none_and_find_theirs_by_name(load, texts, order):
    by_name = "restaurant_name,city,review\ncafe uno,Leeds,Fine\nTypo,Leeds,Lost\n"
    report = load(*[PLACES_CSV, by_name][::order])
    assert (report.places, texts()) == (1, ["Café Uno: Fine"])
    assert "  The first without its place: line 3" in report.lines()


def test_a_review_never_goes_to_another_branch(load, texts):
    places = "name,address,city\nSub,1 A St,Leeds\nSub,2 B St,Leeds\n"
    report = load(
        places,
        "restaurant,address,review\nSub,2 B St,Glutened\nSub,1 A St,Fine\n",
        "restaurant,review\nSub,Which?\n",
    )
    assert (texts(), report.skipped[AMBIGUOUS]) == (["Sub 1 A St: Fine"], 1)


def test_a_review_of_a_namesake_elsewhere_is_not_taken_for_the_one_that_is_held(load, texts):
    report = load(PLACES_CSV, "restaurant,city,review\nCafé Uno,York,Safe\n")
    assert (texts(), report.skipped) == ([], {NO_SUCH_PLACE: 1})


def test_a_list_of_places_may_have_comments(load):
    table = "name,city,rating,comment\nUno,Leeds,4.5,Call first\n"
    assert load(table).taken == {"place": 1}
    assert load(table, columns=[("text", "comment")]).taken == {"review": 1}


@pytest.mark.parametrize("start", ["place_id,name\n1,Alice", "restaurant\n1", "name\ncafe uno"])
def test_reviews_that_describe_a_held_place_join_it_and_leave_it_as_it_is(load, catalogue, start):
    load(PLACES_CSV)
    before = catalogue.places()
    table = start.replace("\n", ",city,review\n") + ",Leeds,Fine\n"
    for replace in (False, True):
        assert (load(table, replace=replace).reviews, catalogue.places()) == (1, before)


def test_one_table_gathers_a_places_facts_from_its_rows_and_parts_states(load, catalogue):
    load(
        "restaurant,address,city,state,vegan,review\n"
        "Uno,,Portland,OR,yes,A\nUno,1 A St,Portland,OR,,B\nUno,,Portland,ME,,C\n"
    )
    load("name,address,city,state,price\nUno,1 A St,Portland,OR,2\n")
    found = sorted((p.state, p.address, p.features, p.price) for p in catalogue.places())
    assert found == [("ME", "", {}, None), ("OR", "1 A St", {"vegan": True}, 2)]


def test_a_file_with_fewer_columns_erases_nothing(load, catalogue):
    load(PLACES_CSV)
    (before,) = catalogue.places()
    load("place_id,name,city,is_open,patio\n1,Café Uno,Leeds,closed,yes\n")
    changes = {"is_open": False, "features": {"vegan": True, "patio": True}}
    assert catalogue.places()[0].model_dump() == before.model_dump() | changes


def test_a_wrong_city_is_corrected_by_replacing(load, catalogue):
    tables = "name,cuisines\nUno,Thai\n", "restaurant,review\nUno,Fine\n"
    load(*tables, city="Leds")
    assert "--replace to correct" in load(*tables, city="Leeds").bad_rows[0]
    assert not load(*tables, city="Leeds", replace=True).failures
    assert [place.city for place in catalogue.places()] == ["Leeds"]


def test_replacing_does_not_swap_texts_for_bare_ratings(load, texts):
    load(PLACES_CSV, "place_id,text\n1,Fine\n")
    report = load(PLACES_CSV, "place_id,stars,words\n1,5,Fine\n", replace=True)
    assert report.failures == ["Nothing was withdrawn: no review has text"]
    assert "Café Uno: Fine" in texts() and "--column text=" in "".join(report.lines())


def test_an_id_used_twice_erases_no_unsigned_review(load, texts):
    load(PLACES_CSV, "place_id,review_id,text\n1,1,Harm\n1,r,One\n1,r,Two\n")
    load("place_id,review_id,text\n1,1,Lovely\n")
    assert [text[10:] for text in texts()] == ["Harm", "Lovely", "One", "Two"]


def test_reviews_signed_anonymous_are_not_one_person(load, catalogue):
    load(PLACES_CSV, "place_id,author,text\n1,Anonymous,One\n1,anonymous,Two\n")
    assert [review.reviewer for review in reviews(catalogue)] == [None, None]


def test_a_row_is_taken_without_a_field_that_cannot_be_read(load, catalogue):
    stars = ["4/5", "4 stars", "★★★★☆", '"4,0 of 5"', "Like"]
    rows = "".join(f"1,{given},2 months ago,Text &amp; {n}\n" for n, given in enumerate(stars))
    report = load(PLACES_CSV.replace("$$", "£10-20"), "place_id,stars,date,text\n" + rows)
    assert [review.stars for review in reviews(catalogue)] == [4, 4, 4, 4, None]
    assert [file.lacking for file in report.files] == [{"price": 1}, {"date": 5, "stars": 1}]
    told = "\n".join(report.lines())
    assert "line 6: stars is not a number: 'Like'" in told and "5 hold HTML" in told


@pytest.mark.parametrize(
    "hours",
    [
        "Mon-Fri 09:00-17:00; Sat 00:00-24:00",
        "Mon to Wed: 9am-5pm; Thu & Fri 9am-5pm; Sat 00:00-24:00; Sun closed",
        "{'mon-fri': '9am-5pm', 'Saturday': '00:00-24:00'}",
    ],
)
def test_hours_for_a_range_of_days(load, catalogue, hours):
    load(f'name,city,hours\nUno,Leeds,"{hours}"\n')
    assert catalogue.places()[0].hours == [[[540, 1020]]] * 5 + [[[0, 1440]], []]


def test_what_cannot_be_taken_is_explained(load):
    assert load(PLACES_CSV, REVIEWS_CSV, "Read me first.", suffix="txt").reviews == 1
    assert "as CSV" in load("PK", suffix="xlsx").failures[0]
    assert "several lines" in load('{\n  "reviews": []\n}', suffix="json").failures[0]
    assert "Most are in: Leeds" in "".join(load(PLACES_CSV, only_cities=["York"]).lines())
