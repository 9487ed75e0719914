"""The bundled models on small model-labelled inputs, which no model was trained on."""

import json

import pytest

import srcy
from srcy.model.file import BUNDLED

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


@pytest.mark.parametrize("name", BUNDLED)
def test_nearly_all_the_cases_pass(shared, name):
    parser = srcy.load(name)
    lines = (shared / "english-cases.jsonl").read_text(encoding="utf-8").splitlines()
    failures = [
        case["text"]
        for case in map(json.loads, lines)
        if result(parser(case["text"]), case["check"], case["expected"]) != case["expected"]
    ]
    assert 1 - len(failures) / len(lines) >= PASS_RATES[name], failures
