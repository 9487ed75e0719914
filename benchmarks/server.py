"""`srcy serve` under load, from this program's own clients on loopback.

    python -m benchmarks.server TEXT [--model NAME] [--precision NAME] [--threads N] [--seconds N]

TEXT is a file of running text. Every reply is compared with what `srcy parse` writes for the same
input. It prints the rows of the table in docs/server.md, and then each target. Memory and CPU time
are read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import io
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import srcy
from srcy.cli.main import main as command_line
from srcy.formats.lines import read_lines
from srcy.formats.writer import Writer
from srcy.sentence._to_batch import batch_of

CLIENTS, ROUNDS, QUEUE, OVERLOAD = 16, 3, 64, 10
LARGE, MEDIUM = 500_000, 3_000  # characters
N_SENTENCES, N_MEDIUM = 24, 4


class Case(NamedTuple):
    request: bytes
    expected: bytes


HEALTH = Case(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n", b'{\n "status": "ok"\n}\n')


def case(text: str, format: str, model_options: list[str]) -> Case:
    """A request, and what `srcy parse` writes for its text."""
    given, options = text, []
    if format == "json":
        given = json.dumps({"text": text}, ensure_ascii=False)
        options = ["--from", "jsonl", "--to", "jsonl"]
    stdin, stdout = io.TextIOWrapper(io.BytesIO(given.encode())), io.TextIOWrapper(io.BytesIO())
    with mock.patch("sys.stdin", stdin), redirect_stdout(stdout):
        assert command_line(["parse", *model_options, *options]) == 0
    body = json.dumps({"text": text, "format": format}).encode()
    heading = b"POST /parse HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body)
    return Case(heading + body, stdout.buffer.getvalue())


class Clients:
    """Each sends its next request as soon as it has a reply. They are far quicker than a server."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.outcomes: Counter[str] = Counter()

    async def run(
        self, cases: list[Case], count: int, seconds: float
    ) -> tuple[float, dict[int, list[float]]]:
        """The replies a second, and by status the seconds that each took."""
        waits: dict[int, list[float]] = {200: [], 503: []}
        start = time.perf_counter()
        await asyncio.gather(*(self._one(cases, n, start + seconds, waits) for n in range(count)))
        return len(waits[200]) / (time.perf_counter() - start), waits

    async def _one(
        self, cases: list[Case], number: int, end: float, waits: dict[int, list[float]]
    ) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port, limit=1 << 24)
        for request, expected in itertools.islice(itertools.cycle(cases), number, None):
            sent = time.perf_counter()
            writer.write(request)
            heading = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.search(rb"content-length: (\d+)", heading)[1]))
            status, now = int(heading[9:12]), time.perf_counter()
            waits.setdefault(status, []).append(now - sent)
            self.outcomes["503" if status == 503 else "right" if body == expected else "WRONG"] += 1
            if status == 503:
                await asyncio.sleep(1)  # as its Retry-After asks
            if now > end:
                break
        writer.close()


def latency(waits: list[float]) -> str:
    cuts = statistics.quantiles(waits, n=100, method="inclusive")
    return f"median {1e3 * cuts[49]:.1f} ms, 99th percentile {1e3 * cuts[98]:.1f} ms"


def row(load: str, result: str) -> None:
    print(f"| {load} | {result} |", flush=True)


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def in_process(parser: srcy.Parser, text: str) -> float:
    """Seconds from a text to the bytes of its CoNLL-U, by the quickest public calls."""
    start = time.perf_counter()
    Writer(io.BytesIO(), "conllu").write_batch(batch_of(parser(text)))
    return time.perf_counter() - start


async def large_requests(clients: Clients, large: Case, parser: srcy.Parser, text: str) -> float:
    words = sum(len(sentence.words) for sentence in parser(text))
    direct, served = [], []
    for _ in range(ROUNDS):
        direct.append(in_process(parser, text))
        served += (await clients.run([large], 1, 0))[1][200]
    own_rate, rate = words / statistics.median(direct), words / statistics.median(served)
    row(
        f"One request of {words:,} words, to CoNLL-U",
        f"{rate:,.0f} words a second, {rate / own_rate:.0%} of the same work in one process",
    )
    return rate / own_rate


