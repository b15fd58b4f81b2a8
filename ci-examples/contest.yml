# For a repository of packages or problem folders. Copy it to .github/workflows/, and contest.sh to .github/.
name: contest

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: The seed of an earlier night, to meet its cases again

permissions:
  contents: read

# Two runs at once would each save a corpus without the other's additions.
concurrency: contest

defaults:
  run:
    shell: bash

jobs:
  problems:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      # New each night, and the same when a job is run again.
      SEED: ${{ inputs.seed || github.run_id }}
      TIME: 5m
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y pypy3
      # Set the repository's variable GRIDSTRESS_GIT to the address of gridstress.
      - run: cargo install --locked --git "$ADDRESS" gridstress
        env:
          ADDRESS: ${{ vars.GRIDSTRESS_GIT }}
      - uses: actions/cache/restore@v4
        with:
          path: corpus
          key: corpus-${{ matrix.shard }}-${{ github.run_id }}
          restore-keys: corpus-${{ matrix.shard }}-
      - name: Check
        run: bash .github/contest.sh . night "$SEED" "$TIME" "$SHARD"
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('night/summary.md') != '' }}
        run: head -c 1000000 night/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: night-${{ matrix.shard }}
          path: night
          overwrite: true
      # A step of its own, because actions/cache saves nothing after a failure, which is when the corpus grows.
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() && hashFiles('corpus/**') != '' }}
        with:
          path: corpus
          key: corpus-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
