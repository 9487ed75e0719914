"""What has been published never changes. `published/N.pxd` holds what ABI version N declares."""

import importlib.machinery
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import srcy
from srcy.capi import WorkspaceOwner
from tests.capi import binding
from tests.small import EN_SMALL
from tests.systems import UNDER_QEMU, UNDER_WINE

HERE = Path(__file__).parent
MANUAL = HERE.parents[1] / "docs" / "cython.md"
CURRENT = Path(srcy.get_include(), "srcy", "capi.pxd").read_text(encoding="utf-8")


def declarations(pxd):
    """Each function, each whole struct and each member of an enum, without comments or layout."""
    found = set()
    for block in re.split(r"\n(?=\w)", re.sub(r"#.*", "", pxd).strip()):
        head, *members = block.splitlines()
        parts = [head + line for line in members if line.strip()] if " enum" in head else [block]
        found |= {" ".join(re.findall(r"\w+|\S", part)).replace(", )", ")") for part in parts}
    return found


def broken(pxd):
    """The published declarations that `pxd` has lost or changed."""
    records = (path.read_text(encoding="utf-8") for path in HERE.glob("published/*.pxd"))
    published = set().union(*map(declarations, records))
    return {item for item in published - declarations(pxd) if "ABI_VERSION" not in item}


def test_no_published_declaration_has_changed():
    assert broken(CURRENT) == set()


def test_anything_new_is_recorded_under_a_new_version():
    version = re.search(r"ABI_VERSION = (\d+)", CURRENT)[1]
    record = HERE / "published" / f"{version}.pxd"
    assert declarations(CURRENT) == declarations(record.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ("Py_ssize_t text_count", "int text_count", True),
        ("cdef int abi_version() noexcept nogil", "cdef int abi_version()", True),
        ("BUSY = 8", "BUSY = 11", True),
        ("    Span words ", "    int flags\n    Span words ", True),
        ("    Py_ssize_t end\n", "    Py_ssize_t end\n    int flags\n", True),
        ("upos\n    int32_t* xpos", "xpos\n    int32_t* upos", True),
        ("# Needs the GIL.", "# Call it with the GIL.", False),
        ("text_count, Output* out,\n)", "text_count,\n    Output *out)", False),
        ("OUT_OF_MEMORY = 10\n", "OUT_OF_MEMORY = 10\n    LATER = 11\ncdef int later()\n", False),
    ],
)
def test_a_changed_declaration_is_noticed_and_a_comment_or_an_addition_is_not(old, new, breaks):
    assert old in CURRENT
    assert bool(broken(CURRENT.replace(old, new))) == breaks


