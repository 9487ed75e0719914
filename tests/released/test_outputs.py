"""Every format is written byte for byte as commit 2c9c3b1 wrote it, with that commit's model.

`outputs/` holds what these commands gave there. The changelog has the differences that are allowed.
"""

from pathlib import Path

import pytest

HERE = Path(__file__).parent
MODEL = HERE.parent / "fixtures" / "format-2" / "accurate.srcy"
LAYERS = "tags,morphology,lemmas,dependencies,constituents,confidence"
COMMANDS = {
    **{f"text.{ending}": ["input.txt"] for ending in ("conllu", "jsonl", "mrg", "tsv")},
    "records.jsonl": ["input.jsonl", "--layers", LAYERS],
    "records.csv": ["input.jsonl", "--layers", LAYERS],
    "spaces.conllu": ["input.txt", "--keep-spaces", "--layers", LAYERS],
    "treebank.conllu": ["spaces.conllu", "--keep-tags", "--root-label", ""],
}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_output_is_the_released_one(cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(HERE / "outputs")
    assert cli("parse", *COMMANDS[name], "--model", MODEL, "-o", tmp_path / name).code == 0
    old = Path(name).read_bytes().replace(b', "tokens": [', b', "entities": null, "tokens": [')
    if end := {".csv": b",", ".tsv": b"\t"}.get(Path(name).suffix):
        old = old.replace(b"\n", end + b"\n").replace(end + b"\n", end + b"ner\n", 1)
    if name == "spaces.conllu":
        old = old.replace(rb"\u00A0", "\xa0".encode())
    assert (tmp_path / name).read_bytes() == old
