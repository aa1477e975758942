import pytest

from bot.conversation import Conversation
from db.backup import back_up, restore
from db.errors import DataError
from index.home import Home
from tests.corpora import Chat


@pytest.fixture
def backup(chat, tmp_path):
    for text in ("/diet coeliac", "/save Velvet Mackerel to dates", "/rate Slice Thesis 4"):
        chat.say(text)
    chat.press(chat.say("/lists dates"), "Share")
    back_up(chat.conversation.diners.database, tmp_path / "backup.json")
    return tmp_path / "backup.json"


def test_a_backup_fills_a_new_home_and_is_its_owners_alone(chat, backup, demo_guides, tmp_path):
    new = Home(tmp_path / "new").diners
    assert sum(restore(new.database, backup).values()) == 4
    moved = Chat(Conversation(demo_guides, new))
    assert "dates: 1 place\n" in moved.say("/lists").text
    for command in ("/diet", "/favourites", "/rate"):
        assert moved.say(command).text == chat.say(command).text
    assert backup.stat().st_mode & 0o077 == 0


def test_restoring_keeps_what_was_added_since_and_revives_no_revoked_link(chat, backup):
    chat.press(chat.say("/lists dates"), "Stop sharing")
    chat.say("/remove velvet")
    chat.say("/diet peanuts")
    chat.say("/save Quail O'Clock")
    restore(chat.conversation.diners.database, backup)
    assert "1. Quail O'Clock, Phoenix\n2. Velvet Mackerel" in chat.say("/favourites").text
    assert chat.say("/diet").request.needs == ("gluten_free", "peanut")
    assert "shared" not in chat.say("/lists").text


def test_a_bad_backup_changes_nothing_and_no_file_is_overwritten(backup, tmp_path):
    new, whole = Home(tmp_path / "new").diners, backup.read_text()
    with pytest.raises(DataError, match="exists already"):
        back_up(new.database, backup)
    for spoilt in (whole[:-20], whole.replace('"stars":4', '"stars":"many"'), "{}"):
        backup.write_text(spoilt)
        with pytest.raises(DataError, match="not a whole backup"):
            restore(new.database, backup)
    assert not any(new.account("ann").everything().values())
