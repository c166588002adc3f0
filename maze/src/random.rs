//! Randomness that is the same on every platform.

use std::fmt;

use rand::seq::SliceRandom;
use rand::{Rng as _, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The source of everything random. Every value, 0 included, is an ordinary seed.
///
/// ```
/// use labyrinth_maze::Seed;
///
/// let run = Seed::new(7);
/// assert_eq!(run.derive("game", 1), run.derive("game", 1));
/// assert_ne!(run.derive("game", 1), run.derive("game", 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed(u64);

impl Seed {
    /// The seed with this value.
    pub const fn new(value: u64) -> Self {
        Self(value)
    }

    /// A seed that nobody can guess. It has 53 bits, so that JavaScript and jq read it without rounding.
    pub fn secret() -> Self {
        Self(rand::random::<u64>() >> 11)
    }

    /// The inverse of [`new`](Self::new).
    pub const fn value(self) -> u64 {
        self.0
    }

    /// An independent seed for the `index`th use of `purpose`, from which this one can't be worked out.
    #[must_use]
    pub fn derive(self, purpose: &str, index: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.0.to_le_bytes());
        for (place, byte) in (8..key.len()).cycle().zip(purpose.bytes()) {
            key[place] = key[place].rotate_left(3) ^ byte;
        }
        let mut cipher = ChaCha8Rng::from_seed(key);
        cipher.set_stream(index);
        Self(cipher.next_u64())
    }

    /// The stream of random choices that this seed stands for.
    pub fn rng(self) -> Rng {
        Rng(ChaCha8Rng::seed_from_u64(self.0))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A stream of random choices, from [`Seed::rng`].
#[derive(Clone, Debug)]
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 up to but not including `bound`. Panics if `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    /// A number from 0 up to but not including 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        self.0.random()
    }

    /// One of `choices`, each as likely as another.
    #[inline]
    pub fn pick<T>(&mut self, mut choices: impl Iterator<Item = T> + Clone) -> Option<T> {
        match choices.clone().count() {
            0 | 1 => choices.next(),
            count => choices.nth(self.below(count)),
        }
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
