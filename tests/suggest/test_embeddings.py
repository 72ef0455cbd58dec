"""These run the real model."""

import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from huggingface_hub import try_to_load_from_cache

import skillglue
from skillglue import InputError, LearningObject, Metadata
from skillglue.suggest import (
    RECOMMENDED_MODEL,
    SentenceModel,
    TagDecision,
    TagSuggester,
    embeddings,
    matcher,
    ranking,
    suggest_mappings,
    suggest_tags,
)
from skillglue.suggest.synonyms import Synonyms


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLGLUE_CACHE", str(tmp_path / "cache"))


def test_meaning_finds_what_shares_no_word(biology, file):
    catalog = biology(LearningObject("x", "Dinosaurs died out"))
    assert suggest_tags(catalog, embeddings=True)[0].class_id == "B.3.c"
    other = file("other.csv", "id,label,parent\nz1,Why kinds of animal die out,\nz2,Chess,\n")
    assert suggest_mappings(biology(other), "other", "biology", embeddings=True)[0].targets == ("B.3.c",)


def test_a_classs_words_are_found_under_other_names():
    synonyms = Synonyms(SentenceModel(), ["repair cars", "teach children", "1 2 3"])
    texts, shortlist = ["mend automobiles", "educate kids", "7", ""], np.tile(np.arange(3), (4, 1))
    found = synonyms.signals(texts, shortlist)["synonyms"]
    assert found[:2].argmax(axis=1).tolist() == [0, 1]
    assert not found[2:].any()
    assert not found[:, 2].any()


def test_a_class_is_found_in_a_few_words_of_a_longer_text():
    synonyms = Synonyms(SentenceModel(), ["repair cars", "teach children", "bake bread"])
    padding = "Monday mornings, weather permitting, volunteers"
    texts = [f"{padding} {words} {padding}" for words in ("mend broken automobiles", "educate young kids")]
    found = synonyms.signals([*texts, padding, "7"], np.tile(np.arange(3), (4, 1)))["best phrase"]
    assert found[:2].argmax(axis=1).tolist() == [0, 1]
    assert found[0, 0] > found[2, 0] + 0.2
    assert not found[3].any()


def test_classes_that_are_only_numbers_are_ranked(file):
    catalog = skillglue.load(file("f.csv", "id,label,parent\na,10,\nb,20,\n"), LearningObject("x", "20"))
    assert suggest_tags(catalog, embeddings=True)[0].class_id == "b"


def test_a_second_run_computes_only_what_changed(biology):
    first, second = SentenceModel(), SentenceModel()
    rows = suggest_tags(biology(LearningObject("x", "Roots")), embeddings=first)
    assert suggest_tags(biology(LearningObject("x", "Roots")), embeddings=second) == rows
    suggest_tags(biology(LearningObject("x", "Roots"), LearningObject("y", "Leaves")), embeddings=second)
    assert (first.computed, second.computed) == (44, 2)  # each text, and each of its words


def test_a_second_run_ranks_only_what_changed_and_gives_what_a_first_would(biology, monkeypatch, tmp_path):
    monkeypatch.setattr(matcher, "_SAMPLE", 3)
    ranked, rank = [], ranking.Ranker.rank
    monkeypatch.setattr(ranking.Ranker, "rank", lambda *given: ranked.extend(given[1].ids) or rank(*given))
    titles = dict(zip("abcdef", ["Roots", "Mitosis", "Food webs", "Light", "Dodos", "Cells"], strict=True))
    sampled = {list(titles)[at] for at in matcher.choose_sample(list(titles))}
    model = SentenceModel()

    def run(changes=(), *sources, **options):
        objects = [LearningObject(*pair) for pair in (titles | dict(changes)).items()]
        suggester = TagSuggester(biology(*objects, *sources), embeddings=model)
        ranked.clear()
        rows, new = suggester.suggest(**options), list(ranked)
        assert rows == suggester.suggest(list(titles), **options)  # which uses no cache
        return new

    assert run() == list(titles)
    assert run() == []
    other = min(titles.keys() - sampled)
    assert run({other: "Leaves"}) == [other]
    assert run({min(sampled): "Leaves"}) == list(titles)
    assert run(limit=2) == list(titles)
    assert run(decisions=[TagDecision(other, "addresses", "B.2.b", False)]) == list(titles)
    (tmp_path / "order.csv").write_text("before,after\nB.1.a,B.1.b\n")
    assert run((), tmp_path / "order.csv") == list(titles)
    assert len(list(tmp_path.glob("cache/rankings-*"))) == 4


def test_a_folder_gives_the_hub_models_vectors_whatever_the_batch(tmp_path):
    texts = ["A cat", "A kitten", "Quadratic equations " * 500, "", "\ud800"]
    vectors = SentenceModel().embed(texts)
    folder = try_to_load_from_cache(RECOMMENDED_MODEL, "tokenizer.json").removesuffix("tokenizer.json")
    alone = SentenceModel(folder, cache=tmp_path / "other").embed(texts[:1])
    assert np.allclose(alone, vectors[:1], atol=1e-3)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-2)
    assert vectors[0] @ vectors[1] > 0.6 > 0.2 > vectors[0] @ vectors[2]


