import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index.guide import Guides
from nlp.question.request import When
from tests.corpora import place


@pytest.fixture(scope="module")
def parse(home_of):
    cities = ["Phoenix"] * 12 + ["Pheonix"] + ["Mesa", "Surprise", "Glendale"] * 3
    places = [
        place(f"Spot {n}", city=city, categories="Thai, Sports Bars", postal_code="85004")
        for n, city in enumerate(cities)
    ]
    places += [
        place("Kumquat Lounge"),
        *(place("Burger Baron", business_id=f"b{n}") for n in range(4)),
    ]
    return Guides(home_of(places).imported).current().parser.parse


@pytest.mark.parametrize(
    ("text", "diets", "allergens"),
    [
        ("wife can't do gluten", "gluten_free", ""),
        ("gf tacos", "gluten_free", ""),
        ("tacos with my gf", "", ""),
        ("my gf is gf", "gluten_free", ""),
        ("gluten and dairy free", "gluten_free dairy_free", ""),
        ("no meat, dairy or eggs", "vegan", ""),
        ("I don't eat meat or fish", "vegetarian", ""),
        ("used to be vegetarian", "", ""),
        ("doesn't have to be kosher", "", ""),
        ("can't eat anything that isn't halal", "halal", ""),
        ("allergic to gluten and sesame", "gluten_free allergy", "sesame"),
        ("dairy allergy", "allergy", "milk"),
        ("cheese wrecks my stomach", "dairy_free", ""),
        ("he can't have shrimp", "allergy", "shellfish"),
        ("no seafood please", "", ""),
        ("nut free bakery", "allergy", "peanut tree_nut"),
        ("🚫🥜", "allergy", "peanut"),
        ("no nut allergy here", "", ""),
        ("hay fever allergies, need soup", "", ""),
        ("vegitarian, glutin free", "vegetarian gluten_free", ""),
        ("tempeh tacos", "", ""),
        ("gluten free take away", "gluten_free", ""),
        ("vegan no more than $20", "vegan", ""),
        ("no nuts for my son", "allergy", "peanut tree_nut"),
        ("I'm nuts about soup", "", ""),
        ("anything but gluten", "gluten_free", ""),
        ("I don't want dairy", "dairy_free", ""),
        ("don't forget my peanut allergy", "allergy", "peanut"),
        ("that one isn't vegan", "vegan", ""),
        ("no halal options?", "halal", ""),
        ("are there no vegan restaurants here?", "vegan", ""),
        ("it doesn't have gluten free pasta", "gluten_free", ""),
        ("I'm not gluten free", "", ""),
        ("I don't have allergies", "", ""),
        ("sushi with gf soy sauce", "gluten_free", ""),
        ("allergic to peas, quince and eggs", "allergy", "egg"),
        ("allergy: eggs and fish", "allergy", "egg fish"),
        ("allergic to raw fish", "allergy", "fish"),
        ("peanut allergy, fish tacos", "allergy", "peanut"),
        ("is it kosher to eat tacos for breakfast", "", ""),
        ("don't send me to a vegan cafe", "", ""),
        ("diary free", "dairy_free", ""),
        ("peanut safe thai", "allergy", "peanut"),
        ("is the shrimp safe?", "", ""),
        ("somewhere that doesn't use peanut oil", "allergy", "peanut"),
        ("fries not cooked in peanut oil", "allergy", "peanut"),
        ("we have to stay away from eggs", "allergy", "egg"),
        ("keep our daughter away from sesame", "allergy", "sesame"),
        ("he gets hives from eggs", "allergy", "egg"),
        ("pad thai with peanuts", "", ""),
        ("shrimp to die for, near the hospital", "", ""),
        ("allergic to peanuts not tree nuts", "allergy", "peanut"),
        ("he's not allergic to tree nuts, only peanuts", "allergy", "peanut"),
        ("cholov yisroel pizza", "kosher", ""),
        ("pareve dessert", "kosher", ""),
        ("almond milk latte since I can't have dairy", "dairy_free", ""),
        ("seafood safe for celiacs", "gluten_free", ""),
        ("I would kill for a pecan pie", "", ""),
        ("I can't stay away from pecan pie", "", ""),
        ("vegan, not worried about nuts", "vegan", ""),
        ("not allergic to gluten, just dairy free", "dairy_free", ""),
        ("no " + "nuts " * 100, "allergy", "peanut tree_nut"),
    ],
)
def test_diets(parse, text, diets, allergens):
    request = parse(text).request
    assert (set(request.diets), set(request.allergens)) == (
        set(diets.split()),
        set(allergens.split()),
    )


