"""Carrying a model with a saved pipeline."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from srcy.model import container, file, packages
from srcy.model.model import Model
from srcy.parser import Parser, model_of

_FILE = "model.srcy"


class CarriesModel:
    """spaCy's serialisation methods, for a part of a pipeline that holds a parser."""

    def __init__(self, model: str, layers: list[str] | None, parser: Parser | None) -> None:
        self._model = model
        self._layers = layers
        self._parser = parser
        # A saved pipeline names the path that its model came from, which may be gone by now.
        if model in file.BUNDLED or os.path.lexists(model) or model in packages.installed():
            self._loaded()

    @property
    def is_unspaced(self) -> bool:
        """Whether the model is loaded, and is for a language that is written without spaces."""
        tokenizer = self._parser and model_of(self._parser).tokenizer
        return bool(tokenizer and "positions" in tokenizer.arrays)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return file.to_bytes(model_of(self._loaded()))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._open(file.from_bytes(data))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        container.write(Path(path, _FILE), self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._open(file.load_model(Path(path, _FILE)))
        return self

    def _loaded(self) -> Parser:
        return self._parser or self._open(file.load_model(self._model))

    def _open(self, model: Model) -> Parser:
        self._parser = Parser(model, self._layers)
        return self._parser