# A token's vector is its number plus 1, and plus 50. The sentence's is that of the first token, reversed.
TOY_MODEL = """
<ir_version: 8, opset_import: ["": 17]>
toy (int64[b, t] input_ids) => (float[b, t, 2] token_embeddings%s)
<int64[1] last = {2}, float[2] shift = {1, 50}, int64 first = {0}, int64[2] reverse = {1, 0}>
{
    numbers = Cast<to = 1>(input_ids)
    column = Unsqueeze(numbers, last)
    token_embeddings = Add(column, shift)
    opening = Gather<axis = 1>(token_embeddings, first)
    sentence_embedding = Gather<axis = 1>(opening, reverse)
}"""


@pytest.mark.parametrize(
    ("outputs", "first_token", "expected"),
    [
        ("", False, [(101 + 1037 + 102) / 3 + 1, (101 + 1037 + 102) / 3 + 50]),
        ("", True, [102, 151]),
        (", float[b, 2] sentence_embedding", False, [151, 102]),
    ],
    ids=["mean", "first token", "its own"],
)
def test_a_model_is_pooled_as_it_was_trained(tmp_path, outputs, first_token, expected):
    SentenceModel()
    shutil.copy(try_to_load_from_cache(RECOMMENDED_MODEL, "tokenizer.json"), tmp_path)
    onnx.save(onnx.parser.parse_model(TOY_MODEL % outputs), tmp_path / "model.onnx")
    if first_token:
        (tmp_path / "1_Pooling").mkdir()
        (tmp_path / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    vector = SentenceModel(tmp_path).embed(["a", "a longer text"])[0]  # BERT numbers it 101, 1037, 102
    assert np.allclose(vector, expected / np.linalg.norm(expected), atol=1e-3)


def test_a_downloaded_model_gives_no_more_notices():
    SentenceModel()
    SentenceModel(notice=pytest.fail).embed(["A cat"])


def test_a_second_run_notices_that_a_word_became_a_keyword(file):
    framework = file("a.csv", "id,label\na,Recursion\nb,Volcanoes\nc,Tax law\n")
    lessons = [
        LearningObject("x", "Merge sort", metadata=metadata)
        for metadata in (Metadata("Sort a list. Recursion"), Metadata("Sort a list", keywords=("Recursion",)))
    ]
    mention, keyword = (suggest_tags(skillglue.load(framework, x), embeddings=True)[0] for x in lessons)
    assert keyword.confidence > 0.5 > mention.confidence


def test_a_second_run_notices_that_a_lesson_now_states_its_language(file):
    framework = file("a.csv", "id,label\na,Molecole organiche\nb,Vulcani\nc,Diritto tributario\n")
    lessons = [
        LearningObject("x", "La molecola organica", metadata=Metadata(languages=some))
        for some in ((), ("it",))
    ]
    unstated, stated = (suggest_tags(skillglue.load(framework, x), embeddings=True)[0] for x in lessons)
    assert stated.confidence > 0.5 > unstated.confidence


def test_processes_share_the_cache():
    SentenceModel()
    code = "from skillglue.suggest import SentenceModel as M; M().embed([f'text {n}' for n in range(600)])"
    running = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(2)]
    assert [process.wait() for process in running] == [0, 0]
    model = SentenceModel()
    model.embed([f"text {n}" for n in range(600)])
    assert model.computed == 0


def test_words_alone_load_no_model_library():
    code = (
        "import sys, skillglue, skillglue.suggest as s;"
        "s.TagSuggester(skillglue.load(*sys.argv[1:])).near('x');"
        "assert not {'onnxruntime', 'huggingface_hub', 'tokenizers'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code, *skillglue.demo_sources()], check=True)


def test_what_is_missing_or_broken_is_named_with_its_remedy(tmp_path, file, monkeypatch):
    with pytest.raises(InputError, match="there is no folder"):
        SentenceModel(tmp_path / "absent")
    with pytest.raises(InputError, match="optimum-cli export onnx"):
        SentenceModel(tmp_path)
    file("broken/tokenizer.json", "{}")
    with pytest.raises(InputError, match="cannot be run as a sentence model"):
        SentenceModel(file("broken/model.onnx", "no network").parent)
    with pytest.raises(InputError, match="set SKILLGLUE_CACHE"):
        SentenceModel(cache=file("taken", "")).embed(["A cat"])

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    notices = []
    with pytest.raises(InputError, match='hf download "example/absent"'):
        SentenceModel("example/absent", notice=notices.append)
    assert "Downloading the model example/absent" in notices[0]

    monkeypatch.setattr(embeddings, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'pip install "\.\[embeddings\]"'):
        SentenceModel()
