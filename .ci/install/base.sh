#!/usr/bin/env bash
# The linters, and a toolchain for each language that gridstress runs.
set -euo pipefail
# shellcheck source=.ci/install.lib.sh
source .ci/install.lib.sh

debian shellcheck cppcheck bsdutils time g++ pypy3 golang-go mono-mcs libmono-system-numerics4.0-cil
command -v javac >/dev/null || debian default-jdk-headless
command -v node >/dev/null || debian nodejs
conda_forge kotlinc kotlin libexec/kotlin/bin/kotlinc
conda_forge dotnet dotnet-sdk lib/dotnet/dotnet
pypi ruff ruff==0.17.8
pypi mypy mypy==2.5.0