async def small_requests(
    clients: Clients, small: list[Case], words: float, large: Case, pid: int, seconds: float
) -> float:
    rates: dict[str, list[float]] = {"/health": [], "/parse": []}
    waits: dict[str, list[float]] = {"/health": [], "/parse": []}
    spent: Counter[str] = Counter()
    for _, (path, cases) in itertools.product(
        range(ROUNDS), (("/health", [HEALTH]), ("/parse", small))
    ):
        before = cpu_seconds(pid)
        rate, by_status = await clients.run(cases, CLIENTS, seconds)
        spent[path] += cpu_seconds(pid) - before
        rates[path].append(rate)
        waits[path] += by_status[200]
    health, parse = map(statistics.median, rates.values())
    cost = {path: f"{1e3 * spent[path] / len(waits[path]):.2f} ms of CPU each" for path in waits}
    row(
        f"{CLIENTS} clients, `/health`",
        f"{health:,.0f} requests a second; {latency(waits['/health'])}; {cost['/health']}",
    )
    row(
        f"{CLIENTS} clients, a sentence of about {words:.0f} words each, to JSON",
        f"{parse:,.0f} requests a second, {parse / health:.0%} of `/health`; "
        f"{latency(waits['/parse'])}; {cost['/parse']}",
    )
    _, (_, beside) = await asyncio.gather(
        clients.run([large], 2, seconds), clients.run(small, 1, seconds)
    )
    row("One such client, beside two large requests", latency(beside[200]).capitalize())
    return parse / health


async def overload(clients: Clients, medium: list[Case], pid: int, seconds: float) -> None:
    async def memory() -> list[int]:
        sizes = []
        for _ in range(6):
            await asyncio.sleep(seconds / 6)
            status = Path(f"/proc/{pid}/status").read_text()
            sizes.append(int(re.search(r"VmRSS:\s*(\d+)", status)[1]) // 1024)
        return sizes

    (_, waits), (_, health), sizes = await asyncio.gather(
        clients.run(medium, OVERLOAD * QUEUE, seconds), clients.run([HEALTH], 1, seconds), memory()
    )
    row(
        f"{OVERLOAD * QUEUE} clients of {MEDIUM:,} characters, for a queue of {QUEUE}",
        f"{len(waits[200]):,} answers and {len(waits[503]):,} replies of 503 "
        f"({latency(waits[503])}). `/health`: {latency(health[200])}. "
        f"Memory over the run: {', '.join(map(str, sizes))} MiB.",
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("text")
    arguments.add_argument("--model", default="en-accurate")
    arguments.add_argument("--precision", default="int8")
    arguments.add_argument("--threads", default="1", help="of the server")
    arguments.add_argument("--seconds", type=float, default=1.5, help="of each timed round")
    options = arguments.parse_args()

    model = ["--model", options.model, "--precision", options.precision]
    parser = srcy.load(options.model, precision=options.precision)
    whole = "".join(read_lines(options.text))
    text = whole[:LARGE]
    sentences = srcy.load(options.model, layers=[])(whole)
    chosen = sentences[:: len(sentences) // N_SENTENCES][:N_SENTENCES]
    words = statistics.mean(len(sentence.words) for sentence in chosen)
    small = [case(sentence.text, "json", model) for sentence in chosen]
    medium = [case(text[n * MEDIUM :][:MEDIUM], "json", model) for n in range(N_MEDIUM)]
    large = case(text, "conllu", model)
    del sentences

    command = [sys.executable, "-m", "srcy", "serve", *model, "--port=0", f"--max-queue={QUEUE}"]
    command += ["--threads", options.threads]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server:
        try:
            clients = Clients(int(server.stderr.readline().rpartition(b":")[2]))
            asyncio.run(clients.run(small, CLIENTS, 0.2))
            of_one_process = asyncio.run(large_requests(clients, large, parser, text))
            of_health = asyncio.run(
                small_requests(clients, small, words, large, server.pid, options.seconds)
            )
            asyncio.run(overload(clients, medium, server.pid, 6 * options.seconds))
        finally:
            server.terminate()
    print(f"\nlarge requests against one process: {of_one_process:.0%} (target 80%)")
    print(f"one sentence against /health: {of_health:.0%} (target 50%)")
    print(f"replies, against the bytes of srcy parse: {dict(clients.outcomes)}")
    sys.exit("WRONG" in clients.outcomes)


if __name__ == "__main__":
    main()
