import csv
import io
import json

import pytest

from srcy.query.complexity import COLUMNS
from tests.small import EN_SMALL


@pytest.fixture(autouse=True)
def essays(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "essays").mkdir()
    (tmp_path / "essays" / "a.txt").write_text("The dog was fed. She said that he left.")
    (tmp_path / "essays" / "b.txt").write_text("Dogs bark.")


def test_each_document_gets_a_row_with_the_users_columns(cli, tmp_path):
    lines = (
        "\ufeff# mine\r\npassives: ({} >aux:pass {})\r\n\r\nnouns\t/^NN/\r\nto_be = {lemma:be}\r\n"
    )
    (tmp_path / "columns").write_bytes(lines.encode())
    result = cli("measure", "essays", "--model", EN_SMALL, "--patterns", "columns")
    a, b = csv.DictReader(io.StringIO(result.out))
    assert list(a) == ["doc_id", *COLUMNS, "passives", "nouns", "to_be"]
    shown = ("doc_id", "W", "S", "C", "DC", "MLS", "DC/C", "passives", "nouns", "to_be")
    assert [a[n] for n in shown] == ["a.txt", "9", "2", "3", "1", "4.5", "0.3333", "1", "1", "1"]
    assert (b["doc_id"], b["MDD"], b["passives"]) == ("b.txt", "1.0", "0")


def test_one_kind_of_tree_needs_no_model(cli):
    result = cli("measure", "--tree", "constituents", "--to", "jsonl", stdin="( (INTJ (UH Oh)) )")
    row = json.loads(result.out)
    assert (row["W"], row["MLT"], "MDD" in row, result.err) == (1, None, False, "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("NP", "a column's name"),
        ("W NP", "column W already"),
        ("a VP", "column a already"),
        ("b NP <", "expected a label"),
    ],
)
def test_a_bad_line_of_patterns_is_named(cli, tmp_path, line, cause):
    (tmp_path / "columns").write_text(f"a NP\n{line}\n")
    result = cli("measure", "essays", "--patterns", "columns")
    assert result.code == 2 and "columns:2: " in result.err and cause in result.err


def test_the_table_does_not_replace_the_patterns(cli, tmp_path):
    (tmp_path / "columns.tsv").write_text("a\tNP\n")
    assert cli("measure", "essays", "--patterns", "columns.tsv", "-o", "columns.tsv").code == 2
    assert (tmp_path / "columns.tsv").read_text() == "a\tNP\n"
