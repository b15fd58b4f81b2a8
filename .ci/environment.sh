# shellcheck shell=bash
# Sourced by .ci/run and .ci/nightly: goes to the project's root and installs what is missing.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
export GRIDSTRESS_TOOLS=${GRIDSTRESS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/gridstress-tools}
export PATH=$GRIDSTRESS_TOOLS/bin:$PATH
# A missing tool fails a test instead of skipping it.
export CI=true

mkdir -p "$GRIDSTRESS_TOOLS/bin"
for installer in .ci/install/*.sh; do
    echo "== $installer"
    bash "$installer"
done

# The tests start Python thousands of times, and a version manager's copy can be five times slower to start.
mkdir -p "$GRIDSTRESS_TOOLS/system"
ln -sf /usr/bin/python3 "$GRIDSTRESS_TOOLS/system/"
export PATH=$GRIDSTRESS_TOOLS/system:$PATH
