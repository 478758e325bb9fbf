//! The table of built-ins.
//!
//! A row has a variant, a name, a line of help, and an example with what it prints. A function also
//! has its parameters, then `{name}` for an optional one or `[more]` if any number may follow, then
//! the form in which the checker wants them. `Checked` is usual. `Written` gives their syntax, for a
//! built-in that takes a comprehension without making a list of it, or that takes a function.

use super::Row;

built_ins! {
    values {
        Cells "cells":
            "Every cell of the board.",
            "count(cells)" => "12";
        Border "border":
            "The outermost cells of the board.",
            "count(border)" => "10";
        Board "board":
            "The field of what each cell holds.",
            "board[2, 3]" => "W";
        Layer "layer":
            "On a board with layers, the field of each cell's layer, counted from 1.",
            "board 2 by 3 by 4\nlayer[2, 1, 1]" => "2";
        Row "row":
            "The field of each cell's row, counted from 1 at the top.",
            "row[@c2]" => "2";
        Col "col":
            "The field of each cell's column, counted from 1 at the left.",
            "col[@c2]" => "3";
        Height "height":
            "The number of rows.",
            "height" => "3";
        Width "width":
            "The number of columns.",
            "width" => "4";
        Case "case":
            "The number of this case of the input, from 1.",
            "case" => "1";
        Players "players":
            "The list of the players, in turn order.",
            "[p.name for p in players]" => "black white";
        Mover "mover":
            "The player whose turn it is.",
            "mover.name" => "black";
        Opponent "opponent":
            "The player after the mover.",
            "opponent.name" => "white";
        Mine "mine":
            "The cells that hold the mover's pieces.",
            "first(mine)" => "1 1";
        Theirs "theirs":
            "The cells that hold any other player's pieces.",
            "first(theirs)" => "1 4";
        Forward "forward":
            "The way that the mover faces: up for the first player, and down for the second.",
            "@b2 + forward" => "1 2";
        Adjacent "adjacent":
            "The directions in which cells share a side: four, or six on a board of hexagons.",
            "count(adjacent)" => "4";
        Orthogonal "orthogonal":
            "The four directions along rows and columns.",
            "list(orthogonal)" => "-1 0 0 -1 0 1 1 0";
        Diagonal "diagonal":
            "The four diagonal directions.",
            "list(diagonal)" => "-1 -1 -1 1 1 -1 1 1";
        Compass "compass":
            "All eight directions to a touching cell.",
            "count(compass at @a1)" => "3";
        Knight "knight":
            "The eight leaps of a chess knight.",
            "list(knight at @a1)" => "2 3 3 2";
        Edge "edge":
            "In the context of a pattern, what lies beyond the board.",
            "count(/white [edge]/ along E)" => "3";
        North "N":
            "One step up.",
            "@b2 + N" => "1 2";
        NorthEast "NE":
            "One step up and to the right.",
            "@b2 + NE" => "1 3";
        East "E":
            "One step to the right.",
            "@b2 + E" => "2 3";
        SouthEast "SE":
            "One step down and to the right.",
            "@b2 + SE" => "3 3";
        South "S":
            "One step down.",
            "@b2 + S" => "3 2";
        SouthWest "SW":
            "One step down and to the left.",
            "@b2 + SW" => "3 1";
        West "W":
            "One step to the left.",
            "@b2 + W" => "2 1";
        NorthWest "NW":
            "One step up and to the left.",
            "@b2 + NW" => "1 1";
        Up "up":
            "On a board with layers, one step to the layer before.",
            "board 2 by 3 by 4\n(2, 3, 4) + up" => "1 3 4";
        Down "down":
            "On a board with layers, one step to the next layer.",
            "board 2 by 3 by 4\n(1, 3, 4) + down" => "2 3 4";
    }

    functions {
        Abs "abs"(number) Checked:
            "A number without its sign, or each number of a field.",
            "abs(-3)" => "3";
        Accumulate "accumulate"(numbers) Checked:
            "The running totals of a list, or for each cell of a field the sum from the top left.",
            "accumulate([3, 1, 2])" => "3 4 6";
        All "all"(conditions) Written:
            "Whether every condition holds, or a region has every cell.",
            "all(x > 2 for x in [1, 3])" => "false";
        Any "any"(items) Written:
            "Whether some condition holds, or a collection has an item.",
            "any(x > 2 for x in [1, 3])" => "true";
        Cheapest "cheapest"(starts, step, goal) Written:
            "The least cost of reaching a goal, which is missing if there is no way.",
            "cheapest(3, n => [n - 1, 2 * n], 10)" => "3";
        Choose "choose"(k, items) Checked:
            "Every way to take `k` of the items, in their order.",
            "choose(2, \"abc\")" => "a b a c b c";
        Connected "connected"(region) {directions} Written:
            "Whether a region is in one piece, by orthogonal steps, other directions or a function of a cell.",
            "(connected(black), connected(black, compass))" => "false true";
        Count "count"(items) Written:
            "How many items or cells there are.",
            "count(black)" => "4";
        Diamond "diamond"(radius) Checked:
            "The shape of all that is within so many orthogonal steps.",
            "count(diamond(2))" => "13";
        Disjoint "disjoint"(matches) Checked:
            "The matches that do not overlap, taken along each direction.",
            "count(disjoint(/white{2}/ along S))" => "1";
        Distance "distance"(seeds, through, directions) Checked:
            "The field of steps from the nearest seed, through a region.",
            "distance(@a1, ~white, orthogonal)[3, 3]" => "4";
        Distinct "distinct"(items) Checked:
            "Whether no two items are equal.",
            "distinct([2, 1, 2])" => "false";
        Enumerate "enumerate"(items) Checked:
            "Each item in a pair, after its index from 0.",
            "enumerate(\"xy\")" => "0 x 1 y";
        Explore "explore"(starts, step) Written:
            "A map from each state that the function `step` leads to, to its least cost.",
            "def next(c) = black & orthogonal at c\nexplore(@a1, next)[@b2]" => "2";
        Field "field"(region) Checked:
            "A region as a field of ones and zeros, or a map from cells as a field.",
            "sum(field(black) * value)" => "18";
        Fillings "fillings"(region, values, condition) Checked:
            "The boards that put one of the values on each cell of a region, and meet a condition.",
            "count(fillings(empty, [empty, black], count(black) == 6))" => "6";
        First "first"(items) Written:
            "The first item, which is missing if there is none.",
            "first(white)" => "1 4";
        Flood "flood"(seeds, through, directions) Checked:
            "The seeds, and all that they reach through a region.",
            "count(flood(@a1, black, orthogonal))" => "3";
        Gcd "gcd"(a, b) Checked:
            "The greatest common divisor of two numbers.",
            "gcd(12, -18)" => "6";
        Grouped "grouped"(items, key) Written:
            "A map from each value of the function `key` to the list of the items that have it.",
            "grouped(1..5, n => n % 2)[1]" => "1 3 5";
        Groups "groups"(region, directions) Checked:
            "The connected parts of a region, or those of equal value in a field.",
            "[count(g) for g in groups(black, orthogonal)]" => "3 1";
        Int "int"(text) Checked:
            "The number that a text, a symbol or a condition stands for.",
            "int(\"42\") + 1" => "43";
        Items "items"(map) Checked:
            "The list of a map's keys, each in a pair with its value.",
            "items({2: 4, 1: 3})" => "1 3 2 4";
        Join "join"(items, separator) Checked:
            "The items as one text, with the separator between them.",
            "join(1..3, \", \")" => "1, 2, 3";
        Last "last"(items) Written:
            "The last item, which is missing if there is none.",
            "last(white)" => "3 4";
        List "list"(items) Written:
            "The items as a list.",
            "list(white)" => "1 4 2 3 2 4 3 4";
        Max "max"(items) [more] Written:
            "The greatest item of a collection, or the greatest argument. A key may follow.",
            "max(4, 2, 7)" => "7";
        Min "min"(items) [more] Written:
            "The least item of a collection, or the least argument. A key may follow.",
            "min(value over white)" => "2";
        Mirror "mirror"(shape) {blocks} Checked:
            "A shape, cell, region, field or list of rows with left and right exchanged.",
            "mirror(@a2)" => "2 4";
        Neighbours "neighbours"(region, directions) Checked:
            "For each cell, the count of a region or the sum of a field in a shape round it.",
            "neighbours(black, compass)[2, 1]" => "4";
        Only "only"(boards) Checked:
            "The solution of a puzzle. It is missing if there is none, and warns if there are several.",
            "only(fillings(empty, [empty, black], not any(empty)))[@c1]" => "B";
        Ord "ord"(character) Checked:
            "The Unicode number of a character, or of each one in a field.",
            "ord(\"a\")" => "97";
        Permutations "permutations"(k, items) Checked:
            "Every way to take `k` of the items, in every order.",
            "count(permutations(2, 1..3))" => "6";
        Picks "picks"(lists) Checked:
            "Every way to take one item from each list.",
            "picks([[1, 2], [3]])" => "1 3 2 3";
        Placements "placements"(shape) Checked:
            "Each region that a shape, or one of several, covers wholly on the board.",
            "count(placements(rect(2, 2)))" => "6";
        Product "product"(numbers) Written:
            "The numbers multiplied together.",
            "product(1..4)" => "24";
        Ray "ray"(cell, direction) Checked:
            "The list of the cells after one, up to the edge.",
            "ray(@a2, E)" => "2 2 2 3 2 4";
        Rect "rect"(height, width) Checked:
            "The shape of a rectangle, with its origin at the top left.",
            "list(rect(1, 2))" => "0 0 0 1";
        Reversed "reversed"(items) Checked:
            "The items as a list, last first.",
            "reversed(1..3)" => "3 2 1";
        Roll "roll"(value, step) {blocks} Checked:
            "A list, cell, region or field moved on, with what leaves coming round again.",
            "roll(@d1, NE)" => "3 1";
        Rotate "rotate"(shape, quarter_turns) {blocks} Checked:
            "A shape, direction, cell, region, field or list of rows turned clockwise.",
            "rotate(N, 1) == E" => "true";
        Rotations "rotations"(shape) Checked:
            "The set of the different quarter turns of a shape, or of several.",
            "count(rotations(E | W))" => "2";
        Route "route"(starts, step, goal) Written:
            "The states on a cheapest way to a goal, which are missing if there is none.",
            "route(3, n => [n - 1, 2 * n], 10)" => "3 6 5 10";
        Runs "runs"(region, line) Checked:
            "The lengths of the stretches of a line that lie in a region.",
            "runs(~empty, row == 1)" => "2 1";
        Seen "seen"(value) [more] Checked:
            "How often the start of this game and its moves have left these values as they are now.",
            "seen(board)" => "1";
        Set "set"(items) Written:
            "The different items, sorted.",
            "set([2, 1, 2])" => "1 2";
        Shape "shape"(row) [more] Checked:
            "A shape drawn with `#` and `.`. Its origin is `+`, or `o` if that is left out.",
            "list(shape(\"#.#\", \".o.\"))" => "-1 -1 -1 1";
        Shift "shift"(value, direction) Checked:
            "A region, shape or field moved one step.",
            "list(shift(white, W))" => "1 3 2 2 2 3 3 3";
        Sign "sign"(number) Checked:
            "-1, 0 or 1 for a number, or for each part of a field or a direction.",
            "sign(-3)" => "-1";
        Sorted "sorted"(items) {key} Written:
            "The items as a list, least first, or by a function of each.",
            "sorted([3, 1, 2])" => "1 2 3";
        Split "split"(text) {separator} Checked:
            "The parts of a text between its blanks, or between the separators.",
            "split(\"a,b\", \",\")[1]" => "b";
        Square "square"(radius) Checked:
            "The shape of all that is within so many steps of a chess king.",
            "count(square(1))" => "9";
        Sum "sum"(numbers) Written:
            "The total of numbers or of fields, or how many conditions hold.",
            "sum(value over black)" => "18";
        Symmetries "symmetries"(shape) Checked:
            "The set of the different turns and mirror images of a shape, or of several.",
            "count(symmetries(shape(\"##\", \"#.\", \"#.\")))" => "8";
        Tally "tally"(items) Checked:
            "A map from each different item to how often it comes.",
            "tally([5, 6, 5])[5]" => "2";
        Union "union"(regions) Written:
            "All the cells of some regions or matches, or all the directions of some shapes.",
            "count(union([black, white, @c1]))" => "9";
        Values "values"(map) Checked:
            "The list of a map's values, in the order of their keys.",
            "values({x: x * x for x in 2..3})" => "4 9";
        Zip "zip"(items, others) [more] Checked:
            "Tuples of the items that stand at the same place in each collection.",
            "zip(1..2, [10, 20])" => "1 10 2 20";
    }
}
