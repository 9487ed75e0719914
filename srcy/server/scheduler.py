"""Threads that do every request's work, so that the event loop only moves bytes.

Turns alternate between short requests, which share a batch, and one slice of a long request.
Long requests take their turns in rotation.
"""

import asyncio
import threading
from collections import deque
from dataclasses import dataclass
from typing import Self

from srcy.parser import Parser, annotator_of
from srcy.server.work import Reply, Step, Work

_SHORT_BYTES = 2048
# A turn takes this many short requests, or half of a longer queue: the event loop can then send the
# replies of one turn while the next is parsed.
_SHARED = 8


@dataclass(slots=True)
class _Job:
    work: Work
    future: asyncio.Future[Reply]
    step: Step | None = None
    outcome: Reply | Exception | None = None

    def advance(self) -> None:
        try:
            self.step = next(self.work)
        except StopIteration as end:
            self.outcome = end.value
        except Exception as error:
            self.outcome = error


class Scheduler:
    """Its threads run inside a `with` block."""

    def __init__(self, threads: int) -> None:
        self._threads = [threading.Thread(target=self._run) for _ in range(threads)]
        self._short: deque[_Job] = deque()
        self._long: deque[_Job] = deque()
        self._changed = threading.Condition()
        self._stopping = self._waking = False

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()

    def submit(self, work: Work, size: int) -> asyncio.Future[Reply]:
        """`size` is the request's bytes. Cancelling the future drops the rest of the work."""
        loop = asyncio.get_running_loop()
        job = _Job(work, loop.create_future())
        (self._short if size <= _SHORT_BYTES else self._long).append(job)
        if not self._waking:
            self._waking = True
            loop.call_soon(self._wake)  # after the other requests that have arrived with this one
        return job.future

    def _wake(self) -> None:
        self._waking = False
        with self._changed:
            self._changed.notify(len(self._short) + len(self._long))

    def _run(self) -> None:
        while self._wait():
            self._turn(self._short, max(_SHARED, len(self._short) // 2))
            self._turn(self._long, 1)

    def _wait(self) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self._short or self._long or self._stopping)
        return not self._stopping

    def _turn(self, queue: deque[_Job], most: int) -> None:
        with self._changed:
            jobs = [queue.popleft() for _ in range(min(most, len(queue)))]
        jobs = [job for job in jobs if not job.future.cancelled()]
        batches: dict[tuple[Parser, bool], list[_Job]] = {}
        for job in jobs:
            if job.step is None:
                job.advance()
            if job.step is not None:
                batches.setdefault(job.step[:2], []).append(job)
        for (parser, keep_tags), batch in batches.items():
            _annotate(parser, keep_tags, batch)
        self._long.extend([job for job in jobs if job.outcome is None])
        done = [job for job in jobs if job.outcome is not None]
        if done and not (loop := done[0].future.get_loop()).is_closed():
            loop.call_soon_threadsafe(_deliver, done)


def _annotate(parser: Parser, keep_tags: bool, jobs: list[_Job]) -> None:
    try:
        annotator_of(parser).run(*[j.step.batch for j in jobs if j.step], keep_tags=keep_tags)
    except Exception as error:
        for job in jobs:
            job.outcome = error
    else:
        for job in jobs:
            job.advance()


def _deliver(jobs: list[_Job]) -> None:
    for job in jobs:
        if job.future.cancelled():
            continue
        if isinstance(job.outcome, Exception):
            job.future.set_exception(job.outcome)
        elif job.outcome is not None:
            job.future.set_result(job.outcome)
