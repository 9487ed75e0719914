"""Cases 24, 25 and 27: what a folder job takes for finished."""

import os
import random
import shutil
from pathlib import Path

import pytest

from srcy.formats.streams import atomic_file
from srcy.formats.writer import Writer
from srcy.jobs import resume
from srcy.jobs.record import RECORD
from srcy.model import file
from tests.reliability.files import MODEL, contents, make, records, texts


def parsed(name="o/a.conllu"):
    return texts(Path(name).read_text())


@pytest.fixture(scope="module")
def other_model():
    """It has the same size as MODEL, and other opinions."""
    model = file.load_model(MODEL)
    model.parameters.assign({name: -array for name, array in model.parameters.items()})
    return file.to_bytes(model)


@pytest.fixture
def twins(parse_here):
    """Two inputs of one name, size and time."""
    make({"c1/a.txt": "Dogs", "c2/a.txt": "Cats"})
    for folder in ("c1", "c2"):
        os.utime(f"{folder}/a.txt", (9, 9))


def test_another_folders_file_of_the_same_name(parse_here, twins):
    parse_here("c1", "-o", "o/")
    code, _, err = parse_here("c2", "-o", "o/")
    assert (code, parsed(), "finished" in err) == (0, ["Cats"], False)
    assert "replacing 1 output" in err and f"c1{os.sep}a.txt" in err


def test_a_folder_that_is_moved_into_place(parse_here, twins):
    parse_here("c1", "-o", "o/")
    Path("c1").rename("gone")
    Path("c2").rename("c1")
    assert (parse_here("c1", "-o", "o/"), parsed()) == ((0, "", ""), ["Cats"])


def test_a_link_that_is_pointed_at_an_older_file(parse_here, twins):
    for folder, text in (("c1", "Dogs"), ("c2", "Cats")):
        Path("a.txt").unlink(missing_ok=True)
        Path("a.txt").symlink_to(f"{folder}/a.txt")
        assert (parse_here("a.txt", "-o", "o/").code, parsed()) == (0, [text])


@pytest.mark.parametrize(
    "other",
    [
        *(
            ["--layers", "tags"],
            ["--model", "other.srcy"],
            ["--precision", "int8"],
            ["--keep-tags"],
        ),
        *(["--from", "lines"], ["--encoding", "latin-1"], ["--root-label", "ROOT"]),
        ["--newlines", "sentence"],
        ["--beam", 2],
        ["--keep-heads"],
    ],
)
def test_other_settings_make_the_outputs_again(parse_here, other_model, other):
    make({"in/a.txt": "Dogs bark.", "other.srcy": other_model})
    assert parse_here("in", "-o", "o/", *other) == parse_here("in", "-o", "o/") == (0, "", "")
    assert Path("o/a.conllu").read_text() == parse_here("in").out


def test_what_cannot_change_a_result_does_not(parse_here):
    make({"in/a.txt": "Dogs bark.", "copy.srcy": MODEL.read_bytes()})
    parse_here("in", "-o", "o/")
    same = ("--model", "copy.srcy", "--threads", 2, "--encoding", "UTF8", "--on-error", "skip")
    assert "skipped 1 of 1" in parse_here("./in/", "-o", Path("o").absolute(), *same).err


def test_an_output_with_gaps_is_finished_only_for_a_run_that_may_skip(parse_here):
    make({"in/a.jsonl": records({"text": "Run"}) + "{\n"})
    skipping = ("in", "-o", "o/", "--on-error", "skip")
    assert parse_here(*skipping).code == 0
    assert "items were skipped in the making of 1 output" in parse_here(*skipping).err
    assert parse_here("in", "-o", "o/").code == 1


def test_outputs_with_no_record_are_kept_with_one_line(parse_here):
    make({f"in/{name}.txt": "Run" for name in "abc"} | {"o/a.conllu": "old", "o/b.conllu": "old"})
    code, _, err = parse_here("in", "-o", "o/")
    assert (code, parsed("o/c.conllu"), contents("o")["a.conllu"]) == (0, ["Run"], b"old")
    assert err.count("\n") == 1 and "2 outputs, such as" in err and "could not be checked" in err


def test_outputs_that_were_edited_or_lost_their_input_are_kept_and_named(parse_here):
    make({"in/a.txt": "Run", "in/b.txt": "Run"})
    parse_here("in", "-o", "o/")
    make({"o/a.conllu": "corrected"})
    Path("in/b.txt").unlink()
    before = contents()
    err = parse_here("in", "-o", "o/").err
    assert contents() == before
    assert "a.conllu, that changed after" in err and "b.conllu, whose input is gone" in err


