import json
from contextlib import suppress

import pytest
from sqlalchemy import select
from sqlmodel import SQLModel

from bot.commands import COMMANDS
from bot.conversation import Conversation
from bot.reply import Verb
from bot.turn import Diner
from db.diner_tables import DINER_TABLES, StoredUpdate
from db.errors import DataError
from index.home import Home
from tests.corpora import Chat, button

ANN = "telegram:424242"
SECRETS = ("hush-note", "hush-list", "hush-review", "hush-draft", "kiwi")


def live_fully(conversation):
    """Leave a row in every table of diners' data, and return every button that was shown."""
    ann, in_group = (Chat(conversation, Diner(ANN, chat)) for chat in (ANN, "group"))
    said = [
        "/diet allergic to kiwi",
        "/city Tempe",
        "/save Velvet Mackerel to hush-list",
        "/note Velvet Mackerel: hush-note",
        "/rate Slice Thesis 2",
        "I'm vegan, food in Phoenix",
        "/recommend",
        "/favourites",
        "/lists hush-list",
        "/forget",
    ]
    replies = [*map(ann.say, said), conversation.locate(ann.diner, (33.4, -111.9))]
    replies.append(ann.press(ann.say("/review Slice Thesis: hush-review"), "Keep it private"))
    replies.append(ann.press(ann.say("/improve"), "Yes"))
    replies.append(ann.press(ann.press(ann.say("Velvet Mackerel"), "misread"), "1. Good"))
    replies.append(ann.say("/review Quail O'Clock: hush-draft"))
    replies.append(in_group.press(in_group.say("/together in Phoenix"), "Join"))
    waiting = StoredUpdate(key="k", update_id=1, diner=ANN, event="{}", received_at=0)
    conversation.diners.database.put(StoredUpdate, [waiting.model_dump()])
    return [b.data for reply in replies for row in reply.buttons for b in row]


def all_rows(conversation):
    with conversation.diners.database.connection() as connection:
        tables = SQLModel.metadata.sorted_tables
        return {table.name: connection.execute(select(table)).all() for table in tables}


def test_forget_removes_every_row_of_every_table_and_nobody_elses(conversation):
    bob = Chat(conversation, Diner.alone("bob"))
    bob.say("/diet halal")
    bob.say("/save Velvet Mackerel to mine")
    before = all_rows(conversation)
    live_fully(conversation)
    assert all(conversation.diners.account(ANN).everything().values())
    ann = Chat(conversation, Diner.alone(ANN))
    assert "Deleted" in ann.press(ann.say("/forget"), "Delete everything").text
    assert all_rows(conversation) == before


def test_every_table_that_names_a_diner_is_one_that_forget_clears():
    naming = {table.name for table in SQLModel.metadata.sorted_tables if "diner" in table.columns}
    assert naming == {table.__tablename__ for table in DINER_TABLES}


def test_what_is_forgotten_is_gone_from_sqlites_files_too(demo_guides, tmp_path):
    conversation = Conversation(demo_guides, Home(tmp_path / "own").diners)
    live_fully(conversation)
    ann = Chat(conversation, Diner.alone(ANN))
    ann.press(ann.say("/forget"), "Delete everything")
    on_disk = b"".join(file.read_bytes() for file in (tmp_path / "own").iterdir())
    assert [word for word in (ANN, *SECRETS) if word.encode() in on_disk] == []


def test_an_old_forget_button_deletes_nothing(chat, monkeypatch):
    chat.say("/save Velvet Mackerel")
    asking = chat.say("/forget")
    monkeypatch.setattr("bot.personal.privacy.SECONDS_TO_CONFIRM", 0)
    assert "expired" in chat.press(asking, "Delete everything").text
    assert "Velvet" in chat.say("/favourites").text


def test_export_holds_all_that_is_stored_with_one_location(conversation):
    live_fully(conversation)
    conversation.locate(Diner.alone(ANN), (33.512345, -112.054321))
    _, everything = conversation.hear(Diner.alone(ANN), "/export").files
    assert json.loads(everything.content).keys() == {t.__tablename__ for t in DINER_TABLES}
    text = everything.content.decode()
    assert all(word in text for word in (*SECRETS, "33.512,"))
    assert "-111.9" not in text


@pytest.mark.parametrize("chat_id", ["eve", "group"])
def test_no_command_or_forged_button_reads_or_changes_another_diners_data(conversation, chat_id):
    stolen = live_fully(conversation)
    before, eve = conversation.diners.account(ANN).everything(), Diner("eve", chat_id)
    (list_id,) = (row["id"] for row in before["favourite_list"])
    place_id = button(conversation.ask("Velvet Mackerel"), "Save").split(":")[1]
    tokens = [row["token"] for row in before["past_search"]]
    arguments = [list_id, f"{list_id}:0", place_id, f"{place_id}:{list_id}", f"{place_id}:1", "all"]
    arguments += ["0", "all:0", *tokens, *(f"{token}:0:0" for token in tokens)]
    forged = [f"{verb}:{argument}" for verb in Verb for argument in arguments]
    replies = []
    for data in [*stolen, *forged]:
        replies += [conversation.tap(eve, data), conversation.hear(eve, "anything")]
    for name in COMMANDS:
        for text in ("", ANN, list_id, f"list_{list_id}", "Velvet Mackerel", "1"):
            replies.append(conversation.hear(eve, f"/{name} {text}"))
    seen = str([(reply.text, reply.notice, reply.buttons, reply.files) for reply in replies])
    assert [word for word in SECRETS if word in seen] == []
    assert conversation.diners.account(ANN).everything() == before


def test_nothing_of_a_diners_own_is_shown_in_a_group(conversation):
    own_buttons, in_group = live_fully(conversation), Diner(ANN, "group")
    replies = [conversation.tap(in_group, data) for data in own_buttons]
    for name in COMMANDS:
        for text in ("", "Velvet Mackerel", "Velvet Mackerel 4", "sushi in Phoenix"):
            replies.append(conversation.hear(in_group, f"/{name} {text}"))
    seen = str([(reply.text, reply.buttons, reply.files) for reply in replies])
    giveaways = (*SECRETS, "Because", "already", "You gave", "might give")
    assert [word for word in giveaways if word in seen] == []


def test_the_home_is_its_owners_alone_even_if_it_was_there_before(tmp_path):
    for name, mode, expected in (("open", 0o755, 0o700), ("shared", 0o1777, 0o1777)):
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(mode)
        with suppress(DataError):
            Home(tmp_path / name)
        assert (tmp_path / name).stat().st_mode & 0o7777 == expected
    assert list((tmp_path / "shared").iterdir()) == []
