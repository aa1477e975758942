"""The commands, for the menu and for /help, and the replies that only explain."""

from bot.reply import Line, Reply, Style
from bot.wording.phrases import age_of_data, counted, listed
from index.guide import Guide

COMMANDS = {
    "start": "What this is",
    "find": "Search, as in /find vegan tacos",
    "top": "A city's or state's best for a diet or a sub-topic",
    "save": "Save a place by its name or number",
    "favourites": "Your saved places",
    "remove": "Remove a favourite",
    "recommend": "Places like your favourites",
    "help": "What you can ask",
}
ALIASES = {"favorites": "favourites"}
CITIES_NAMED = 4


def example(guide: Guide) -> str:
    return f"“gluten-free friendly sushi in {guide.covered_cities()[0][0].name}”"


def welcome(guide: Guide) -> Reply:
    names = [city.name for city, _ in guide.covered_cities()]
    more = [f"{len(names) - CITIES_NAMED} more"] if len(names) > CITIES_NAMED else []
    return Reply.saying(
        "I find places to eat from what reviewers say, with a quote for every claim.",
        f"Ask me something like {example(guide)}, or see /help.",
        "",
        f"I know {counted(guide.manifest.reviews, 'review')} from "
        f"{listed(names[:CITIES_NAMED] + more)}. {age_of_data(guide.manifest.newest_review)}",
    )


def help_reply(guide: Guide) -> Reply:
    return Reply(
        [
            Line("Ask in your own words", Style.HEADING),
            Line(f"{example(guide)}, “cheap tacos open now”, “my son can't have peanuts”"),
            Line("Follow up: “cheaper”, “with a patio”, “more”, “the second one”, “why?”"),
            Line(
                "By name: “is … OK for coeliacs?”, “what should I order at …?”, “compare … and …”"
            ),
            Line("Share a location to search nearby."),
            Line(),
            *(Line(f"/{name} – {purpose}") for name, purpose in COMMANDS.items()),
        ]
    )
