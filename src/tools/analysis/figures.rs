//! What a comparison of two sets of rules reports.

use serde_json::json;

use super::statistics::interval;
use super::{Disagreement, Measured, Pairs};
use crate::diagnostic::listed;
use crate::runtime::many_games::Finished;

/// One figure of the two simulations.
pub struct Figure {
    pub name: String,
    pub shown: [String; 2],
    /// If it is a share of the games: each side's, between the ends of its interval.
    pub shares: Option<[[f64; 3]; 2]>,
    pub differs: bool,
}

pub fn figures(measured: &[Measured; 2], pairs: &Pairs) -> Vec<Figure> {
    let rate = |name: String, hits: [u64; 2], is_hit: &dyn Fn(usize, Option<Finished>) -> bool| {
        let shown = [0, 1].map(|side| {
            let [rate, interval] = measured[side].rate(hits[side]);
            format!("{rate} ({interval})")
        });
        let shares = Some([0, 1].map(|side| {
            let (hits, games) = (hits[side], measured[side].games());
            let [low, high] = interval(hits, games);
            [low, hits as f64 / games as f64, high]
        }));
        Figure {
            name,
            shown,
            shares,
            differs: pairs.differ(|side, game| Some(is_hit(side, game).into())),
        }
    };
    let (wins, mut figures) = (measured.each_ref().map(Measured::wins), Vec::new());
    for turn in 0..wins[0].len().max(wins[1].len()) {
        let mut names: Vec<&str> = wins.iter().filter_map(|wins| Some(wins.get(turn)?.0)).collect();
        names.dedup();
        let hits = wins.each_ref().map(|wins| wins.get(turn).map_or(0, |&(_, hits)| hits));
        let is_won = |side: usize, game: Option<Finished>| {
            let player = measured[side].game.program().code.pieces.players.get(turn);
            game.and_then(|game| game.winner).is_some_and(|winner| Some(&winner) == player)
        };
        figures.push(rate(format!("{} wins", names.join("/")), hits, &is_won));
    }
    let losses = measured.each_ref().map(Measured::losses);
    if losses != [None, None] {
        let is_lost = |_, game: Option<Finished>| {
            game.is_some_and(|game| game.winner == Some(crate::ir::NOBODY))
        };
        figures.push(rate("losses".to_owned(), losses.map(|own| own.unwrap_or(0)), &is_lost));
    }
    let is_drawn = |_, game: Option<Finished>| game.is_some_and(|game| game.winner.is_none());
    figures.push(rate("draws".to_owned(), measured.each_ref().map(Measured::draws), &is_drawn));
    let unfinished = measured.each_ref().map(Measured::unfinished);
    if unfinished != [0, 0] {
        figures.push(rate("unfinished".to_owned(), unfinished, &|_, game| game.is_none()));
    }
    let lengths = measured.each_ref().map(Measured::lengths);
    let shown = lengths.map(|lengths| format!("{:.1} moves", lengths.mean()));
    figures.push(Figure {
        name: "mean length".to_owned(),
        shown,
        shares: None,
        differs: pairs.differ(|_, game| Some(game?.plies as f64)),
    });
    figures
}

pub fn verdict(figures: &[Figure]) -> String {
    let differences: Vec<&str> =
        figures.iter().filter(|one| one.differs).map(|one| &*one.name).collect();
    match differences.is_empty() {
        true => "The difference is no more than noise.".to_owned(),
        false => format!("The difference is more than noise in {}.", listed(differences, "and")),
    }
}

/// What `compare --json` prints.
pub fn comparison(
    measured: &[Measured; 2],
    figures: &[Figure],
    found: Option<&Disagreement>,
) -> serde_json::Value {
    let found = found.map(|Disagreement { moves, views: [rules, variant], .. }| {
        json!({"moves": moves, "rules": rules, "variant": variant})
    });
    json!({
        "rules": measured[0].json(), "variant": measured[1].json(),
        "significant": figures.iter().any(|one| one.differs), "disagreement": found,
    })
}
