# Builds the sdist and the model packages, and builds and tests the wheels of every platform. See
# pyproject.toml.
name: Wheels

on:
  push:
    tags: ["v*"]
  pull_request:
    paths:
      - .github/workflows/wheels.yml
      - LICENSE
      - MANIFEST.in
      - pyproject.toml
      - setup.py
      - srcy/**.h
      - srcy/**.pxd
      - srcy/**.pyx
      - tools/check_wheel.py
      - tools/try_installed.py
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: pipx run build --sdist
      - uses: actions/upload-artifact@v6
        with:
          name: sdist
          path: dist/*.tar.gz
          if-no-files-found: error

  models:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: for package in models/*/; do pipx run build --wheel --outdir dist "$package"; done
      - uses: actions/upload-artifact@v6
        with:
          name: models
          path: dist/*.whl
          if-no-files-found: error

  wheels:
    name: wheels on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        # Each builds for its own processor. The Linux ones make manylinux and musllinux wheels.
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-15-intel, macos-latest, windows-latest]
    steps:
      # Otherwise the Windows wheels would hold the package's text files with other line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel~=4.4"
      - run: python -m cibuildwheel --output-dir wheelhouse
      - uses: actions/upload-artifact@v6
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl
          if-no-files-found: error
