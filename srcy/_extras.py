"""Libraries that only an optional extra installs."""

import importlib
from types import ModuleType

from srcy.errors import SrcyError


class MissingExtraError(SrcyError, ImportError):
    """A feature was used without the extra that it needs."""


def require(module: str, extra: str) -> ModuleType:
    """Import `module`, or say how to install the `extra` that brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        cause = str(error).partition("\n")[0]
        raise MissingExtraError(
            f'this needs {module} ({cause}): run pip install ".[{extra}]" in a clone of srcy',
            name=module,
        ) from error
