import pytest

from scripts.commands.doctor import checks
from tests.bot.bot_api import TOKEN, BotApi
from tests.corpora import place


@pytest.fixture
def home(home_of, tmp_path, monkeypatch):
    api = BotApi()
    monkeypatch.setenv("GOODFORK_TELEGRAM_URL", api.url)
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
    yield home_of([place("Real", "Great tacos.")], tmp_path / "home")
    api.close()


def failures():
    return {name: finding for name, is_well, finding in checks() if not is_well}


def test_all_is_well_until_one_byte_of_the_index_changes(home):
    assert failures() == {}
    file = next(home.imported.folder.rglob("postings.npy"))
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    assert list(failures()) == ["index"]


def test_each_fault_is_named_without_its_secret(home, monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", "1:hush")
    next(home.imported.folder.rglob("float.onnx")).unlink()
    assert list(failures()) == ["token", "model", "index"]
    for url in ("postgresql://u:hush@127.0.0.1:1/x", "hush", "postgresql://u:hush@h:port/x"):
        monkeypatch.setenv("GOODFORK_DATABASE_URL", url)
        assert "database" in failures() and "hush" not in str(failures())
