import json
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import pytest

pytest.importorskip("starlette")
pytest.importorskip("uvicorn")
from srcy.cli.main import build_parser
from srcy.server import listening
from tests.manual.pages import ROOT, blocks
from tests.server.running import Server, answer_on, until
from tests.small import CONLLU, EN_SMALL
from tests.systems import posix

SERVE = ("serve", "--model", EN_SMALL, "--port", "0")


@pytest.fixture
def started():
    command = [sys.executable, "-m", "srcy", *SERVE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        line = process.stdout.readline().decode()
        try:
            port = re.fullmatch(r"serving en-small at http://127\.0\.0\.1:(\d+)\n", line)[1]
            yield process, Server(int(port))
        finally:
            process.kill()


@posix
def test_sigterm_finishes_the_requests_in_hand_and_no_text_is_logged(started):
    process, server = started
    assert server.ask("/process?tokenizer&data=Secret").status == 200
    assert server.process(data=CONLLU.read_text() * 2).status == 200  # repeated ids
    assert server.ask("/process?data=Secret").status == 400
    body = json.dumps({"text": "Dogs bark. " * 3000, "format": "brackets"}).encode()
    connection = server.start("/parse", body[:10], {"Content-Length": str(len(body))})
    assert server.ask("/health").status == 200  # so the request before it is in hand
    process.terminate()

    def stopped_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.port)) != 0

    until(stopped_listening)
    connection.send(body[10:])
    assert answer_on(connection).text.count("(TOP") == 3000
    assert (process.stdout.read(), process.wait()) == (b"", 128 + signal.SIGTERM)


def test_idle_clients_past_the_descriptors_stop_neither_health_nor_sigterm():
    resource = pytest.importorskip("resource")
    command = [sys.executable, "-m", "srcy", *SERVE]
    limit = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (256, 256))
    with ExitStack() as stack:
        process = subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=limit)
        stack.enter_context(process)
        stack.callback(process.kill)
        server = Server(int(process.stderr.readline().rpartition(b":")[2]))
        for _ in range(300):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        client.sendall(b"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        assert server.ask("/health").status == 200
        process.terminate()
        assert (process.stderr.read(), process.wait()) == (b"", 128 + signal.SIGTERM)


def test_the_manuals_requests_get_the_replies_that_it_shows(started, tmp_path):
    if not shutil.which("curl"):
        pytest.skip("needs curl")
    (tmp_path / "book.txt").write_text("Dogs bark.\n")
    examples = [b for b in blocks(ROOT / "docs/server.md") if b.text.startswith("curl ")]
    assert examples
    for block in examples:
        assert "localhost:8001/" in block.text
        line = block.text.replace("\\\n", " ").replace(
            "localhost:8001", f"127.0.0.1:{started[1].port}"
        )
        command = [*shlex.split(line), "--fail", "--silent", "--noproxy", "*"]
        printed = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
        assert block.shown in (None, printed)


@pytest.fixture
def not_run(monkeypatch):
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    monkeypatch.delenv("SRCY_TOKEN", raising=False)


def test_by_default_it_is_on_loopback():
    options = build_parser().parse_args(["serve"])
    assert (options.host, options.port) == ("127.0.0.1", 8001)


def test_beyond_loopback_it_warns_unless_it_has_a_token(cli, not_run, monkeypatch):
    assert "warning" not in cli(*SERVE).err
    monkeypatch.setattr(listening, "on_loopback", lambda _: False)
    assert "set --token" in cli(*SERVE).err
    assert "warning" not in cli(*SERVE, "--token", "secret").err
    monkeypatch.setenv("SRCY_TOKEN", "secret")
    assert "warning" not in cli(*SERVE).err


def test_a_port_that_is_taken_is_named(cli, not_run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, _, err = cli(*SERVE, "--port", port)
    assert code == 1 and f"cannot listen on 127.0.0.1 port {port} (" in err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--token=", "not empty"),
        ("--port 70000", "0 to 65535"),
        ("--allow-origin example.org", "https://example.org"),
        ("--max-queue 0", "at least 1"),
        ("--model other/en-small.srcy", "two models would be served as 'en-small'"),
    ],
)
def test_a_bad_option_is_refused(cli, not_run, options, cause):
    code, _, err = cli(*SERVE, *options.split())
    assert code == 2 and cause in err


def test_without_the_extra_it_says_how_to_get_it(cli, not_run, monkeypatch):
    monkeypatch.setitem(sys.modules, "starlette", None)
    assert '".[server]"' in cli(*SERVE).err
