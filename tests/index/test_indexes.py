import numpy as np

from index.keywords import KeywordIndex, KeywordWriter, sentences_by_term
from index.vectors import Codebook, VectorIndex, VectorWriter
from nlp.token_table import unit
from nlp.words import Words, keywords_of


def test_faiss_finds_what_brute_force_finds_within_each_place(tmp_path):
    rng = np.random.default_rng(0)
    sizes = [700, 0, 2, 300]
    starts = np.cumsum([0, *sizes])
    vectors = unit(rng.normal(size=(sum(sizes), 384)).astype(np.float32))
    question = unit(vectors[[5, 701, 900]].sum(axis=0))
    codebook = Codebook.fitted(vectors)
    writer = VectorWriter(codebook, len(sizes))
    writer.add(np.split(codebook.encode(vectors), starts[1:-1]))
    writer.save(tmp_path)

    similarities, numbers = VectorIndex(tmp_path).closest(question, np.array([3, 2, 1, 0]), 3)

    exact = vectors @ question
    for row, place in ((0, 3), (1, 2), (3, 0)):
        assert numbers[row, 0] == starts[place] + exact[starts[place] : starts[place + 1]].argmax()
    assert numbers[1].tolist() == [701, 700, -1]
    assert (numbers[2].tolist(), similarities[2].tolist()) == ([-1] * 3, [0] * 3)


def test_keywords_written_in_chunks_match_a_plain_scan(tmp_path):
    chunks = [["Fish tacos and more tacos.", "The"], [], ["One taco.", "Grilled fish taco", "Soup"]]
    writer = KeywordWriter()
    for chunk in chunks:
        writer.add(*sentences_by_term(Words.of(chunk)))
    writer.save(tmp_path)
    sentences = [keywords_of(sentence) for chunk in chunks for sentence in chunk]
    for terms in (["taco"], ["fish", "taco"], ["soup", "fish"], ["absent"]):
        expected = [n for n, held in enumerate(sentences) if set(terms) <= set(held)]
        assert KeywordIndex(tmp_path).holding_all(terms).tolist() == expected
