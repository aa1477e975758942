import json
import subprocess
import sys

import pytest

from bot.startup import DEMO_DATA
from index.guide import Guides
from tests.corpora import place, write_corpus


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


def test_from_import_to_answer_with_the_real_model(tmp_path):
    def goodfork(*arguments):
        line = [sys.executable, "-X", "importtime", "-m", "scripts.cli", *arguments]
        return subprocess.run(line, capture_output=True, encoding="utf-8", check=True)

    assert "Took places: 42; reviews: 512; tips: 0" in goodfork("import", DEMO_DATA).stdout
    assert "Reading: 100%" in goodfork("build").stderr
    asked = goodfork(
        "ask", "--json", "--limit", "5", "--city", "Phoenix", "gluten-free friendly sushi"
    )
    (answer,) = parsed(asked.stdout)
    assert (answer["understood"]["diets"], answer["understood"]["city"]) == (
        ["gluten_free"],
        "Phoenix",
    )
    assert [len(pick["warnings"]) for pick in answer["results"]] == [0, 0, 0, 1]
    assert [pick["id"] for pick in answer["unconfirmed"]] == ["jackrabbit-maki-club"]
    assert " torch\n" not in asked.stderr
    assert (tmp_path / "home").stat().st_mode & 0o077 == 0


def test_with_no_command_and_no_token_the_demo_runs_in_the_terminal(run, demo_home):
    output = run(
        lines=["sushi in Phoenix", "#3", "#2", "#1", "#99", "/favourites", "@33.48,-112.07"]
    )
    for part in (
        "[1. Save #3]",
        "Saved ",
        "openstreetmap.org",
        "chart.png",
        "no button #99",
        "Your favourites",
        " km)",
    ):
        assert part in output
    assert output.count("fictional") == 7


def test_each_line_in_gives_one_line_out(run, demo_home):
    for command in (["ask", "--json", "-"], ["chat", "--json", "--user", "bob"]):
        replies = parsed(run(*command, lines=["", "peanut allergy, tempe", "x" * 5000]))
        assert [reply["understood"]["allergens"] for reply in replies] == [[], ["peanut"], []]


def test_analyze(run):
    review = {"text": "Rude waiter, but they were great about my egg allergy.", "stars": 3}
    (found,) = parsed(run("analyze", "--json", "-", lines=[json.dumps(review)]))
    assert (found["diets"]["allergy"]["stance"], found["diets"]["allergy"]["allergens"]) == (
        "good",
        ["egg"],
    )
    assert found["stars"] is None
    assert run("analyze", "The pizza was delicious.") == "food: positive\n"


def test_a_bad_line_gets_an_error_line_and_the_rest_go_on(run, capsys):
    with pytest.raises(SystemExit, match="line 1: Invalid JSON"):
        run(
            "analyze", "--json", "-", lines=["oops", '{"text": "Hi", "stars": 9}', '{"text": "Hi"}']
        )
    assert ["error" in reply for reply in parsed(capsys.readouterr().out)] == [True, True, False]


def test_recommend(run, demo_home):
    asked = json.dumps({"user": "u01", "predict": ["velvet-mackerel"]})
    (found,) = parsed(run("recommend", "--json", "--limit", "2", "-", lines=[asked]))
    assert len(found["results"]) == 2
    assert 1 <= found["predicted"]["velvet-mackerel"] <= 5
    with pytest.raises(SystemExit, match="No reviewer with the id 'nobody'"):
        run("recommend", "nobody")


def test_failures_name_their_cause(run, tmp_path):
    (tmp_path / "notes.csv").write_text("a,b\n")
    for arguments, cause in [
        (["import", "absent"], "No such file or folder: absent"),
        (["import", "notes.csv"], "notes.csv: no header of places or reviews"),
        (["build"], "nothing to build"),
        (["telegram"], "Set TELEGRAM_BOT_TOKEN"),
    ]:
        with pytest.raises(SystemExit, match=cause):
            run(*arguments)
    (tmp_path / "notes.csv").unlink()
    run("import", write_corpus(tmp_path, [place("Real", "Great tacos.")]))
    with pytest.raises(SystemExit, match="has not been built"):
        run("ask", "tacos")
    with pytest.raises(SystemExit, match=r"The encoder .* could not be loaded"):
        run("build", "--encoder", tmp_path / "no-model")


def test_the_build_uses_what_tuning_found(run, home_of, quick_build, tmp_path):
    def rated(n):
        fans = (user for user in range(120) if user % 2 == n % 2 and (user + n) % 5)
        return place(f"P{n}", *({"user_id": f"u{user}", "stars": 5, "text": ""} for user in fans))

    home = home_of([rated(n) for n in range(24)], tmp_path / "home")
    table = run("tune", "--ranks", 1, 2, "--regularisations", 7, "--iterations", 5)
    assert "Kept rank=2 regularisation=7.0 iterations=5" in table
    assert quick_build(home.imported)[1] == 0
    taste = Guides(home.imported).current().region(0).taste
    assert (taste.factors.shape, round(float(taste.regularisation))) == ((24, 2), 8)


def test_an_export_in_the_terminal_is_written_to_files(run, demo_home, tmp_path):
    assert run("chat", lines=["/save Velvet Mackerel", "/export"]).count("Wrote ") == 2
    assert "Velvet Mackerel" in next(tmp_path.glob("favourites-*.csv")).read_text("utf-8-sig")
