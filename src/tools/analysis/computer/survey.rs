//! Makes a node of a position: which moves to search and how eagerly, and any result that is plain.

use super::Knowledge;
use super::material::Material;
use super::threats::Threats;
use super::tree::{Edge, Node, Outlook, Proof};
use crate::diagnostic::Diagnostic;
use crate::ir::Moment;
use crate::runtime::game::{Game, Move, Snapshot};
use crate::runtime::many_games::{Stream, target_bit};
use crate::support::clock::Deadline;
use crate::support::sort;
use crate::tools::analysis::goals::{Goals, Standing};

/// Up to this many moves can each be tried in every position of the tree.
const FEW_MOVES: usize = 48;
/// Where goals tell good moves from bad, the tree keeps only this many.
const BEAM: usize = 16;
/// The threats that a search for a run of them may try: in the tree, and at its root.
const THREATS: [usize; 2] = [24, 2000];
/// What the best capture adds to the weight of a move, which starts at 1; and what a threat or an
/// answer to one adds, where it proves nothing.
const CAPTURE: f32 = 6.0;
const URGENCY: f32 = 4.0;

struct Survey<'s> {
    game: &'s mut Game,
    trusts_guards: bool,
    here: Snapshot,
    /// Each with its weight.
    moves: Vec<(Move, f32)>,
    outlook: Option<Outlook>,
    proof: Option<Proof>,
}

/// If the mover is proved to win, the node has just the move that does it. The game is left anywhere.
pub fn survey(
    knowledge: &Knowledge,
    game: &mut Game,
    is_root: bool,
    deadline: Deadline,
    stream: &mut Stream,
) -> Result<(Node, Option<Proof>), Diagnostic> {
    let mut moves = Vec::new();
    game.moves(&mut moves)?;
    // Shuffled, so that ties do not all go to the top left.
    stream.shuffle(&mut moves);
    let (here, goals, material) =
        (game.snapshot(), knowledge.goals.as_ref(), knowledge.material.as_ref());
    let is_sudden =
        game.rules().is_decided_at(|_| true) && !goals.is_some_and(|own| own.are_lasting);
    let mut survey = Survey {
        proof: here.ending.as_ref().map(|end| Proof { winner: end.winner, plies: 0 }),
        moves: moves.iter().map(|&chosen| (chosen, 1.0)).collect(),
        outlook: None,
        trusts_guards: knowledge.guards_seldom_refuse && !is_root,
        game,
        here,
    };
    if is_root || material.is_some() || is_sudden && moves.len() <= FEW_MOVES {
        survey.try_each(&moves, material, deadline)?;
    }
    if let Some(goals) = goals.filter(|_| survey.proof.is_none()) {
        survey.weigh_by_goals(goals, THREATS[usize::from(is_root)]);
    }
    survey.into_node()
}

