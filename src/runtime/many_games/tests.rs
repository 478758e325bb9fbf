//! Lanes must give what the reference engine gives one position at a time.

use std::sync::Arc;

use super::{Perft, Playouts, Stream, lanes_for};
use crate::engines::backend::{Backend, EngineKind};
use crate::language::built_in::BuiltInLoader;
use crate::language::check::{Request, RuleFile, compile};
use crate::runtime::game::{Game, Snapshot};
use crate::support::simd::Isa;

fn assert_lanes_agree(text: &str, depth: u32, games: u64) {
    let file = RuleFile { name: "test.rules".into(), text: text.into() };
    let program = Arc::new(compile(file, &BuiltInLoader, Request::default()).unwrap());
    let results = |backend: &Backend| {
        let (game, mut start) = (|| Game::new(backend).unwrap(), Snapshot::default());
        game().save(&mut start);
        let leaves = Perft::new(game()).count(&start, depth).map_err(|error| error.code);
        (
            leaves,
            Playouts::new(game(), 150).play(&start, 7, 5..5 + games).map_err(|error| error.code),
        )
    };
    let expected = results(&Backend::new(program.clone(), EngineKind::Reference));
    for isa in Isa::available() {
        let backend = Backend { isa, ..Backend::new(program.clone(), EngineKind::Kernel) };
        let size = Game::new(&backend).unwrap().size();
        assert!(lanes_for(&backend, size).is_some(), "this does not run in lanes:\n{text}");
        assert_eq!(results(&backend), expected, "{} differs on:\n{text}", isa.name());
    }
}

#[test]
fn built_in_games() {
    let games = [
        ("othello\" with size = 4", 14, 200),
        ("othello\" with size = 4, misere = true, empties_to_winner = true", 3, 200),
        ("othello\" with size = 8", 4, 70),
        ("othello\" with size = 10", 3, 8),
        ("othello\" with size = 12", 3, 4),
        ("gomoku\" with size = 9", 1, 70),
        ("gomoku\" with size = 3, length = 2", 6, 70),
        ("caro\" with size = 9, length = 3", 1, 70),
        ("connect6\" with size = 4, length = 3, stones = 3", 4, 100),
        ("tic-tac-toe\"", 6, 200),
        ("connect-four\" with size = 4, length = 3", 7, 200),
        ("hex\" with size = 3", 5, 100),
        ("hex\" with size = 12", 1, 10),
        ("breakthrough\" with size = 4, ranks = 1", 5, 100),
        ("breakthrough\" with size = 9", 1, 10),
        ("ataxx\" with size = 3, patience = 3", 5, 150),
        ("amazons\" with size = 5", 1, 70),
        ("hex\" with size = 3, swap = true", 4, 70),
        ("gomoku\" with size = 3, length = 3, swap2 = true", 4, 70),
        ("havannah\" with size = 3", 3, 70),
        ("quoridor\" with size = 3, walls = 2", 3, 70),
        ("ultimate-tic-tac-toe\"", 1, 6),
    ];
    for (rules, depth, games) in games {
        assert_lanes_agree(&format!("extends \"{rules}"), depth, games);
    }
}

#[test]
fn runs_on_boards_of_every_number_of_words() {
    let patterns = [
        "[not mine] mine{3} [not mine]/ along compass",
        "[not mine] mine{4..} [not mine]/ along (E | S | SE | NE)",
        "mine{2}/ along (knight - (1, 2) - (-1, -2))",
        "[not mine] mine{2} [not mine]/ along (S | 3 * W)",
        "[not mine] mine{3..4} [not mine]/ along diagonal",
        "(mine | border){8}/ along SW",
    ];
    let sizes = [(3, 2), (8, 8), (9, 10), (5, 31), (15, 15), (19, 17), (20, 22), (23, 23)];
    for (index, (height, width)) in sizes.into_iter().enumerate() {
        for pattern in patterns.iter().cycle().skip(index).step_by(2).take(3) {
            let rules = format!(
                "board {height} by {width}\npieces empty = 0, a = 1, b = 2\nplayers a, b
                move put(c in empty) {{ c -> mover }}
                when moved and any(/{pattern}): mover wins\nwhen stuck: draw"
            );
            assert_lanes_agree(&rules, 1, 6);
        }
    }
}

#[test]
fn flanks_on_boards_of_one_and_two_words() {
    for (height, width) in [(4, 8), (6, 10), (8, 16), (12, 6), (4, 32)] {
        for directions in ["compass", "knight", "(N | E | SW)"] {
            let rules = format!(
                "extends \"othello\"\noverride board {height} by {width}
                override input {{ grid }}\noverride def directions = {directions}
                override setup {{ (row + 2 * col) % 5 == 0 -> black, (row * col) % 3 == 1 -> white }}"
            );
            assert_lanes_agree(&rules, 1, 4);
        }
    }
}

