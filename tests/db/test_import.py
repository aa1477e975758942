import datetime as dt
import gzip
import io
import json
import tarfile
import zipfile

import pytest

from db.catalogue import Review, pseudonym
from db.errors import DataError
from db.importing.importer import import_paths
from db.importing.options import ImportOptions
from db.importing.records import DEEPEST_NESTING, LONGEST_LINE
from db.importing.roster import NO_SUCH_PLACE
from tests.corpora import place, write_corpus, write_lines

CAFE, _ = place("Cafe Uno")
REVIEW = {"review_id": "r1", "business_id": "cafe-uno", "stars": 4, "text": "Crème brûlée!"}
PLACES_CSV = (
    "place_id,name,city,cuisines,latitude,price,vegan,monday\n"
    '1,Café Uno,Leeds,"Thai, Cafes",53.8,$$,yes,9am-5:30pm\n'
)
REVIEWS_CSV = 'place_id,stars,date,text\n1,4.5,2024-03-25,"Said ""wow"";\ntwice, even."\n'


@pytest.fixture
def place_row(catalogue, tmp_path):
    def imported(record):
        take(catalogue, write_lines(tmp_path / "one.json", [record]))
        return catalogue.places()[0].model_dump()

    return imported


def take(catalogue, *paths, **options):
    return import_paths(catalogue, paths, ImportOptions(**options), quiet=True)


def written(folder, encoding="utf-8", **texts):
    for name, text in texts.items():
        (folder / ".".join(name.rsplit("_", 1))).write_bytes(text.encode(encoding))
    return [folder / ".".join(name.rsplit("_", 1)) for name in texts]


def reviews(catalogue):
    return [r for found in catalogue.reviews_of(list(catalogue.place_ids())) for r in found]


def test_every_line_is_taken_or_skipped_with_a_reason(catalogue, tmp_path):
    records = [
        REVIEW,
        {"business_id": "cafe-uno", "user_id": "u", "text": "Try the soup", "date": "2020-01-02"},
        CAFE,
        CAFE | {"business_id": "vet", "categories": "Pets, Veterinarians"},
        REVIEW | {"review_id": "r2", "business_id": "vet"},
        REVIEW | {"review_id": "r3", "stars": 11},
        {"user_id": "u", "name": "Someone"},
    ]
    report = take(catalogue, write_lines(tmp_path / "all.json", records))
    assert report.taken == {"place": 1, "review": 1, "tip": 1}
    assert report.skipped == {
        "not a place to eat": 1,
        NO_SUCH_PLACE: 1,
        "stars is not between 0 and 5": 1,
        "user rows are not needed": 1,
    }
    assert reviews(catalogue)[1].date == dt.date(2020, 1, 2)


def test_importing_again_changes_nothing(catalogue, tmp_path):
    tip = {"business_id": "cafe-uno", "text": "Try the soup"}
    file = write_lines(tmp_path / "all.json", [CAFE, REVIEW, tip])
    take(catalogue, file)
    before = reviews(catalogue)
    report = take(catalogue, file)
    assert (report.new_places, report.new_reviews) == (0, 0)
    assert reviews(catalogue) == before


def test_an_edit_is_a_new_row_and_the_version_imported_last_counts(catalogue, tmp_path):
    original = write_lines(tmp_path / "a.json", [CAFE, REVIEW])
    take(catalogue, original)
    (first,) = reviews(catalogue)
    take(catalogue, write_lines(tmp_path / "b.json", [REVIEW | {"text": "Gone downhill."}]))
    assert [review.text for review in reviews(catalogue)] == ["Gone downhill."]
    assert catalogue.quoted([first.id])[first.id].text == "Crème brûlée!"
    take(catalogue, original)
    assert reviews(catalogue) == [first]


def test_a_malformed_line_is_named_and_spoils_no_other(catalogue, tmp_path):
    file = tmp_path / "all.json"
    lines = [
        json.dumps(CAFE).encode(),
        b'{"cut": "off',
        b'{"a": "\xe9"}',
        b"[1]",
        json.dumps(REVIEW).encode(),
    ]
    file.write_bytes(b"\n".join(lines))
    assert take(catalogue, file).bad_rows == [
        f"{file}, line 2: not one JSON object on one line",
        f"{file}, line 3: not UTF-8 text; save it so, or import it alone with its --encoding",
        f"{file}, line 4: not one JSON object on one line",
    ]
    assert catalogue.count(Review) == 1


