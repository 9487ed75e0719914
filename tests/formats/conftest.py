import pytest

from srcy.formats.reader import read


@pytest.fixture(scope="session")
def read_text(tmp_path_factory):
    """Read sentences from a file that holds exactly the given text."""
    folder = tmp_path_factory.mktemp("inputs")

    def read_text(name, text, **options):
        (folder / name).write_bytes(text.encode())
        return list(read(folder / name, **options))

    return read_text
