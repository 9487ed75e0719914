"""The ready models, in a clone where no model package is installed."""

from srcy.model.file import BUNDLED, locate
from tests.manual.pages import ROOT


def model_file(name):
    return locate(name) if name in BUNDLED else ROOT / "models" / name / f"{name}.srcy"
