//! What a person sees while a match runs: a live bar on a terminal, and plain lines elsewhere.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::{game::Game, standings::Standings, stats::SprtState, watch::Watch};

const REDRAW: Duration = Duration::from_millis(250);

pub(crate) struct Progress {
    /// Set when stdout is kept for JSON.
    on_stderr: bool,
    bar: Option<ProgressBar>,
    started: Instant,
    resumed: u64,
    done: u64,
    total: Option<u64>,
}

impl Progress {
    pub fn new(on_stderr: bool) -> Progress {
        Progress {
            on_stderr,
            bar: None,
            started: Instant::now(),
            resumed: 0,
            done: 0,
            total: None,
        }
    }

    /// A reader that has gone away is no reason to stop the match.
    pub fn say(&self, line: &str) {
        let write = || match self.on_stderr {
            true => drop(writeln!(io::stderr(), "{line}")),
            false => drop(writeln!(io::stdout(), "{line}")),
        };
        self.bar
            .as_ref()
            .map_or_else(write, |bar| bar.suspend(write));
    }

    pub(super) fn warn(&self, watch: &Watch) {
        for warning in watch.unread_warnings() {
            self.say(&format!("warning: {warning}"));
        }
    }

    pub(super) fn begin(&mut self, journal: &Path, done: u64, total: Option<u64>, left: u64) {
        (self.started, self.resumed, self.done, self.total) = (Instant::now(), done, done, total);
        let journal = journal.display();
        self.say(&match (done, left) {
            (0, _) => format!("The journal is {journal}"),
            (_, 0) => format!("The journal {journal} is complete: there is nothing left to play"),
            _ => format!("Resuming the journal {journal} after {done} games"),
        });
        let (is_terminal, target) = match self.on_stderr {
            true => (io::stderr().is_terminal(), ProgressDrawTarget::stderr()),
            false => (io::stdout().is_terminal(), ProgressDrawTarget::stdout()),
        };
        let template = match total {
            Some(_) => "{wide_bar:.cyan/blue} {pos}/{len} games, {prefix}\n{wide_msg}",
            None => "{spinner} {pos} games, {prefix}\n{wide_msg}",
        };
        if let Ok(style) = ProgressStyle::with_template(template)
            && is_terminal
            && !target.is_hidden()
            && left > 0
        {
            let bar = ProgressBar::with_draw_target(total, target).with_style(style);
            let bar = bar.with_position(done).with_prefix("starting");
            bar.enable_steady_tick(REDRAW);
            self.bar = Some(bar);
        }
    }

    pub(super) fn game(&mut self, game: &Game, standings: &Standings, sprt: Option<SprtState>) {
        self.done += 1;
        let score = score(standings, sprt);
        let Some(bar) = &self.bar else {
            let total = self.total.map(|it| format!("/{it}")).unwrap_or_default();
            return self.say(&format!("[{}{total}] {} | {score}", self.done, story(game)));
        };
        if game.detail.is_some() {
            self.say(&story(game));
        }
        bar.set_position(self.done);
        bar.set_prefix(self.time_left(sprt));
        bar.set_message(score);
    }

    pub(super) fn end(&mut self, watch: &Watch) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        self.warn(watch);
    }

    /// An SPRT is taken to keep drifting towards its bound as it has so far.
    fn time_left(&self, sprt: Option<SprtState>) -> String {
        const TOO_LONG_TO_TELL: f64 = 100.0 * 3600.0;
        let by_total = self.total.map(|total| (total - self.done) as f64);
        let by_drift = sprt.map(|it| self.done as f64 * (it.upper / it.llr.abs() - 1.0).max(0.0));
        let games = by_total
            .into_iter()
            .chain(by_drift)
            .fold(f64::MAX, f64::min);
        let pace = self.started.elapsed().as_secs_f64() / (self.done - self.resumed) as f64;
        let seconds = (games * pace).ceil();
        if seconds >= TOO_LONG_TO_TELL {
            return "time left unknown".into();
        }
        let seconds = seconds as u64;
        format!(
            "{}:{:02}:{:02} left",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        )
    }
}

fn story(game: &Game) -> String {
    let ending = match (game.result.winner(), game.result.half_points()) {
        (Some(side), _) => format!("{} wins", game.names()[side.index()]),
        (None, Some(_)) => "draw".into(),
        (None, None) => "left out".into(),
    };
    let detail = game.detail.as_ref().map(|it| format!(": {it}"));
    let (id, reason, detail) = (game.id, &game.reason, detail.unwrap_or_default());
    format!(
        "game {id}, {} vs {}: {ending} ({reason}{detail})",
        game.p1, game.p2
    )
}

fn score(standings: &Standings, sprt: Option<SprtState>) -> String {
    if let [first, _] = &standings.engines[..] {
        let [losses, draws, wins] = standings.meeting(0, 1).games;
        let llr = sprt.map(|it| format!(", LLR {:.2} ({:.2}, {:.2})", it.llr, it.lower, it.upper));
        let (name, elo, llr) = (&first.name, standings.ratings()[0], llr.unwrap_or_default());
        return format!("{name} +{wins} ={draws} -{losses}, Elo {elo}{llr}");
    }
    let points = standings.engines.iter().map(|engine| {
        let [losses, draws, wins] = engine.results();
        let (points, games) = (wins as f64 + draws as f64 / 2.0, losses + draws + wins);
        format!("{} {points}/{games}", engine.name)
    });
    points.collect::<Vec<_>>().join(", ")
}
