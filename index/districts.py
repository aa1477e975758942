"""The parts of a city that a place's address puts it in."""

from db.catalogue import Place
from nlp.question.sheet import name_key


def districts_of(place: Place) -> set[str]:
    """Its postcode, the first half of a British or Canadian one, and any neighbourhoods."""
    postcode = place.postcode.lower()
    # The street comes first and the city last.
    between = place.address.split(",")[1:-1]
    neighbourhoods = (name_key(part) for part in between if not any(map(str.isdigit, part)))
    return {postcode, postcode.partition(" ")[0], *neighbourhoods} - {""}
