import json

import pytest

from srcy.jobs.settings import Settings
from srcy.server.models import Models
from tests.server.running import serving
from tests.small import EN_SMALL

PARSE = ("parse", "--model", EN_SMALL)
TEXT = 'Zoë didn\'t go.  It rained 🚀\r\nall day.\n\n<b>Hi</b> "there"'
LONG = "The old dog didn't chase a cat. " * 700  # several slices


def lines(texts):
    return "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)


@pytest.mark.parametrize("text", [TEXT, LONG, "", "\ufeffOld Mac\r\rfiles"], ids=len)
def test_a_text_gets_what_srcy_parse_writes(server, cli, text):
    reply = server.parse(text=text)
    assert reply.text == cli(*PARSE, "--from", "jsonl", "--to", "jsonl", stdin=lines([text])).out
    assert reply.headers["content-type"] == "application/json" and reply.json["text"] == text
    for format in ("conllu", "brackets"):
        expected = cli(*PARSE, "--to", format, stdin=text).out
        assert server.parse(text=text, format=format).text == expected


@pytest.mark.parametrize("format", ["jsonl", "conllu", "brackets"])
def test_texts_and_tokens_get_what_srcy_parse_writes(server, cli, format):
    texts = [TEXT, "", "Go."]
    expected = cli(*PARSE, "--from", "jsonl", "--to", format, stdin=lines(texts)).out
    assert server.parse(texts=texts, format=format).text == expected
    expected = cli(*PARSE, "--from", "tokens", "--to", format, stdin="Dogs bark .\nGo (\n").out
    assert server.parse(tokens=[["Dogs", "bark", "."], ["Go", "("]], format=format).text == expected


@pytest.mark.parametrize("count", [0, 1, 900])
def test_in_json_the_lines_become_one_value(server, count):
    def each_line(**fields):
        return list(map(json.loads, server.parse(format="jsonl", **fields).text.splitlines()))

    texts, tokens = ["Go\nnow."] * count, [["New\nYork", "won"]] * count
    assert server.parse(texts=texts).json == each_line(texts=texts)
    assert server.parse(tokens=tokens).json == {"sentences": each_line(tokens=tokens)}
    assert len(each_line(texts=texts)) == count


@pytest.mark.parametrize("layers", ["tags", "confidence,dependencies", "lemmas,constituents", ""])
def test_layers_are_those_of_srcy_parse(server, cli, layers):
    reply = server.parse(text=TEXT, layers=layers.replace(",", " ").split(), format="conllu")
    assert reply.text == cli(*PARSE, "--layers", layers, stdin=TEXT).out


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not JSON"),
        (b"text=Hi", "not JSON"),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b"[" * 100_000, "not JSON"),
        (b'"Hi"', "not a JSON object"),
        ({}, "exactly one"),
        ({"text": "a", "texts": ["a"]}, "exactly one"),
        ({"txt": "a"}, "no field 'txt'"),
        ({"text": ["a"]}, "text must be a string"),
        ({"texts": ["a", None]}, "a list of strings"),
        ({"tokens": ["Dogs", "bark"]}, '[["Dogs", "bark"]]'),
        ({"tokens": [["a"] * 100_001]}, "the limit is 100,000"),
        ({"text": "a", "layers": "tags"}, "a list of strings"),
        ({"text": "a", "layers": ["arcs"]}, "no layer 'arcs'"),
        ({"text": "a", "format": "xml"}, "no format 'xml'"),
        ({"text": "a", "format": "brackets", "layers": ["tags"]}, "the layer constituents"),
        ({"text": "a", "model": "\ud800"}, "no model"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_gets_its_cause(server, body, cause):
    reply = server.ask("/parse", body if isinstance(body, bytes) else json.dumps(body))
    assert reply.status == 400 and cause in reply.json["error"]


@pytest.mark.parametrize("format", ["json", "conllu", "brackets"])
@pytest.mark.parametrize("text", ["Half \ud83d an \udc80 emoji", "\x00PK\x03\x04 a", " \u2028"])
def test_any_string_is_parsed(server, format, text):
    for given in ({"text": text}, {"texts": [text]}, {"tokens": [[text, ""], []]}):
        assert server.parse(format=format, **given).status == 200, given


def test_a_model_is_chosen_by_name_and_never_by_path(model, cli):
    path = model("zhou-flat")
    with serving(Models([str(path), EN_SMALL], Settings())) as server:
        parsed = cli("parse", "--model", path, "--from", "tokens", stdin="Dogs bark .").out
        assert server.parse(tokens=[["Dogs", "bark", "."]], format="brackets").text == parsed
        assert "no tokenizer" in server.parse(text="Hi").json["error"]
        assert server.parse(text="Hi", model="en").status == 200
        for name in (str(path), "en-accurate"):
            assert "choose from zhou-flat, en-small" in server.parse(text="Hi", model=name).text
        described = {"zhou-flat": ["tagger"], "en-small": ["tokenizer", "tagger", "parser"]}
        assert server.ask("/models").json == {"models": described, "default_model": "zhou-flat"}
        assert "not contain a parser" in server.process(data="", parser="").text


def test_the_description_is_valid_and_true(server):
    validator = pytest.importorskip("openapi_spec_validator")
    from jsonschema import validate

    spec = server.ask("/openapi.json").json
    validator.validate(spec)
    operation = spec["paths"]["/parse"]["post"]

    def check(value, part):
        schema = part["content"]["application/json"]["schema"]
        validate(value, schema | {"components": spec["components"]})

    layers = ["dependencies", "constituents", "confidence"]
    for body in ({"text": TEXT}, {"texts": [TEXT], "layers": layers}, {"tokens": [["Go"]]}):
        check(body, operation["requestBody"])
        check(server.parse(**body).json, operation["responses"]["200"])
    check(server.parse().json, operation["responses"]["400"])
    (sentence,) = server.parse(text="Go.").json["sentences"]
    assert sentence.keys() == spec["components"]["schemas"]["Sentence"]["properties"].keys()


def test_function_tags_come_to_those_who_ask(trained, tmp_path, cli):
    trained("fast", functions=True).save(path := tmp_path / "tagged.srcy")
    text, layers = "Dogs bark.", ["constituents", "functions"]
    expected = cli("parse", "--model", path, "--layers", ",".join(layers), stdin=text).out
    with serving(Models([str(path)], Settings())) as server:
        assert server.parse(text=text, layers=layers, format="conllu").text == expected
        assert "NP-SBJ" in expected and "-SBJ" not in server.parse(text=text).text


def test_a_text_that_looks_like_json_comes_back_as_srcy_parse_writes_it(server, cli):
    text = 'NaN "sentences": [] } \\ \x85\u2028\ud800 -Infinity'
    record = json.dumps({"text": text}, ensure_ascii=False).encode(errors="backslashreplace")
    expected = cli(*PARSE, "--from", "jsonl", "--to", "jsonl", stdin=record).out
    assert server.parse(text=text).text == expected


def test_the_page_gets_pictures_and_a_table_for_its_first_sentences(server):
    shown = server.ask("/page/trees", json.dumps({"text": "Dogs <b> bark. " * 31})).json
    assert (len(shown["sentences"]), shown["more"]) == (30, True)
    first = shown["sentences"][0]
    assert [picture["kind"] for picture in first["pictures"]] == ["constituents", "dependencies"]
    assert all("<b>" not in picture["svg"] for picture in first["pictures"])
    assert first["columns"]["Form"][0] == "Dogs" and first["columns"]["Head"].count("0") == 1
