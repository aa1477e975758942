import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from bot.conversation import Conversation
from db.catalogue import LONGEST_REVIEW
from db.errors import DataError
from db.importing.importer import import_paths
from db.importing.options import ImportOptions
from db.scores import PlaceDiet, ReviewDiet, SentenceDiet
from index.build import build
from index.guide import Guides
from index.home import Home
from index.recommend import Reviewer
from nlp.stance import judge
from tests.bot.serving import eventually
from tests.corpora import Chat, names, place, write_corpus


@pytest.fixture
def home(home_of):
    return home_of([place("First", "Great tacos. The vegan ones are wonderful.")])


def add_a_place(home, folder):
    import_paths(
        home.imported.catalogue,
        [write_corpus(folder, [place("Second", "Fine tacos.")])],
        quiet=True,
    )


def tacos(conversation):
    return sorted(names(conversation.ask("tacos")))


def test_sql_holds_scores_for_the_sentence_the_review_and_the_place(home):
    sentences, reviews, places = (
        home.imported.scores.of_region(table, 1, 0)
        for table in (SentenceDiet, ReviewDiet, PlaceDiet)
    )
    assert [(row.diet, row.start, row.end) for row in sentences] == [("vegan", 13, 42)]
    assert 0.9 < sentences[0].score == reviews[0].score <= 1
    assert {row.need: row.score for row in places}["vegan"] == pytest.approx(2 / 3)


def test_a_failed_build_leaves_the_last_one_serving_and_the_next_is_picked_up(
    home, quick_build, tmp_path
):
    conversation = Conversation(Guides(home.imported), home.diners)
    add_a_place(home, tmp_path)
    folders = set(home.imported.folder.iterdir())

    def disk_full(*_):
        raise OSError("No space left on device")

    with pytest.MonkeyPatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr("index.manifest.Manifest.save", disk_full)
        quick_build(home.imported)
    assert tacos(conversation) == ["First"]
    assert set(home.imported.folder.iterdir()) == folders

    quick_build(home.imported)
    assert tacos(conversation) == ["First", "Second"]


def test_old_generations_are_removed_and_the_token_table_is_kept(home, quick_build):
    (embedding,) = home.imported.folder.glob("embedding-*")
    quick_build(home.imported)
    quick_build(home.imported)
    assert len(list(home.imported.folder.glob("generation-*"))) == 2
    assert list(home.imported.folder.glob("embedding-*")) == [embedding]
    assert not home.imported.scores.of_region(PlaceDiet, 1, 0)


def test_a_second_build_at_once_is_refused(home):
    with (
        FileLock(home.imported.folder / "build.lock"),
        pytest.raises(DataError, match="Another build"),
    ):
        build(home.imported)


@pytest.mark.parametrize(
    "file", ["manifest.json", "sentences.faiss", "postings.npy", "float.onnx", "float.weights"]
)
def test_a_damaged_index_says_what_to_do(home, file):
    next(home.imported.folder.rglob(file)).write_bytes(b"oops")
    with pytest.raises(DataError, match=r"damaged\. Run `goodfork build"):
        tacos(Conversation(Guides(home.imported), home.diners))


def test_nothing_imported_is_nothing_to_build(tmp_path):
    with pytest.raises(DataError, match="goodfork import"):
        build(Home(tmp_path).imported)


def test_text_without_ratings_builds(home_of):
    home = home_of([place("Wordy", {"text": "Great tacos.", "stars": None})])
    assert "no stars" in Conversation(Guides(home.imported), home.diners).ask("tacos").text


def test_only_the_regions_that_changed_are_read_again(home_of, quick_build, tmp_path):
    boston = place("Harbour", {"text": "Wonderful vegan tacos.", "user_id": "u"}, city="Boston")
    home = home_of([place("First", "Great tacos."), boston])
    conversation = Conversation(Guides(home.imported), home.diners)
    before = conversation.ask("vegan in Boston").text
    import_paths(home.imported.catalogue, [write_corpus(tmp_path, [boston])], quiet=True)
    assert quick_build(home.imported)[1] == 0
    for n in range(2):
        more = [place(f"Mesa {n} {m}", "Fine tacos.", city="Mesa") for m in range(2)]
        import_paths(home.imported.catalogue, [write_corpus(tmp_path, more)], quiet=True)
        assert quick_build(home.imported)[1] == 1
    guide = conversation.guides.current()
    region, position = guide.find(guide.place_id_of("harbour"))
    assert "1. Harbour" in before and region.diets.columns("vegan").good[position] == 1
    assert [found.name for found, _ in Reviewer(guide, "u").rated()] == ["Harbour"]
    assert len(list(home.imported.folder.glob("region-*"))) == 3


@pytest.mark.parametrize("name", ["sentences.faiss", "taste-0.npz", "table.npy", "judgements.npy"])
def test_a_plain_build_mends_damaged_files(home, quick_build, name):
    next(home.imported.folder.rglob(name)).write_bytes(b"oops")
    quick_build(home.imported)
    assert tacos(Conversation(Guides(home.imported), home.diners)) == ["First"]


