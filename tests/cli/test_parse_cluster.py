"""`srcy parse --cluster` and `parse_bag`, on real Dask processes that listen on loopback."""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

import srcy
from srcy.cli import signals
from srcy.jobs.record import RECORD
from srcy.model.file import locate
from tests.jobs.test_language import FRENCH
from tests.reliability.files import MODEL
from tests.small import CONLLU, EN_SMALL

if os.name != "posix":
    pytest.skip("needs signals and process groups", allow_module_level=True)
distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")

ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(srcy.__file__).parent.parent)}
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def until(condition):
    deadline = time.monotonic() + 300
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return value


@contextmanager
def started(*arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    with subprocess.Popen(command, **{"env": ENVIRONMENT, **options}) as process:
        try:
            yield process
        finally:
            process.kill()


class Cluster:
    """A scheduler and its workers. Their current folder is not that of the tests."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.workers = folder, stack, []
        contact = folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", 0, "--scheduler-file", contact)
        self.client = stack.enter_context(
            distributed.Client(scheduler_file=contact, timeout=300, set_as_default=False)
        )
        self.address = self.client.scheduler.address

    def start(self, *arguments):
        process = started("dask", *arguments, *LOOPBACK, cwd=self.folder, stderr=subprocess.DEVNULL)
        return self.stack.enter_context(process)

    def add_worker(self):
        self.workers.append(self.start("worker", self.address, "--no-nanny", "--nthreads", 1))

    def count_tasks(self):
        return self.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

    def count_loads(self):
        """Gives a function that says how many models each worker has loaded since."""

        def watch():
            import srcy.parser.parser as module

            def counting(*arguments, load=module._unpickle, loads=[]):  # noqa: B006
                loads.append(1)
                return load(*arguments)

            module._unpickle = counting

        def read():
            import srcy.parser.parser as module

            return len(module._unpickle.__kwdefaults__["loads"])

        self.client.run(watch)
        return lambda: list(self.client.run(read).values())


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("cluster"), stack)


@pytest.fixture
def cluster(running):
    """Has two live workers, whatever earlier tests did."""
    running.workers = [worker for worker in running.workers if worker.poll() is None]
    while len(running.workers) < 2:
        running.add_worker()
    until(lambda: len(running.client.nthreads()) == 2)
    return running


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make_corpus(files, sentences):
    words = [word for sentence in srcy.read(CONLLU) for word in sentence.words]
    draw = random.Random(0)
    for number in range(files):
        lines = (" ".join(draw.choices(words, k=draw.randint(2, 12))) for _ in range(sentences))
        path = Path("in", f"part{number % 2}", f"{number}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(".\n\n".join(lines))


def make_endless_corpus():
    Path("in").mkdir()
    for name in "ab":
        Path("in", f"{name}.txt").write_text("Dogs bark.\n\n" * 1_000_000)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def is_writing(pid):
    return any(file.path.endswith(".tmp") for file in psutil.Process(pid).open_files())


def test_the_output_is_that_of_one_process_though_a_worker_is_killed(cli, cluster):
    make_corpus(8, 1000)
    shutil.copy(locate(EN_SMALL), "only-here.srcy")
    command = ("parse", "in", "--model", "only-here.srcy", "-o")
    assert cli(*command, "alone/") == (0, "", "")
    victim = cluster.workers[0]

    def caught_writing():
        victim.send_signal(signal.SIGSTOP)
        until(lambda: psutil.Process(victim.pid).status() == psutil.STATUS_STOPPED)
        caught = any(Path("out").rglob("*.conllu")) and is_writing(victim.pid)
        victim.send_signal(signal.SIGKILL if caught else signal.SIGCONT)
        return caught

    loads = cluster.count_loads()
    with ThreadPoolExecutor() as pool:
        killer = pool.submit(until, caught_writing)
        assert cli(*command, "out/", "--cluster", cluster.address) == (0, "", "")
        killer.result()
    assert victim.wait() == -signal.SIGKILL
    assert len(contents("alone")) == 8
    assert contents("out") == contents("alone")
    assert loads() == [1]
    until(lambda: cluster.count_tasks() == 0)


def test_a_worker_that_joins_late_gets_the_model(cli, running, model):
    for worker in running.workers:
        worker.kill()
        worker.wait()
    until(lambda: not running.client.nthreads())
    make_corpus(2, 3)
    command = ("parse", "in", "--model", model(), "-o", "out/", "--cluster", running.address)
    with ThreadPoolExecutor() as pool:
        result = pool.submit(cli, *command)
        until(running.count_tasks)
        running.add_worker()
    assert result.result() == (0, "", f"waiting for a worker to join {running.address}\n")
    assert len(contents("out")) == 2


def test_bad_files_and_bad_items_are_reported_from_the_workers(cli, cluster, model):
    make_corpus(2, 3)
    Path("in/bad.jsonl").write_text('{"text": "Dogs bark."}\n{broken\n')
    Path("in/link.txt").symlink_to("nowhere")
    command = ("parse", "in", "--model", model(), "-o", "out/", "--cluster", cluster.address)
    result = cli(*command)
    assert (result.code, len(contents("out"))) == (1, 2)
    for part in ("bad.jsonl:2:", "link.txt: cannot read it", "2 of 4 files failed"):
        assert part in result.err
    Path("in/link.txt").unlink()
    Path("in/twice.jsonl").write_text('{"id": "a", "text": "Go."}\n' * 2)
    rerun = cli(*command, "--on-error", "skip")
    assert (rerun.code, len(contents("out"))) == (0, 4)
    for part in (
        "skipped 2 of 4 files",
        "bad.jsonl:2:",
        "twice.jsonl: the id",
        "skipped 1 item in all",
    ):
        assert part in rerun.err


@pytest.mark.skipif(not Path("/proc/self/cwd").exists(), reason="needs Linux's /proc")
@pytest.mark.parametrize(
    ("source", "output"), [("/proc/self/cwd/in", "out/"), ("in", "/proc/self/cwd/out/")]
)
def test_folders_that_the_workers_do_not_share_are_an_error(cli, cluster, model, source, output):
    # These paths lead elsewhere in each process, as a local disk's do on each machine.
    make_corpus(1, 1)
    (cluster.folder / "out" / "part0").mkdir(parents=True, exist_ok=True)
    result = cli("parse", source, "--model", model(), "-o", output, "--cluster", cluster.address)
    assert (result.code, contents("out"), contents(cluster.folder / "out")) == (1, {}, {})
    assert "cannot see" in result.err


def test_ctrl_c_frees_the_workers_of_a_shared_cluster(cluster, model):
    make_endless_corpus()
    command = ("parse", "in", "--model", model(), "-o", "out/", "--cluster", cluster.address)
    with started("srcy", *command, stderr=subprocess.PIPE) as process:
        until(lambda: any(is_writing(worker.pid) for worker in cluster.workers))
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    until(lambda: not any(is_writing(worker.pid) for worker in cluster.workers))
    assert contents("out") == {}
    plugins = cluster.client.run(lambda dask_worker: list(dask_worker.plugins))
    assert "srcy" not in str(plugins)


def test_local_workers_open_no_port_and_end_quietly_at_ctrl_c(model):
    make_endless_corpus()
    Path("in/b.txt").write_text("Dogs bark.")
    command = ("parse", "in", "--model", model(), "-o", "out/", "--cluster", "local")
    with started("srcy", *command, stderr=subprocess.PIPE, process_group=0) as process:
        parent = psutil.Process(process.pid)
        until(lambda: any(is_writing(child.pid) for child in parent.children()))
        family = [parent, *parent.children(recursive=True)]
        assert [c for p in family for c in p.net_connections("all") if c.status == "LISTEN"] == []
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        assert (process.stderr.read(), process.wait()) == (b"", 130)
    assert contents("out").keys() <= {"b.conllu"}
    for member in family:
        with suppress(psutil.NoSuchProcess):
            until(lambda member=member: member.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP])
def test_ctrl_c_works_as_the_workers_start(stop):
    make_endless_corpus()
    command = ("parse", "in", "--model", MODEL, "-o", "out/", "--cluster", "local")
    with started("srcy", *command, stderr=subprocess.PIPE, process_group=0) as process:
        until(psutil.Process(process.pid).children)
        os.killpg(process.pid, stop)
        assert (process.stderr.read(), process.wait()) == (b"", 128 + stop)


def test_ctrl_c_in_a_finaliser_is_not_lost():
    class Interrupted:
        def __del__(self):
            signals.unwind(signal.SIGINT, None)

    with pytest.raises(KeyboardInterrupt), signals.handled_by(signals.unwind):
        Interrupted()
        time.sleep(60)


def test_local_workers_write_what_one_process_does_and_need_no_dask(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    make_corpus(3, 5)
    Path("in/bad.jsonl").write_text('{"text": "Dogs bark."}\n{broken\n')
    command = ("parse", "in", "--model", MODEL, "--on-error", "skip", "-o")
    assert cli(*command, "out/", "--cluster", "local") == cli(*command, "alone/")
    assert len(contents("out")) == 4 and contents("out") == contents("alone")


def test_another_version_of_srcy_on_the_cluster_is_an_error(cli, cluster, model, monkeypatch):
    make_corpus(1, 1)
    monkeypatch.setattr(srcy, "__version__", "99")
    result = cli("parse", "in", "--model", model(), "-o", "out/", "--cluster", cluster.address)
    assert (result.code, contents("out")) == (1, {})
    assert "install srcy 99" in result.err


def test_a_scheduler_that_dies_ends_the_run_with_a_message(cli, model, tmp_path):
    make_corpus(1, 1)
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        doomed = Cluster(tmp_path, stack)
        command = ("parse", "in", "--model", model(), "-o", "out/", "--cluster", doomed.address)
        result = pool.submit(cli, *command)
        until(doomed.count_tasks)
        doomed.client.close()
        doomed.scheduler.kill()
    assert (result.result().code, contents("out")) == (1, {})
    assert f"the cluster {doomed.address} was lost" in result.result().err


def test_an_address_where_nothing_listens_is_an_error(cli, model, monkeypatch):
    monkeypatch.setattr("srcy.cluster.connection._CONNECT_SECONDS", 0.2)
    make_corpus(1, 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        result = cli("parse", "in", "--model", model(), "-o", "out/", "--cluster", address)
    assert (result.code, contents("out")) == (1, {})
    assert f"no Dask scheduler answered at {address}" in result.err


@pytest.mark.parametrize(
    "call",
    [
        "-o out/ --cluster local",
        "in --cluster local",
        "in -o out.conllu --cluster local",
        "in -o out/ --cluster locl",
        "in -o out/ --cluster http://127.0.0.1:1",
    ],
)
def test_a_cluster_needs_files_a_folder_and_an_address(cli, model, call):
    make_corpus(1, 1)
    result = cli("parse", "--model", model(), *call.split())
    assert result.code == 2
    assert "--cluster" in result.err


def test_a_missing_extra_gives_the_command_that_installs_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    for name in [name for name in sys.modules if name.startswith("srcy.cluster")]:
        monkeypatch.delitem(sys.modules, name)
    result = cli("parse", CONLLU, "-o", "out/", "--cluster", "tcp://127.0.0.1:1")
    assert (result.code, Path("out").exists()) == (1, False)
    assert 'pip install ".[cluster]"' in result.err


def test_a_bag_is_parsed_in_order_with_one_load_a_worker(cluster, trained):
    import dask.bag

    from srcy.cluster import parse_bag

    parser = trained("fast")
    texts = [f"Dogs bark {number} times. We can't stay." for number in range(30)] + [""]
    parsed = parse_bag(dask.bag.from_sequence(texts, npartitions=8), parser)
    loads = cluster.count_loads()
    expected = [parser(text) for text in texts]
    assert parsed.compute(scheduler=cluster.client) == expected
    assert parsed.flatten().count().compute(scheduler=cluster.client) == sum(map(len, expected))
    assert max(loads()) == 1
    assert parsed.compute(scheduler="threads") == expected
    with pytest.raises(TypeError, match="from_sequence"):
        parse_bag(texts, parser)
    with pytest.raises(srcy.SrcyError, match="no tokenizer"):
        parse_bag(dask.bag.from_sequence(texts), trained("zhou-flat"))


def test_the_workers_files_together_get_one_warning_of_another_language(cluster, cli):
    Path("in").mkdir()
    for name in "abc":
        Path("in", f"{name}.txt").write_text(5 * FRENCH, encoding="utf-8")
    options = "--model", "en-fast", "--layers", "tags", "--cluster", cluster.address
    assert cli("parse", "in", "-o", "out/", *options).err.count("looks like French") == 1
