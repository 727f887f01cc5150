//! The board's 16 symmetries. Every rule treats a position and its images alike.

use super::Action;

/// Two bits turn the board, one mirrors it, and one swaps the inner and the outer square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Symmetry(pub(super) u8);

/// `[symmetry][square][points]`: the image of one square's points.
static IMAGES: [[[u32; 256]; 3]; Symmetry::COUNT] = {
    let mut images = [[[0; 256]; 3]; Symmetry::COUNT];
    let mut index = 0;
    while index < Symmetry::COUNT * 3 * 256 {
        let (symmetry, square, points) = (index / 768, index / 256 % 3, index % 256);
        if points != 0 {
            let bit = square as u8 * 8 + points.trailing_zeros() as u8;
            let row = &mut images[symmetry][square];
            row[points] = row[points & (points - 1)] | 1 << Symmetry(symmetry as u8).point(bit);
        }
        index += 1;
    }
    images
};

/// `[points][symmetry]`: the same for any square that keeps its place, to find all images at once.
static SQUARE_IMAGES: [[u32; 8]; 256] = {
    let mut images = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        images[index / 8][index % 8] = IMAGES[index % 8][0][index / 8];
        index += 1;
    }
    images
};

impl Symmetry {
    pub const COUNT: usize = 16;

    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..Self::COUNT as u8).map(Symmetry)
    }

    pub fn random(random: &mut fastrand::Rng) -> Symmetry {
        Symmetry(random.u8(..Self::COUNT as u8))
    }

    #[inline(always)]
    pub const fn point(self, bit: u8) -> u8 {
        if bit == Action::NOWHERE {
            return bit;
        }
        let square = if self.0 & 8 == 0 {
            bit / 8
        } else {
            2 - bit / 8
        };
        let place = if self.0 & 4 == 0 {
            bit % 8
        } else {
            8 - bit % 8
        };
        square * 8 + (place + 2 * (self.0 & 3)) % 8
    }

    #[inline(always)]
    pub fn points(self, points: u32) -> u32 {
        let images = &IMAGES[usize::from(self.0) % Self::COUNT];
        let square = |at: usize| images[at][(points >> (8 * at) & 255) as usize];
        square(0) | square(1) | square(2)
    }

    /// A mirroring undoes itself, and a turn is undone by the opposite turn.
    #[inline(always)]
    pub fn inverse(self) -> Symmetry {
        if self.0 & 4 == 0 {
            Symmetry(self.0 & 8 | self.0.wrapping_neg() & 3)
        } else {
            self
        }
    }

    #[inline(always)]
    pub fn action(self, action: Action) -> Action {
        if self == Symmetry::default() {
            return action;
        }
        Action::new(
            self.point(action.origin()),
            self.point(action.to()),
            self.point(action.takes()),
        )
    }

    /// The least image of a set of points, and a symmetry that gives it.
    #[inline(always)]
    pub fn least(points: u32) -> (u32, Symmetry) {
        let (images, mut least) = (images(points), u32::MAX);
        for (symmetry, image) in (0..).zip(images) {
            least = least.min(image << 4 | symmetry);
        }
        (least >> 4, Symmetry(least as u8 & 15))
    }

    /// The least image of two sets side by side in 48 bits, and a symmetry that gives it.
    #[inline(always)]
    pub fn least_pair(high: u32, low: u32) -> (u64, Symmetry) {
        let (highs, lows) = (images(high), images(low));
        let (mut high, mut low) = (u32::MAX, u32::MAX);
        for image in highs {
            high = high.min(image);
        }
        for symmetry in 0..Self::COUNT {
            let loses = u32::from(highs[symmetry] != high) << 30;
            low = low.min(loses | lows[symmetry] << 4 | symmetry as u32);
        }
        (
            u64::from(high) << 24 | u64::from(low >> 4),
            Symmetry(low as u8 & 15),
        )
    }
}

#[inline(always)]
fn images(points: u32) -> [u32; Symmetry::COUNT] {
    let square = |shift: u32| &SQUARE_IMAGES[(points >> shift & 255) as usize];
    let (outer, middle, inner) = (square(0), square(8), square(16));
    let mut images = [0; Symmetry::COUNT];
    for turn in 0..8 {
        images[turn] = outer[turn] | middle[turn] << 8 | inner[turn] << 16;
        images[turn + 8] = inner[turn] | middle[turn] << 8 | outer[turn] << 16;
    }
    images
}
