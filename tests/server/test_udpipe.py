"""UDPipe's protocol. Its own library, where installed, is the reference for the formats."""

import re
from unittest.mock import ANY
from urllib.parse import urlencode

import pytest

from srcy.jobs.settings import Settings
from srcy.server.models import Models
from tests.server.running import FORM, serving
from tests.small import CONLLU, EN_SMALL

PARSE = ("parse", "--model", EN_SMALL)
ALL = {"tokenizer": "", "tagger": "", "parser": ""}
TEXT = " Zoë didn't go +1 & left;  🚀 ok.\n\nIt's\nlate.\n"


def converted(text, source, target):
    udpipe = pytest.importorskip("ufal.udpipe")
    reader, writer = (
        udpipe.InputFormat.newInputFormat(source),
        udpipe.OutputFormat.newOutputFormat(target),
    )
    reader.setText(text)
    sentence, error, parts = udpipe.Sentence(), udpipe.ProcessingError(), []
    while reader.nextSentence(sentence, error):
        parts.append(writer.writeSentence(sentence))
    assert not error.occurred(), error.message
    return "".join(parts)


def multipart(**parameters):
    parts = [
        f'--edge\r\nContent-Disposition: form-data; name="{name}"; filename="a"\r\n\r\n{value}\r\n'
        for name, value in parameters.items()
    ]
    body = "".join(parts) + "--edge--\r\n"
    return body.encode(errors="surrogateescape"), {
        "Content-Type": 'multipart/form-data; boundary="edge"'
    }


def test_a_query_a_form_and_multipart_get_what_srcy_parse_writes(server, cli):
    layers = ("--layers", "tags,morphology,lemmas,dependencies", "--keep-spaces")
    result = cli(*PARSE, *layers, stdin=TEXT).out
    data = urlencode({"data": TEXT})
    for reply in (
        server.ask(f"/process?tokenizer&tagger&parser&{data}"),
        server.process(data=TEXT, model="en", input="conllu", output="conllu=v2", **ALL),
        server.ask("/process?tokenizer&tagger&parser&data=overruled", data, FORM),
        server.ask("/process", *multipart(data=TEXT, **ALL)),
    ):
        assert reply.json == {"model": "en-small", "acknowledgements": ANY, "result": result}


@pytest.mark.parametrize(
    ("parameters", "options", "data"),
    [
        ({"tokenizer": "normalized_spaces"}, "--layers=", TEXT),
        (
            {"tokenizer": "presegmented;normalized_spaces=1", "tagger": "", "parser": "none"},
            "--from lines --layers tags,morphology,lemmas",
            "One. Two.\n\nThree\n",
        ),
        ({"parser": ""}, "--from conllu --layers dependencies --keep-tags", CONLLU.read_text()),
        ({"input": "horizontal", "parser": ""}, "--from tokens --layers dependencies", "Go on .\n"),
    ],
    ids=["tokenizer", "presegmented", "conllu", "horizontal"],
)
def test_each_part_does_what_the_matching_options_do(server, cli, parameters, options, data):
    expected = cli(*PARSE, *options.split(), stdin=data).out
    assert expected and server.process(data=data, **parameters).json["result"] == expected


@pytest.mark.parametrize("tokenizer", ["", "presegmented"])
@pytest.mark.parametrize("data", [TEXT, TEXT.replace("\n", "\r\n"), "Go. " * 900], ids=len)
def test_udpipe_restores_the_text_and_ranges_find_each_token(server, tokenizer, data):
    reply = server.ask("/process", *multipart(data=data, tokenizer=f"{tokenizer};ranges"))
    result = reply.json["result"]
    found = re.findall(r"^[\d-]+\t(.*?)\t.*TokenRange=(\d+):(\d+)", result, re.MULTILINE)
    assert [form for form, _, _ in found] == [data[int(a) : int(b)] for _, a, b in found]
    assert "".join(form for form, _, _ in found) == "".join(data.split())
    assert converted(result, "conllu", "plaintext") == data


