"""The same few jobs, done through Python and through the command line.

A model is EN_SMALL, a preset's name for its small model, or a parser. Both routes give their
output as text, and raise SrcyError for bad input.
"""

import json

import srcy
from tests.small import BY_HEART, EN_SMALL, SIZES


def conllu(*lines):
    """Spells out `1 Dogs 2 nsubj` as ten columns, and closes the sentence."""
    row = "{}\t{}\t_\t_\t_\t_\t{}\t{}\t_\t_".format
    return "".join(f"{x if x[0] == '#' else row(*x.split())}\n" for x in lines) + "\n"


def rows(output):
    return [line.split("\t") for line in output.splitlines() if line and line[0] != "#"]


class _Route:
    def __init__(self, folder, find):
        self.folder = folder
        self._find = find

    def file(self, name, contents):
        path = self.folder / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def read(self, output, format="conllu"):
        return list(srcy.read(self.file("output", output), format))

    def parser(self, model):
        return self._find(model) if isinstance(model, str) else model


class Python(_Route):
    def text(self, text, to="conllu", model=EN_SMALL):
        return self._written(self.parser(model)(text), to)

    def texts(self, texts, model=EN_SMALL):
        """The `to_dict` of each sentence of each text."""
        return [[s.to_dict() for s in result] for result in self.parser(model).pipe(texts)]

    def words(self, sentences, to="conllu", model="fast", threads=1):
        return self._written(self.parser(model).parse_many(sentences, threads=threads), to)

    def treebank(self, path, to="conllu", model="fast", **options):
        return self.words(srcy.read(path, **options), to, model)

    def score(self, gold, predicted):
        return srcy.score(srcy.read(gold), srcy.read(predicted))

    def train(self, preset, path, on_error="stop", **fields):
        return srcy.train(preset, path, path, on_error=on_error, **SIZES | BY_HEART | fields)

    def _written(self, sentences, format):
        srcy.write(sentences, self.folder / "written", format)
        return (self.folder / "written").read_bytes().decode()


class CommandLine(_Route):
    def __init__(self, folder, find, cli):
        super().__init__(folder, find)
        self._cli = cli

    def text(self, text, to="conllu", model=EN_SMALL):
        return self._parse(model, "--to", to, stdin=text)

    def texts(self, texts, model=EN_SMALL):
        records = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        output = self._parse(model, "--from", "jsonl", "--to", "jsonl", stdin=records)
        return [json.loads(line)["sentences"] for line in output.splitlines()]

    def words(self, sentences, to="conllu", model="fast", threads=1):
        if all(word.split() == [word] for words in sentences for word in words):
            source, given = "tokens", "".join(" ".join(words) + "\n" for words in sentences)
        else:
            source, given = "conllu", "".join(srcy.Sentence(w).to_conllu() for w in sentences)
        return self._parse(model, "--from", source, "--to", to, "--threads", threads, stdin=given)

    def treebank(self, path, to="conllu", model="fast", encoding="utf-8", on_error="stop"):
        return self._parse(model, path, "--to", to, "--encoding", encoding, "--on-error", on_error)

    def score(self, gold, predicted):
        return json.loads(self._run("score", gold, predicted, "--json"))

    def train(self, preset, path, on_error="stop", **fields):
        settings = [f"{key}={value}" for key, value in (SIZES | BY_HEART | fields).items()]
        output = self.folder / "trained.srcy"
        data = ("--train", path, "--dev", path, "--on-error", on_error)
        self._run("train", "--preset", preset, *data, "-o", output, "--set", *settings)
        return srcy.load(output)

    def _parse(self, model, *arguments, stdin=""):
        if model != EN_SMALL:
            self.parser(model).save(self.folder / "model.srcy")
            model = self.folder / "model.srcy"
        return self._run("parse", "--model", model, *arguments, stdin=stdin)

    def _run(self, *arguments, stdin=""):
        result = self._cli(*arguments, stdin=stdin)
        if result.code:
            assert result.code == 1, result.err
            raise srcy.SrcyError(result.err)
        return result.out
