"""The options that can change a command's results."""

from dataclasses import dataclass

from srcy.formats.document import Reading
from srcy.formats.lines import codec_name
from srcy.model.file import DEFAULT_MODEL, load_model
from srcy.model.model import Model, with_beam
from srcy.model.quantization import with_precision
from srcy.model.tokenizer_options import with_newlines
from srcy.tree.notation import TOP, checked_root_label


@dataclass(frozen=True)
class Settings(Reading):
    """Each field is filled by the command-line option whose `dest` is its name.

    A folder's record holds them all, so each must be a value that JSON gives back as it was.
    """

    model: str | None = None  # with none, each document gets one for its language
    precision: str | None = None
    beam: int | None = None
    newlines: str = "auto"
    keep_tags: bool = False
    keep_spaces: bool = False
    root_label: str = TOP

    def __post_init__(self) -> None:
        object.__setattr__(self, "encoding", codec_name(self.encoding))
        checked_root_label(self.root_label)

    @property
    def first_model(self) -> str:
        return DEFAULT_MODEL if self.model is None else self.model

    def load_model(self, name: str | None = None) -> Model:
        model = with_precision(load_model(name or self.first_model), self.precision)
        return with_beam(with_newlines(model, self.newlines), self.beam)
