import json

import pytest

from bot.conversation import Conversation
from index.guide import Guides
from tests.corpora import place
from tests.reviews import invented


@pytest.fixture
def home(home_of, tmp_path):
    reviews = list(invented(400))
    places = [
        place(f"{food.title()} Hut", *(r for r in reviews if r["text"].split()[1] == food))
        for food in ("soup", "tacos", "pizza", "noodles", "curry")
    ]
    return home_of(places, tmp_path / "home")


def test_analyze_serves_what_the_corpus_could_teach(run, home, quick_build):
    def analysed(text):
        return json.loads(run("analyze", "--json", text))

    found = analysed("The soup was superb. Park behind the bank, and book ahead.")
    assert max(found["stars"], key=found["stars"].get) == "5"
    assert sum(found["stars"].values()) == pytest.approx(1, abs=0.01)
    assert found["useful"] > 3 * analysed("The soup was superb.")["useful"]
    assert (found["funny"], found["cool"]) == (None, None)
    quick_build(home.imported, enough_votes=5)
    assert analysed("The soup was superb.")["useful"] is None


def test_of_two_like_sentences_the_useful_reviews_is_quoted(home_of):
    text = "The dumplings were wonderful."
    pair = [text, f"{text} Park behind the bank, and book ahead.", f"{text} Yes."]
    guide = Guides(
        home_of([place("Rest", *invented(400)), place("Pair", *pair)]).imported
    ).current()
    reply = Conversation(Guides(guide.corpus), None).ask("dumplings")
    assert reply.picks[0].quote.review_id == "pair-1"


def test_compare_writes_a_table_and_plots(run, home, tmp_path):
    (tmp_path / "glove.txt").write_text("superb 1 0\nvile 0 1\nthe 0.1 0.1\n")
    run("compare", "stars", "--folds", 2, "--only", "stacked", "gru", "--glove", "glove.txt")
    rows = [
        line.split(" | ") for line in (tmp_path / "comparison/table.md").read_text().splitlines()
    ]
    assert rows[0][1:3] == ["top-1", "top-2"] and float(rows[2][1]) > 0.9
    assert [row[0][2:] for row in rows[2:]] == ["stacked", "gru", "majority"]
    assert len(list(tmp_path.glob("comparison/*.png"))) == 4


def test_compare_on_a_folder_of_texts_and_its_failures(run, home, tmp_path):
    for number, review in enumerate(invented(300)):
        folder = tmp_path / "texts" / ("liked" if review["stars"] > 3 else "not liked")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(review["text"])
    _, _, winner, *_ = run("compare", "texts", "--folds", 1, "--only", "gru").splitlines()
    assert winner.startswith("| gru") and float(winner.split(" | ")[1]) > 0.8
    for arguments, cause in [
        (["funny"], "only one class"),
        (["starz"], "No such file or folder: starz"),
        (["stars", "--only", "magic"], "No candidate's name holds 'magic'"),
    ]:
        with pytest.raises(SystemExit, match=cause):
            run("compare", *arguments)


def test_topics_searches_and_names_the_places_where_each_stands_out(run, home):
    output = run("topics", "--topics", 2, 6, "--alpha", 0.1, 0.5)
    assert output.count("correlation") == 4
    assert output.count("Correlation") == output.count("Stands out at: ") in (2, 6)
    assert " Hut" in output and "FOOD" in output
