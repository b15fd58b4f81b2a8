name: push

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: push-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  # The built-in problems give the same bytes everywhere, and macOS also runs a program.
  platforms:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-14, windows-2022]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: cargo install --locked --path .
      - name: Reproduce
        run: |
          gridstress fuzz --seed 1 --cases 10000
          gridstress gen castle --check
          gridstress gen corridor --check
      - if: runner.os == 'macOS'
        run: gridstress judge castle tests/integration/data/right/castle.cpp

  # One fixed seed, so that a push fails for what it changed. New cases are the nightly run's job.
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    env:
      CASES: 1000000
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - run: cargo install --locked --path .
      - uses: actions/cache/restore@v4
        with:
          path: corpus
          key: corpus-${{ github.run_id }}
          restore-keys: corpus-
      - name: Search
        run: gridstress fuzz --seed 1 --cases "$CASES" --corpus corpus --out report --junit report/junit.xml
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('report/summary.md') != '' }}
        run: cat report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: report
          path: report
          overwrite: true
