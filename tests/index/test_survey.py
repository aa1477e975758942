from db.importing.importer import import_paths
from index.guide import Guides
from index.survey import Survey
from tests.corpora import place, write_corpus


def review(text, user, stars, useful=None):
    return {"text": text, "user_id": user, "stars": stars, "useful": useful}


def test_the_profile_counts_a_city_or_all_regions_and_an_edited_review_once(
    home_of, quick_build, tmp_path
):
    boston = place("Harbour", review("Fine.", "ann", 5), review("Good.", None, 5), city="Boston")
    home = home_of([place("First", review("Great tacos.", "ann", 5, useful=2)), boston])
    edited = place("First", review("Gone downhill.", "ann", 2, useful=0))
    import_paths(home.imported.catalogue, [write_corpus(tmp_path, [edited])], quiet=True)
    quick_build(home.imported)
    survey = Survey(Guides(home.imported).current())

    phoenix = survey.profile(["Phoenix, AZ"])
    assert (phoenix.places, phoenix.reviews, phoenix.votes) == (1, 1, [("useful", 0)])
    assert phoenix.length_by_stars == [("2", len("Gone downhill."))]
    everywhere = survey.profile(["Phoenix, AZ", "Boston, MA"])
    assert dict(everywhere.stars) == {"1": 0, "2": 1, "3": 0, "4": 0, "5": 2}
    # Half-way along: one of the two places has two of the three reviews. Ann is one reviewer.
    assert (everywhere.by_place[25], everywhere.by_reviewer[25]) == (0.667, 0.5)
