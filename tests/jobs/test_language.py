import logging
from pathlib import Path

import pytest

import srcy
from srcy.jobs.language import LanguageCheck
from srcy.model.file import load_model
from srcy.sentence._to_batch import batch_of
from tests.reliability.files import MODEL

WARNING = "does not look like the model's language"
FRENCH = (
    "Le train de nuit est parti avec une heure de retard, et les voyageurs attendaient encore sur "
    "le quai. Personne ne savait si la ligne serait ouverte avant le matin, car la neige tombait "
    "depuis trois jours. Une vieille dame a offert du café aux enfants qui jouaient dehors.\n\n"
)
CHINESE = "夜车晚了一个小时才开，旅客还在站台上等着。雪已经下了三天，没有人知道线路何时恢复。\n\n"
ENGLISH = (
    "The night train left an hour late, and the travellers were still waiting on the platform. "
    "Nobody knew if the line would be open before morning, as snow had fallen for three days.\n\n"
)
JARGON = (
    "Immunoprecipitation of phosphorylated calmodulin from hepatocyte lysates was abolished by "
    "staurosporine, but not by wortmannin or rapamycin. In these heterozygotes, the Pax6 and Sox2 "
    "transcripts that we had amplified were colocalized with synaptophysin at all timepoints. "
    "This is consistent with a dephosphorylation which precedes ubiquitination.\n\n"
)
CHAT = (
    "lol idk wat u mean tbh but its gr8 imo\n\nomg ya i saw it on https://example.org/a1/xyzzy?q=1"
    "\n\nbrb gotta afk, can you ping me if they r there\n\nthx m8 np, that was sooo cool xD\n\n"
)
WORDLIST = "Apples, pears, flour, butter, sugar, milk, eggs, salt, lemons, honey.\n\n"
NUMBERS = "12.5 | 300 | -4 | 1,024 | 77%\n\n"


def long(text):
    return text * (6000 // len(text))


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        pytest.param(long(FRENCH), 1, id="French"),
        pytest.param(long(CHINESE), 1, id="Chinese"),
        pytest.param(long(ENGLISH) + 3 * long(FRENCH), 1, id="mostly French"),
        pytest.param(long(FRENCH) + 3 * long(ENGLISH), 0, id="a French preface"),
        pytest.param(3 * FRENCH, 0, id="short"),
        pytest.param(long(ENGLISH).upper(), 0, id="upper case"),
        pytest.param(long(JARGON), 0, id="jargon"),
        pytest.param(long(CHAT), 0, id="chat"),
        pytest.param(long(WORDLIST), 0, id="no function words"),
        pytest.param(long(NUMBERS), 0, id="numbers"),
    ],
)
def test_only_a_long_input_that_is_mostly_foreign_gets_a_warning(cli, text, warnings):
    code, out, err = cli("parse", "--model", "en-fast", "--layers", "tags", stdin=text)
    assert (code, err.count(WARNING)) == (0, warnings) and WARNING not in out


@pytest.mark.parametrize(
    "command",
    [
        ["parse", "-o", "out/"],
        ["parse", "--to", "jsonl", "--threads", "2"],
        ["search", "--semgrex", "{$}", "--count"],
        ["measure"],
        ["draw"],
    ],
    ids=" ".join,
)
def test_a_command_warns_once_for_many_short_files(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for number in range(20):
        Path(f"in/{number}.txt").write_text(FRENCH, encoding="utf-8")
    assert cli(command[0], "in", *command[1:], "--model", "en-fast").err.count(WARNING) == 1


def test_a_treebank_that_needs_no_parsing_is_not_judged(cli):
    parsed = cli("parse", "--model", "en-fast", stdin=long(FRENCH)).out
    assert cli("search", "--semgrex", "{$}", "--count", stdin=parsed).err == ""


def test_a_model_with_few_words_does_not_judge(cli):
    assert cli("parse", "--model", MODEL, stdin=long(FRENCH)).err == ""


@pytest.mark.parametrize(("text", "warnings"), [(FRENCH, 1), (ENGLISH, 0)])
def test_a_stream_is_sampled_ever_more_thinly_and_judged_before_it_ends(caplog, text, warnings):
    check, batch = (
        LanguageCheck(load_model("en-fast")),
        batch_of([srcy.Sentence(text.split())] * 500),
    )
    with caplog.at_level(logging.WARNING, "srcy"):
        for _ in range(2000):
            check.read(batch)
            check.warn()
    assert caplog.text.count(WARNING) == warnings
    assert check.tally["passages"] < 100
