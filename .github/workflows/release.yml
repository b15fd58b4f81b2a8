name: release

# A tag such as v0.2.0 gives a draft release. A run by hand only keeps the binaries as artifacts.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The older Ubuntu, so that the binary runs on older C libraries.
          - {runner: ubuntu-22.04, name: linux-x86_64}
          - {runner: macos-14, name: macos-aarch64}
          - {runner: windows-2022, name: windows-x86_64}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    env:
      NAME: gridstress-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo install --locked --path . --root installed
      - name: Pack
        run: |
          installed/bin/gridstress fuzz --seed 1 --cases 1000 --out smoke
          mkdir "$NAME"
          cp -R installed/bin/* README.md docs "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.NAME }}
          path: ${{ env.NAME }}.tar.gz

  draft:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum gridstress-*.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes gridstress-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
