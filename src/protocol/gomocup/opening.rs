//! Opening rules as Gomocup and Yixin-Board ask for them. One reply may take several of our moves.

use std::time::{Duration, Instant};

use super::{Gomocup, stones::Stones};
use crate::{
    engine::Setting,
    error::{Error, Result},
    protocol::{Exit, link::Link},
    rules::{Decision, GameSpec, Move, Passes, Position, gomoku::Opening},
    search::Limits,
    wire::gomocup::{Coordinates, Question},
};

/// Yixin-Board sets no time limit by default, and does not show that it waits for these replies.
const LONGEST_YIXIN_REPLY: Duration = Duration::from_secs(10);

impl Gomocup {
    pub(super) fn answer(
        &mut self,
        question: Question,
        stones: &Stones,
        link: &mut Link,
    ) -> Result<Result<String>, Exit> {
        let (mut position, most) = match self.reach(question, stones) {
            Ok(reached) => reached,
            Err(error) => return Ok(Err(error)),
        };
        // These hosts cannot set `Seed`, and an opponent could prepare for a fixed opening.
        let is_proposal = stones.placed.is_empty();
        if is_proposal {
            let _ = link.engine.apply(Setting::Seed(fastrand::u64(1..)));
        }
        let (player, mut moves) = (position.turn(), Vec::new());
        let (started, mut whole) = (Instant::now(), self.settings.limits());
        if self.is_yixin {
            whole.move_time = whole.move_time.map(|it| it.min(LONGEST_YIXIN_REPLY));
        }
        // Yixin-Board asks for the first move after the opening as for any other.
        let is_due = |it: &Position| it.step().is_some() || question == Question::Swap2Board;
        while moves.len() < most && position.turn() == player && is_due(&position) {
            let limits = part_of(&whole, started.elapsed(), (most - moves.len()) as u32);
            let best = link.search(self, &position, 1, &limits, |_| Ok(()))?;
            match best.and_then(|it| position.play(it.moves[0]).map(|()| it.moves[0])) {
                Ok(played) => moves.push(played),
                Err(error) => return Ok(Err(error)),
            }
        }
        if is_proposal {
            let _ = link.engine.apply(Setting::Seed(0));
        }
        self.settings.spend(started.elapsed());
        let locate = |it: &Move| Some(self.coordinates(it.to?));
        let points: Vec<Coordinates> = moves.iter().filter_map(locate).collect();
        let mut after = Stones::new(stones.size);
        let kept = (position.stones().iter().filter_map(locate)).try_for_each(|at| after.play(at));
        self.stones = Some(after);
        Ok(kept.map(|()| reply(question, &moves, &points)))
    }

    /// The position that a question is about, and the most moves that its answer takes. Hosts do
    /// not say who swapped before, and nothing depends on it.
    fn reach(&self, question: Question, stones: &Stones) -> Result<(Position, usize)> {
        use Question::*;
        let size = stones.size;
        let placed = stones
            .placed
            .iter()
            .filter_map(|it| self.oriented(it.0).point(size));
        let placed: Vec<Move> = placed.map(Move::place).collect();
        let (stay, declare) = (Decision::Stay, Decision::Declare);
        // The decisions after the third stone, and after the fourth.
        let (opening, third, fourth, most) = match (question, placed.len()) {
            (Swap2Board | Swap2Stones, 0) | (Swap2Board | Swap2Choice, 3) => {
                (Opening::Swap2, None, vec![], 3)
            }
            (Swap2Board | Swap2LastChoice, 5) => (Opening::Swap2, Some(Decision::Add), vec![], 2),
            (SoosorvStones, 0) => (Opening::Soosyrv8, None, vec![], 3),
            (SoosorvChoice, 3) => (Opening::Soosyrv8, None, vec![], 1),
            (SoosorvFourth, 3) => (Opening::Soosyrv8, Some(stay), vec![], 2),
            (SoosorvLastChoice(offers), 4) => {
                (Opening::Soosyrv8, Some(stay), vec![declare(offers)], 1)
            }
            (SoosorvOffers(offers), 4) => (
                Opening::Soosyrv8,
                Some(stay),
                vec![declare(offers), stay],
                offers.into(),
            ),
            (SoosorvPick, 5..) => return Ok((self.reach_pick(stones, &placed[4..])?, 1)),
            (_, count) => {
                let why = format!("this step of the opening does not come at {count} stones");
                return Err(Error::BadPosition(why));
            }
        };
        opening.check_size(size).map_err(Error::BadPosition)?;
        let (rule, opening) = (self.rule()?, Some(opening));
        let mut position = Position::start(GameSpec::Gomoku {
            rule,
            size,
            opening,
        });
        let (first, later) = placed.split_at(placed.len().min(3));
        let moves = (first.iter().copied().chain(third.map(Move::decide)))
            .chain(later.iter().copied())
            .chain(fourth.into_iter().map(Move::decide));
        position.play_all(&moves.collect::<Vec<_>>(), Passes::Written)?;
        Ok((position, most))
    }

