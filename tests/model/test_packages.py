import shutil
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest

import srcy
from srcy.model import packages
from srcy.model.file import load_model, locate
from tests.manual.pages import ROOT
from tests.reliability.files import MODEL

FOLDERS = sorted(path.parent for path in ROOT.glob("models/*/pyproject.toml"))


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The only folder of installed distributions. The current folder is another."""
    (folder := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(metadata.DistributionFinder.Context, "path", [str(folder)])
    monkeypatch.chdir(tmp_path)
    return folder


def distribution(site, name, **files):
    (info := site / f"{name}-1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    for file, text in files.items():
        (info / ".".join(file.rsplit("_", 1))).write_text(text)


def install(site, name="pt", package="some_model"):
    top = package.partition(".")[0]
    distribution(site, top, entry_points_txt=f"[srcy.models]\n{name} = {package}\n")
    (folder := site.joinpath(*package.split("."))).mkdir(parents=True)
    (site / top / "__init__.py").write_text("raise AssertionError('no code is run')")
    return Path(shutil.copy(MODEL, folder / f"{name}.srcy"))


@pytest.mark.parametrize("package", ["some_model", "some_program.data"])
def test_an_installed_model_loads_by_name_and_its_package_is_not_imported(site, cli, package):
    install(site, "xx-news", package)
    assert srcy.load("xx-news")("Dogs bark.") == srcy.load(MODEL)("Dogs bark.")
    assert "\tbark\t" in cli("parse", "--model", "xx-news", stdin="Dogs bark.").out
    assert package.partition(".")[0] not in sys.modules


def test_a_file_hides_a_package_and_a_folder_does_not(site):
    packaged = install(site)
    Path("pt").mkdir()
    assert locate("pt") == packaged
    assert locate("./pt") == locate(Path("pt")) == Path("pt")
    Path("pt").rmdir()
    Path("pt").touch()
    assert locate("pt") == Path("pt")


def test_a_package_cannot_replace_a_bundled_model(site):
    assert install(site, "en-fast") != locate("en-fast")


def test_a_bundled_model_or_a_file_needs_no_search_for_packages(monkeypatch):
    monkeypatch.delattr(metadata, "entry_points")
    assert locate("en-fast").is_file() and locate(str(MODEL)) == Path(MODEL)


def test_two_packages_of_one_model_are_both_named(site):
    install(site, package="first"), install(site, package="second")
    with pytest.raises(srcy.SrcyError, match="first and second each have a model pt"):
        srcy.load("pt")


def test_an_unknown_name_lists_the_installed_ones(site):
    install(site)
    with pytest.raises(srcy.SrcyError, match=r"no model py: .* en-fast, en-accurate, pt\. "):
        srcy.load("py")


def test_a_model_that_is_not_installed_says_how_to_install_it(site, cli):
    Path("pt").mkdir()
    code, _, err = cli("parse", "--model", "pt")
    assert code == 1 and "the model pt is not installed" in err
    assert "run pip install ./models/pt" in err


def test_the_list_has_what_is_installed_what_is_broken_and_what_is_offered(site, cli):
    install(site), install(site, "xx", "hollow").unlink()
    installed, offered = (
        dict(line.split(None, 1) for line in table.splitlines()[1:])
        for table in cli("models").out.split("\n\n")
    )
    assert list(installed) == ["en-fast", "en-accurate", "pt", "xx"]
    assert "its package hollow has no file xx.srcy" in installed["xx"]
    assert set(offered) == set(packages.OFFERED) - {"pt"}
    assert offered["fr"].split()[0] == "French" and offered["fr"].endswith("./models/fr")


def test_the_repository_has_the_packages_that_srcy_offers():
    assert [folder.name for folder in FOLDERS] == sorted(packages.OFFERED)


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_package_is_data_alone_and_agrees_with_its_model(folder):
    settings, name = tomllib.loads((folder / "pyproject.toml").read_text()), folder.name
    project, (package,) = settings["project"], settings["tool"]["setuptools"]["packages"]
    assert project["entry-points"] == {packages.GROUP: {name: package}}
    assert project["dependencies"] == [] and not list(folder.glob("*.py"))
    if not (path := folder / f"{name}.srcy").exists():
        pytest.skip(f"{path.name} has not been built")
    model = load_model(path)
    assert path.stat().st_size <= (25_000_000 if name == "en-large" else 8_000_000)
    assert (model.config.language, model.config.licence) == (name[:2], project["license"])
    assert model.config.credits and model.scores and model.tokenizer