def test_a_byte_order_mark_windows_line_ends_and_blank_lines_make_no_difference(
    catalogue, tmp_path
):
    file = tmp_path / "all.json"
    text = "\r\n\r\n".join(json.dumps(record, ensure_ascii=False) for record in (CAFE, REVIEW))
    file.write_bytes(text.encode("utf-8-sig"))
    assert not take(catalogue, file).skipped
    assert [review.text for review in reviews(catalogue)] == ["Crème brûlée!"]


def test_a_missing_path_stops_the_import_before_it_starts(catalogue, tmp_path):
    folder = write_corpus(tmp_path, [place("Cafe Uno", "Nice.")])
    with pytest.raises(DataError, match=r"No such file or folder: .*absent"):
        take(catalogue, folder, tmp_path / "absent")
    assert not catalogue.place_ids()


@pytest.mark.parametrize(
    "attributes",
    [
        {
            "RestaurantsPriceRange2": "3",
            "WiFi": "u'free'",
            "Alcohol": "u'none'",
            "HasTV": "None",
            "BusinessParking": "{'lot': True, 'valet': False}",
        },
        {
            "Price Range": 3,
            "Wi-Fi": "free",
            "Alcohol": "none",
            "Parking": {"lot": True, "valet": False},
        },
        [
            "RestaurantsPriceRange2: 3",
            "WiFi: free",
            "Alcohol: none",
            "BusinessParking: {'lot': True}",
        ],
    ],
)
def test_attributes_read_alike_in_every_release(place_row, attributes):
    row = place_row(CAFE | {"attributes": attributes})
    assert (row["price"], row["features"]) == (3, {"wifi": True, "alcohol": False, "parking": True})


def test_what_is_absent_is_unknown_and_not_false(place_row):
    row = place_row(CAFE | {"attributes": None, "hours": None, "is_open": None})
    assert (row["is_open"], row["price"], row["features"], row["hours"]) == (
        None,
        None,
        {},
        [None] * 7,
    )


@pytest.mark.parametrize(
    "hours",
    [
        {"Monday": "0:0-0:0", "Friday": "18:0-2:30"},
        ["Monday 0:0-0:0", "Friday 18:00-02:30"],
        {
            "Monday": {"open": "00:00", "close": "00:00"},
            "Friday": {"open": "18:00", "close": "02:30"},
        },
    ],
)
def test_a_lone_midnight_to_midnight_is_unknown_and_an_absent_day_is_shut(place_row, hours):
    assert place_row(CAFE | {"hours": hours})["hours"] == [
        None,
        [],
        [],
        [],
        [[1080, 1590]],
        [],
        [],
    ]


def test_midnight_to_midnight_all_week_is_always_open(place_row):
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    assert place_row(CAFE | {"hours": dict.fromkeys(days, "0:0-0:0")})["hours"] == [[[0, 1440]]] * 7


def test_yelps_download_streams_as_it_comes_with_reviews_first(catalogue, tmp_path):
    packed = io.BytesIO()
    members = {
        "yelp_academic_dataset_review.json": json.dumps(REVIEW),
        "yelp_academic_dataset_checkin.json": '{"business_id": "cafe-uno", "date": "2020, 2021"}',
        "Dataset_User_Agreement.pdf": "%PDF",
        "yelp_academic_dataset_business.json": json.dumps(CAFE),
    }
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
    with zipfile.ZipFile(tmp_path / "Yelp-JSON.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/Yelp JSON/._yelp_dataset.tar", b"\0\5\26")
        archive.writestr("Yelp JSON/yelp_dataset.tar", packed.getvalue())
    report = take(catalogue, tmp_path / "Yelp-JSON.zip")
    assert (report.taken, report.failures) == ({"place": 1, "review": 1}, [])
    assert (report.skipped, report.passed_over) == (
        {"check-in rows are not needed": 1},
        {".pdf": 1},
    )