    /// Yixin-Board lets a person offer points that are alike. The first of those stands for them.
    fn reach_pick(&self, stones: &Stones, offers: &[Move]) -> Result<Position> {
        let mut four = stones.clone();
        four.placed.truncate(4);
        let offered = |count: usize| -> Result<Position> {
            let count = u8::try_from(count).unwrap_or(u8::MAX);
            let (mut position, _) = self.reach(Question::SoosorvOffers(count), &four)?;
            for &offer in offers {
                let _ = position.play(offer);
            }
            Ok(position)
        };
        offered(offered(offers.len())?.offers().len())
    }
}

/// The limits for the next of `moves` that share one turn. The last one alone would keep too little back.
fn part_of(whole: &Limits, spent: Duration, moves: u32) -> Limits {
    Limits {
        move_time: (whole.move_time).map(|it| (it / 10 * 9).saturating_sub(spent) / moves),
        time_left: whole.time_left.map(|it| Some(it?.saturating_sub(spent))),
        increment: whole.increment.map(|it| it / moves),
        ..whole.clone()
    }
}

fn reply(question: Question, moves: &[Move], points: &[Coordinates]) -> String {
    use Question::*;
    let decision = moves.iter().find_map(|it| it.decision);
    let if_swapped = |yes, no| {
        if decision == Some(Decision::Swap) {
            yes
        } else {
            no
        }
    };
    let spaced = || points.iter().map(|at| format!("{} {}", at.x, at.y));
    let numbered = |first: usize| {
        (first..)
            .zip(spaced())
            .map(|(number, at)| format!("MOVE{number} {at}"))
    };
    let messages: Vec<String> = match (question, decision) {
        // Gomocup calls it a swap to take Black, at either choice.
        (Swap2Board, _) if points.is_empty() => return "SWAP".into(),
        (Swap2Board, _) => {
            let points: Vec<String> = points.iter().map(Coordinates::to_string).collect();
            return points.join(" ");
        }
        (Swap2Stones | SoosorvStones, _) => numbered(1).collect(),
        (Swap2Choice, Some(Decision::Add)) => numbered(4).collect(),
        (Swap2Choice, _) => vec![if_swapped("SWAP1 YES", "SWAP1 NO").into()],
        // So does Yixin-Board, and Black is what the engine has here.
        (Swap2LastChoice, _) => vec![if_swapped("SWAP2 NO", "SWAP2 YES").into()],
        (SoosorvChoice, _) => vec![if_swapped("SWAP1 Y", "SWAP1 N").into()],
        (_, Some(Decision::Declare(offers))) => {
            numbered(4).map(|it| format!("{it} {offers}")).collect()
        }
        (SoosorvFourth | SoosorvLastChoice(_), _) => vec![if_swapped("SWAP2 Y", "SWAP2 N").into()],
        (SoosorvOffers(_), _) => {
            let offers = ["REFRESH".into()]
                .into_iter()
                .chain(spaced())
                .chain(["DONE".into()]);
            offers.map(|it| format!("MOVE5 {it}")).collect()
        }
        (SoosorvPick, _) => spaced().map(|at| format!("MOVE5C {at}")).collect(),
    };
    let is_swap2 = matches!(question, Swap2Stones | Swap2Choice | Swap2LastChoice);
    let name = if is_swap2 { "SWAP2" } else { "SOOSORV" };
    let lines: Vec<String> = messages
        .iter()
        .map(|it| format!("MESSAGE {name} {it}"))
        .collect();
    lines.join("\n")
}
