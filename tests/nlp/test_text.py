import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp.analysis import analyse
from nlp.dishes import dishes_named
from nlp.onnx_model import FLOAT, OnnxModel
from nlp.sentences import LONGEST_SENTENCE, sentence_spans
from nlp.token_table import TokenTable
from nlp.words import Words, keywords_of


@pytest.mark.parametrize(
    "sentences",
    [
        ["I read the menu.", "I would go again."],
        ["Mr. Lee's on 7th St. charges $4.50 a bowl!", " Worth it?!", " Yes"],
        ["It was... fine.", ' "Never again."', "\nnew line"],
    ],
)
def test_sentences_part_where_a_reader_would(sentences):
    text = "".join(sentences)
    assert [text[a:b] for a, b in sentence_spans(text)] == [s.strip() for s in sentences]


@given(
    st.lists(st.sampled_from(["word", " ", ".", "!", "\n", "Mr", "é", '"', "x" * 300])).map("".join)
)
def test_sentences_are_short_enough_to_quote_and_lose_no_letter(text):
    spans = sentence_spans(text)
    assert all(0 < end - start <= LONGEST_SENTENCE for start, end in spans)
    kept = "".join(text[start:end] for start, end in spans)
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))


def test_keywords_ignore_case_accents_endings_and_little_words():
    assert keywords_of("The JALAPEÑO’S poppers") == keywords_of("jalapenos popper")


def test_dishes_are_found_from_how_people_speak_of_them():
    texts = [
        "We tried the mac and cheese.",
        "The khachapuri was huge.",
        "I got the check.",
        "The waiter was kind.",
    ]
    assert list(dishes_named(Words.of(texts))) == [
        (0, "mac and cheese", True),
        (1, "khachapuri", False),
    ]


@pytest.mark.parametrize(
    ("text", "aspects"),
    [
        ("Great food but rude service.", {"food": "positive", "service": "negative"}),
        ("Way overpriced.", {"price": "negative"}),
        ("The staff were not friendly.", {"service": "negative"}),
        ("The soup was delicious. The steak was dry and bland.", {"food": "mixed"}),
        ("We went last Tuesday with my cousin.", {}),
        ("", {}),
    ],
)
def test_each_clause_has_its_own_sub_topic_and_polarity(text, aspects):
    assert analyse(text)["aspects"] == aspects


def test_the_token_table_imitates_the_encoder_on_sentences_it_never_saw(demo):
    folder = next(demo.folder.glob("embedding-*"))
    texts = [
        "The lobster bisque was silky.",
        "Parking downtown is a nightmare.",
        "A violinist plays on Sundays.",
    ]
    similarities = (
        TokenTable.load(folder).embed(Words.of(texts)) @ OnnxModel(folder, FLOAT)(texts).T
    )
    assert list(similarities.argmax(axis=1)) == [0, 1, 2]
    assert np.diag(similarities).min() > 0.6
