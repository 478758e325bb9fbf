//! Answers a judge's input and plays a game: `cargo run --example library`.

use gridrule::{Error, Outcome, Rules};

const HOUSES: &str = "
    pieces empty = 0, house = 1
    input { grid }
    run { print count(house) }
";

fn main() -> Result<(), Error> {
    let mut answer = Vec::new();
    Rules::compile("houses.rules", HOUSES)?.run("1 0 1\n0 0 1\n".as_bytes(), &mut answer)?;
    assert_eq!(answer, b"3\n");

    let mut game = Rules::built_in("othello")?.with_options(&[("size", "4")])?.game()?;
    while let Some(first) = game.moves()?.first() {
        println!("{} plays {first}", game.mover());
        game.play(first)?;
    }
    match game.outcome() {
        Some(Outcome::Winner(player)) => println!("{player} wins"),
        _ => println!("nobody wins"),
    }
    Ok(())
}
