"""Order, batches and limits. The parser is held at a gate, so that nothing depends on a clock."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import IncompleteRead

import pytest

from srcy.parser import annotator_of
from srcy.parser.annotator import Annotator
from srcy.server.scheduler import Scheduler
from tests.server.running import answer_on, serving, until

LONG = "The old dog chased a cat. " * 3000


class Held:
    """Notes the first word of each sentence of each batch, and the requests that are submitted."""

    def __init__(self):
        self.batches, self.futures, self.gate = [], [], threading.Event()

    def start(self, server, text, **fields):
        count = len(self.futures)
        connection = server.start("/parse", json.dumps({"text": text, "format": "conllu"} | fields))
        until(lambda: len(self.futures) > count and self.batches)
        return connection


@pytest.fixture
def held(monkeypatch):
    state = Held()

    def run(self, *batches, inner=Annotator.run, **options):
        state.batches.append([b.words(row)[0] for b in batches for row in range(b.n_rows)])
        assert state.gate.wait(60)
        return inner(self, *batches, **options)

    def submit(*arguments, inner=Scheduler.submit):
        state.futures.append(inner(*arguments))
        return state.futures[-1]

    monkeypatch.setattr(Annotator, "run", run)
    monkeypatch.setattr(Scheduler, "submit", submit)
    yield state
    state.gate.set()


def test_short_requests_share_a_batch_and_pass_a_long_one(server, held):
    texts = [LONG, "Ann left.", "Bob ran.", "Cy sang."]
    waiting = [held.start(server, text) for text in texts]
    other_layers = held.start(server, "Di won.", layers=["tags"])
    assert server.ask("/health").json == {"status": "ok"}
    held.gate.set()
    replies = [answer_on(connection).text for connection in waiting]
    assert "\tPROPN\t" in answer_on(other_layers).text
    assert held.batches[1:3] == [["Ann", "Bob", "Cy"], ["Di"]] and held.batches[3][0] == "The"
    assert replies == [server.parse(text=text, format="conllu").text for text in texts]


def test_long_requests_take_turns(server, held):
    waiting = [held.start(server, text) for text in (LONG, LONG.replace("The", "An"))]
    held.gate.set()
    assert [answer_on(connection).status for connection in waiting] == [200, 200]
    assert [batch[0] for batch in held.batches[:4]] == ["The", "An", "The", "An"]


def test_work_stops_when_its_client_leaves(server, held):
    for connection in [held.start(server, LONG), held.start(server, "Ann left.")]:
        connection.close()
    until(lambda: server.queue.requests == server.queue.size == 0)
    held.gate.set()
    for text in ("Bob ran.", "Cy sang."):
        assert server.parse(text=text, format="conllu").status == 200
    assert [batch[0] for batch in held.batches] == ["The", "Bob", "Cy"]


def test_a_full_queue_gets_503_at_once_and_health_still_answers(models, held):
    with serving(models, max_queue=2) as server:
        waiting = [held.start(server, "Go.") for _ in range(2)]
        refused = server.parse(text=LONG)
        assert (refused.status, refused.headers["retry-after"]) == (503, "1")
        assert server.process(data="").status == 503 and server.ask("/health").status == 200
        held.gate.set()
        assert [answer_on(connection).status for connection in waiting] == [200, 200]
        until(lambda: server.queue.requests == 0)
        assert server.parse(text="Go.", format="conllu").status == 200


def test_large_requests_fill_the_queue_sooner_and_leave_room_for_small_ones(models, held):
    with serving(models, max_body=1000, max_queue=20) as server:
        waiting = [held.start(server, "Go. ".ljust(960)) for _ in range(8)]
        assert server.parse(text="Go. ".ljust(500)).status == 503
        waiting.append(held.start(server, "Go."))
        held.gate.set()
        assert {answer_on(connection).status for connection in waiting} == {200}


def test_a_large_body_gets_413_however_it_is_sent(models):
    with serving(models, max_body=100) as server:
        assert server.ask("/parse", '{"text": "a"}'.ljust(100)).status == 200
        assert server.ask("/parse", iter([b'{"text"', b': "a"}'])).status == 200
        for body, headers in (
            (b" " * 101, {}),
            (b"", {"Content-Length": "9" * 12}),  # the reply does not wait for the body
            (b" " * 30_000_000, {"Connection": "close"}),  # as urllib sends it
            (iter([b" " * 60] * 9), {}),
        ):
            reply = server.ask("/parse", body, headers)
            assert reply.status == 413 and "over 100 bytes" in reply.json["error"]


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"GET /health HTTP/1.1\r\nHo",
        b"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{",
        b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /he",
    ],
)
def test_a_client_that_stalls_is_dropped(server, monkeypatch, sent):
    monkeypatch.setattr("srcy.server.connection.CLIENT_SECONDS", 0.05)
    with socket.create_connection(("127.0.0.1", server.port), 60) as client:
        client.sendall(sent)
        with suppress(ConnectionResetError):
            while client.recv(4096):
                pass
    until(lambda: server.queue.requests == 0)


def test_the_longest_idle_connection_makes_room_and_no_request_in_hand_does(
    models, held, monkeypatch
):
    monkeypatch.setattr("srcy.server.connection.MAX_CONNECTIONS", 3)
    with serving(models) as server, ExitStack() as stack:
        working = held.start(server, "Go.")
        idle = [socket.create_connection(("127.0.0.1", server.port), 60) for _ in range(9)]
        list(map(stack.enter_context, idle))
        assert server.ask("/health").status == 200
        assert idle[0].recv(1) == b""
        held.gate.set()
        assert answer_on(working).status == 200


def test_small_chunked_bodies_count_as_small(models, held):
    with serving(models) as server:
        body = [b'{"text": "Dogs bark', b' loudly."}']
        waiting = [server.start("/parse", iter(body)) for _ in range(16)]
        until(lambda: len(held.futures) == 16)
        assert server.queue.size == 16 * 29
        held.gate.set()
        assert {answer_on(connection).status for connection in waiting} == {200}


def test_a_client_that_does_not_read_keeps_its_place_until_it_times_out(server, held, monkeypatch):
    connection = server.start("/parse", json.dumps({"tokens": [["a"] * 99] * 2000, "layers": []}))
    until(lambda: held.batches)
    assert server.queue.requests == 1
    monkeypatch.setattr("srcy.server.connection.CLIENT_SECONDS", 0.05)
    held.gate.set()
    until(lambda: server.queue.requests == 0)
    with pytest.raises((IncompleteRead, ConnectionResetError)):
        answer_on(connection)


def test_a_failure_in_the_parser_costs_only_its_batch(server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Annotator, "run", lambda *_, **__: 1 / 0)
        assert server.parse(text="Go.").status == 500
    assert server.parse(text="Go.").status == 200


def test_several_threads_give_each_client_its_own_answer(server, models):
    texts = [f"Dog {number} barks. " * (1 + 40 * number) for number in range(12)]
    with serving(models, threads=3) as threaded, ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda text: threaded.parse(text=text).text, texts))
    assert replies == [server.parse(text=text).text for text in texts]


def test_other_layers_make_no_new_tables(models, monkeypatch):
    monkeypatch.setattr("srcy.model.assembly.Assembly.__init__", None)
    parser = models.parser("en-small", ["lemmas", "confidence", "dependencies", "lemmas"])
    assert annotator_of(parser).engine() and parser("Dogs bark.")[0].lemmas[0] == "dog"
    assert parser is models.parser("en-small", ["dependencies", "lemmas", "confidence"])
