//! The engine converts what the tables call won.

use super::*;

fn position_of(board: &Board, quiet_plies: u16) -> Position {
    let pieces = [board.turn(), board.turn().other()].map(|side| board.pieces(side));
    let board = Board::set_up(board.rule(), pieces, [0; 2], quiet_plies);
    Position::start(board.spec())
        .with_fen(&board.fen())
        .unwrap()
}

fn shallow() -> Limits {
    Limits {
        depth: Some(2),
        ..Limits::default()
    }
}

/// The lost positions of the table's longest distance, if that is one that tables store.
fn longest_losses(table: &Table) -> impl Iterator<Item = Board> {
    let (material, longest) = (table.material, table.counts.longest[Verdict::Loss as usize]);
    let majors = INDEX.majors(material.major()).iter();
    majors
        .filter(move |_| longest > block::SHORT_LOSS)
        .flat_map(move |&major| {
            let block = table.block(major).unwrap();
            let lengths = block.bytes.get(block.code_bytes..).unwrap_or(block.bytes);
            let minors = lengths
                .contains(&longest)
                .then(|| minors(major, material.minor()));
            let lost = minors
                .into_iter()
                .flatten()
                .filter(move |&it| block.entry(it).long_loss() == Some(longest));
            lost.map(move |minor| {
                Board::set_up(material.rule, table.roles(major, minor).into(), [0; 2], 0)
            })
        })
}

/// The positions from which a slide leads to `board`.
fn earlier(board: &Board) -> Vec<Board> {
    let (mover, waiter) = (board.pieces(Side::P1), board.pieces(Side::P2));
    let turned = |waiter| Board::set_up(board.rule(), [waiter, mover], [0; 2], 0);
    let slides = turned(waiter).actions().into_iter();
    slides
        .map(|it| turned(waiter ^ 1 << it.origin() ^ 1 << it.to()))
        .collect()
}

/// Plays decided positions out, with not a ply of the quiet count to spare, engine against engine.
/// Each table's longest loss is among them, and so is a longest win where one leads to that.
fn check_conversions(folder: &Path, rule: Rule, pieces: usize, games: usize) {
    let (tables, mut engine) = (Tables::open(folder, rule).unwrap(), engine_with(folder));
    let mut random = Rng::with_seed(1);
    let all: Vec<_> = Material::up_to(rule, pieces)
        .into_iter()
        .map(|it| Table::open(folder, it).unwrap())
        .collect();
    let longest = all.iter().flat_map(|table| {
        let losses: Vec<_> = longest_losses(table).take(20).collect();
        let win = losses
            .iter()
            .flat_map(earlier)
            .max_by_key(|it| tables.distance(it));
        losses.first().copied().into_iter().chain(win)
    });
    let others = std::iter::repeat_with(|| random_slide(rule, pieces, &mut random));
    let decided = longest
        .chain(others)
        .filter_map(|it| Some((it, tables.distance(&it).filter(|&it| it > 0)?)));
    let mut furthest = 0;
    for (board, distance) in decided.take(games) {
        let (verdict, spare) = (
            tables.verdict(&board).unwrap(),
            QUIET_PLY_LIMIT - u16::from(distance),
        );
        furthest = furthest.max(distance);
        if distance > 1 {
            engine.new_game(position_of(&board, spare + 1));
            let late = engine.search(&shallow()).unwrap();
            assert_eq!(late.proven, Some(Verdict::Draw), "{}", board.fen());
        }
        engine.new_game(position_of(&board, spare));
        while engine.position().outcome().is_none() {
            let best = engine.search(&shallow()).unwrap();
            let expected = verdict.seen_by(engine.position().turn(), Side::P1);
            assert_eq!(best.proven, Some(expected), "{}", board.fen());
            engine.position_mut().play(best.moves[0]).unwrap();
        }
        let result = Verdict::of(engine.position().outcome().unwrap(), Side::P1);
        assert_eq!(result, verdict, "{}", board.fen());
    }
    let longest = all.iter().flat_map(|it| it.counts.longest).max();
    println!(
        "{}: {games} converted, from up to {furthest} plies of {longest:?}",
        rule.name()
    );
}

#[test]
fn wins_are_converted_at_the_last_quiet_count_that_allows_it() {
    for rule in Rule::ALL {
        check_conversions(small_folder(rule), rule, SMALL, 20);
    }
}

#[test]
#[ignore = "needs all tables"]
fn full_a_thousand_wins_of_each_rule_are_converted() {
    Rule::ALL
        .par_iter()
        .for_each(|&rule| check_conversions(&full_folder(), rule, usize::MAX, 1000));
}

#[test]
fn a_win_is_claimed_only_if_it_gets_round_the_repetitions() {
    let (folder, mut random) = (small_folder(Rule::Twelve), Rng::with_seed(2));
    let (tables, mut engine) = (
        Tables::open(folder, Rule::Twelve).unwrap(),
        engine_with(folder),
    );
    let exact = Limits {
        exact: true,
        ..Limits::default()
    };
    let mut results = [0; 3];
    while results[Verdict::Draw as usize] < 3 || results[Verdict::Win as usize] < 3 {
        let board = random_slide(Rule::Twelve, 3, &mut random);
        if tables.verdict(&board) != Some(Verdict::Win) || tables.distance(&board) < Some(5) {
            continue;
        }
        // From the position after the best move, both sides go back and forth, to end before it.
        engine.new_game(position_of(&board, 0));
        let best = engine.search(&shallow()).unwrap().moves[0];
        engine.position_mut().play(best).unwrap();
        let reply = random.choice(engine.position().legal_moves()).unwrap();
        let back = |it: crate::Move| crate::Move {
            from: it.to,
            to: it.from,
            ..crate::Move::PASS
        };
        let mut position = engine
            .position()
            .with_fen(&engine.position().fen())
            .unwrap();
        let shuffle = [
            reply,
            back(best),
            back(reply),
            best,
            reply,
            back(best),
            back(reply),
        ];
        if shuffle.iter().any(|&it| position.play(it).is_err()) {
            continue;
        }
        engine.new_game(position);
        let claimed = engine.search(&exact).unwrap().proven.unwrap();
        while engine.position().outcome().is_none() {
            let best = engine.search(&shallow()).unwrap().moves[0];
            engine.position_mut().play(best).unwrap();
        }
        let result = Verdict::of(engine.position().outcome().unwrap(), Side::P1);
        assert_eq!(result, claimed, "{}", board.fen());
        results[result as usize] += 1;
    }
}
