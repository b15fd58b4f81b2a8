#!/usr/bin/env bash
# The judges' own tools typeset the built-in statements, and one that uses all of the markup.
# With an argument, the PDFs are kept in that folder.
set -euo pipefail
# shellcheck source=.ci/install.lib.sh
source .ci/install.lib.sh

debian ghostscript latexmk lmodern poppler-utils texlive-fonts-recommended texlive-lang-cyrillic texlive-latex-extra \
    texlive-luatex texlive-plain-generic texlive-science

gridstress=${GRIDSTRESS:?set it to the binary}
problem2pdf=$(dirname "$(realpath "$(command -v verifyproblem)")")/problem2pdf
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
kept=$(realpath "${1:-$scratch}")

"$gridstress" new "$scratch/sums" >/dev/null
cp tests/integration/data/statement.md "$scratch/sums/description.md"
cd "$scratch"
# Any picture will do.
pdflatex -interaction=batchmode -jobname=figure '\documentclass{article}\begin{document}\Huge A figure\end{document}' >/dev/null
pdftoppm -png -singlefile -r 72 -x 120 -y 110 -W 200 -H 50 figure.pdf sums/figure

# holds PDF WORDS...
holds() {
    local text words
    text=$(pdftotext "$1" - | tr '\n' ' ')
    for words in "${@:2}"; do
        [[ $text == *"$words"* ]] || { echo "$1 lacks '$words'" && exit 1; }
    done
}

for problem in castle corridor sums; do
    for format in kattis icpc; do
        "$gridstress" gen "$problem" --cases 4 --format "$format" --out "$format/$problem" >/dev/null
    done
    "$problem2pdf" --quiet --output "$kept/$problem-kattis.pdf" "kattis/$problem"
    bt pdf --no-bar --problem "icpc/$problem"
    cp -L "icpc/$problem/problem.en.pdf" "$kept/$problem-icpc.pdf"
done
for format in kattis icpc; do
    holds "$kept/castle-$format.pdf" 'The Sword in the Castle' 'Letter case counts'
    holds "$kept/corridor-$format.pdf" 'Out of Sight' 'Letter case counts'
    holds "$kept/sums-$format.pdf" 'Text under the title' '50% of ' 'deepest' '\end{verbatim}' 'The last words'
    [ "$(pdfimages -list "$kept/sums-$format.pdf" | grep -c ' image ')" -ge 1 ]
done
