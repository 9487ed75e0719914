# Runs the README's test command on each system, and everything that .ci/run checks on Linux.
name: Tests

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    name: tests on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    steps:
      # The tests compare files byte for byte, so Windows must not change their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: matrix.os == 'ubuntu-latest'
        run: .ci/run
      - if: matrix.os != 'ubuntu-latest'
        shell: bash
        run: |
          python -m pip install -e ".[test]"
          python -m pytest --numprocesses auto --dist loadfile
