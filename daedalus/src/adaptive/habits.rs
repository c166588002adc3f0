//! The kinds of Icarus whose every move Daedalus can predict.

use labyrinth_maze::Direction;

/// The four directions, the preferred one first.
pub(super) type Order = [Direction; 4];

/// An Icarus who enters a new room beside him if there is one, and otherwise walks to the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Habits {
    pub door_rule: DoorRule,
    pub tie_rule: TieRule,
}

/// How he chooses among several doors to new rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DoorRule {
    Fixed(Order),
    /// Straight on if he can, and otherwise in this order.
    StraightFirst(Order),
    /// The order turns with him: `Up` stands for straight on.
    Relative(Order),
}

/// How he chooses among equally near rooms that have a door to a new room.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TieRule {
    /// The first that a breadth-first search finds, if it tries the doors in this order.
    Search(Order),
    /// The one that he discovered last.
    Newest,
    Oldest,
    Random,
}

impl DoorRule {
    pub fn all() -> impl Iterator<Item = Self> {
        orders().map(Self::Fixed).chain(orders().map(Self::StraightFirst)).chain(orders().map(Self::Relative))
    }

    /// The door that he takes. `doors` has bit `1 << direction` for each door to a new room.
    pub fn choose(self, doors: u8, heading: Direction) -> Option<Direction> {
        let is_open = |door: &Direction| doors & bit(*door) != 0;
        match self {
            Self::Fixed(order) => order.into_iter().find(is_open),
            Self::StraightFirst(order) => [heading].into_iter().chain(order).find(is_open),
            Self::Relative(order) => {
                let turned = order.map(|turn| Direction::ALL[(heading as usize + turn as usize) % 4]);
                turned.into_iter().find(is_open)
            }
        }
    }

    pub const fn order(self) -> Order {
        let (Self::Fixed(order) | Self::StraightFirst(order) | Self::Relative(order)) = self;
        order
    }
}

impl TieRule {
    /// All but [`Random`](Self::Random).
    pub fn predictable() -> impl Iterator<Item = Self> {
        orders().map(Self::Search).chain([Self::Newest, Self::Oldest])
    }
}

pub(super) const fn bit(direction: Direction) -> u8 {
    1 << direction as u8
}

/// All 24 orders.
fn orders() -> impl Iterator<Item = Order> {
    let sequences = (0..256).map(|code: usize| [6, 4, 2, 0].map(|shift| Direction::ALL[code >> shift & 3]));
    sequences.filter(|sequence| Direction::ALL.iter().all(|side| sequence.contains(side)))
}
