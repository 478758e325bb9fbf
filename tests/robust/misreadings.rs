//! Input that has a tempting but wrong reading. It is read rightly, or the cause is named.

use crate::read;

const PACKED: &str = "input { grid packed }\nrun { print height, width; print board packed }";
const SPACED: &str = "input { grid }\nrun { print height, width; print board }";
const PAIRS: &str = "input { cases until end; a, b }\nrun { print a + b }";
const LIST: &str = "input { xs[] }\nrun { print xs }";

fn with_input(input: &str, run: &str) -> String {
    format!("input {{ {input} }}\nrun {{ {run} }}")
}

#[track_caller]
pub fn gives(rules: &str, input: impl AsRef<[u8]>, output: &str) {
    let text = String::from_utf8_lossy(input.as_ref());
    assert_eq!(read(rules, &input), (output.to_owned(), String::new()), "{text:?}");
}

#[track_caller]
fn says(rules: &str, input: &str, output: &str, kind: &str, line: usize, words: &str) {
    let (printed, message) = read(rules, input);
    let is_right = message.starts_with(&format!("{kind}[bad-input]"))
        && message.contains(&format!("[input:{line}:"))
        && message.contains(words);
    assert!(is_right && printed == output, "{input:?}\n{printed}{message}");
}

#[track_caller]
fn refuses(rules: &str, input: &str, line: usize, words: &str) {
    says(rules, input, "", "error", line, words);
}

#[test]
fn a_comma_is_a_cell_of_a_packed_grid() {
    gives(PACKED, ".,.\n.,#\n", "2 3\n.,.\n.,#\n");
    gives(PACKED, "a,b\ncde\n", "2 3\na,b\ncde\n");
    gives(PACKED, ",,\n,a\n", "2 2\n,,\n,a\n");
    gives(PACKED, ". , .\n. , #\n", "2 3\n.,.\n.,#\n");
    gives(PACKED, "a, b\nc, d\n", "2 2\nab\ncd\n");
    refuses(PACKED, "ab\na,b\ncd\n", 2, "has 3 cells, but it needs 2");
    for grid in ["a,b,c\nd,e,f\n", "1;0;1\n0;0;1\n"] {
        says(PACKED, grid, &format!("2 5\n{grid}"), "warning", 1, "are read as cells");
    }

    let sized = with_input("cases until end; grid packed 2 by 3", "print board packed");
    gives(&sized, ",ab\nc,d\n,,,\nefg\n", ",ab\nc,d\n,,,\nefg\n");
    gives(&sized, "a,b,c\nd,e,f\n", "abc\ndef\n");
    refuses(&sized, "a,b\nc,d,e\n", 2, "has 5 cells, but it needs 3");
    refuses(&sized, "a,,bc\ndef\n", 1, "has 5 cells, but it needs 3");
}

#[test]
fn empty_cells_are_refused() {
    let sized = with_input("grid 3 by 3", "print board");
    let pieces = format!("pieces tile = 0..9\n{SPACED}");
    for (input, line) in [
        ("1,,3\n,5,6\n7,8,\n", 1),
        ("1, ,3\n4, ,6\n7, ,9\n", 1),
        ("1,2,\n4,5,6\n7,8,9\n", 1),
        ("1,2,3\n,5,6\n7,8,9\n", 2),
        ("1,2,3\n4,5,6\n7,8,\n", 3),
        ("1,2,3\n,,\n7,8,9\n", 2),
        (",,\n4,5,6\n7,8,9\n", 1),
        ("1，，3\n，5，6\n7，8，\n", 1),
        ("1\t\t3\n\t5\t6\n7\t8\t\n", 1),
        ("1\t2\t3\n4\t\t6\n7\t8\t9\n", 2),
    ] {
        for rules in [SPACED, &sized, &pieces] {
            refuses(rules, input, line, "empty cell");
            refuses(rules, &input.replace('\n', "\r\n"), line, "empty cell");
        }
    }
    refuses(SPACED, ",1,2\n3,4,\n", 1, "empty cell");
    refuses(LIST, "1,,3\n", 1, "empty cell");
    refuses(LIST, ",2,3\n", 1, "empty cell");
    for input in ["1,2\n3,\n4,\n5,6\n", "1,2\n,3\n,4\n", "1,2\n,3\n4,\n"] {
        says(PAIRS, input, "3\n", "error", 2, "empty cell");
    }
    says(SPACED, ",1,2\n,3,4\n", "2 2\n1 2\n3 4\n", "warning", 1, "first column");
}

