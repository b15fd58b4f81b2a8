#!/usr/bin/env bash
# Formatters, linters and type checkers. Programs that are faulty on purpose are data.
set -euo pipefail

sources() {
    git ls-files -- "$@" ':!:examples/class/download' ':!:**/wrong/**' ':!:**/rejected*' ':!:tests/**/data/**' ':!:benches/**/data/**'
}

cargo fmt --check
cargo clippy --all-targets --all-features -- -D warnings
sources '*.sh' '*.sbatch' .ci/run .ci/nightly | xargs shellcheck --external-sources
sources '*.py' | xargs -r ruff check --no-cache
# One at a time, since programs in different folders share their names.
sources '*.py' ':!:tests' | xargs -r -n 1 mypy --strict --cache-dir target/mypy
sources '*.c' '*.cpp' | xargs -r cppcheck --quiet --enable=warning,portability --error-exitcode=1
sources '*.java' | xargs -r -n 1 javac -Xlint:all -Werror -d target/java-lint
