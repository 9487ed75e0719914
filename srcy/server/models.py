"""The models that a server was started with. A request can only choose among them by name."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from srcy.errors import SettingError, excerpt
from srcy.jobs.settings import Settings
from srcy.model.languages import is_name_of
from srcy.parser import Parser, model_of, with_layers


class Models:
    """A file is served under its name without folder or extension. The first is the default."""

    def __init__(self, sources: Sequence[str], settings: Settings) -> None:
        self._parsers: dict[str, Parser] = {}
        for source in dict.fromkeys(sources):
            name = Path(source).name.removesuffix(".srcy")
            if name in self._parsers:
                raise SettingError(f"two models would be served as {name!r}: rename one file")
            self._parsers[name] = Parser(replace(settings, model=source).load_model())
        self.names = list(self._parsers)
        self._with_layers = cache(self._make)

    def name(self, given: str | None) -> str:
        """As in UDPipe, the first words of a name will do, or any name for its language."""
        if given in self._parsers:
            return given
        for name in self.names:
            if not given or name.startswith(given + "-"):
                return name
        for name, parser in self._parsers.items():
            if is_name_of(model_of(parser).config.language, given or ""):
                return name
        raise SettingError(
            f"this server has no model {excerpt(given or '')}: choose from {', '.join(self.names)}"
        )

    def parser(self, name: str, layers: Iterable[str] | None = None) -> Parser:
        """Requests for the same layers get the same parser, and so can share a batch."""
        if layers is None:
            return self._parsers[name]
        return self._with_layers(name, tuple(sorted(set(layers))))

    def _make(self, name: str, layers: tuple[str, ...]) -> Parser:
        return with_layers(self._parsers[name], layers)