#[test]
fn the_padding_of_a_spreadsheet_is_no_empty_cell() {
    for input in ["1,2,\n3,4,\n", "1,2,\n3,4\n", "1,2,,\n3,4,,\n,,,\n", "\t1\t\t2\n\t3\t\t4\n"] {
        gives(SPACED, input, "2 2\n1 2\n3 4\n");
    }
    let cases = with_input("cases; n; grid n by n", "print sum(board over cells)");
    gives(&cases, "2,,\n2,,\n1,2,\n3,4,\n,,\n1,,\n5,,\n", "10\n5\n");
    gives(PAIRS, "1,2,\n,,\n3,\n4\n", "3\n7\n");
}

#[test]
fn a_long_line_and_a_short_one_do_not_cancel_out() {
    for input in ["1 2\n3 4 5\n6 7\n8\n", "1 2\n3 4 5\n6\n", "1 2\n3 4 5\n6 7 8\n9 10\n"] {
        says(PAIRS, input, "3\n", "error", 2, "case 2: this line has too many values");
    }
    refuses(PAIRS, "1 2 3\n4 5\n6 7\n8\n", 1, "too many values");
    refuses(PAIRS, "1\n2 3\n4 5\n6 7 8\n", 1, "too few values");
    let counted = with_input("cases; a, b", "print a + b");
    says(&counted, "4\n1 2\n3 4 5\n6 7\n8\n", "3\n", "error", 3, "too many values");
    let repeated = with_input("n; repeat n { a, b }", "print a, b");
    refuses(&repeated, "3\n1 2 3\n4 5\n6\n", 2, "too many values");
    refuses(&with_input("h, w; grid h by w", "print board"), "2 2 1\n0 1\n1\n", 1, "too many");
}

#[test]
fn wrapped_lines_are_still_read() {
    gives(PAIRS, "1 2\n3 4 5 6\n7\n8\n", "3\n7\n11\n15\n");
    let counted = with_input("cases; a, b", "print a + b");
    gives(&counted, "4\n1 2 3\n4 5 6\n7 8\n", "3\n7\n11\n15\n");
    gives(&counted, "4\n1 2 3\n40 50\n60 70\n8\n", "3\n43\n110\n78\n");
    let grids = with_input("cases; h, w; grid h by w", "print board packed");
    gives(&grids, "2\n1 2\n1 2\n3 3\n1 2\n3 4\n5 6\n7 8\n9\n", "12\n123\n456\n789\n");
    says(&counted, "2\n3\n4 1 7\n", "7\n8\n", "warning", 2, "read as wrapped");
    // Nothing confirms this reading, and the third column may be a mistake.
    says(PAIRS, "1 2 3\n4 5 6\n", "3\n7\n11\n", "warning", 1, "read as wrapped");
}

#[test]
fn packed_digits_that_are_read_as_numbers_get_a_warning() {
    let packed = "looks like a packed row";
    says(SPACED, "101\n010\n", "2 1\n101\n10\n", "warning", 2, &format!("`010` {packed}"));
    says(SPACED, "11\n10\n", "2 1\n11\n10\n", "warning", 1, packed);
    says(SPACED, "30373\n25512\n", "2 1\n30373\n25512\n", "warning", 1, packed);
    says(LIST, "0110\n", "110\n", "warning", 1, packed);
    let cases = with_input("cases; grid", "print height");
    says(&cases, "2\n1 2\n\n01\n11\n", "1\n2\n", "warning", 4, packed);
    gives(SPACED, "10\n20\n", "2 1\n10\n20\n");
    gives(SPACED, "101\n5\n", "2 1\n101\n5\n");
    gives(&with_input("grid in 0..999", "print height"), "101\n110\n", "2\n");
}

#[test]
fn what_is_attached_to_a_character_is_no_cell() {
    for (input, rows) in [
        ("⬜\u{FE0F}⬛\u{FE0F}\n⬛\u{FE0F}⬜\u{FE0F}\n", "⬜⬛\n⬛⬜\n"),
        ("⬜\u{FE0E} ⬛\n⬛ ⬜\u{FE0F} \u{FE0F}\n", "⬜⬛\n⬛⬜\n"),
        ("1\u{FE0F}\u{20E3}#\u{FE0F}\u{20E3}\n2\u{20E3}.\n", "1#\n2.\n"),
        ("e\u{301}a\nn\u{303}b\n", "éa\nñb\n"),
        ("\u{1112}\u{1173}\u{11A8}.\n.\u{1107}\u{1162}\u{11A8}\n", "흑.\n.백\n"),
        ("\u{202A}ab\u{202C}\n\u{2066}●\u{200D}○\u{2069}\n", "ab\n●○\n"),
    ] {
        gives(PACKED, input, &format!("2 2\n{rows}"));
        gives(&with_input("grid packed 2 by 2", "print board packed"), input, rows);
    }
    for grid in ["grid", "grid 2 by 2", "grid packed 2 by 2", "grid flat 2 by 2"] {
        let rules = with_input(grid, "print count(dark)");
        let rules = format!("pieces light = \"⬜\", dark = \"⬛\"\n{rules}");
        gives(&rules, "⬜\u{FE0F}⬛\u{FE0F}\n⬛\u{FE0F} ⬛\n", "3\n");
    }
    let arrows = with_input("packed ways[] in {\"⬆\": 1, \"⬇\u{FE0F}\": 2}", "print ways");
    gives(&arrows, "⬆\u{FE0F}⬇⬇\u{FE0F}⬆\n", "1 2 2 1\n");
    gives(&with_input("name as word", "print name"), "❤\u{FE0F}\n", "❤\u{FE0F}\n");
}