@pytest.mark.parametrize(
    ("text", "guests"),
    [
        ("my coworker Sam needs gluten free and I'm vegan", ("gluten_free",)),
        ("taking my boss out. He keeps kosher", ("kosher",)),
        ("my friend is vegan, somewhere for both of us", ("vegan",)),
        ("my friend and I are both vegan", ()),
        ("out with my friend, they need to have gluten free options", ()),
        ("out with a friend and my son. He has an egg allergy", ()),
    ],
)
def test_whose_need_it_is(parse, text, guests):
    assert parse(text).request.guests == guests


def test_another_persons_correction_denies_the_diner_nothing(parse):
    assert parse("my friend is allergic to eggs, not peanuts").denied_diets == ()
    assert parse("I'm allergic to eggs, not peanuts").denied_diets == ("peanut",)


def test_telling_of_a_need_leaves_no_words_to_search_for(parse):
    assert parse("my 6 year old was diagnosed celiac last year, we keep kosher").request.topic == ""


def test_an_allergen_outside_the_nine_is_kept_apart(parse):
    request = parse("allergic to peanuts and quince, want thai or pizza").request
    assert (request.allergens, request.other_allergens) == (("peanut",), ("quince",))
    assert request.topic == "thai pizza"


@pytest.mark.parametrize(
    ("text", "cities", "missing"),
    [
        ("tacos phx", ["Phoenix"], []),
        ("tacos in pheonix", ["Phoenix"], []),
        ("tacos glendael", ["Glendale"], []),
        ("mesa or glendale", ["Mesa", "Glendale"], []),
        ("philly cheesesteak in Mesa", ["Mesa"], []),
        ("chicago style pizza", [], []),
        ("buffalo wings", [], []),
        ("surprise me", [], []),
        ("a surprise for my wife", [], []),
        ("pizza surprise", ["Surprise"], []),
        ("I live in Mesa but want sushi in Phoenix", ["Phoenix"], []),
        ("left Mesa, now in Atlanta", [], ["Atlanta"]),
        ("tacos glen dale", ["Glendale"], []),
        ("over from Leeds and hungry", [], []),
        ("in Mesa, not Phoenix", ["Mesa"], []),
        ("sushi in Tucson", [], ["Tucson"]),
        ("denver sushi", [], ["Denver"]),
        ("sushi in tuscon", [], ["Tucson"]),
        ("tacos in Glendale, CA", [], ["Glendale"]),
        ("barbecue in Texas", [], ["Texas"]),
        ("somewhere nice for reading", [], []),
        ("tacos 90210", [], ["90210"]),
        ("tacos in Arizona", ["Phoenix", "Mesa", "Surprise", "Glendale"], []),
    ],
)
def test_places(parse, text, cities, missing):
    found = parse(text).locations
    assert {key for keys in found.cities for key in keys} == {f"{city}, AZ" for city in cities}
    assert [name for name, _ in found.missing] == missing


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cheap", {"max_price": 2}),
        ("won't break the bank", {"max_price": 2}),
        ("not too expensive", {"max_price": 2}),
        ("under $10", {"max_price": 1}),
        ("under 25", {"max_price": 2}),
        ("$$$", {"min_price": 3, "max_price": 3}),
        ("at least 4 stars", {"min_stars": 4}),
        ("no chains", {"no_chains": True}),
        ("not too loud", {"aspects": ("noise",)}),
        ("no kids", {}),
        ("within two miles", {"radius_km": pytest.approx(3.22, abs=0.01)}),
        ("85004", {"district": "85004"}),
        ("open now", {"when": When(day="today", minute="now")}),
        ("open Sunday at 9", {"when": When(day=6, minute=21 * 60)}),
        ("open sat at 1am", {"when": When(day=5, minute=25 * 60)}),
        ("monday morning at 7:30", {"when": When(day=0, minute=450)}),
    ],
)
def test_limits(parse, text, expected):
    stated = parse(text).request.stated()
    assert {name: value for name, value in stated.items() if name != "topic"} == expected


@pytest.mark.parametrize(
    ("text", "cuisines", "dishes", "excluded"),
    [
        ("thai", ["Thai"], [], []),
        ("pad thai", [], ["pad thai"], []),
        ("french toast", [], ["french toast"], []),
        ("🌮🌮", [], ["tacos"], []),
        ("lobster tacos", [], ["lobster tacos"], []),
        ("wings, not a sports bar", [], ["wings"], ["Sports Bars"]),
        ("neither thai nor pizza", [], [], ["Thai", "pizza"]),
        ("had thai yesterday, want tacos", [], ["tacos"], ["Thai"]),
        ("anything but thai or pizza", [], [], ["Thai", "pizza"]),
        ("burgers but not Burger Baron", [], ["burgers"], ["burger baron"]),
    ],
)
def test_foods(parse, text, cuisines, dishes, excluded):
    request = parse(text).request
    found = (request.cuisines, request.dishes, request.excluded)
    assert [[food.label for food in foods] for foods in found] == [cuisines, dishes, excluded]