@pytest.mark.parametrize("name", ["cut.json.gz", "cut.zip", "cut.tar", "cut.json"])
def test_a_broken_file_is_named_and_the_others_are_read(catalogue, tmp_path, name):
    array = json.dumps([REVIEW] * 3).encode()
    (tmp_path / name).write_bytes((gzip.compress(array) if "gz" in name else array)[:-9])
    report = take(catalogue, tmp_path / name, write_lines(tmp_path / "z.json", [CAFE]))
    assert (len(report.failures), name[:8] in report.failures[0], report.places) == (1, True, 1)


def test_an_indented_array_with_a_databases_own_keys(catalogue, tmp_path):
    tip = {"_id": {"$oid": "1"}, "business_id": "cafe-uno", "text": "Try the soup"}
    files = written(tmp_path, "utf-8-sig", all_json=json.dumps([CAFE, 7, tip], indent=2))
    report = take(catalogue, *files)
    assert report.taken == {"place": 1, "tip": 1}
    assert report.bad_rows[0].endswith("item 2: not one JSON object on one line")


def test_kaggles_tables_with_their_hours_apart_and_spoilt_ids(catalogue, tmp_path):
    files = written(
        tmp_path,
        hours_csv="business_id,monday,tuesday\na,7:30-17:0,None\n",
        places_csv="business_id,name,city,categories\n"
        'a,"""Cafe""",Mesa,"Beer, Wine & Spirits;Restaurants"\n'
        "#NAME?,One,Mesa,Restaurants\n#NAME?,Two,Mesa,Restaurants\n",
        reviews_csv="review_id,user_id,business_id,text\n"
        "r1,#NAME?,a,Good\nr2,#NAME?,a,Fine\n#NAME?,u,a,Lost\n",
    )
    report = take(catalogue, *files)
    (cafe,) = catalogue.places()
    assert (cafe.name, cafe.categories[0]) == ("Cafe", "Beer, Wine & Spirits")
    assert cafe.hours[:3] == [[[450, 1020]], [], None]
    assert [review.reviewer for review in reviews(catalogue)] == [None, None]
    assert (sorted(report.skipped.values()), report.files[-1].unsigned) == ([1, 2], 2)


def test_flattened_columns_and_prefixed_ones(catalogue, tmp_path):
    flat = (
        ",business_id,business_name,business_city,business_categories,hours.Friday,"
        "attributes.RestaurantsPriceRange2,attributes.BusinessParking,attributes.HasTV\n"
        "0,a,Cafe,Mesa,Restaurants,8:0-22:0,2.0,{'lot': True},\n"
    )
    take(catalogue, *written(tmp_path, flat_csv=flat))
    (cafe,) = catalogue.places()
    assert (cafe.price, cafe.features, cafe.hours[4]) == (2, {"parking": True}, [[480, 1320]])


def semicolons(text):
    text = text.replace('"Thai, Cafes"', "Thai|Cafes").replace(", even", "| even").replace(",", ";")
    return text.replace("53.8", "53,8").replace("4.5", "4,5").replace("|", ",")


@pytest.mark.parametrize(
    "change",
    [
        str,
        semicolons,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "Our export, March\n\n" + text + "\n,,,\n",
        lambda text: text.split("\n")[0].upper().replace("_", " ") + text[text.index("\n") :],
        *(
            lambda text, date=date: text.replace("2024-03-25", date)
            for date in ("25.03.2024", "3/25/24 9:05", "25 March 2024", "20240325", "2024/3/25")
        ),
    ],
)
def test_an_operators_own_tables_read_alike_however_they_were_saved(catalogue, tmp_path, change):
    files = written(tmp_path, places_csv=change(PLACES_CSV), reviews_csv=change(REVIEWS_CSV))
    report = take(catalogue, *files)
    assert (report.skipped, report.failures) == ({}, [])
    ((cafe,), (review,)) = catalogue.places(), reviews(catalogue)
    assert (cafe.name, cafe.categories, cafe.latitude) == ("Café Uno", ["Thai", "Cafes"], 53.8)
    assert (cafe.price, cafe.features, cafe.hours[0]) == (2, {"vegan": True}, [[540, 1050]])
    assert (review.stars, review.date, review.text) == (
        4.5,
        dt.date(2024, 3, 25),
        'Said "wow";\ntwice, even.',
    )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_as_the_cause_and_can_be_given(catalogue, tmp_path, encoding):
    files = written(tmp_path, encoding, places_csv=PLACES_CSV)
    assert "--encoding" in take(catalogue, *files).failures[0]
    take(catalogue, *files, encoding=encoding)
    assert catalogue.places()[0].name == "Café Uno"