def compiled(folder, name, version, source):
    """A module compiled against one version's declarations, and nothing else of srcy's."""
    pytest.importorskip("Cython")
    if UNDER_WINE:
        pytest.skip("there is no C compiler under Wine")
    (folder / "srcy").mkdir()
    (folder / "srcy" / "__init__.py").touch()
    shutil.copy(HERE / "published" / f"{version}.pxd", folder / "srcy" / "capi.pxd")
    snippets = re.findall(r"```cython\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    (folder / "manual.pxi").write_text("\n".join(snippets[:version]), encoding="utf-8")
    (folder / f"{name}.pyx").write_text(source, encoding="utf-8")
    build = [sys.executable, "-m", "Cython.Build.Cythonize", "--inplace", f"{name}.pyx"]
    subprocess.run(build, cwd=folder, env=os.environ | {"CFLAGS": "-O0 -g0"}, check=True)
    spec = importlib.machinery.PathFinder.find_spec(name, [str(folder)])
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def consumer(tmp_path_factory):
    source = (HERE / "consumer.pyx").read_text(encoding="utf-8")
    return compiled(tmp_path_factory.mktemp("consumer"), "consumer", 1, source)


def test_a_module_compiled_for_the_second_version_gets_lemmas_while_the_gil_is_held(tmp_path):
    source = (HERE / "consumer.pyx").read_text(encoding="utf-8")
    source += (HERE / "extras.pxi").read_text(encoding="utf-8")
    module = compiled(tmp_path, "second", 2, source)
    parser = srcy.load(EN_SMALL, layers=["morphology", "lemmas", "dependencies", "confidence"])
    assert module.lemmas_of(parser, b"Dogs were barking.") == ["dog", "be", "bark", "."]
    (sentence,) = parser("Zoë’s GLORPS grew.")
    with WorkspaceOwner(parser) as owner:
        assert module.parse_with(owner, sentence.text.encode(), 60) == (
            *(True, "".join(sentence.lemmas), sentence.feats, sentence.confidences),
        )


def test_a_module_compiled_for_the_first_version_parses_while_the_gil_is_held(consumer, owner):
    in_time, deprels, phrases = consumer.parse(owner, b"Dogs bark.", 60)
    assert in_time
    assert deprels == [b"nsubj", b"root", b"punct"]
    labels = binding.names(owner, binding.PHRASE_LABELS)
    assert [(labels[p["label"]], p["start"], p["end"], p["parent"]) for p in phrases] == [
        ("S", 0, 3, -1),
        ("NP", 0, 1, 0),
        ("VP", 1, 2, 0),
    ]
    assert binding.names(owner, binding.DEPRELS)[consumer.id_of(owner, b"root")] == "root"
    assert consumer.versions() == (1, len(list(HERE.glob("published/*.pxd"))))


def test_the_manuals_cython_example_runs(consumer, parser):
    assert consumer.heads_of(parser, b"Dogs bark.") == [2, 0, 2]
    with pytest.raises(ValueError, match="too small"):
        consumer.heads_of(parser, b"Dogs bark. " * 34)


SHORT_OF_MEMORY = """
import os, resource
import consumer, srcy
from srcy.capi import WorkspaceOwner
from tests.capi.binding import Output, Status, words_call
from tests.small import EN_SMALL

owner = WorkspaceOwner(srcy.load(EN_SMALL))
before = consumer.parse(owner, b"Dogs bark.", 0)[1:]
small, large = words_call(owner, [["Go"]]), words_call(owner, [["figs", "and"] * 50_000])
out = Output(["phrases"], phrase=9)
assert small(out) == Status.OK
text = b"a " * 60_000

pages = int(open("/proc/self/statm").read().split()[0])
limits = resource.getrlimit(resource.RLIMIT_AS)
resource.setrlimit(resource.RLIMIT_AS, (pages * os.sysconf("SC_PAGE_SIZE"), limits[1]))
ballast = []
try:
    while len(ballast) < 8000:  # 2 GB, should an allocator ignore the limit
        ballast.append(bytes(1 << 18))
except MemoryError:
    del ballast[-2:]
status, foreign = large(out), consumer.parse(owner, text, 0)[1]
resource.setrlimit(resource.RLIMIT_AS, limits)

assert (status, foreign) == (Status.OUT_OF_MEMORY, b"out of memory"), (status, foreign)
assert not any(out.counts().values())
assert consumer.parse(owner, b"Dogs bark.", 0)[1:] == before
"""


@pytest.mark.skipif(
    sys.platform != "linux" or UNDER_QEMU,
    reason="needs a limit on the address space, which QEMU ignores",
)
def test_running_out_of_memory_gives_a_status_and_the_workspace_still_works(consumer):
    folder = Path(consumer.__file__).parent
    script = f"import sys; sys.path.append({str(folder)!r})\n{SHORT_OF_MEMORY}"
    # One arena, or a thread could draw on address space that the limit does not see grow.
    environment = os.environ | {"MALLOC_ARENA_MAX": "1"}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=HERE.parents[1], env=environment, capture_output=True
    )
    assert (run.returncode, run.stderr.decode()) == (0, "")
