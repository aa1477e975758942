"""Properties of the readers of hours and attributes, on whatever a file may hold."""

from contextlib import suppress

import orjson
from hypothesis import given
from hypothesis import strategies as st

from db.importing.columns import WEEKDAYS
from db.importing.faults import FieldError, RowError
from db.importing.hours import DAY, UNKNOWN_WEEK, hours_of
from db.importing.options import NAMES, ImportOptions
from db.importing.places import place_row

MINUTES = st.integers(0, DAY - 1)
OPENINGS = st.tuples(MINUTES, MINUTES).filter(
    lambda times: times[0] != times[1] and not 600 <= times[1] < times[0] < 780
)
WEEKS = st.dictionaries(st.sampled_from([day.title() for day in WEEKDAYS]), OPENINGS, min_size=1)
PIECES = [*"0129:.-–,; []{}'²٣", "24", "59", "60", "am", "pm", " to ", "closed", "None", "u'"]
NEAR_MISSES = st.lists(st.sampled_from(PIECES)).map("".join)
KEYS = ["Monday", "open", "close", "WiFi", "BusinessParking", "lot", "Price Range"]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | NEAR_MISSES,
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(st.sampled_from(KEYS) | st.text(), inner)
        | inner.map(repr)
    ),
    max_leaves=8,
)


def clock(minute):
    return f"{minute // 60:02}:{minute % 60:02}"


def twelve_hours(minute):
    return f"{minute // 60 % 12 or 12}:{minute % 60:02} {'AM' if minute < DAY / 2 else 'PM'}"


def row_with(**fields):
    return place_row({"place_id": "1", "city": "Leeds"} | fields, ImportOptions(), is_yelps=False)


@given(WEEKS)
def test_every_spelling_of_a_week_gives_its_minutes(week):
    expected = [
        [[times[0], times[0] + (times[1] - times[0]) % DAY]] if times else []
        for times in (week.get(day.title()) for day in WEEKDAYS)
    ]

    def spelt(write):
        return {day: write(*times) for day, times in week.items()}

    unpadded = spelt(
        lambda opens, closes: "{}:{}-{}:{}".format(*divmod(opens, 60), *divmod(closes, 60))
    )
    for hours in (
        unpadded,
        repr(unpadded),
        [f"{day} {times}" for day, times in unpadded.items()],
        spelt(lambda opens, closes: {"open": clock(opens), "close": clock(closes)}),
    ):
        assert hours_of({"hours": hours}, is_yelps=True) == expected
    for write in (clock, twelve_hours):
        columns = spelt(lambda opens, closes, write=write: f"{write(opens)} – {write(closes)}")
        record = {day: columns.get(day.title(), "Closed") for day in WEEKDAYS}
        assert hours_of(record, is_yelps=False) == expected


@given(ANY_JSON, st.sampled_from(["hours", WEEKDAYS[0]]), st.booleans())
def test_any_hours_are_unknown_or_last_a_day_at_most(value, field, is_yelps):
    week = UNKNOWN_WEEK
    with suppress(FieldError):
        week = hours_of({field: value}, is_yelps)
    assert len(week) == len(WEEKDAYS)
    for opens, closes in (times for day in week for times in day or ()):
        assert 0 <= opens <= DAY and 0 < closes - opens <= DAY


@given(st.none() | st.booleans(), st.none() | st.booleans(), st.integers(1, 4))
def test_every_spelling_of_attributes_gives_the_same_features(patio, parking, price):
    nested = {
        "OutdoorSeating": patio,
        "BusinessParking": {"lot": parking},
        "RestaurantsPriceRange2": price,
    }
    known = {name: has for name, has in (("patio", patio), ("parking", parking)) if has is not None}
    for attributes in (
        nested,
        repr(nested),
        {name: repr(value) for name, value in nested.items()},
        [f"{name}: {value}" for name, value in nested.items()],
        {"Outdoor Seating": patio, "Parking": {"lot": parking}, "Price Range": price},
    ):
        row = row_with(attributes=attributes)
        assert (row["features"], row["price"]) == (known, price)


@given(ANY_JSON, st.sampled_from(["attributes", "cuisines", "price", "stars", "patio", "address"]))
def test_any_field_gives_a_row_that_can_be_stored_or_a_reason(value, field):
    with suppress(RowError):
        row = row_with(**{field: value})
        assert row["price"] in (None, 1, 2, 3, 4)
        assert row["features"].keys() <= NAMES["features"].keys()
        assert b"\\u0000" not in orjson.dumps(row).replace(b"\\\\", b"")