def test_files_that_belong_to_another_build_are_noticed(home, home_of):
    other = home_of([place("One", "Tacos."), place("Two", "Tacos.")])
    (theirs,), (ours,) = (h.imported.folder.glob("region-*") for h in (other, home))
    shutil.copytree(theirs, ours, dirs_exist_ok=True)
    with pytest.raises(DataError, match="damaged"):
        tacos(Conversation(Guides(home.imported), home.diners))


def test_a_killed_build_leaves_the_last_one_serving(home_of, quick_build, tmp_path):
    home = home_of([place("First", "Great tacos.")], tmp_path / "home")
    (tmp_path / "more").mkdir()
    add_a_place(home, tmp_path / "more")
    with subprocess.Popen([sys.executable, "-m", "scripts.cli", "build"]) as building:
        eventually(lambda: len(list(home.imported.folder.glob("region-*"))) == 2)
        building.kill()
    conversation = Conversation(Guides(home.imported), home.diners)
    assert tacos(conversation) == ["First"]
    quick_build(home.imported)
    assert tacos(conversation) == ["First", "Second"]


def test_a_favourite_outlives_an_import_that_drops_its_place(home, quick_build, tmp_path):
    chat = Chat(Conversation(Guides(home.imported), home.diners))
    chat.say("/note First: the blue door")
    files = [write_corpus(tmp_path, [place("Second", "Fine tacos.")])]
    import_paths(home.imported.catalogue, files, ImportOptions(replace=True), quiet=True)
    assert "wonderful" not in Conversation(Guides(home.imported), home.diners).ask("vegan").text
    quick_build(home.imported)
    assert "First, Phoenix (no longer listed)\nthe blue door" in chat.say("/favourites").text
    assert tacos(chat.conversation) == ["Second"]


def test_a_build_on_another_database_leaves_this_ones_index_alone(home, tmp_path):
    other = Home(home.folder, f"sqlite:///{tmp_path}/other.db")
    with pytest.raises(DataError, match="nothing to build"):
        build(other.imported)
    assert tacos(Conversation(Guides(home.imported), home.diners)) == ["First"]


def test_a_rebuild_shows_the_model_only_new_passages(home, quick_build, tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "index.stance_memory.judge", lambda text, claim: asked.append(text) or judge(text, claim)
    )
    new = place("Second", "Their halal lamb is wonderful.")
    import_paths(home.imported.catalogue, [write_corpus(tmp_path, [new])], quiet=True)
    quick_build(home.imported)
    assert asked == ["Their halal lamb is wonderful."]
    quick_build(home.imported, full=True)
    assert len(asked) == 3
    remembered, afresh = (
        sorted(row[1:] for row in home.imported.scores.of_region(ReviewDiet, generation, 0))
        for generation in (2, 3)
    )
    assert len(afresh) == 2 and remembered == afresh


def test_an_index_of_another_format_says_so_and_is_built_again(home, quick_build):
    next(home.imported.folder.rglob("manifest.json")).write_text('{"format": 1}')
    with pytest.raises(DataError, match="another version"):
        Guides(home.imported).current()
    quick_build(home.imported)
    assert tacos(Conversation(Guides(home.imported), home.diners)) == ["First"]


def test_the_end_of_the_longest_review_can_be_quoted(home_of):
    last = "The tacos were wonderful."
    home = home_of([place("Wordy", "We sat down. ".ljust(LONGEST_REVIEW - len(last)) + last)])
    (pick,) = Conversation(Guides(home.imported), home.diners).ask("tacos").picks
    assert pick.quote.text == last


def test_a_city_is_one_however_its_state_is_written(home_of):
    spellings = [("Boston", "MA"), ("Boston, MA", ""), ("Boston", "Massachusetts")]
    places = [place(f"Spot {n}", "Great tacos.", city="Boston") for n in range(3)]
    for (business, _), (city, state) in zip(places, spellings, strict=True):
        business |= {"city": city, "state": state}
    home = home_of(places)
    reply = Conversation(Guides(home.imported), home.diners).ask("tacos in Boston, MA")
    assert (reply.request.cities, len(reply.picks)) == (("Boston, MA",), 3)


def test_between_a_withdrawal_and_the_next_build_no_claim_stands_without_its_quote(
    home_of, tmp_path
):
    good = "They have a great gluten free menu."
    harm = "I ordered gluten free, got a regular bun, and was sick for days."
    home = home_of([place("Stays", good, harm), place("Goes", good)])
    running = Conversation(Guides(home.imported), home.diners)
    assert len(running.ask("gluten free").picks) == 2
    files = [write_corpus(tmp_path, [place("Stays", good)])]
    import_paths(home.imported.catalogue, files, ImportOptions(replace=True), quiet=True)
    for conversation in (running, Conversation(Guides(home.imported), home.diners)):
        reply = conversation.ask("gluten free")
        assert [pick.place.name for pick in reply.picks if pick.confirmed] == ["Stays"]
        assert "⚠" in reply.text and "sick" not in reply.text