#[test]
fn a_cell_of_several_characters_is_refused() {
    for cell in ["👍🏽", "👨\u{200D}👩\u{200D}👧", "🏳\u{FE0F}\u{200D}🌈", "🇰🇷", "x\u{302}"]
    {
        refuses(PACKED, &format!("{cell}.\n.{cell}\n"), 1, "several characters");
    }
    // Characters that are pieces by themselves do not join.
    let letters = format!("pieces a = \"🇦\", b = \"🇧\"\n{PACKED}");
    gives(&letters, "🇦🇧\n🇧🇧\n", "2 2\n🇦🇧\n🇧🇧\n");
}

#[test]
fn full_width_characters_are_read_or_named() {
    for input in ["１ ０\n１ １\n", "１，０\n１、１\n", "1\u{3000}０\n＋1 1\n"] {
        gives(SPACED, input, "2 2\n1 0\n1 1\n");
    }
    gives(PAIRS, "－１２ 2\n–3 4\n", "-10\n1\n");
    gives(&format!("pieces floor = \".\", wall = \"#\"\n{PACKED}"), "．＃\n", "1 2\n.#\n");
    // Where the rules can read them as they are, they stay.
    gives(&format!("pieces wide = \"＃\", wall = \"#\"\n{PACKED}"), "#＃\n", "1 2\n#＃\n");
    let named = with_input("name as word, n", "print name, n");
    gives(&named, "Ａ 1\n", "Ａ 1\n");
    refuses(&named, "a １\n", 1, "full-width");
    says(PACKED, "ＸＯ\n", "1 2\nＸＯ\n", "warning", 1, "full-width");
    gives(&with_input("grid packed", "print count(board == \"Ｘ\")"), "Ｘ.Ｘ\n", "2\n");
}

#[test]
fn foreign_separators_are_named() {
    let sized = format!("pieces off = 0, on = 1\n{}", with_input("grid 2 by 2", "print board"));
    for rules in [SPACED, PAIRS, LIST, &sized] {
        for input in ["1;0\n1;1\n", "1; 0\n1; 1\n", "1；0\n1；1\n"] {
            refuses(rules, input, 1, "semicolons do not separate");
        }
        refuses(rules, "1|0\n1|1\n", 1, "bars do not separate");
        refuses(rules, "\"1\",\"0\"\n\"1\",\"1\"\n", 1, "without quotes or brackets");
        refuses(rules, "1 0]\n1 1]\n", 1, "without quotes or brackets");
    }
}

#[test]
fn a_word_among_the_numbers_of_the_first_line_is_no_title() {
    refuses(SPACED, "1,N/A,3\n", 1, "write a whole number");
}

#[test]
fn a_cell_that_shows_lost_text_gets_a_warning() {
    says(PACKED, "a\u{FFFD}\n", "1 2\na\u{FFFD}\n", "warning", 1, "encoding");
}

#[test]
fn lists_that_the_input_lacks_are_doubted() {
    let run = |input| {
        let rules = "input { n; repeat n { xs[] } }\nrun { print [count(x) for x in xs] }";
        crate::common::run_both(rules, input)
    };
    assert_eq!(run("2\n1 2\n\n3").clean(), "2 1\n");
    let ran = run("4\n1 2\n\n3\n");
    assert_eq!(ran.stdout, "2 1 0 0\n");
    assert!(ran.stderr.contains("the input ends after 2 of 4 lists"), "{ran:?}");
}

#[test]
fn layers_with_their_sides_exchanged_are_refused() {
    let run = |sides| {
        let input = format!("{sides} 2\n1 -1 0\n0 0 0\n-1 -1 -1\n-1 -1 -1\n");
        crate::common::gridrule(&["run", "boj-7569"], input)
    };
    assert_eq!(run("3 2").clean(), "4\n");
    assert!(run("2 3").error().contains("exchanged"));
}
