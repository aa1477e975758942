"""The commands, for the menu and for /help, and the replies that only explain."""

from bot.reply import Line, Reply, Style
from index.guide import Guide

COMMANDS = {
    "start": "Set up, and get a first answer",
    "find": "Search, as in /find vegan tacos",
    "top": "A city's or state's best for a diet or a sub-topic",
    "recommend": "Places for your taste",
    "diet": "Your diets and allergies, for every search",
    "city": "Your home city",
    "save": "Save a place, as in /save 2 to date night",
    "favourites": "Your saved places, or those of one list",
    "lists": "Your lists, to open, share or delete",
    "rename": "Rename a list, as in /rename dates to date night",
    "note": "Note something, as in /note 2 ask for the patio",
    "remove": "Remove a favourite",
    "rate": "Rate a place from 1 to 5, or see your ratings",
    "review": "Write a review of a place, or see your own",
    "improve": "Be asked about a quote now and then, to correct how I read",
    "together": "In a group: find a place that suits everyone",
    "privacy": "What is stored about you",
    "export": "Your data as files",
    "forget": "Delete all your data",
    "help": "What you can ask",
}
ALIASES = {"favorites": "favourites", "list": "lists", "ratings": "rate", "reviews": "review"}


def example(guide: Guide) -> str:
    return f"“gluten-free friendly sushi in {guide.covered_cities()[0][0].name}”"


def help_reply(guide: Guide) -> Reply:
    return Reply(
        [
            Line("Ask in your own words", Style.HEADING),
            Line(f"{example(guide)}, “cheap tacos open now”, “my son can't have peanuts”"),
            Line("Follow up: “cheaper”, “with a patio”, “more”, “the second one”, “why?”"),
            Line(
                "By name: “is … OK for coeliacs?”, “what should I order at …?”, “compare … and …”, "
                "“more like …”"
            ),
            Line("Share a location to search nearby."),
            Line(),
            *(Line(f"/{name} – {purpose}") for name, purpose in COMMANDS.items()),
        ]
    )
