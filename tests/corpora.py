"""Small invented corpora, and a diner to talk to them."""

import json

from bot.turn import Diner

POSITIONS = {
    "Phoenix": ("AZ", 33.45, -112.07),
    "Pheonix": ("AZ", 33.46, -112.07),
    "Mesa": ("AZ", 33.42, -111.83),
    "Surprise": ("AZ", 33.63, -112.37),
    "Glendale": ("AZ", 33.54, -112.19),
    "Sedona": ("AZ", 34.87, -111.76),
    "Boston": ("MA", 42.36, -71.06),
}


def place(name, *reviews, city="Phoenix", categories="Mexican", price=2, **fields):
    """A review is its text, or a dict of its fields."""
    state, latitude, longitude = POSITIONS[city]
    business = {
        "business_id": name.lower().replace(" ", "-"),
        "name": name,
        "address": "1 Test Street",
        "city": city,
        "state": state,
        "latitude": latitude,
        "longitude": longitude,
        "categories": ", ".join(filter(None, ["Restaurants", categories])),
        "attributes": {"RestaurantsPriceRange2": str(price), **fields.pop("attributes", {})},
    } | fields
    return business, [{"text": r} if isinstance(r, str) else r for r in reviews]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def write_corpus(folder, places):
    write_lines(folder / "business.json", [business for business, _ in places])
    write_lines(
        folder / "review.json",
        [
            {"review_id": f"{b['business_id']}-{n}", "business_id": b["business_id"], "stars": 4}
            | r
            for b, reviews in places
            for n, r in enumerate(reviews)
        ],
    )
    return folder


def names(reply):
    return [pick.place.name for pick in reply.picks]


def button(reply, label):
    return next(b.data for row in reply.buttons for b in row if label in b.label)


class Chat:
    def __init__(self, conversation, diner=None):
        self.conversation, self.diner = conversation, diner or Diner.alone("ann")

    def say(self, text):
        return self.conversation.hear(self.diner, text)

    def press(self, reply, label):
        return self.conversation.tap(self.diner, button(reply, label))
