#!/bin/sh
# Fills corpus/ with the project's own rule files, inputs and games.
set -eu
cd "$(dirname "$0")"
mkdir -p corpus/rules corpus/input corpus/records

find ../rules ../examples -name '*.rules' -exec cp {} corpus/rules \;
awk '/^```/ { name = /^```rules/ ? "corpus/rules/manual-" NR : ""; next } name { print > name }' ../docs/*.md

form=0
sed -n 's/^    input: "\(.*\)",$/\1/p' ../tests/robust/forms.rs | while IFS= read -r input; do
    printf '%b' "\\0$(printf %o "$form")\\03$input" > "corpus/input/$form"
    form=$((form + 1))
done

record() { printf '%b' "\\0$1$3" > "corpus/records/$2"; }
record 0 packed 'e6f4e3f6g5d6e7f5c5\n# a comment\nF5, d6 pass c3\n'
record 0 pgn '[Event "x"]\n[Result "13-0"]\n\n1. e6 f4 {note} 2. e3 ; rest\n1-0\n'
record 1 psq 'Piskvorky 15x15, 11:11, 0\n8,8,10\n9,9,20\n7,8,5\nname.exe\n-1\n'
# shellcheck disable=SC2016
record 0 fen '[FEN "8/8/8/3WB3/3BW3/8/8/8 b - 0 1"]\n1 f5!? (1. e6 {x} f6) $1 1... d6 *\n'
record 1 sgf '(;SZ[15]AB[aa:bb]PL[W]C[a];W[hh](;B[ii];W[])(;B[c3]))'
record 2 scored '4453 -2\n'
record 2 columns '4453 d c\n'
record 3 steps 'a2-a3 b7b6 a3a4\n'
record 4 arrows 'd1-d7,g7 j7-h5/h4\n'
record 6 routes 'b3-c4 e6d5 c4xe6 jump:f7-d5\n'
record 6 numbers '[Event "x"]\n1. 11-15 22-18 2. 15x22 25x18 1-1\n'
record 7 san '[FEN "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1"]\n1. exd6 e.p. 0-0 2. bxa8=Q Rxa8+ 3. O-O-O *\n'
record 10 komi '(;SZ[19]KM[6.5]AB[dd][pp];W[dp];B[];W[tt])'
record 11 walls 'e2 e3h d4ve8 a1hv\n'
record 12 tiles 'a1=2 b1=4 down a1=2 E\n'
# shellcheck disable=SC2016
record 13 level '[FEN "#@$-.#"]\nRR *\n'
record 5 mixed 'b2 a7-c5 g6\n'
