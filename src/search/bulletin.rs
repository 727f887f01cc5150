//! The root as all threads know it. Whichever finishes a pass first posts it here, and the others
//! leave that pass and go on from its result.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Control, Iteration, is_win, root::RootMove};

/// How far the shared root has come. A later edition makes work on an earlier one needless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Edition {
    /// Counts the changes that a solver or an oracle has made between passes.
    pub revision: u32,
    /// The last pass that was finished.
    pub pass: Option<Iteration>,
}

impl Edition {
    pub fn number(self) -> u64 {
        let pass = self
            .pass
            .map_or(0, |it| u32::from(it.stage) << 16 | it.depth);
        u64::from(self.revision) << 32 | u64::from(pass)
    }

    pub fn after(self, pass: Iteration) -> Edition {
        let pass = Some(pass);
        Edition { pass, ..self }
    }

    pub fn revised(self) -> Edition {
        Edition {
            revision: self.revision + 1,
            pass: None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Root<A> {
    pub edition: Edition,
    /// Best first.
    pub moves: Vec<RootMove<A>>,
}

pub(super) struct Bulletin<A>(Mutex<Root<A>>);

impl<A: Copy + Eq> Root<A> {
    /// Takes over what another thread had found when it was stopped in a later pass.
    pub fn learn_from(&mut self, other: Root<A>) {
        let (own, new) = (&self.moves[0], &other.moves[0]);
        let is_further = !is_win(own.value.score)
            && (is_win(new.value.score)
                || (new.depth, new.value.score) > (own.depth, own.value.score));
        // A thread that runs ahead has not heard of the passes that were posted since it set out.
        let ran_ahead = other.edition.revision == self.edition.revision && new.depth > own.depth;
        if (other.edition == self.edition || ran_ahead) && is_further {
            self.replace(other.moves);
        } else {
            share_losses(&mut self.moves, &other.moves);
        }
    }

    fn replace(&mut self, moves: Vec<RootMove<A>>) {
        let old = std::mem::replace(&mut self.moves, moves);
        share_losses(&mut self.moves, &old);
    }
}

fn share_losses<A: Eq>(moves: &mut [RootMove<A>], from: &[RootMove<A>]) {
    let lost: Vec<_> = from.iter().filter(|it| it.is_lost).collect();
    for root in moves.iter_mut().filter(|it| !it.is_lost) {
        root.is_lost = lost.iter().any(|it| it.action == root.action);
    }
}

impl<A: Copy + Eq> Bulletin<A> {
    pub fn new(root: Root<A>) -> Bulletin<A> {
        Bulletin(Mutex::new(root))
    }

    fn lock(&self) -> MutexGuard<'_, Root<A>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Brings `own` up to date, and tells whether it was behind.
    pub fn update(&self, own: &mut Root<A>, control: &Control) -> bool {
        let is_behind = control.edition() != own.edition.number();
        if is_behind {
            own.clone_from(&self.lock());
        }
        is_behind
    }

    /// Offers a finished pass, and leaves in `own` whatever then stands.
    pub fn post(&self, own: &mut Root<A>, control: &Control) {
        let mut shared = self.lock();
        let (old, new) = (shared.moves[0].value.score, own.moves[0].value.score);
        let is_later = own.edition.revision == shared.edition.revision
            && own.edition.number() > shared.edition.number();
        // A proof is kept whichever pass has found it.
        if is_later {
            shared.edition = own.edition;
            if !is_win(old) || new >= old {
                shared.replace(own.moves.clone());
            }
        } else if is_win(new) && new > old {
            shared.edition.revision += 1;
            shared.replace(own.moves.clone());
        }
        control.announce(shared.edition.number());
        own.clone_from(&shared);
    }

    /// Lets `change` alter the moves as they now stand. It tells whether it did.
    pub fn revise(&self, control: &Control, change: impl FnOnce(&mut [RootMove<A>]) -> bool) {
        let mut shared = self.lock();
        shared.edition.revision += u32::from(change(&mut shared.moves));
        control.announce(shared.edition.number());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn root(revision: u32, pass: u32, best: char, depth: u32) -> Root<char> {
        let pass = Some(Iteration {
            depth: pass,
            ..Iteration::default()
        });
        Root {
            edition: Edition { revision, pass },
            moves: vec![RootMove {
                depth,
                ..RootMove::new(best)
            }],
        }
    }

    #[test]
    fn a_deeper_finding_counts_unless_the_root_was_revised() {
        for (other, best) in [
            (root(1, 8, 'b', 9), 'b'),
            (root(1, 7, 'b', 9), 'b'),
            (root(1, 7, 'b', 8), 'a'),
            (root(0, 7, 'b', 9), 'a'),
        ] {
            let mut own = root(1, 8, 'a', 8);
            own.learn_from(other);
            assert_eq!(own.moves[0].action, best);
        }
    }
}
