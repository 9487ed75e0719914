"""The targets of tools/fuzz.py: on their seeds, on all that it has found, and under Hypothesis."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fuzz import models, readers, text
from tests.small import FIXTURES

MODULES = {"conllu": readers, "brackets": readers, "tokenizer": text, "loader": models}
FINDINGS = sorted(FIXTURES.glob("findings/*/*"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@pytest.fixture(scope="module")
def seeds(folder):
    return {name: getattr(module, f"{name}_seeds")(folder) for name, module in MODULES.items()}


def run(name, data, folder):
    getattr(MODULES[name], name)(data, folder)


@pytest.mark.parametrize("name", MODULES)
def test_the_seeds_pass(name, seeds, folder):
    for seed in seeds[name]:
        run(name, seed, folder)


@pytest.mark.parametrize("path", FINDINGS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_what_the_fuzzer_found_stays_fixed(path, folder):
    run(path.parent.name, path.read_bytes(), folder)


@pytest.mark.parametrize("name", ["conllu", "brackets", "tokenizer"])
@given(st.data())
def test_an_edited_seed_gives_an_error_or_sentences_that_every_format_holds(
    name, seeds, folder, draw
):
    data = draw.draw(st.sampled_from(seeds[name]))
    inserts = st.one_of(
        st.sampled_from(MODULES[name].KEYWORDS).map(str.encode), st.binary(max_size=2)
    )
    edits = st.tuples(st.integers(0, len(data)), st.integers(0, 3), inserts)
    for start, size, insert in draw.draw(st.lists(edits, min_size=1, max_size=3)):
        data = data[:start] + insert + data[start + size :]
    run(name, data, folder)


@given(st.binary(min_size=24, max_size=48))
def test_a_changed_model_is_refused_or_gives_valid_parses(folder, changes):
    models.loader(changes, folder)
