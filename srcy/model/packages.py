"""Models that pip installs. A package's files are found, and none of its code is run.

importlib.metadata is imported on first use, as a bundled model or a file needs none of this.
"""

import importlib.util
from pathlib import Path

from srcy.errors import SrcyError
from srcy.model.languages import NAMES

GROUP = "srcy.models"
# The folders of models/ in the repository, each with its language.
OFFERED = {"en-large" if code == "en" else code: name for code, (name, *_) in NAMES.items()}


def installed() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group=GROUP).names)


def model_file(name: str) -> Path:
    """NAME.srcy, in the Python package that the entry point NAME gives."""
    from importlib.metadata import entry_points

    point, *others = points = entry_points(group=GROUP, name=name)
    owners = " and ".join(sorted(entry.dist.name for entry in points if entry.dist))
    if others:
        raise SrcyError(f"{owners} each have a model {name}: uninstall all but one")
    # To find a subpackage, Python would import its parents.
    top, *below = point.value.split(".")
    spec = importlib.util.find_spec(top) if top.isidentifier() else None
    for folder in (spec and spec.submodule_search_locations) or ():
        if (path := Path(folder, *below, f"{name}.srcy")).is_file():
            return path
    raise SrcyError(
        f"{owners} registers the model {name}, but its package {point.value} has no file "
        f"{name}.srcy: install it again, or tell its author"
    )


def install_advice(name: str) -> str:
    return f"in a clone of srcy, run pip install ./models/{name}"