impl Survey<'_> {
    fn try_each(
        &mut self,
        moves: &[Move],
        material: Option<&Material>,
        deadline: Deadline,
    ) -> Result<(), Diagnostic> {
        let (here, mut after, mut leads) = (&self.here, Snapshot::default(), Vec::new());
        let winning = win_in_one(self.game, here, moves, deadline, &mut |game| {
            if let Some(material) = material {
                game.save(&mut after);
                leads.push(material.lead(&after.position, here.mover));
            }
        })?;
        if let Some(winning) = winning {
            (self.moves, self.proof) =
                (vec![(winning, 1.0)], Some(Proof { winner: Some(here.mover), plies: 1 }));
        } else if let (Some(material), Some(least), Some(most)) =
            (material, leads.iter().min(), leads.iter().max())
        {
            for ((_, weight), lead) in self.moves.iter_mut().zip(&leads) {
                *weight += CAPTURE * (lead - least) as f32 / (most - least).max(1) as f32;
            }
            self.outlook = Some(Outlook { chance: material.chance(here, *most), weight: 0.5 });
        }
        Ok(())
    }

    fn weigh_by_goals(&mut self, goals: &Goals, effort: usize) {
        let (seat, standing) =
            (goals.seat(self.here.mover), Standing::new(goals, &self.game.board()));
        if self.moves.len() > BEAM {
            // Among many moves, random ones seldom come near a goal, so playouts say little.
            self.outlook = Some(Outlook { chance: standing.chance(seat), weight: 0.95 });
        }
        let worth =
            |chosen| Some((1 + standing.worth(seat, goals.cell_of(chosen)?).min(1 << 10)) as f32);
        let worths: Vec<Option<f32>> =
            self.moves.iter().map(|&(chosen, _)| worth(chosen)).collect();
        let most = worths.iter().flatten().fold(1.0, |most: f32, &own| most.max(own));
        for ((_, weight), worth) in self.moves.iter_mut().zip(worths) {
            // Goals say nothing of other kinds of move, so those are looked at as soon as the best.
            *weight = worth.map_or(1.0, |own| (own / most) * (own / most));
        }

        let (urgent, proof) = self.urgent_moves(standing, effort);
        if !goals.are_lasting {
            // A capture may answer a threat, so nothing is proved and no move is left out.
            let urgent = self.moves.iter_mut().filter(|(chosen, _)| urgent.contains(chosen));
            return urgent.for_each(|(_, weight)| *weight += URGENCY);
        }
        self.proof = proof;
        self.moves.retain(|(chosen, _)| urgent.is_empty() || urgent.contains(chosen));
        if let Some(left_out) = self.moves.len().checked_sub(BEAM) {
            let mut weights: Vec<u32> =
                self.moves.iter().map(|(_, weight)| weight.to_bits()).collect();
            let least = f32::from_bits(*weights.select_nth_unstable(left_out).1);
            self.moves.retain(|&(_, weight)| weight >= least);
            sort::by(&mut self.moves, |a, b| b.1.total_cmp(&a.1));
            self.moves.truncate(BEAM);
        }
    }

    /// The move that starts a winning run of threats; or those that stop the other player's; or, if
    /// none does, those that come nearest.
    fn urgent_moves(&mut self, standing: Standing, effort: usize) -> (Vec<Move>, Option<Proof>) {
        let (here, goals) = (&self.here, standing.goals);
        let rival = self.game.program().code.pieces.next_player(here.mover);
        let mut threats =
            Threats { game: self.game, standing, effort, trusts_guards: self.trusts_guards };
        if let Some(cells) = threats.win() {
            let first = cells.last().map(|&cell| goals.move_to(cell));
            return (
                Vec::from_iter(first),
                Some(Proof { winner: Some(here.mover), plies: cells.len() as u32 }),
            );
        }
        let Some(mut cells) = threats.loss_after(here, Move::PASS) else {
            return (Vec::new(), None);
        };
        let loss = Proof { winner: Some(rival), plies: cells.len() as u32 + 1 };
        // A threat of one's own may answer it too.
        cells.extend(threats.standing.openings(goals.seat(here.mover), goals.stride + 1, &[]));
        let may_help = |chosen: &Move| {
            self.moves.len() <= BEAM
                || goals.cell_of(*chosen).is_none_or(|cell| cells.contains(&cell))
        };
        let tries: Vec<Move> =
            self.moves.iter().map(|&(chosen, _)| chosen).filter(may_help).collect();
        let answers: Vec<Move> = tries
            .iter()
            .copied()
            .filter(|&chosen| threats.loss_after(here, chosen).is_none())
            .collect();
        if answers.is_empty() { (tries, Some(loss)) } else { (answers, None) }
    }

    fn into_node(self) -> Result<(Node, Option<Proof>), Diagnostic> {
        let Survey { game, here, moves, outlook, proof, .. } = self;
        game.restore(&here);
        let (is_chance, has_preferences) = (game.is_chance(), game.rules().has_preferences());
        let mut edges = Vec::with_capacity(moves.len());
        let thrown = moves.iter().filter(|_| is_chance).map(|&(chosen, _)| chosen);
        let odds = game.weights(&Vec::from_iter(thrown))?;
        for (at, (chosen, weight)) in moves.into_iter().enumerate() {
            let factor = match (is_chance, has_preferences) {
                (true, _) => odds[at] as f32,
                (_, true) => match game.preference(chosen)? {
                    ..0 => 0.25,
                    0 => 1.0,
                    liking => (4 + liking.ilog2()) as f32,
                },
                _ => 1.0,
            };
            edges.push(Edge::new(chosen, target_bit(game, chosen), weight * factor));
        }
        Ok((Node::new(here, is_chance, edges, outlook), proof))
    }
}

/// A move with which the mover of `here` wins at once, if one is found in time. `visit` sees the
/// position after each that is tried. The game starts and is left at `here`.
pub fn win_in_one(
    game: &mut Game,
    here: &Snapshot,
    moves: &[Move],
    deadline: Deadline,
    visit: &mut dyn FnMut(&Game),
) -> Result<Option<Move>, Diagnostic> {
    if game.is_chance() {
        return Ok(None);
    }
    // Listing the replies shows whether the next player is stuck. That is slow, and seldom matters
    // in a game that is won by a move.
    let rules = game.rules();
    let looks = moves.len() <= 4 * FEW_MOVES
        && rules.is_decided_at(|at| at != Moment::Moved)
        && !rules.is_decided_at(|at| at == Moment::Moved);
    let mut replies = Vec::new();
    let cells = game.size().cells();
    for (tried, &chosen) in moves.iter().enumerate() {
        if deadline.cuts_short(tried, cells) {
            break;
        }
        game.play(chosen)?;
        visit(game);
        if looks {
            game.moves(&mut replies)?;
        }
        let wins = game.ending().is_some_and(|ending| ending.winner == Some(here.mover));
        game.restore(here);
        if wins {
            return Ok(Some(chosen));
        }
    }
    Ok(None)
}
