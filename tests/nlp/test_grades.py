import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.grades import grade_in


@pytest.mark.parametrize(
    ("text", "stars"),
    [
        ("4/5", 4),
        ("Good tacos. 8 out of 10.", 4),
        ("Lovely place, B+", 4),
        ("I'd give it three and a half stars for the view.", 3.5),
        ("Overall a solid A-", 4.5),
        ("I give it an F.", 1),
        ("10/10 would eat again", 5),
        ("4.5/5 stars", 4.5),
        ("Rating: 3 1/2 stars", 3.5),
        ("Zero stars!", 1),
        ("Food: 5/5. Service: 3/5.", 4),
        ("Food 5/5, service 1/5. Overall 2/5", 2),
        ("Half off, 1/2 price wings.", None),
        ("They are open 24/7.", None),
        ("We went on 4/5.", None),
        ("Visited 4/5/2020, and again 3/10/21.", None),
        ("Update 3/10: still good", None),
        ("4 out of 5 dishes were cold.", None),
        ("Like a five-star hotel.", None),
        ("I ordered it 4/5.", None),
        ("I wish I could give it 5 stars.", None),
        ("It would have been 5 stars.", None),
        ("Plan B. A good one, with vitamin C.", None),
        ("The A/C was broken at A&W.", None),
        ("11/10!", None),
        ("Stomach pain was 10/10.", None),
        ("We went there 3/5.", None),
        ("No gluten free options, 1/5", 1),
        ("I ordered the pizza, 9/10", 4.5),
        ("8 out of 10 for me", 4),
        ("Grade: F", 1),
    ],
)
def test_grades(text, stars):
    assert grade_in(text) == stars


@given(st.lists(st.sampled_from([*"0145/ .-+AB½\n", "10", " out of ", " stars", "give ", "Five"])))
def test_any_text_gives_one_to_five_stars_or_none(pieces):
    grade = grade_in("".join(pieces))
    assert grade is None or 1 <= grade <= 5


@given(
    st.sampled_from([5, 10, 100]).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))),
    st.sampled_from(["/", " / ", " out of "]),
    st.sampled_from(["I give it {}.", "Nice tacos. {}", "Overall: {}!", "Open 24/7. Rating {}"]),
)
def test_a_share_of_any_scale_is_that_share_of_five_stars(share, between, sentence):
    amount, scale = share
    grade = grade_in(sentence.format(f"{amount}{between}{scale}"))
    assert grade == pytest.approx(max(1, 5 * amount / scale), abs=0.25)


@given(
    st.dates(), st.sampled_from(["We went on {0.month}/{0.day}.", "{0:%m/%d/%Y}", "{0:%d/%m/%y}"])
)
def test_no_date_is_a_grade(date, sentence):
    assert grade_in(sentence.format(date)) is None
