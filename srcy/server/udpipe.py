"""UDPipe's REST protocol: `/models` and `/process`."""

import io
import json
from collections.abc import Collection, Iterator
from typing import Any

from srcy.errors import InputError, SettingError, excerpt
from srcy.formats.writer import Writer
from srcy.jobs.settings import Settings
from srcy.parser import Parser, model_of
from srcy.sentence import Sentence
from srcy.sentence._from_batch import sentences_of
from srcy.server import udpipe_formats as formats
from srcy.server.forms import parameters
from srcy.server.models import Models
from srcy.server.reading import as_in_a_file, read
from srcy.server.work import Reply, Request, Step, Work, drained, slices

PARAMETERS = ("data", "model", "tokenizer", "tagger", "parser", "input", "output")
_LAYERS = {"tagger": ("tags", "morphology", "lemmas"), "parser": ("dependencies",)}
_FORMATS = ("conllu", "horizontal", "vertical")
_TOKENIZER_OPTIONS = ("normalized_spaces", "presegmented", "ranges")


def listing(models: Models) -> dict[str, Any]:
    described = {name: _components(models.parser(name)) for name in models.names}
    return {"models": described, "default_model": models.names[0]}


def process(models: Models, request: Request) -> Work:
    given = parameters(request)
    _check_known(given, PARAMETERS, "parameter")
    name = models.name(given.get("model"))
    if "data" not in given:
        raise InputError("Required argument 'data' is missing.")
    whole = models.parser(name)
    asked = {
        part: _options(given[part], _TOKENIZER_OPTIONS if part == "tokenizer" else (), part)
        for part in ("tokenizer", *_LAYERS)
        if given.get(part, "none") != "none"
    }
    for part in asked.keys() - _components(whole):
        raise SettingError(f"The required model does not contain a {part}!")
    layers = [own for part in asked for own in _LAYERS.get(part, ()) if own in whole.layers]
    parser, output = models.parser(name, layers), _format(given, "output")
    if "tokenizer" in asked:
        sentences = _tokenized(given["data"], asked["tokenizer"], parser)
    else:
        sentences = _given(given["data"], _format(given, "input"), parser)
    ranges = "ranges" in asked.get("tokenizer", ())

    opening = {"model": name, "acknowledgements": _credits(parser), "result": ""}
    pieces = [json.dumps(opening)[:-2].encode()]
    writer = Writer(stream := io.BytesIO(), "conllu")

    def conllu(sentence: Sentence) -> str:
        writer.write(sentence)
        return drained(stream).decode()

    for batch in slices(((None, sentence) for sentence in sentences), parser):
        # With no tagger, the parser goes by the input's own tags.
        yield Step(parser, "tagger" not in asked and "tokenizer" not in asked, batch)
        if output != "conllu":
            text = "".join(map(formats.WRITERS[output], sentences_of(batch)))
        elif ranges:
            text = "".join(formats.with_ranges(conllu(s), s) for s in sentences_of(batch))
        else:
            writer.write_batch(batch)
            text = drained(stream).decode()
        pieces.append(json.dumps(text, ensure_ascii=False)[1:-1].encode())
    pieces[-1] += b'"}\n'
    return Reply("application/json", pieces)


def _components(parser: Parser) -> list[str]:
    parts = [part for part, layers in _LAYERS.items() if layers[0] in parser.layers]
    return ["tokenizer"] * (model_of(parser).tokenizer is not None) + parts


def _credits(parser: Parser) -> list[str]:
    config = model_of(parser).config
    lines = [*config.credits.splitlines(), config.licence and f"Licence: {config.licence}"]
    return [line for line in lines if line.strip()]


def _tokenized(data: str, options: set[str], parser: Parser) -> Iterator[Sentence]:
    data = data.removeprefix("\ufeff")
    settings = Settings(keep_spaces="normalized_spaces" not in options)
    if "presegmented" in options:
        return formats.presegmented(data, read(data, "lines", "data", parser, settings))
    return read(data, "text", "data", parser, settings)


def _given(data: str, format: str, parser: Parser) -> Iterator[Sentence]:
    try:
        if format == "conllu":
            yield from read(as_in_a_file(data).read(), format, "data", parser, Settings())
        else:
            yield from formats.given_words(data, format)
    except InputError as error:
        advice = "If it is running text, add the parameter 'tokenizer'."
        raise InputError(f"Cannot read input data: {error}\n{advice}") from None


def _format(given: dict[str, str], parameter: str) -> str:
    format, _, options = (given.get(parameter) or "conllu").partition("=")
    if format not in _FORMATS:
        raise SettingError(
            f"Unknown {parameter} format {excerpt(format)}. srcy has {', '.join(_FORMATS)}."
        )
    _options(options, ["v2"] * (format == "conllu"), parameter)
    return format


def _options(text: str, known: Collection[str], owner: str) -> set[str]:
    """As in UDPipe, naming an option turns it on, whatever its value."""
    names = [option.partition("=")[0] for option in text.split(";") if option]
    _check_known(names, known, f"{owner} option")
    return set(names)


def _check_known(names: Collection[str], known: Collection[str], kind: str) -> None:
    for name in names:
        if name not in known:
            advice = f"It has {', '.join(known)}." if known else "Leave the value empty."
            raise SettingError(f"srcy has no {kind} {excerpt(name)}. {advice}")
