"""Parse text, tokens or a treebank."""

import argparse
import importlib
import logging
import sys
from contextlib import closing
from functools import partial

from srcy._core.batch.layers import LAYERS
from srcy.cli import signals
from srcy.cli.options import add_corpus, counted_skips, input_paths, settings_of, threads_of
from srcy.cli.progress import Bar
from srcy.errors import SettingError
from srcy.formats.paths import TABLES
from srcy.formats.policy import Handler
from srcy.formats.writer import output_format
from srcy.jobs.folders import names_a_folder, plan
from srcy.jobs.job import Job
from srcy.jobs.overwrite import check_output, without_skips
from srcy.jobs.reports import Reports, shared_out
from srcy.jobs.resume import complete
from srcy.jobs.sources import find_inputs
from srcy.jobs.tasks import Outcomes, Task, run_here
from srcy.model.model import Model
from srcy.parser import Parser
from srcy.tree import TOP

EXAMPLE = 'echo "The quick fox didn\'t jump." | srcy parse'

_OUTPUTS = ("conllu", "brackets", "jsonl", *TABLES, "lines", "text")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    parser.add_argument(
        "--to", dest="target", choices=_OUTPUTS, help="default: by extension, or else conllu"
    )
    parser.add_argument("--layers", metavar="LIST", help=f"none, or some of {','.join(LAYERS)}")
    parser.add_argument("--keep-tags", action="store_true", help="use the input's own tags")
    parser.add_argument(
        "--keep-heads", action="store_true", help="keep each HEAD of the input that is not _"
    )
    parser.add_argument(
        "--keep-spaces", action="store_true", help="note the text's exact spacing in MISC"
    )
    parser.add_argument(
        "--root-label", default=TOP, metavar="LABEL", help=f"of the outer bracket (default: {TOP})"
    )
    parser.add_argument(
        "--cluster",
        metavar="local|ADDRESS",
        help="share files out over this machine's processes, or a Dask scheduler's workers",
    )
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="PATH",
        help="a file, or a FOLDER/ for one output an input (default: standard output)",
    )


def run(options: argparse.Namespace) -> None:
    paths, is_local = input_paths(options), options.cluster == "local"
    if options.cluster is not None:
        if "-" in paths or not names_a_folder(options.output):
            raise SettingError(
                "--cluster parses files into a folder, with no standard input or output: "
                "write srcy parse corpus/ -o out/ --cluster ..."
            )
        with signals.handled_by(signals.exit_now):
            importlib.import_module("srcy.jobs.processes" if is_local else "srcy.cluster.files")
    with counted_skips(options) as handle:
        if names_a_folder(options.output):
            _to_folder(paths, options, handle)
        else:
            _to_file(paths, options, handle)


def _to_file(paths: list[str], options: argparse.Namespace, handle: Handler) -> None:
    named = output_format(options.output, "lines" if options.target == "text" else options.target)
    if named == "tokens":
        raise SettingError(f"srcy parse has no format for {options.output}: name one with --to")
    job = _job(options, options.target or named)
    source, model = options.source, options.model
    in_place = check_output(options.output, paths, writes=job.target, source=source, model=model)
    inputs = find_inputs(paths, job.settings, handle)
    if in_place and options.on_error == "skip":
        handle = without_skips(options.output)
    if job.target == "parquet" and options.output == "-" and sys.stdout.isatty():
        raise SettingError("Parquet is not text: give -o a file")
    # Whether a progress bar would share a terminal with the results, or with typed input.
    mixed = (options.output == "-" and sys.stdout.isatty()) or ("-" in paths and sys.stdin.isatty())
    with Bar(not mixed, unit=" words", unit_scale=True) as bar:
        job.run(inputs, options.output, handle, lambda batch: bar.update(batch.n_words))


def _to_folder(paths: list[str], options: argparse.Namespace, handle: Handler) -> None:
    job = _job(options, options.target)
    tasks = plan(paths, options.output, job.settings, job.target, handle)
    run = partial(_run_tasks, job, options, handle)
    complete(job, tasks, options.output, run, may_skip=options.on_error == "skip")


def _run_tasks(
    job: Job, options: argparse.Namespace, handle: Handler, tasks: list[Task]
) -> Outcomes:
    words, shown = 0, set[str]()

    def count_words(count: int) -> None:
        nonlocal words
        words += count
        bar.update(0, f"{words:,} words")

    def heard(reports: Reports) -> Outcomes:
        with closing(reports):
            for task, report in reports:
                for warning in report.warnings:
                    if warning not in shown:  # each worker may give the same one
                        shown.add(warning)
                        logging.getLogger("srcy").warning("%s", warning)
                for error in report.skipped:
                    handle(error)
                count_words(report.words)
                yield task, report.outcome

    skip = options.on_error == "skip"
    if options.cluster is None:
        results = run_here(job, tasks, handle, lambda batch: count_words(batch.n_words))
    elif options.cluster == "local":
        from srcy.jobs.processes import run_in_processes

        results = heard(shared_out(tasks, partial(run_in_processes, job, skip)))
    else:
        from srcy.cluster.files import run_on_cluster

        results = heard(shared_out(tasks, partial(run_on_cluster, options.cluster, job, skip)))

    with Bar(total=len(tasks), unit="file") as bar, closing(results):
        for result in results:
            yield result
            bar.update(1)


def _job(options: argparse.Namespace, named: str | None) -> Job:
    """`named` is the format that `--to` or the output's extension names."""
    settings = settings_of(options)
    model = settings.load_model()
    default = "conllu" if "dependencies" in model.layers else "brackets"
    target = named or default
    parser = Parser(model, layers := _layers(options.layers, target, model))
    if settings.keep_heads and "dependencies" not in parser.layers:
        raise SettingError("--keep-heads needs the layer dependencies: add it")
    # A cluster has a worker for each processor.
    threads = (options.threads or 1) if options.cluster else threads_of(options)
    return Job(parser, target, settings, threads, layers)


def _layers(listed: str | None, target: str, model: Model) -> list[str] | None:
    layers = None if listed is None else listed.replace(",", " ").split()
    if target in ("lines", "text"):
        if layers not in (None, ["none"]):
            raise SettingError(f"--to {target} has no place for a layer: leave out --layers")
        return []
    layers = [] if layers == ["none"] else layers
    if target != "brackets":
        return layers
    if "constituents" not in (model.layers if layers is None else layers):
        raise SettingError("brackets need the layer constituents: add it, or use --to conllu")
    return layers or ["constituents"]