@pytest.mark.parametrize("other", ["a", "b"], ids=["the same output", "a name that starts alike"])
def test_a_job_leaves_the_temporary_file_of_another_that_is_running(parse_here, other):
    start = "x" * 40
    make({f"in/{start}a.txt": "Run", "o/keep": ""})
    with atomic_file(f"o/{start}{other}.conllu") as running:
        assert parse_here("in", "-o", "o/") == (0, "", "")
        running.write(b"whole")
    assert contents("o")[f"{start}{other}.conllu"] == b"whole"


class History:
    """Random changes to a folder, to its job, and to how far the job gets."""

    def __init__(self, seed, models):
        self.random, self.models, self.options = random.Random(seed), models, {}
        self.edits = {}

    def name(self):
        return Path("in", self.random.choice(["a.txt", "a.tok", "b.txt", "sub/a.txt", "c.jsonl"]))

    def write(self, path, like):
        # All have one size and time, so that those two never tell.
        word = self.random.choice(["Dogs", "Cats", "bark", "Run!"])
        path.unlink(missing_ok=True)
        make({path: records({"text": word}) if like.suffix == ".jsonl" else word})
        os.utime(path, (9, 9))

    def add_or_replace(self):
        self.write(name := self.name(), name)

    def move(self):
        old, new = self.name(), self.name()
        if old.exists() and ".jsonl" not in (old.suffix, new.suffix):
            new.parent.mkdir(exist_ok=True)
            old.replace(new)

    def relink(self):
        name = self.name()
        self.write(target := Path(f"store/{self.random.randrange(3)}{name.suffix}"), name)
        name.parent.mkdir(exist_ok=True)
        name.unlink(missing_ok=True)
        name.symlink_to(target.absolute())

    def swap_folder(self):
        shutil.rmtree("in")
        for _ in range(3):
            self.add_or_replace()

    def change_model(self):
        make({"m.srcy": self.random.choice(self.models)})

    def change_option(self):
        values = {"--layers": ["tags", "tags,constituents"], "--root-label": ["TOP", "ROOT"]}
        option = self.random.choice(list(values))
        self.options[option] = self.random.choice(values[option])

    def lose_output(self):
        if outputs := sorted(Path("out").rglob("*.conllu")):
            (output := self.random.choice(outputs)).unlink()
            self.edits.pop(output, None)

    def edit_output(self):
        """Half of the edits change neither the size nor the time."""
        if outputs := sorted(Path("out").rglob("*.conllu")):
            before = (output := self.random.choice(outputs)).stat()
            self.edits[output] = b"%06d" % self.random.randrange(10**6) + output.read_bytes()[6:]
            output.write_bytes(self.edits[output])
            if self.random.random() < 0.5:
                os.utime(output, ns=(before.st_atime_ns, before.st_mtime_ns))

    def edits_survive(self):
        return all(output.read_bytes() == edit for output, edit in self.edits.items())

    def call(self, output):
        options = [part for pair in self.options.items() for part in pair]
        return ("in", "--model", "m.srcy", "-o", output, *options)


def killed(parse, call, random, monkeypatch):
    """The process ends with no clean-up: while it writes, or just before or after it renames."""
    owner, name = random.choice(
        [(Writer, "emit"), (os, "fsync"), (os, "replace"), (resume, "add_entry")]
    )
    real, calls = getattr(owner, name), iter(range(random.randrange(3)))
    if not (child := os.fork()):
        try:
            ending = lambda *a: real(*a) if next(calls, None) is not None else os._exit(9)  # noqa: E731
            monkeypatch.setattr(owner, name, ending)
            parse(*call)
        finally:
            os._exit(0)
    os.waitpid(child, 0)
    if random.random() < 0.3:
        with Path("out", RECORD).open("ab") as record:
            record.write(b'\n{"output": "a.con')


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a fork")
@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("seed", range(int(os.environ.get("SRCY_HISTORIES", 8))))
def test_any_history_keeps_its_edits_and_has_a_fresh_runs_other_outputs(
    parse_here, monkeypatch, other_model, seed
):
    history = History(seed, [MODEL.read_bytes(), other_model])
    changes = [history.add_or_replace, history.move, history.relink, history.swap_folder]
    changes += [history.change_model, history.change_option, history.lose_output]
    changes += [history.edit_output] * 2
    history.change_model()
    history.add_or_replace()
    for round in range(4):
        for _ in range(history.random.randrange(5)):
            history.random.choice(changes)()
            if history.random.random() < 0.4:
                killed(parse_here, history.call("out/"), history.random, monkeypatch)
            assert history.edits_survive()
        code, _, err = parse_here(*history.call("out/"))
        assert history.edits_survive()
        assert code == any(f"{output} was changed" in err for output in history.edits)
        assert parse_here(*history.call(f"fresh{round}/")).code == 0
        edited = {path.relative_to("out").as_posix(): edit for path, edit in history.edits.items()}
        assert contents("out").items() >= (contents(f"fresh{round}") | edited).items() != set()
