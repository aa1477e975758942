"""Invented reviews whose stars and votes follow from their words."""

import random

TONES = {
    1: ["vile", "filthy", "never again"],
    2: ["bland", "slow", "not good"],
    3: ["okay", "average", "so so"],
    4: ["good", "tasty", "not bad"],
    5: ["superb", "perfect", "the best ever"],
}
FOODS = ["soup", "tacos", "pizza", "noodles", "curry"]


def invented(count, seed=0):
    chance = random.Random(seed)
    for _ in range(count):
        stars, is_detailed = chance.randint(1, 5), chance.random() < 0.25
        said = [f"The {chance.choice(FOODS)} was {chance.choice(TONES[stars])}." for _ in range(2)]
        text = " ".join(said) + " Park behind the bank, and book ahead." * is_detailed
        yield {"text": text, "stars": stars, "useful": 4 * is_detailed, "funny": 0, "cool": 0}