def test_day_and_month_are_never_guessed(catalogue, tmp_path):
    def dates(*days, **options):
        rows = "place_id,text,date\n" + "".join(f"1,Good,{day}\n" for day in days)
        files = written(tmp_path, places_csv=PLACES_CSV, reviews_csv=rows)
        failures = take(catalogue, *files, replace=True, **options).failures
        return failures[0] if failures else [str(review.date) for review in reviews(catalogue)]

    assert dates("01/02/2024").endswith("line 2: its date can be read both ways; give --dates")
    assert dates("01/02/2024", day_first=False) == ["2024-01-02"]
    assert sorted(dates("01/02/2024", "13/02/2024")) == ["2024-02-01", "2024-02-13"]
    assert dates("13/02/2024", "02/13/2024") == ["2024-02-13", "None"]
    assert dates("March 2024") == dates("45000") == ["None"]


def test_columns_are_mapped_places_go_by_name_and_reviewers_names_are_not_kept(catalogue, tmp_path):
    files = written(
        tmp_path,
        places_csv="Venue,Food,Price\nParadise,Biryani,800\n",
        reviews_csv="Venue,Critic,Opinion,Score\nParadise,Asha Rao,Lovely,5\n",
    )
    assert "--column" in take(catalogue, *files).failures[0]
    pairs = "place_id=Venue cuisines=food price= text=Opinion stars=Score user_id=Critic"
    columns = [tuple(pair.split("=")) for pair in pairs.split()]
    assert "--city" in take(catalogue, *files, columns=columns).bad_rows[0]
    assert not take(catalogue, *files, columns=columns, city="Hyderabad").failures
    assert [review.reviewer for review in reviews(catalogue)] == [pseudonym("Asha Rao")]

    assert "--source" in take(catalogue, *files, columns=columns, city="Pune").bad_rows[0]
    assert take(catalogue, *files, columns=columns, city="Pune", source="pune").places == 2
    assert (
        "called 'Typo'" in take(catalogue, *files, columns=[*columns, ("date", "Typo")]).failures[0]
    )
    with pytest.raises(DataError, match="no field called 'colour'"):
        take(catalogue, *files, columns=[("colour", "Food")])


def test_two_places_of_one_name_are_not_merged_and_ragged_rows_are_named(catalogue, tmp_path):
    rows = 'name,address,city\nSub,1 High St,Leeds\nSub,9 Low St,Leeds\nA,B\nC,"D"x,E\nOK,1,Leeds\n'
    report = take(catalogue, *written(tmp_path, places_csv=rows))
    assert [row.split(", ")[1][:6] for row in report.bad_rows] == ["line 3", "line 4", "line 5"]
    assert report.places == 2


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"only_cities": ["mesa"]}, ["Club"]),
        ({"only_cities": ["Mesa, AZ"], "only_states": ["ma"]}, ["Club", "Far"]),
        ({"without": ["fast_food", "night_clubs"]}, ["Far"]),
    ],
)
def test_an_import_can_be_limited(catalogue, tmp_path, options, kept):
    places = [
        place("Quick", "Fine.", categories="Fast Food"),
        place("Club", "Loud.", categories="Dance Clubs", city="Mesa"),
        place("Far", "Good.", city="Boston"),
    ]
    report = take(catalogue, write_corpus(tmp_path, places), **options)
    assert (sorted(p.name for p in catalogue.places()), report.reviews) == (kept, len(kept))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a_json", "x" * (LONGEST_LINE + 1), "line 1 is longer than"),
        ("a_csv", "name,city\n" + "x" * (LONGEST_LINE + 1), "line 2 is longer than"),
        ("a_json", '["' + "x" * (LONGEST_LINE + 2**17), "item 1 is longer than"),
        ("a_json", "[" * 10**6, "nested more than"),
        ("a_json", '{"a":' * 10**6, "nested more than"),
        ("a_json", '{"a":' * (DEEPEST_NESTING + 1) + "1" + "}" * (DEEPEST_NESTING + 1), "nested"),
    ],
    ids=range(6),
)
def test_input_past_a_limit_is_refused(catalogue, tmp_path, name, text, cause):
    assert cause in take(catalogue, *written(tmp_path, **{name: text})).failures[0]


