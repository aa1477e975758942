"""A place's reviews as a build sees them: one without stars has the grade in its text, if any."""

from collections.abc import Sequence

from db.catalogue import Catalogue, ReviewText
from nlp.grades import grade_in


def graded_reviews(
    catalogue: Catalogue, place_ids: Sequence[int], texts: bool = True
) -> list[list[ReviewText]]:
    return [
        [
            review if review.stars else review._replace(stars=grade_in(review.text))
            for review in reviews
        ]
        for reviews in catalogue.reviews_of(place_ids, texts)
    ]
