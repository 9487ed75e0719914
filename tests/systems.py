"""What some tests need of the operating system, and how they find programs on any."""

import ctypes
import os
import sys
from importlib.metadata import entry_points

import pytest

UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")
UNDER_QEMU = "QEMU_CPU" in os.environ

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and a shell")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, /dev/full or /proc")
threads_in_a_fork = pytest.mark.skipif(UNDER_QEMU, reason="QEMU aborts when a fork starts a thread")
any_name = pytest.mark.skipif(os.name != "posix", reason="Windows refuses these file names")


def program(name):
    """The command for an installed package's program, wherever its script is, if it has one."""
    (point,) = entry_points(group="console_scripts", name=name)
    call = f"import sys, {point.module} as m; sys.exit(m.{point.attr}())"
    return [sys.executable, "-c", call]