@pytest.mark.parametrize(
    "target",
    ["horizontal", "vertical", "plaintext", "plaintext=normalized_spaces", "vertical=paragraphs"],
)
@pytest.mark.parametrize(
    ("source", "data"),
    [
        ("horizontal", "New\xa0York  won\t.\r\n\n# 1\n"),
        ("vertical", "New York\tPROPN\r\nwon\n\n\n#\n"),
        ("conllu", CONLLU.read_text()),
    ],
    ids=lambda value: value[:6],
)
def test_formats_are_read_and_written_as_udpipe_does(server, source, data, target):
    result = server.process(data=data, input=source, output=target).json["result"]
    assert result == converted(data, source, target)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"data": None}, "Required argument 'data' is missing."),
        ({"model": "czech"}, "no model 'czech'"),
        ({"model": "en-slow"}, "no model 'en-slow'"),
        ({"input": "epe"}, "Unknown input format 'epe'."),
        ({"output": "matxin"}, "Unknown output format 'matxin'."),
        ({"output": "conllu=v1"}, "no output option 'v1'"),
        ({"tokenizer": "ranges;joint_with_parsing"}, "no tokenizer option 'joint_with_parsing'"),
        ({"parser": "beam_search=5"}, "no parser option 'beam_search'"),
        ({"tokeniser": ""}, "no parameter 'tokeniser'"),
        ({"data": "Dogs bark."}, "Cannot read input data: "),
        ({"data": b"caf\xe9"}, "not in UTF-8 (byte 0xe9)"),
    ],
)
def test_errors_are_plain_text_that_names_the_fault(server, parameters, message):
    given = {
        name: value for name, value in ({"data": ""} | parameters).items() if value is not None
    }
    reply = server.process(**given)
    assert (reply.status, reply.headers.get_content_type()) == (400, "text/plain")
    assert message in reply.text


def test_a_body_that_is_no_whole_form_is_refused(server):
    body, headers = multipart(data="caf\udce9", tokenizer="")
    assert "not in UTF-8" in server.ask("/process", body, headers).text
    assert "boundaries" in server.ask("/process", body[:-12], headers).text
    assert "send a form" in server.ask("/process", "{}", {"Content-Type": "application/json"}).text


@pytest.mark.parametrize(
    "given",
    [
        {"model": "english"},
        {"model": "eng"},
        {"model": "english-ewt-ud-2.15-241121"},
        {"tagger": "1", "parser": "true", "tokenizer": "yes"},
        {"tokenizer": "none", "input": "generic_tokenizer"},
    ],
)
def test_udpipes_names_and_flags_work(server, given):
    assert server.process(data=TEXT, **ALL | given).json == server.process(data=TEXT, **ALL).json


def test_plaintext_restores_the_text_and_heads_may_be_blank(server):
    text = TEXT + "A\xa0soft\xadhyphen|\\s\u2028cafe\u0301."
    assert server.process(data=text, output="plaintext", **ALL).json["result"] == text
    rows = "1\tDogs\t_\t_\t_\t_\t_\t_\t_\t_\n2\tbark\t_\t_\t_\t_\t0\troot\t_\t_\n\n"
    assert "\t2\tnsubj" in server.process(data=rows, parser="").json["result"]
    assert server.process(data=rows).json["result"].endswith(rows)


def test_a_no_break_space_stands_for_itself(server):
    result = server.process(data="Dogs\xa0bark.", tokenizer="").json["result"]
    assert "\tSpacesAfter=\xa0\n" in result
    old = result.replace("=\xa0", "=\\u00A0")
    assert server.process(data=old, output="plaintext").json["result"] == "Dogs\xa0bark."


@pytest.mark.parametrize("header", ['name="a"' + ";" * 100_000, "name*=utf-8''%; name*0*=\"; x"])
def test_a_malformed_part_is_refused(server, header):
    body, headers = multipart(data="")
    assert (
        server.ask("/process", body.replace(b'name="data"', header.encode()), headers).status == 400
    )
    for kind in "multipart/form-data", "multipart/form-data" + ";" * 60_000:
        assert server.ask("/process", body, {"Content-Type": kind}).status == 400


def test_a_reply_acknowledges_the_models_sources(trained, tmp_path):
    trained("fast", credits="A treebank\nZoë's word list", licence="CC0").save(tmp_path / "own")
    with serving(Models([str(tmp_path / "own")], Settings())) as server:
        reply = server.process(data="Dogs bark", input="horizontal").json
    assert reply["acknowledgements"] == ["A treebank", "Zoë's word list", "Licence: CC0"]
