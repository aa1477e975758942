import datetime as dt
import json

import pytest

from db.catalogue import Catalogue, Review
from db.database import Database
from db.errors import DataError
from db.importer import import_paths
from db.yelp import place_row
from tests.corpora import place, write_corpus, write_lines

CAFE, _ = place("Cafe Uno")
REVIEW = {"review_id": "r1", "business_id": "cafe-uno", "stars": 4, "text": "Crème brûlée!"}


@pytest.fixture
def catalogue(tmp_path):
    return Catalogue(Database.in_file(tmp_path / "test.db"))


def take(catalogue, *paths):
    return import_paths(catalogue, paths, quiet=True)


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
    assert report.taken == {"business": 1, "review": 1, "tip": 1}
    assert report.skipped == {
        ("business", "not a place to eat"): 1,
        ("review", "its business is absent or not a place to eat"): 1,
        ("review", "stars is not between 0 and 5"): 1,
        ("line", "not a business, review or tip"): 1,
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
    assert take(catalogue, file).bad_lines == [
        f"{file}, line 2: not one JSON object on one line",
        f"{file}, line 3: not UTF-8",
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
def test_attributes_read_alike_in_every_release(attributes):
    row = place_row(CAFE | {"attributes": attributes}, "yelp")
    assert (row["price"], row["features"]) == (3, {"wifi": True, "alcohol": False, "parking": True})


def test_what_is_absent_is_unknown_and_not_false():
    row = place_row(CAFE | {"attributes": None, "hours": None, "is_open": None}, "yelp")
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
def test_a_lone_midnight_to_midnight_is_unknown_and_an_absent_day_is_shut(hours):
    assert place_row(CAFE | {"hours": hours}, "yelp")["hours"] == [
        None,
        [],
        [],
        [],
        [[1080, 1590]],
        [],
        [],
    ]


def test_midnight_to_midnight_all_week_is_always_open():
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    assert (
        place_row(CAFE | {"hours": dict.fromkeys(days, "0:0-0:0")}, "yelp")["hours"]
        == [[[0, 1440]]] * 7
    )
