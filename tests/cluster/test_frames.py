import tracemalloc

import pytest

import srcy
from tests.reliability.files import MODEL

pytest.importorskip("distributed")
pytest.importorskip("pyarrow")
pandas = pytest.importorskip("pandas")
frames = pytest.importorskip("dask.dataframe")
cluster = pytest.importorskip("srcy.cluster")
sizeof = pytest.importorskip("dask.sizeof").sizeof


@pytest.fixture(scope="module")
def parser():
    return srcy.load(MODEL)


def test_a_column_of_texts_becomes_a_table_of_words(parser):
    texts = ["Dogs bark.", None, "", "Run!\n\nTea cools.", "Run!"]
    frame = frames.from_pandas(pandas.DataFrame({"key": [*"abcd", None], "body": texts}), 2)
    lazy = cluster.parse_frame(frame, parser, "body", "key")
    words = lazy.compute(scheduler="sync")
    expected = srcy.table(parser.pipe(text or "" for text in texts))
    assert (lazy.npartitions, list(words.columns)) == (2, expected.column_names)
    for name in expected.column_names[2:13]:
        assert words[name].tolist() == expected[name].to_pylist()
    assert words.doc_id.unique().tolist() == ["a", "d", "2#2"]
    assert words.sent_id.nunique() == 4
    assert lazy[lazy.deprel == "root"].form.size.compute(scheduler="sync") == 4
    with pytest.raises(srcy.SrcyError, match="'key', 'body' with text_field="):
        cluster.parse_frame(frame, parser)


def test_dask_is_told_a_partitions_true_size(parser):
    texts = ["Run!"] * 200 + ["The cat chases a red kite.\n\n" * 1000]
    frame = frames.from_dict({"text": texts}, npartitions=1)
    partition = cluster.parse_frame(frame, parser).to_delayed()[0].compute(scheduler="sync")
    assert 0.9 < sizeof(partition) / srcy.table(parser.pipe(texts)).nbytes < 1.2

    bag = cluster.parse_bag(
        pytest.importorskip("dask.bag").from_sequence(texts, npartitions=1), parser
    )
    bag.compute(scheduler="sync")  # loads the model
    tracemalloc.start()
    partition = bag.to_delayed()[0].compute(scheduler="sync")
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 0.7 < sizeof(partition) / held < 1.3


def test_a_row_has_one_id_however_its_partition_is_reached(parser, tmp_path):
    columns = {"text": list("abcdef"), **{f"other{n}": ["x" * 99] * 6 for n in range(9)}}
    frames.from_dict(columns, npartitions=6).to_parquet(tmp_path / "in")
    words = cluster.parse_frame(frames.read_parquet(tmp_path / "in"), parser)
    with pytest.importorskip("dask").config.set(scheduler="sync"):
        assert words.compute().doc_id.tolist() == [f"{n}#1" for n in range(1, 7)]
        assert words.tail(1).doc_id.tolist() == ["6#1"]
        assert words.partitions[3].compute().doc_id.tolist() == ["4#1"]
