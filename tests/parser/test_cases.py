"""The ready models on small model-labelled inputs, which no model was trained on."""

import json

import pytest

import srcy
from srcy.model.file import BUNDLED
from srcy.model.packages import OFFERED
from tests.ready import model_file

PASS_RATES = {"en-fast": 0.95, "en-accurate": 0.97}
COLUMNS = {"lemma": "lemmas", "upos": "upos", "deprel": "deprels"}


def result(sentences, check, expected):
    if check == "sentences":
        return [sentence.text for sentence in sentences]
    if check == "words":
        return [word for sentence in sentences for word in sentence.words]
    if check == "root":
        return " ".join(sentence.words[sentence.heads.index(0)] for sentence in sentences)
    columns = (zip(s.words, getattr(s, COLUMNS[check]), strict=True) for s in sentences)
    return {word: value for pairs in columns for word, value in pairs if word in expected}


def assert_pass_rate(parser, path, language, least):
    every = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    cases = [case for case in every if case.get("lang", "en") == language]
    failures = [
        case["text"]
        for case in cases
        if result(parser(case["text"]), case["check"], case["expected"]) != case["expected"]
    ]
    assert 1 - len(failures) / len(cases) >= least, failures


@pytest.mark.parametrize("name", BUNDLED)
def test_nearly_all_the_english_cases_pass(shared, name):
    assert_pass_rate(srcy.load(name), shared / "english-cases.jsonl", "en", PASS_RATES[name])


@pytest.mark.parametrize("name", OFFERED)
def test_most_cases_of_a_packaged_model_pass(shared, name):
    parser = srcy.load(model_file(name))
    if name == "en-large":
        assert_pass_rate(parser, shared / "english-cases.jsonl", "en", PASS_RATES["en-accurate"])
    else:
        assert_pass_rate(parser, shared / "language-cases.jsonl", name, 0.8)