@pytest.mark.parametrize(
    ("text", "branches"),
    [
        ("is Kumquat OK for vegans?", [1]),
        ("tell me about kumqat lounge", [1]),
        ("closest burger baron", [4]),
        ("compare Kumquat Lounge and Burger Baron", [1, 4]),
        ("somewhere like Burger Baron", [4]),
        ("better burgers than Burger Baron", []),
        ("is Kumquat Palace open", []),
    ],
)
def test_names(parse, text, branches):
    assert [len(places) for places in parse(text).named] == branches


@pytest.mark.parametrize(
    ("text", "strict", "guests"),
    [
        ("gluten free", "", ""),
        ("celiac", "gluten_free", ""),
        ("gluten allergy", "gluten_free", ""),
        ("egg allergy, curry, mild", "egg", ""),
        ("egg allergy, somewhere not too serious, no preference on food", "egg", ""),
        ("mild egg allergy and a soy allergy", "soy", ""),
        ("coeliac but not strict", "", ""),
        ("coeliac with a mild egg allergy", "gluten_free", ""),
        ("severe peanut allergy mild egg allergy", "peanut", ""),
        ("not a mild peanut allergy", "peanut", ""),
        ("coeliac sushi, budget is not strict", "gluten_free", ""),
        ("my egg allergy is only mild", "", ""),
        ("my friend is vegan and allergic to soy", "soy", "vegan soy"),
        ("my friend is vegan and I'm halal", "", "vegan"),
        ("strictly halal and vegetarian", "halal", ""),
        ("my son is coeliac", "gluten_free", ""),
        ("taking a vegan friend out", "", "vegan"),
        ("I'm vegan and my boss has a sesame allergy", "sesame", "sesame"),
        ("my friend and I are vegan", "", ""),
        ("I'm kosher, dinner with a friend", "", ""),
        ("vegan dinner with friends", "", ""),
        ("celiac, meeting a client", "gluten_free", ""),
        ("my colleague can't have shrimp", "shellfish", "shellfish"),
        ("somewhere for a friend who is halal", "", "halal"),
    ],
)
def test_how_strict_a_need_is_and_whose(parse, text, strict, guests):
    request = parse(text).request
    assert (" ".join(request.strict), " ".join(request.guests)) == (strict, guests)


@pytest.mark.parametrize(
    ("text", "for_me"),
    [
        ("what would I like near me?", True),
        ("somewhere new I'd love in Mesa", True),
        ("any recommendations?", True),
        ("I'd like, um, tacos", False),
        ("what I would like is thai", False),
        ("recommend a thai place", False),
    ],
)
def test_asking_for_recommendations(parse, text, for_me):
    assert parse(text).request.for_me is for_me


PIECES = """no not in gf vegan allergic to nuts mesa $ 9 25:99 99999999999999999999
at under stars miles open sunday , and or
the first 2 save compare kumquat tacos 🌮 ² ٣ · ' \\ ( [ * is ok w/ - İ"""


@settings(max_examples=max(400, settings().max_examples))
@given(st.text() | st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join))
def test_any_text_gives_a_request_that_can_be_stored(parse, text):
    request = parse(text).request
    assert request.model_validate_json(request.model_dump_json()) == request


NEEDS = {
    "vegan": "vegan",
    "gluten-free": "gluten_free",
    "halal": "halal",
    "I'm coeliac": "gluten_free",
    "allergic to shellfish": "shellfish",
    "my son has a peanut allergy": "peanut",
}
WISHES = ["thai", "cheap", "not loud", "no chains", "open sunday", "with a patio", "4+ stars"]


@given(
    st.lists(st.sampled_from([*NEEDS, *WISHES]), unique=True, max_size=6).flatmap(
        lambda parts: st.permutations([*parts, "in Mesa"])
    ),
    st.sampled_from([", ", ". ", "\n", "; "]),
    st.sampled_from([str, str.upper, str.title]),
)
def test_no_order_or_letter_case_loses_a_need_or_the_city(parse, parts, between, cased):
    question = parse(cased(between.join(parts)))
    assert set(question.request.needs) == {NEEDS[part] for part in parts if part in NEEDS}
    assert question.locations.cities == [["Mesa, AZ"]]
