"""Resumes a folder job: runs the unfinished files, and reports on the others."""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import fields
from functools import cache
from pathlib import Path

import srcy
from srcy.errors import SrcyError, counted
from srcy.formats.temporaries import remove_abandoned
from srcy.jobs.job import Job
from srcy.jobs.record import Entry, FolderRecord, add_entry, stamp
from srcy.jobs.tasks import CHECKED_BYTES, EDITED, Outcomes, Task
from srcy.model import packages

_IN_CHECKSUM = ("model", "precision")
_log = logging.getLogger("srcy")


def complete(
    job: Job,
    tasks: Sequence[Task],
    folder: str,
    run: Callable[[list[Task]], Outcomes],
    *,
    may_skip: bool,
) -> None:
    """Have `run` do the unfinished tasks, and record or report each as it ends."""
    record, method = FolderRecord(folder), _method(job)
    todo, failures = _unfinished(job, tasks, record, method, may_skip)
    _tell_of_others(tasks, todo, record)
    remove_abandoned(task.output for task in tasks)
    try:
        with closing(run(todo)) as outcomes:
            for task, outcome in outcomes:
                if isinstance(outcome, str):
                    _log.error("failed: %s", outcome)
                    failures += 1
                else:
                    add_entry(
                        folder, {"output": task.key} | _origin(task) | method | outcome, sync=False
                    )
    finally:
        remove_abandoned(task.output for task in todo)
    if failures:
        raise SrcyError(f"{failures} of {len(tasks)} files failed: a rerun tries only those again")


def _method(job: Job) -> Entry:
    values = ((field, getattr(job.settings, field.name)) for field in fields(job.settings))
    options = {
        f.name: value for f, value in values if value != f.default and f.name not in _IN_CHECKSUM
    }
    options |= {"target": job.target, "layers": list(job.parser.layers)}
    return {"srcy": srcy.__version__, "model": job.checksum(), "options": options}


def _origin(task: Task) -> Entry:
    return {"input": os.path.realpath(task.input.path), "name": task.input.name}


def _unfinished(
    job: Job, tasks: Sequence[Task], record: FolderRecord, method: Entry, may_skip: bool
) -> tuple[list[Task], int]:
    """Returns the tasks that are left to do, and the number that are blocked by an edited
    output."""
    todo, blocked, finished, unchecked, edited, incomplete = [], 0, 0, [], [], []
    installed = cache(packages.installed)
    for task in tasks:
        entry, now = record.entries.get(task.key), stamp(task.output)
        current = now and entry and _matches(entry, task, method, may_skip)
        current = current and entry and _has_same_models(entry, job, installed)
        if now and entry is None:
            unchecked.append(task.output)
            continue
        if entry and not (current and now and now.items() <= entry["written"].items()):
            now = stamp(task.output, -1)
            is_last = now and now["sha256"] == entry.get("written", {}).get("sha256")
            if record.is_unedited(task.key, now) and not (current and is_last):
                current = False
            elif not current:
                _log.error("failed: %s %s", task.output, EDITED)
                blocked += 1
                continue
            elif not is_last:
                edited.append(task.output)
        if current and entry:
            finished += 1
            if entry.get("skipped"):
                incomplete.append(task.output)
        else:
            todo.append(task._replace(replaces=now))
    if finished:
        _log.info(
            "skipped %d of %d files as finished: delete an output to have it parsed again",
            *(finished, len(tasks)),
        )
    _tell(incomplete, "items were skipped in the making of %s")
    _tell(edited, "kept %s, that changed after srcy wrote it")  # perhaps corrected by hand
    _tell(
        unchecked,
        "kept %s, that could not be checked, as the folder has no record of it: "
        "delete it to have it made again",
    )
    return todo, blocked


def _matches(entry: Entry, task: Task, method: Entry, may_skip: bool) -> bool:
    return (
        all(entry.get(key) == value for key, value in (_origin(task) | method).items())
        and (may_skip or not entry.get("skipped"))
        and entry.get("read") is not None
        and entry["read"] == stamp(task.input.path, CHECKED_BYTES)
    )


def _has_same_models(entry: Entry, job: Job, installed: Callable[[], list[str]]) -> bool:
    """Whether the output's models are unchanged. With no `--model`, the language may choose
    another."""
    others = entry.get("other_models", {})
    if job.settings.model:
        return not others
    is_current = isinstance(others, dict) and all(
        name in installed() and job.checksum(name) == old for name, old in others.items()
    )
    return is_current and not entry.get("model_named")


def _tell_of_others(tasks: Sequence[Task], todo: Sequence[Task], record: FolderRecord) -> None:
    inputs = {task.key: _origin(task)["input"] for task in tasks}
    redone = {task.key for task in todo}
    current, replaced, stale = set(inputs.values()), [], []
    for key, entry in record.entries.items():
        old, output = entry.get("input"), str(record.folder / key)
        if not isinstance(old, str) or old == inputs.get(key) or not stamp(output):
            continue
        if key in redone and os.path.lexists(old):
            replaced.append(f"{output}, made from {old}")
        elif key not in inputs and (old in current or not os.path.lexists(old)):
            stale.append(output)
    _tell(replaced, "replacing %s, with that of another input of the same name")
    _tell(stale, "kept %s, whose input is gone or now has another output")


def _tell(outputs: Sequence[str | Path], message: str) -> None:
    if outputs:
        count = counted(len(outputs), "output")
        _log.warning(message, f"{count}, such as {min(map(str, outputs))}")
