#!/usr/bin/env bash
# The judges' own tools, which the tests run on our exports.
set -euo pipefail
# shellcheck source=.ci/install.lib.sh
source "$(dirname "$0")/../install.lib.sh"

debian g++ libgmp-dev libseccomp-dev make pypy3 python3-dev python3-venv
pypi verifyproblem problemtools==1.20260907
pypi bt bapctools==2026.9.0
pypi pyctd checktestdata==2026.9.2
pypi dmoj-cli dmoj==4.1.0
