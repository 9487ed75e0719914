import functools

import pytest

import srcy
from srcy.model import packages
from tests.manual.pages import ROOT
from tests.manual.samples import BRIEF, TINY


@pytest.fixture(autouse=True)
def _empty_folder_and_tiny_training(tmp_path, monkeypatch):
    train = srcy.train

    @functools.wraps(train)
    def tiny(*arguments, **settings):
        return train(*arguments, **settings | (BRIEF if "init" in settings else TINY))

    monkeypatch.setattr(srcy, "train", tiny)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _every_model_package_installed(monkeypatch):
    files = {path.stem: path for path in sorted(ROOT.glob("models/*/*.srcy"))}
    monkeypatch.setattr(packages, "installed", lambda: list(files))
    monkeypatch.setattr(packages, "model_file", files.__getitem__)