def test_replacing_withdraws_the_rest_and_importing_it_again_brings_it_back(catalogue, tmp_path):
    other = [CAFE | {"business_id": "b", "name": "B"}, REVIEW | {"business_id": "b"}]
    first = write_lines(tmp_path / "first.json", [CAFE, REVIEW, *other])
    take(catalogue, first)
    before = reviews(catalogue)
    report = take(catalogue, write_lines(tmp_path / "second.json", other), replace=True)
    assert (report.new_places, report.new_reviews) == (-1, -1)
    assert len(catalogue.quoted([review.id for review in before])) == 1
    take(catalogue, first)
    assert reviews(catalogue) == before


@pytest.mark.parametrize("later", ["1,2,More\n", '1,1,It gave me a reaction, all 12"\n'])
def test_an_unclosed_quotation_mark_swallows_no_rows_in_silence(catalogue, tmp_path, later):
    rows = 'place_id,stars,text\n1,5,"Best curry\n' + later
    report = take(catalogue, *written(tmp_path, places_csv=PLACES_CSV, reviews_csv=rows))
    assert ("line 2: a quotation mark" in report.failures[0], reviews(catalogue)) == (True, [])


def test_another_place_never_inherits_an_id_and_its_reviews(catalogue, tmp_path):
    def importing(*rows):
        table = "id,name,address,city\n" + "\n".join(rows)
        return len(take(catalogue, *written(tmp_path, places_csv=table)).bad_rows)

    assert importing("1,Green Leaf,1 High St,Leeds", "2,Sub,,Leeds", "2,Sub,,York") == 1
    assert importing("1,Bread Barn,9 Low Rd,Leeds", "2,Sub,,York") == 2
    assert importing("1,The Green Leaf,1 High St,Leeds") == 0


def test_reviews_without_ids_of_their_own_stay_apart(catalogue, tmp_path):
    files = written(
        tmp_path,
        places_csv=PLACES_CSV,
        a_csv="place_id,stars\n1,5\n1,5\n1,1\n",
        b_csv="review_id,place_id,text\nNULL,1,One\nNULL,1,Two\n",
        c_csv="id,place_id,user_id,text\n1,1,ann,January\n1,1,bob,February\n",
    )
    take(catalogue, *files)
    assert len(reviews(catalogue)) == 7


@pytest.mark.parametrize(
    "unread", [{"r_xlsx": "PK"}, {"r_jsonl": '{"venue": "1", "text": "a"}'}, {}]
)
def test_nothing_is_withdrawn_in_favour_of_files_that_were_not_understood(
    catalogue, tmp_path, unread
):
    take(catalogue, *written(tmp_path, places_csv=PLACES_CSV, reviews_csv=REVIEWS_CSV))
    report = take(catalogue, *written(tmp_path, places_csv=PLACES_CSV, **unread), replace=True)
    assert ("Nothing was withdrawn" in report.failures[-1], report.reviews) == (True, 1)


@pytest.mark.parametrize(
    "hours", ["9:00-5:00", "5-10pm", "closed 14:00-17:00", "12:00-99:99", "ask", "11:00-10:00"]
)
def test_doubtful_hours_are_unknown(place_row, hours):
    row = place_row({"name": "Cafe", "city": "Leeds", "monday": hours, "tuesday": "18:00-02:00"})
    assert row["hours"][:2] == [None, [[1080, 1560]]]


def test_a_date_anywhere_in_its_cell_follows_the_option_and_none_is_in_the_future(
    catalogue, tmp_path
):
    rows = "place_id,text,date\n1,A,Mon 01/04/2024\n1,B,10:30 01/04/2024\n1,C,2204-03-25\n"
    files = written(tmp_path, places_csv=PLACES_CSV, reviews_csv=rows)
    assert take(catalogue, *files, day_first=True).files[1].lacking == {"date": 1}
    assert [review.date for review in reviews(catalogue)] == [dt.date(2024, 4, 1)] * 2 + [None]
