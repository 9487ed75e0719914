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
_INPUTS = ("conllu", "horizontal", "vertical", "generic_tokenizer")
# As UDPipe does, srcy passes over an option that it does not know. These it cannot honour.
_UNSUPPORTED = ("v1", "joint_with_parsing", "beam_search")


def listing(models: Models) -> dict[str, Any]:
    described = {name: _components(models.parser(name)) for name in models.names}
    return {"models": described, "default_model": models.names[0]}


def process(models: Models, request: Request) -> Work:
    given = parameters(request)
    for name in sorted(given.keys() - PARAMETERS):
        raise SettingError(
            f"srcy has no parameter {excerpt(name)}. It has {', '.join(PARAMETERS)}."
        )
    name = models.name(given.get("model"))
    if "data" not in given:
        raise InputError("Required argument 'data' is missing.")
    whole = models.parser(name)
    source, source_options = _format(given, "input", _INPUTS)
    output, output_options = _format(given, "output", ("conllu", *formats.WRITERS))
    asked = {"tokenizer": source_options} if source == "generic_tokenizer" else {}
    for part in ("tokenizer", *_LAYERS):
        if given.get(part, "none") != "none":
            asked[part] = _options(given[part], part)
    for part in asked.keys() - _components(whole):
        raise SettingError(f"The required model does not contain a {part}!")
    layers = [layer for part in asked for layer in _LAYERS.get(part, ()) if layer in whole.layers]
    parser = models.parser(name, layers)
    if "tokenizer" in asked:
        sentences = _tokenized(given["data"], asked["tokenizer"], parser)
    else:
        sentences = _given(given["data"], source, parser)

    opening = {"model": name, "acknowledgements": _credits(parser), "result": ""}
    pieces = [json.dumps(opening)[:-2].encode()]
    writer = Writer(stream := io.BytesIO(), "conllu")
    for batch in slices(((None, sentence) for sentence in sentences), parser):
        # With no `tagger` parameter, the parser uses the input's tags.
        yield Step(parser, "tagger" not in asked and "tokenizer" not in asked, batch)
        writer.write_batch(batch)
        text = drained(stream).decode()
        if output != "conllu":
            text = formats.converted(text, output, output_options, is_first=len(pieces) == 1)
        elif "ranges" in asked.get("tokenizer", ()):
            text = "".join(map(formats.with_ranges, formats.blocks(text), sentences_of(batch)))
        pieces.append(json.dumps(text, ensure_ascii=False)[1:-1].encode())
    pieces[-1] += b'"}\n'
    return Reply("application/json", pieces)


def _components(parser: Parser) -> list[str]:
    parts = [part for part, layers in _LAYERS.items() if layers[0] in parser.layers]
    return parts if model_of(parser).tokenizer is None else ["tokenizer", *parts]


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


def _format(given: dict[str, str], parameter: str, known: Collection[str]) -> tuple[str, set[str]]:
    format, _, options = (given.get(parameter) or "conllu").partition("=")
    if format not in known:
        raise SettingError(
            f"Unknown {parameter} format {excerpt(format)}. srcy has {', '.join(known)}."
        )
    return format, _options(options, parameter)


def _options(text: str, owner: str) -> set[str]:
    """As in UDPipe, naming an option turns it on, whatever its value."""
    names = {option.partition("=")[0] for option in text.split(";")}
    for name in sorted(names.intersection(_UNSUPPORTED)):
        raise SettingError(f"srcy has no {owner} option {name!r}. Leave it out.")
    return names
