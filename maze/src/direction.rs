//! The four directions, and sets of them.

use std::fmt;

/// A direction in which to leave a room. Up is toward row 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    /// Through the top side.
    Up,
    /// Through the right side.
    Right,
    /// Through the bottom side.
    Down,
    /// Through the left side.
    Left,
}

impl Direction {
    /// Clockwise from the top. `direction as usize` is the index in this list.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The direction that undoes this one.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The change in (x, y) that one step makes.
    #[inline]
    pub const fn offset(self) -> (i32, i32) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }

    /// `up`, `right`, `down` or `left`.
    pub const fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// `u`, `r`, `d` or `l`.
    pub const fn letter(self) -> char {
        self.name().as_bytes()[0] as char
    }

    /// The inverse of [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.name() == name)
    }

    /// The inverse of [`letter`](Self::letter).
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.letter() == letter)
    }

    /// Writes moves as letters, such as `uurd`.
    pub fn to_letters(moves: &[Self]) -> String {
        moves.iter().map(|direction| direction.letter()).collect()
    }

    /// Reads moves written as letters. The error is the first character that is not a move.
    pub fn from_letters(letters: &str) -> Result<Vec<Self>, char> {
        letters.chars().map(|letter| Self::from_letter(letter).ok_or(letter)).collect()
    }

    #[inline]
    pub(crate) const fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Directions(u8);

impl Directions {
    /// Whether `direction` is in the set.
    #[inline]
    pub const fn contains(self, direction: Direction) -> bool {
        self.0 & direction.bit() != 0
    }

    /// The set with `direction` added.
    #[inline]
    #[must_use]
    pub const fn with(self, direction: Direction) -> Self {
        Self(self.0 | direction.bit())
    }

    /// The set with `direction` taken out.
    #[inline]
    #[must_use]
    pub const fn without(self, direction: Direction) -> Self {
        Self(self.0 & !direction.bit())
    }

    /// How many directions the set holds.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether the set holds none.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, clockwise from the top.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Direction> + Clone {
        let mut remaining = self.0;
        std::iter::from_fn(move || {
            let next = Direction::ALL.get(remaining.trailing_zeros() as usize)?;
            remaining &= remaining - 1;
            Some(*next)
        })
    }
}

impl FromIterator<Direction> for Directions {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        directions.into_iter().fold(Self::default(), Self::with)
    }
}

/// The sides of one room that are walled: all that Icarus sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Walls(u8);

impl Walls {
    /// A room with no door.
    pub const ALL: Self = Self(0b1111);
    /// A room with no wall.
    pub const NONE: Self = Self(0);

    /// From the bits top 1, right 2, bottom 4, left 8. Higher bits are dropped.
    #[inline]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// The inverse of [`from_bits`](Self::from_bits).
    #[inline]
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Whether there is a wall on that side.
    #[inline]
    pub const fn has(self, side: Direction) -> bool {
        self.0 & side.bit() != 0
    }

    /// The sides without a wall.
    #[inline]
    pub const fn doors(self) -> Directions {
        Directions(self.0 ^ Self::ALL.0)
    }
}

/// Collects the walled sides.
impl FromIterator<Direction> for Walls {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Direction>>(sides: I) -> Self {
        Self(Directions::from_iter(sides).0)
    }
}
