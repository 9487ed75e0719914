"""With no --model, each document gets the model for its language."""

import csv
import io
import json
from pathlib import Path

import pytest

import srcy
from srcy.jobs.language import language_of
from srcy.model import packages
from tests.manual.pages import ROOT

FRENCH = (
    "Le train de nuit est parti avec une heure de retard, et les voyageurs attendaient encore sur "
    "le quai. Une vieille dame a offert du café aux enfants qui jouaient dehors.\n\n"
)
CHINESE = "夜车晚了一个小时才开，旅客还在站台上等着。雪已经下了三天，没有人知道线路何时恢复。\n\n"
SWEDISH = "Nattåget avgick en timme för sent, och resenärerna väntade fortfarande på perrongen.\n\n"
ENGLISH = (
    "The night train left an hour late, and the travellers were still waiting on the platform. "
    "Nobody knew if the line would be open before morning, as snow had fallen for three days.\n\n"
)
JARGON = "Staurosporine abolishes calmodulin phosphorylation in hepatocyte lysates in vitro.\n\n"
CHAT = "lol idk wat u mean tbh its gr8 imo\n\nomg ya i saw https://example.org/le/la/les?q=1\n\n"
NAMES = "Maria Gonzalez, Pierre Dubois, Hans Weber, Giulia Rossi, John Smith, Ann Lee\n\n"
MISSING = "looks like Chinese, and its model is not installed: in a clone of srcy, run pip install"


@pytest.fixture(autouse=True)
def french_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(packages, "installed", lambda: ["fr"])
    monkeypatch.setattr(packages, "model_file", lambda _: ROOT / "models/fr/fr.srcy")


def folder(**texts):
    Path("in").mkdir(exist_ok=True)
    for name, text in texts.items():
        Path(f"in/{name}.txt").write_text(text, encoding="utf-8")
    return "in"


def words(conllu):
    return [line.split("\t")[1:8] for line in conllu.splitlines() if line[:1].isdigit()]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        *[(FRENCH, "fr"), (FRENCH.upper(), "fr"), (CHINESE, "zh"), (SWEDISH, "sv")],
        *[(ENGLISH + 20 * FRENCH, "fr"), (FRENCH + 3 * ENGLISH, "en"), ("Bonjour !", "en")],
        *[(JARGON, "en"), (CHAT, "en"), (NAMES, "en"), ("12.5 | 300 | -4\n" * 99, "en")],
    ],
    ids=lambda value: value[:12],
)
def test_a_text_is_judged_if_it_is_long_enough(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    "options",
    [[], ["--keep-spaces"], ["--from", "lines"], ["--from", "tokens"], ["--threads", "2"]],
)
def test_each_file_of_a_folder_gets_its_own_model(cli, options):
    found = cli("parse", folder(a=ENGLISH, b=FRENCH, c=ENGLISH), *options)
    english, french = (
        words(cli("parse", f"in/{name}.txt", "--model", model, *options).out)
        for name, model in [("a", "en-accurate"), ("b", "fr")]
    )
    assert (found.code, found.err) == (0, "")
    assert words(found.out) == english + french + english


def test_a_pipe_and_the_records_of_a_file_are_judged_too(cli):
    assert "\tpartir\t" in cli("parse", stdin=FRENCH).out
    records = "".join(json.dumps({"text": t}) + "\n" for t in [FRENCH, ENGLISH, CHINESE, FRENCH])
    code, out, err = cli(
        "parse", "--from", "jsonl", "--to", "jsonl", "--on-error", "skip", stdin=records
    )
    lemmas = [json.loads(line)["sentences"][0]["lemmas"] for line in out.splitlines()]
    assert [{"partir", "leave"} & set(row) for row in lemmas] == [{"partir"}, {"leave"}, {"partir"}]
    assert code == 0 and f"record 3 {MISSING}" in err


@pytest.mark.parametrize(
    "command",
    [["parse"], ["parse", "-o", "out/"], ["search", "--semgrex", "{$}"], ["measure"], ["draw"]],
    ids=" ".join,
)
def test_a_language_with_no_model_is_an_error_unless_one_is_named(cli, command):
    code, _, err = cli(*command, folder(a=ENGLISH, b=CHINESE))
    assert code and f"b.txt: this {MISSING} ./models/zh" in err.replace("\\", "/")
    assert cli(*command, "in/b.txt", "--on-error", "skip").code
    code, _, err = cli(*command, folder(c=CHINESE), "--model", "en-fast")
    assert (code, err.count("looks like Chinese, and en-fast is for English")) == (0, 1)


def test_the_error_says_what_would_help(cli):
    assert "the language 'sv', and srcy has no model" in cli("parse", stdin=SWEDISH).err
    for command in ["parse", "--to", "brackets"], ["search", "--tregex", "NP"]:
        code, _, err = cli(*command, stdin=FRENCH)
        assert code and "looks like French" in err and "constituents" in err


def test_a_folder_job_redoes_only_the_files_whose_model_has_changed(cli):
    def parsed(*options):
        return cli("parse", "in", "-o", "out/", *options).err

    folder(a=ENGLISH, b=FRENCH, c=CHINESE)
    assert "1 of 3 files failed" in parsed()
    assert "skipped 2 of 3" in parsed()
    assert "skipped 1 of 3" in parsed("--model", "en-accurate")
    assert "\tpartir\t" not in Path("out/b.conllu").read_text(encoding="utf-8")
    assert "1 of 3 files failed" in parsed()
    assert "\tpartir\t" in Path("out/b.conllu").read_text(encoding="utf-8")


def test_measure_gives_every_language_its_counts_and_dependency_measures(cli):
    srcy.write(srcy.load(ROOT / "models/zh/zh.srcy")(CHINESE), "c.conllu")
    code, out, err = cli("measure", folder(a=ENGLISH, b=FRENCH), "c.conllu")
    english, french, chinese = csv.DictReader(io.StringIO(out))
    assert (code, err) == (0, "") and all(english.values())
    n_words = sum(tag != "PUNCT" for s in srcy.load("fr")(FRENCH) for tag in s.upos)
    assert (french["W"], french["S"], chinese["S"]) == (str(n_words), "2", "2")
    for row in french, chinese:
        filled = {name for name, value in row.items() if value}
        assert filled == {"doc_id", "W", "S", "MLS", "MDD", "dependency_depth"}


def test_a_treebank_is_judged_only_if_it_needs_a_model(cli):
    srcy.write(srcy.load(ROOT / "models/zh/zh.srcy")(CHINESE), "zh.conllu")
    assert cli("search", "--semgrex", "{$}", "--count", "zh.conllu") == (0, "2\n", "")
    assert cli("draw", "zh.conllu").code == 0
    assert MISSING in cli("evaluate", "zh.conllu").err
    srcy.write(srcy.load("fr")(FRENCH), "fr.conllu")
    assert cli("evaluate", "fr.conllu") == cli("evaluate", "fr.conllu", "--model", "fr")
