#!/usr/bin/env bash
# Fills corpus/ with the project's own rule files, inputs, games and positions.
set -euo pipefail
cd "$(dirname "$0")"
mkdir -p corpus/{rules,input,records,positions}

byte() { printf '%b' "\\0$(printf %o "$1")"; }
# The input of the first test that has one.
first_input() { awk '/^ *input """$/ { inside = 1; next } inside && /"""/ { exit } inside { sub(/^        /, ""); print }' "$1"; }

while IFS= read -r file; do
    { sed '/^test /,$d' "$file" && byte 0 && first_input "$file"; } >"corpus/rules/$(basename "$file")"
done < <(find ../rules ../examples -name '*.rules')
awk '/^```rules/ { name = "corpus/rules/manual-" NR; inside = 1; next }
     /^```input/ && name { printf "%c", 0 > name; inside = 1; next }
     /^```/ { inside = 0 } inside { print > name }' ../docs/*.md

form=0
while IFS= read -r input; do
    { byte $form && printf '%b' "\\03$input"; } >"corpus/input/$((form++))"
done < <(sed -n 's/^    input: "\(.*\)",$/\1/p' ../tests/robust/forms.rs)
form=$(sed -n 's/^pub const ALL: \[Form; \([0-9]*\)\].*/\1/p' ../tests/robust/forms.rs)
while IFS= read -r name; do
    { byte $((form++)) && byte 3 && first_input "$(find ../rules -name "$name.rules")"; } >"corpus/input/$name"
done <puzzles.txt

# Takes the target, the game and the text.
sample() {
    local line
    line=$(grep -nx "$2" games.txt)
    { byte $((${line%:*} - 1)) && printf '%b' "$3"; } >"corpus/$1/$2-${#3}"
}
sample records othello 'e6f4e3f6g5d6e7f5c5\n# a comment\nF5, d6 pass c3\n'
sample records othello '[Event "x"]\n[Result "13-0"]\n\n1. e6 f4 {note} 2. e3 ; rest\n1-0\n'
sample records othello '[FEN "8/8/8/3WB3/3BW3/8/8/8 b - 0 1"]\n1 f5!? (1. e6 {x} f6) \x241 1... d6 *\n'
sample records gomoku 'Piskvorky 15x15, 11:11, 0\n8,8,10\n9,9,20\n7,8,5\nname.exe\n-1\n'
sample records gomoku '(;SZ[15]AB[aa:bb]PL[W]C[a];W[hh](;B[ii];W[])(;B[c3]))'
sample records connect-four '4453 -2\n'
sample records connect-four '4453 d c\n'
sample records breakthrough 'a2-a3 b7b6 a3a4\n'
sample records amazons 'd1-d7,g7 j7-h5/h4\n'
sample records ataxx 'b2 a7-c5 g6\n'
sample records english-draughts 'b3-c4 e6d5 c4xe6 jump:f7-d5\n'
sample records english-draughts '[Event "x"]\n1. 11-15 22-18 2. 15x22 25x18 1-1\n'
sample records chess '[FEN "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1"]\n1. exd6 e.p. 0-0 2. bxa8=Q Rxa8+ 3. O-O-O *\n'
sample records go '(;SZ[19]KM[6.5]AB[dd][pp];W[dp];B[];W[tt])'
sample records quoridor 'e2 e3h d4ve8 a1hv\n'
sample records 2048 'a1=2 b1=4 down a1=2 E\n'
sample records sokoban '[FEN "#@$-.#"]\nRR *\n'
sample records hex '(;GM[11]SZ[11];B[f6];W[swap-pieces];B[resign])'

sample positions othello '---------------------------OX------XO--------------------------- X;\n'
sample positions othello '8/8/8/3WB3/3BW3/8/8/8 b - 0 1'
sample positions chess 'r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1'
sample positions ataxx 'x5o/7/2-1-2/7/2-1-2/7/o5x x 0 1'
sample positions english-draughts 'B:W18,24,27,K10:B1-4,12,K22'
sample positions connect-four '0000000\n0000000\n0000000\n0000000\n0002000\n0011200\n'
sample positions 2048 '2 2 4 0\n0 0 0 0\n0 8 0 0\n0 0 0 2\n'
sample positions sokoban '; 1\n  ####\n###  #\n#@$ .#\n######\nTitle: one\n'
sample positions sokoban '6#|#@$-.#|6#'
# Each game's board, as `play` draws it.
while IFS= read -r name; do
    sample positions "$name" "$(echo quit | "${GRIDRULE:-gridrule}" play "$name" 2>/dev/null)"
done <games.txt
