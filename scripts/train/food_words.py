"""List the words that, in one of their two commonest senses in WordNet, name a food or drink."""

import argparse
import textwrap
from pathlib import Path

from nlp.resources import DATA

FOOD_FILE = "13"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="WordNet 3.0's dict folder")
    folder = parser.parse_args().wordnet
    senses, lemmas = (
        [line.split() for line in (folder / name).read_text().splitlines() if line[0] != " "]
        for name in ("data.noun", "index.noun")
    )
    foods = {fields[0] for fields in senses if fields[1] == FOOD_FILE}
    # A lemma's line ends with its senses, commonest first. A crop often precedes its dish.
    words = [f[0] for f in lemmas if f[0].isalpha() and foods.intersection(f[-int(f[2]) :][:2])]
    text = "# Written by scripts.train.food_words from WordNet 3.0 (Princeton University).\n"
    (DATA / "food_words.toml").write_text(
        f'{text}\nfood = """\n{textwrap.fill(" ".join(words), 100)}\n"""\n', "utf-8"
    )


if __name__ == "__main__":
    main()
