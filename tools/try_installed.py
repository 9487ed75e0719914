"""Uses an installed srcy as a user would. It needs only srcy's own dependencies.

python tools/try_installed.py [MODEL ...]

Each MODEL is one of models/ that has been installed too.
"""

import importlib
import pickle
import platform
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

import srcy

TEXT = "Dogs chase red kites. Zoë didn’t leave São Paulo 😍"
WORDS = [
    ["Dogs", "chase", "red", "kites", "."],
    ["Zoë", "did", "n’t", "leave", "São", "Paulo", "😍"],
]
HEADS = [2, 0, 4, 2, 2]
TREE = "(S (NP (NNS Dogs)) (VP (VBP chase) (NP (JJ red) (NNS kites))) (. .))"


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"{what}: expected {wanted!a}, but found {found!a}")


def import_compiled_modules() -> None:
    """Each is linked against libraries and other modules only when it is imported."""
    for file in metadata.files("srcy"):
        if file.suffix in (".so", ".pyd"):
            importlib.import_module(".".join([*file.parent.parts, file.name.partition(".")[0]]))


def parse(name: str) -> None:
    parser = srcy.load(name)
    sentences = parser(TEXT)
    expect(f"{name}'s words", [sentence.words for sentence in sentences], WORDS)
    expect(f"{name}'s heads", sentences[0].heads, HEADS)
    expect(f"{name}'s tree", str(sentences[0].tree), TREE)
    # A batch takes other routes through BLAS than a lone sentence does.
    batched = parser.pipe([TEXT] * 300, threads=2, batch_size=100)
    expect(f"{name} on threads", [first.heads for first, _ in batched], [HEADS] * 300)


def use_package(name: str) -> None:
    files = [file.name for file in metadata.files(f"srcy-model-{name}")]
    expect(f"{name}'s licence in its package", "LICENSE.txt" in files, True)
    expect(f"{name}'s code", [file for file in files if file.endswith(".py")], [])
    parser = pickle.loads(pickle.dumps(srcy.load(name)))
    expect(f"{name}'s roots", parser.parse(WORDS[0]).heads.count(0), 1)


def use_scipy() -> None:
    """srcy loads one module of scipy.linalg ahead of the rest, which no SciPy may mind."""
    import scipy.linalg

    expect("SciPy's BLAS", "sgemm" in scipy.linalg.cython_blas.__pyx_capi__, True)
    expect("SciPy's solution", scipy.linalg.solve([[2, 0], [0, 4]], [2, 8]).tolist(), [1, 2])


def run_command(folder: Path) -> None:
    command = [Path(sysconfig.get_path("scripts"), "srcy"), "parse", "--model", "en-fast"]
    run = subprocess.run(command, input=TEXT.encode(), stdout=subprocess.PIPE, check=True)
    (folder / "parsed.conllu").write_bytes(run.stdout)
    read = [sentence.words for sentence in srcy.read(folder / "parsed.conllu")]
    expect("the command's words", read, WORDS)


def train(folder: Path) -> None:
    sentences = srcy.load("en-fast")(TEXT)
    settings = {"epochs": 30, "learning_rate": 0.01, "affix_buckets": 256}
    srcy.train("accurate", sentences * 8, **settings).save(folder / "trained.srcy")
    learned = srcy.load(folder / "trained.srcy").parse(WORDS[0])
    expect("a trained model's parse", (learned.heads, str(learned.tree)), (HEADS, TREE))


def main() -> None:
    home = Path(srcy.__file__).resolve().parent.parent
    expect("srcy's folder", home, Path(sysconfig.get_path("platlib")).resolve())
    import_compiled_modules()
    parse("en-fast")
    parse("en-accurate")
    for name in sys.argv[1:]:
        use_package(name)
    use_scipy()
    with TemporaryDirectory() as folder:
        run_command(Path(folder))
        train(Path(folder))
    installed = sorted(f"{found.name} {found.version}" for found in metadata.distributions())
    print(f"Parsed and trained on Python {platform.python_version()} with {', '.join(installed)}")


if __name__ == "__main__":
    main()
