import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nlp.diet_passages import Passage
from nlp.sentences import SplitTexts
from nlp.stance import STARS_WEIGHT, _pieces, _weighed, read_passage

SPLIT = SplitTexts.of(["We came at one. I asked for vegan. They looked. It was ham. We left."])
PASSAGE = Passage("vegan", 0, 4, (1,))
TEXTS = [SPLIT.sentence(*run) for run in [(0, 4), *_pieces(PASSAGE)]]
CHANCES = st.lists(st.floats(-4, 4), min_size=4, max_size=4).map(
    lambda logits: np.exp(logits) / np.exp(logits).sum()
)


@given(st.lists(CHANCES, min_size=len(TEXTS), max_size=len(TEXTS)), st.sampled_from([1, 2]))
def test_leaving_pieces_unread_never_changes_the_verdict(chances, stars):
    reading = read_passage(SPLIT, PASSAGE, stars, lambda text, _: chances[TEXTS.index(text)])
    assert reading.verdict == _weighed(PASSAGE, STARS_WEIGHT * (stars - 3), 0, chances).verdict


def test_a_plain_complaint_is_not_read_to_its_last_piece():
    asked = []

    def judge(text, _claim):
        asked.append(text)
        return np.array([0.01, 0.01, 0.97, 0.01])

    reading = read_passage(SPLIT, PASSAGE, 1, judge)
    assert 1 < len(asked) < len(TEXTS)
    assert (reading.stance, SPLIT.sentence(*reading.quote)) == ("bad", "I asked for vegan.")
