import pytest

from skillglue.suggest.terms import content_words, grams, split_clauses, stem_term
from skillglue.suggest.vectors import count_terms


def test_counting_many_texts_gives_each_its_own_words():
    texts = ["", "The cat, the cats; a dog-cat", "of the", "?!", "分数のたし算", "cat \ud800"]
    counted = count_terms(texts)
    for row, text in enumerate(texts):
        stems = list(map(stem_term, content_words(text)))
        found = counted["stems"][[row]]
        assert dict(zip(found.indices, found.data, strict=True)) == {s: stems.count(s) for s in stems}
        assert counted["pairs"][[row]].sum() == max(0, len(stems) - 1)


def test_words_share_a_term_only_for_a_run_that_both_have():
    places, terms = grams(["cat", "cats", "dog", "a"])
    cat, cats, dog, short = (set(terms[places == at].tolist()) for at in range(4))
    assert [len(cat), len(cats), len(dog), len(short)] == [5, 7, 5, 2]
    assert len(cat & cats) == 3  # " ca", "cat" and " cat"
    assert not cat & dog


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("Add 1,000 or 2.5, round and estimate", ["Add 1,000", "2.5", "round", "estimate"]),
        ("分数、小数", ["分数", "小数"]),
        ("R", ["R"]),
        ("", [""]),
    ],
)
def test_a_short_text_is_cut_at_each_thing_that_it_names(text, clauses):
    assert split_clauses(text) == clauses
