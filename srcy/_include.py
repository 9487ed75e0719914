"""Where a build finds the Cython interface."""

from pathlib import Path


def get_include() -> str:
    """The folder that holds `srcy/capi.pxd`, for the `include_path` of `cythonize`."""
    return str(Path(__file__).resolve().parents[1])
