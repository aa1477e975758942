"""Turn a reply into calls of the Bot API, as data that can be stored until they are made."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, TypeAdapter
from telegram.constants import CallbackQueryLimit, PollLimit

from bot.reply import Reply
from bot.telegram.events import Event, Kind
from bot.telegram.markup import messages, shortened

LONGEST_LABEL = 60


class Call(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    # A method of telegram.Bot, and its arguments.
    method: str
    arguments: dict[str, Any]
    # Rows of labels and data.
    buttons: list[list[tuple[str, str]]] = []
    uploads: dict[str, bytes] = {}
    # What to do instead, should this one fail.
    otherwise: list["Call"] = []
    # What to do only if it succeeds.
    then: list["Call"] = []


_CALLS = TypeAdapter(list[Call])


def dumped(calls: list[Call]) -> str:
    return _CALLS.dump_json(calls, exclude_defaults=True).decode()


def loaded(stored: str) -> list[Call]:
    return _CALLS.validate_json(stored)


def calls_for(event: Event, reply: Reply) -> list[Call]:
    sending = list(_sending(event, reply)) if event.chat else []
    if event.kind is not Kind.TAP:
        return sending
    notice = " ".join(reply.text.split()) if reply.brief else reply.notice
    # With defaults set, the client takes an empty text for an empty list, and sends "[]".
    text = shortened(notice, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH) or None
    toast = Call(
        method="answer_callback_query",
        arguments={"callback_query_id": event.query_id, "text": text},
    )
    if letter := reply.letter:
        failure = list(_sending(event, Reply.saying(letter.failure)))
        for part in reversed(messages(letter.lines)):
            arguments = {"chat_id": letter.chat, "text": part}
            sending = [
                Call(method="send_message", arguments=arguments, then=sending, otherwise=failure)
            ]
        return [toast, *sending]
    if reply.brief:
        # If the tap is too old to answer, the diner should still hear, but a group should not.
        toast.otherwise = sending if event.diner.is_alone else []
        return [toast]
    if reply.replaces and event.message_id and len(sending) == 1:
        arguments = {"chat_id": event.chat, "message_id": event.message_id}
        arguments["text"] = sending[0].arguments["text"]
        edit = Call(method="edit_message_text", arguments=arguments, buttons=sending[0].buttons)
        edit.otherwise = sending
        return [toast, edit]
    return [toast, *sending]


def _sending(event: Event, reply: Reply) -> Iterator[Call]:
    def call(method: str, uploads: dict[str, bytes] | None = None, **arguments: object) -> Call:
        where = {"chat_id": event.chat, "message_thread_id": event.topic}
        return Call(method=method, arguments=where | arguments, uploads=uploads or {})

    if pin := reply.pin:
        title, *rest = (line.text for line in reply.lines if line.text)
        position = {"latitude": pin.latitude, "longitude": pin.longitude}
        yield call("send_venue", None, title=title, address=" · ".join(rest), **position)
        return
    texts = [call("send_message", text=text) for text in messages(reply.lines)]
    texts[-1].buttons = [
        [(shortened(button.label, LONGEST_LABEL), button.data) for button in row]
        for row in reply.buttons
    ]
    yield from texts
    if reply.picture:
        caption = messages([reply.lines[0], reply.lines[-1]])[0]
        yield call("send_photo", {"photo": reply.picture}, caption=caption)
    for file in reply.files:
        yield call("send_document", {"document": file.content}, filename=file.name)
    if reply.poll:
        options = [shortened(option, PollLimit.MAX_OPTION_LENGTH) for option in reply.poll.options]
        yield call("send_poll", question=reply.poll.question, options=options)