#[test]
fn three_players_with_variables_and_every_outcome() {
    let rules = "
        board 3 by 4
        pieces empty = 0, red = 1, green = 2, blue = 3
        players red, green, blue
        var moves = 0
        var has_hopped = false
        move put(c in empty) if c not in orthogonal at mine or moves % 3 == 2 {
            c -> mover
            moves += 1
        }
        move hop(a in mine, b in theirs & knight at a) if not has_hopped {
            a -> empty, b -> opponent
            if count(mine) > 1 { again } else { has_hopped = true }
        }
        when moved and any(/mine{3}/ along diagonal): opponent wins
        when moved and sum(count(p & border) for p in players if any(p - border)) > 6: opponent wins
        when moved and after { border -> empty } count(mine) == 2: mover wins
        when stuck and any(empty): pass
        when stuck: draw
        when all stuck: most max(count(p), 2) - count(p & border) // 3 for p in players wins";
    assert_lanes_agree(rules, 4, 300);
}

#[test]
fn cells_regions_neighbours_and_tried_moves() {
    let start = "board 3 by 4\npieces empty = 0, a = 1, b = 2\nplayers a, b\nwhen stuck: draw\n";
    let games = [
        "move put(c in empty) { c -> mover }\nmove resign() if count(mine) == 2 { cells -> opponent }",
        "var taken = border\nmove put(c in empty - taken | empty & (row == 1)) { c -> mover; taken = E at c }",
        "var at_ = @b2\nmove put(c in empty & compass at at_) { c -> mover; at_ = c + N }",
        "move put(c in empty - (neighbours(theirs, compass) == 2)) { c -> mover }",
        "move put(c in empty, d in cells) if c != d { d -> mover, c -> board[d] }",
        "move put(c in empty) { c -> mover; first(theirs | empty) -> opponent }",
        "move put(c in empty) if after { c -> mover } not any(/mine{2}/ along E) { c -> mover }",
    ];
    games.iter().for_each(|game| assert_lanes_agree(&format!("{start}{game}"), 3, 70));
}

#[test]
fn doubted_lanes_are_played_on_their_own() {
    let overlapping = "
        extends \"othello\" with size = 4
        override def flanked(spot) = union(/[spot] theirs+ [(mine | theirs & border)]/ along compass)";
    assert_lanes_agree(overlapping, 6, 100);
    let board = "board 2 by 3\npieces empty = 0, a = 1, b = 2\nplayers a, b\n";
    let growing = "var x = 1\nmove put(c in empty) { c -> mover; x = x * 1000 }\nwhen stuck: draw";
    assert_lanes_agree(&format!("{board}{growing}"), 6, 20);
    assert_lanes_agree(&format!("{board}{}", growing.replace("1000", "100000")), 6, 20);
    assert_lanes_agree(
        &format!("{board}move put(c in cells) {{ c -> mover }}\nwhen stuck: draw"),
        3,
        20,
    );
    assert_lanes_agree(
        &format!("{board}move put(c in empty) {{ c -> mover }}\nwhen stuck: pass"),
        8,
        20,
    );
}

/// A game that a list keeps out of lanes. At the start it has 7 + 8 + 1 legal moves among 82.
const GUARDED: &str = "
    board 7 by 10
    pieces empty = 0, a = 1, b = 2
    players a, b
    var log = [0]
    move put(c in empty) if c.col == 10 { c -> mover; log += [1] }
    move pair(c in empty & (row == 3) & (col < 4), d in empty & diagonal at c) if d.row > 2 or c.col < 3 {
        c | d -> mover
    }
    move wait() if count(log) < 3 { log += [2] }
    move never() if count(log) == 0 { log = [0] }
    when stuck: most count(p) for p in players wins";

fn guarded_game(kind: EngineKind) -> Game {
    let file = RuleFile { name: "test.rules".into(), text: GUARDED.into() };
    let program = Arc::new(compile(file, &BuiltInLoader, Request::default()).unwrap());
    Game::new(&Backend::new(program, kind)).unwrap()
}

#[test]
fn drawn_moves_are_uniform_over_the_legal_ones() {
    let (mut game, mut legal) = (guarded_game(EngineKind::Kernel), Vec::new());
    game.moves(&mut legal).unwrap();
    assert_eq!(legal.len(), 16);
    let (mut stream, mut times) = (Stream::new(1, 0), [0; 16]);
    let drawn = std::iter::repeat_with(|| game.draw_move(|count| stream.below(count)).unwrap());
    for chosen in drawn.take(40_000).flatten().take(16_000) {
        times[legal.binary_search(&chosen).unwrap()] += 1;
    }
    // The standard deviation of each count is 31.
    assert!(times.iter().all(|count| (870..1130).contains(count)), "{times:?}");
}

#[test]
fn both_engines_draw_the_same_games() {
    let [kernel, reference] = [EngineKind::Kernel, EngineKind::Reference].map(|kind| {
        let game = guarded_game(kind);
        assert!(lanes_for(game.backend(), game.size()).is_none());
        let start = game.snapshot();
        Playouts::new(game, 100).listing(true).play(&start, 7, 0..30).unwrap()
    });
    assert_eq!(kernel.unfinished, 0);
    assert_eq!(kernel, reference);
}
