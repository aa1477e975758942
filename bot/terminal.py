"""The conversation in a terminal, where buttons are pressed by number."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from bot.conversation import Conversation
from bot.reply import Button, File, Reply
from bot.turn import Diner

HOW_TO = "Press a button by typing its code, such as #1. Share a location as @33.45,-112.07."
_PRESS = re.compile(r"#([0-9]{1,4})")
_LOCATION = re.compile(r"@\s*(-?[0-9]{1,2}(?:\.[0-9]+)?)\s*,\s*(-?[0-9]{1,3}(?:\.[0-9]+)?)")
# A review could otherwise move the cursor or recolour the screen.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def replies_to(conversation: Conversation, user: str, lines: Iterable[str]) -> Iterator[Reply]:
    diner = Diner.alone(f"terminal:{user}")
    buttons: list[Button] = []
    for line in map(str.strip, lines):
        conversation.tidy()
        if press := _PRESS.fullmatch(line):
            if 1 <= int(press[1]) <= len(buttons):
                reply = conversation.tap(diner, buttons[int(press[1]) - 1].data)
            else:
                reply = conversation.say(f"There is no button {line}.")
        elif location := _LOCATION.fullmatch(line):
            reply = conversation.locate(diner, (float(location[1]), float(location[2])))
        else:
            reply = conversation.hear(diner, line)
        # As in a chat, the last buttons stay until there are new ones.
        buttons = [button for row in reply.buttons for button in row] or buttons
        yield reply


def shown(reply: Reply, pictures: Path, with_buttons: bool = True) -> str:
    """The reply as text. Its picture is written to a file in the folder."""
    parts = [reply.text]
    if reply.pin:
        latitude, longitude = reply.pin.latitude, reply.pin.longitude
        parts.append(f"https://www.openstreetmap.org/?mlat={latitude}&mlon={longitude}&zoom=17")
    if reply.picture:
        chart = pictures / "chart.png"
        chart.write_bytes(reply.picture)
        parts.append(f"Chart: {chart}")
    parts += [f"Wrote {_written(file)}" for file in reply.files]
    if reply.buttons and with_buttons:
        numbers = count(1)
        rows = ("  ".join(f"[{b.label} #{next(numbers)}]" for b in row) for row in reply.buttons)
        parts += ["", *rows]
    return harmless("\n".join(parts))


def harmless(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def _written(file: File) -> str:
    """Like a download: into the current folder, over no other file, and for its owner alone."""
    name = Path(file.name)
    with tempfile.NamedTemporaryFile(
        prefix=f"{name.stem}-", suffix=name.suffix, dir=Path.cwd(), delete=False
    ) as written:
        written.write(file.content)
    return written.name
