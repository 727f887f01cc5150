//! The program that holds the large network, and what it is sent: see `scripts/teacher`.

use std::{
    ffi::{OsStr, OsString},
    io::{Read, Write},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::{
        Mutex, PoisonError,
        mpsc::{Receiver, channel},
    },
};

use anyhow::{Context, Result, anyhow, ensure};

use crate::{
    brains::gomoku::Field,
    rules::gomoku::{Rule, Square},
};

const ASK: u32 = 0;
const TEACH: u32 = 1;
const LARGEST_LOG_ODDS: f32 = 7.0;

/// A point as twelve numbers below 16: both sides' shapes along each line, both sides' threats,
/// the kind of position, and what the point holds.
type Cell = [u8; 6];
const EMPTY: u8 = 0;
const CANDIDATE: u8 = 1;
const OWN: u8 = 2;
const ENEMY: u8 = 3;

/// A position as the teacher sees it, row by row.
pub(super) struct Picture(Vec<Cell>);

/// Where a square's cell is in a picture, and its number in an answer.
pub(super) fn index(square: Square, size: u8) -> usize {
    usize::from(square.point().row) * usize::from(size) + usize::from(square.point().column)
}

impl Picture {
    pub fn new(field: &Field, candidates: impl IntoIterator<Item = Square>) -> Picture {
        let (size, mover) = (field.size(), field.turn());
        let rule = match field.rule() {
            Rule::Renju => mover.index() as u8,
            Rule::Freestyle => 2,
            Rule::Standard => 3,
            Rule::Caro => 4,
            Rule::Caro6 => 5,
        };
        let kind = (2 * rule + field.head() as u8) << 4;
        let mut cells = vec![Cell::default(); usize::from(size).pow(2)];
        for square in field.stones.squares() {
            let [a, b, c, d] = field.shape_pairs(mover, square);
            let threat = |side| field.pattern(side, square).threat_index() as u8;
            let content = match field.stones.owner(square) {
                None => EMPTY,
                Some(side) if side == mover => OWN,
                Some(_) => ENEMY,
            };
            let threats = threat(mover) << 4 | threat(mover.other());
            cells[index(square, size)] = [a, b, c, d, threats, kind | content];
        }
        for square in candidates {
            cells[index(square, size)][5] = kind | CANDIDATE;
        }
        Picture(cells)
    }
}

/// The teacher's answer to a picture: the log-odds of each point's move, and then those of winning.
#[derive(Clone, Copy)]
pub(super) struct Opinion<'a> {
    pub size: u8,
    pub numbers: &'a [f32],
}

impl Opinion<'_> {
    pub fn promise(self, square: Square) -> f32 {
        self.numbers[index(square, self.size)]
    }

    pub fn log_odds(self) -> f32 {
        self.numbers[self.numbers.len() - 1].clamp(-LARGEST_LOG_ODDS, LARGEST_LOG_ODDS)
    }
}

/// A position, and what the teacher should say of it.
pub(super) struct Example {
    pub picture: Picture,
    /// For some moves, the chance of being the best.
    pub chances: Vec<(Square, f32)>,
    /// The expected result for the side to move, from 0 to 1.
    pub target: f32,
}

struct Line {
    requests: ChildStdin,
    /// Replies come in order, so each asker hands their pipe on to the next.
    next_turn: Receiver<ChildStdout>,
}

pub(crate) struct Teacher {
    child: Child,
    line: Mutex<Line>,
}

/// Not an I/O error, since a broken pipe would pass for a reader that has seen enough.
fn gone(_: impl Sized) -> anyhow::Error {
    anyhow!("the teacher stopped answering")
}

fn message<'a>(
    kind: u32,
    size: u8,
    pictures: impl ExactSizeIterator<Item = &'a Picture>,
) -> Vec<u8> {
    let header = [kind, size.into(), pictures.len() as u32];
    let cells = pictures.map(|it| it.0.as_flattened());
    let parts: Vec<&[u8]> = [bytemuck::bytes_of(&header)]
        .into_iter()
        .chain(cells)
        .collect();
    parts.concat()
}

impl Teacher {
    pub fn start(program: &OsStr, arguments: &[OsString]) -> Result<Teacher> {
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (requests, replies) = pipes.context("the teacher has no pipes")?;
        let (hand_on, next_turn) = channel();
        hand_on.send(replies)?;
        let line = Mutex::new(Line {
            requests,
            next_turn,
        });
        Ok(Teacher { child, line })
    }

    /// The numbers of an [`Opinion`] for each picture.
    pub(super) fn ask(&self, size: u8, pictures: &[Picture]) -> Result<Vec<f32>> {
        let request = message(ASK, size, pictures.iter());
        let (hand_on, next_turn) = channel();
        let turn = {
            let mut line = self.line.lock().map_err(gone)?;
            line.requests.write_all(&request).map_err(gone)?;
            std::mem::replace(&mut line.next_turn, next_turn)
        };
        let mut answers = vec![0.0_f32; pictures.len() * (usize::from(size).pow(2) + 1)];
        let mut replies = turn.recv().map_err(gone)?;
        let bytes = bytemuck::cast_slice_mut(&mut answers);
        replies.read_exact(bytes).map_err(gone)?;
        hand_on.send(replies).map_err(gone)?;
        let are_finite = answers.iter().fold(true, |all, it| all & it.is_finite());
        ensure!(are_finite, "the teacher's answers are no longer finite");
        Ok(answers)
    }

    pub(super) fn teach(&self, size: u8, examples: &[Example]) -> Result<()> {
        let mut request = message(TEACH, size, examples.iter().map(|it| &it.picture));
        for example in examples {
            let mut answer = vec![0.0; usize::from(size).pow(2)];
            for &(square, chance) in &example.chances {
                answer[index(square, size)] = chance;
            }
            answer.push(example.target);
            request.extend_from_slice(bytemuck::cast_slice(&answer));
        }
        let mut line = self.line.lock().map_err(gone)?;
        line.requests.write_all(&request).map_err(gone)
    }

    /// Waits for the teacher to save what it has learnt.
    pub fn finish(mut self) -> Result<()> {
        drop(
            self.line
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner),
        );
        let status = self.child.wait()?;
        ensure!(status.success(), "the teacher ended with {status}");
        Ok(())
    }
}
