"""Decide what a typed message is: a command, the answer to a prompt, a remark or a question."""

import re
from collections.abc import Callable
from dataclasses import replace

from bot import about, commands, searching, together, top
from bot.branches import branches
from bot.personal import (
    favourites,
    grievances,
    home_city,
    lists,
    privacy,
    profile,
    ratings,
    welcome,
)
from bot.personal.naming import one_of
from bot.reply import Line, Reply, Style, Verb
from bot.reviews import drafts, labelling
from bot.taps import on_tap
from bot.turn import Turn
from nlp.question.parser import Question
from nlp.question.request import DIET_FIELDS, Request
from nlp.question.sheet import PHRASES, normalise, whole_words

LONGEST_MESSAGE = 600
EMERGENCY = (
    "If someone is having a severe reaction now, use their adrenaline pen if they have one, and "
    "call the emergency number (911, 999 or 112). I can't give medical help."
)

_COMMAND = re.compile(r"/(\w+)(?:@\w+)?\s*(.*)", re.DOTALL)
_SAVING_TO_A_LIST = re.compile(r"(?:please )?(?:save|bookmark|add) ((.+) to .+)", re.IGNORECASE)


def on_text(turn: Turn, text: str, awaiting: str = "") -> Reply:
    # PostgreSQL cannot store NUL.
    text = text.replace("\0", " ").strip()
    command = _COMMAND.fullmatch(text)
    is_a_draft = command[1].lower() == "review" if command else awaiting.startswith(Verb.WRITE)
    if len(text) > LONGEST_MESSAGE and not is_a_draft:
        return Reply.saying(
            f"That's too long for me. Please ask in {LONGEST_MESSAGE} characters or fewer."
        )
    if command:
        name = command[1].lower()
        if handler := _HANDLERS.get(commands.ALIASES.get(name, name)):
            return handler(turn, " ".join(command[2].split()))
        return Reply.saying(f"I don't know /{name}. /help lists what I can do.")
    words = normalise(text)
    if awaiting and text:
        is_cancelled = re.fullmatch(PHRASES["never_mind"], words)
        return on_tap(turn, Verb.CANCEL if is_cancelled else awaiting, " ".join(text.split()))
    if whole_words(PHRASES["emergency"]).search(words):
        return Reply([Line(EMERGENCY, Style.WARNING)])
    for name, pattern in PHRASES["commands"].items():
        if meant := re.fullmatch(pattern, words):
            return _HANDLERS[name](turn, "".join(meant.groups("")))
    if reply := grievances.heard(turn, text, words):
        return reply
    if (filing := _SAVING_TO_A_LIST.fullmatch(text)) and _names_a_place(turn, filing[2]):
        return lists.save_command(turn, filing[1])
    return _on_question(turn, text)


def _names_a_place(turn: Turn, text: str) -> bool:
    question = turn.parse(f"save {text}")
    return bool(question.named or question.ordinals or question.points_back)


def _recommend(turn: Turn, text: str) -> Reply:
    question = turn.parse(text)
    return searching.find(turn, replace(question, request=question.request.but(for_me=True)))


def _on_question(turn: Turn, text: str) -> Reply:
    question, state = turn.parse(text), turn.state
    hint = f"Tell me what you'd like to eat, as in {commands.example(turn.guide)}."
    match question.remark:
        case "greeting":
            return Reply.saying(f"Hello! {hint}")
        case "thanks":
            return Reply.saying("Any time. Ask again when you're hungry.")
        case "restart":
            turn.show([])
            return Reply.saying(*turn.keep(Request()), hint)
        case "help":
            return commands.help_reply(turn.guide)
        case "why":
            return about.explain(turn, question.ordinals)
        case "more" if state.next_page:
            return replace(on_tap(turn, state.next_page), replaces=False)
        case "more" if state.shown:
            return Reply.saying(searching.NO_MORE)
        case "more" | "empty":
            return Reply.saying(hint)
    if question.unknown_name:
        return Reply.saying(f"I can't find a place called “{question.unknown_name}”.")
    if question.locations.missing and not question.locations.cities:
        return searching.find(turn, question)
    if subjects := _subjects(turn, question):
        if about.SAVE in question.about:
            place_ids = [one_of(turn, question, subject, Verb.SAVE) for subject in subjects]
            return Reply([line for n in place_ids for line in favourites.save(turn, n).lines])
        if question.wants_similar:
            # Whichever branch of a chain is meant, the same places are like it.
            return searching.find_like(turn, question, branches(turn, question, subjects[0])[0])
        return about.ask_about(turn, question, subjects)
    if question.ordinals and (question.about or not question.request.stated()):
        return Reply.saying(f"I haven't shown you that one. {hint}")
    if _is_off_the_subject(turn, question, text):
        return Reply.saying(f"I only know about places to eat. {hint}")
    return searching.find(turn, question)


def _subjects(turn: Turn, question: Question) -> list[list[int]]:
    """The places that a question is about, by name, by number or as "there"."""
    subjects = question.named + [[place] for place in map(turn.shown, question.ordinals) if place]
    if subjects or (question.locations.cities and not question.wants_similar):
        return subjects
    if question.points_at_all:
        return [[place] for place in turn.state.shown]
    # "And for coeliacs?" goes on about the place under discussion.
    stated = question.request.stated().keys()
    goes_on = (
        turn.state.focus and question.is_marked_follow_up and stated and stated <= {*DIET_FIELDS}
    )
    if not question.points_back and not goes_on:
        return []
    if turn.state.focus:
        return [[turn.state.focus]]
    return [turn.state.shown] if turn.state.shown else []


def _is_off_the_subject(turn: Turn, question: Question, text: str) -> bool:
    needs = question.request.stated().keys() - {"topic", "extra", "when"}
    if (
        needs
        or question.is_lenient
        or question.speaks_of_dining
        or question.price_step
        or question.denied_diets
    ):
        return False
    # A word that is not English may well be a dish, and the search can say if nobody mentions it.
    is_english = any(map(turn.guide.vocabulary.is_english, question.request.extra.split()))
    return is_english and not turn.guide.is_about_dining(text)


_HANDLERS: dict[str, Callable[[Turn, str], Reply]] = {
    "start": welcome.start,
    "find": _on_question,
    "top": top.browse,
    "recommend": _recommend,
    "diet": profile.diet_command,
    "city": home_city.city_command,
    "save": lists.save_command,
    "favourites": lists.show_by_name,
    "lists": lambda turn, name: lists.show_by_name(turn, name) if name else lists.overview(turn),
    "rename": lists.rename_command,
    "note": favourites.note_command,
    "remove": favourites.remove_command,
    "rate": ratings.rate_command,
    "review": drafts.review_command,
    "improve": lambda turn, _text: labelling.invitation(turn),
    "together": together.invite,
    "privacy": lambda _turn, _text: privacy.POLICY,
    "export": privacy.export_command,
    "forget": lambda turn, _text: privacy.ask_to_forget(turn),
    "help": lambda turn, _text: commands.help_reply(turn.guide),
}
