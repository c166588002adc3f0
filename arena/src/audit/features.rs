//! What can be known of a room before entering it. Under fair placement, none of it changes the
//! chance that the treasure is there.

use labyrinth_icarus::Offset;
use labyrinth_maze::Direction;

use super::trace::NextRoom;

/// What is known of a room that is about to be entered.
pub(super) struct RoomFacts {
    /// The share of the other rooms that were searched before it.
    searched: f64,
    /// Its column and row, once the maze's whole width or height has been seen.
    column: Option<Line>,
    row: Option<Line>,
    /// How many of its other three sides are known to be walls, and doors.
    walls: usize,
    doors: usize,
    /// Its distance from the start along the route walked, and in rows plus columns, as shares of width plus height.
    depth: f64,
    grid_distance: f64,
    from_start: Offset,
    direction: Direction,
}

#[derive(Clone, Copy)]
struct Line {
    index: u32,
    count: u32,
}

impl Line {
    const fn is_first(self) -> bool {
        self.index == 0
    }

    const fn is_last(self) -> bool {
        self.index + 1 == self.count
    }

    const fn is_outer(self) -> bool {
        self.is_first() || self.is_last()
    }

    const fn third(self) -> u32 {
        self.index * 3 / self.count
    }
}

impl RoomFacts {
    pub(super) fn new(next: &NextRoom<'_>, (width, height): (u32, u32)) -> Self {
        let &NextRoom { map, extent, direction, target, depth } = next;
        let column = (extent.sides().0 == width)
            .then(|| Line { index: target.x.abs_diff(extent.top_left.x), count: width });
        let row = (extent.sides().1 == height)
            .then(|| Line { index: target.y.abs_diff(extent.top_left.y), count: height });
        let is_wall = |side: Direction| {
            let is_outer = match side {
                Direction::Up => row.is_some_and(Line::is_first),
                Direction::Right => column.is_some_and(Line::is_last),
                Direction::Down => row.is_some_and(Line::is_last),
                Direction::Left => column.is_some_and(Line::is_first),
            };
            map.room_at(target.toward(side))
                .map(|room| map.walls(room).has(side.opposite()))
                .or(is_outer.then_some(true))
        };
        let known =
            Direction::ALL.into_iter().filter(|&side| side != direction.opposite()).filter_map(is_wall);
        let (walls, doors) = known
            .fold((0, 0), |(walls, doors), wall| (walls + usize::from(wall), doors + usize::from(!wall)));
        let scale = f64::from(width + height);
        Self {
            searched: (map.rooms().len() - 1) as f64 / f64::from(width * height - 1),
            column,
            row,
            walls,
            doors,
            depth: f64::from(depth) / scale,
            grid_distance: f64::from(target.x.abs() + target.y.abs()) / scale,
            from_start: target,
            direction,
        }
    }
}

pub(super) type Feature = (&'static str, fn(&RoomFacts) -> bool);

/// Groups of related features. The report says how strong a bias it could detect for the first of each.
pub(super) const FAMILIES: [&[Feature]; 5] = [ORDER, POSITION, SHAPE, DISTANCE, BEARING];

const ORDER: &[Feature] = &[
    ("in the last fifth of the rooms searched", |room| room.searched >= 0.8),
    ("in the first twentieth of the rooms searched", |room| room.searched < 0.05),
    ("in the first fifth of the rooms searched", |room| room.searched < 0.2),
    ("in the first half of the rooms searched", |room| room.searched < 0.5),
    ("in the middle fifth of the rooms searched", |room| (0.4..0.6).contains(&room.searched)),
    ("in the last half of the rooms searched", |room| room.searched >= 0.5),
];

const POSITION: &[Feature] = &[
    ("in the last row or column", |room| [room.row, room.column].into_iter().flatten().any(Line::is_last)),
    ("in the first row or column", |room| [room.row, room.column].into_iter().flatten().any(Line::is_first)),
    ("along the outer wall", |room| [room.row, room.column].into_iter().flatten().any(Line::is_outer)),
    ("in a corner", |room| room.row.is_some_and(Line::is_outer) && room.column.is_some_and(Line::is_outer)),
    ("in the first column", |room| room.column.is_some_and(Line::is_first)),
    ("in the last column", |room| room.column.is_some_and(Line::is_last)),
    ("in the first row", |room| room.row.is_some_and(Line::is_first)),
    ("in the last row", |room| room.row.is_some_and(Line::is_last)),
    ("in the left third of the maze", |room| room.column.map(Line::third) == Some(0)),
    ("in the middle third of the columns", |room| room.column.map(Line::third) == Some(1)),
    ("in the right third of the maze", |room| room.column.map(Line::third) == Some(2)),
    ("in the top third of the maze", |room| room.row.map(Line::third) == Some(0)),
    ("in the middle third of the rows", |room| room.row.map(Line::third) == Some(1)),
    ("in the bottom third of the maze", |room| room.row.map(Line::third) == Some(2)),
];

const SHAPE: &[Feature] = &[
    ("in a room already known to be a dead end", |room| room.walls == 3),
    ("in a room already known to have two walls or more", |room| room.walls >= 2),
    ("in a room with no wall known yet", |room| room.walls == 0),
    ("in a room already known to have a second door", |room| room.doors > 0),
];

const DISTANCE: &[Feature] = &[
    ("a short walk from the start", |room| room.depth < 0.25),
    ("a middling walk from the start", |room| (0.25..1.0).contains(&room.depth)),
    ("a long walk from the start", |room| room.depth >= 1.0),
    ("a very long walk from the start", |room| room.depth >= 2.0),
    ("close to the start in a straight line", |room| room.grid_distance < 0.15),
    ("far from the start in a straight line", |room| room.grid_distance >= 0.5),
];

const BEARING: &[Feature] = &[
    ("right of the start", |room| room.from_start.x > 0),
    ("left of the start", |room| room.from_start.x < 0),
    ("above the start", |room| room.from_start.y < 0),
    ("below the start", |room| room.from_start.y > 0),
    ("in the start's own row or column", |room| room.from_start.x == 0 || room.from_start.y == 0),
    ("an even number of steps from the start", |room| (room.from_start.x + room.from_start.y) % 2 == 0),
    ("behind a door going up", |room| room.direction == Direction::Up),
    ("behind a door going right", |room| room.direction == Direction::Right),
    ("behind a door going down", |room| room.direction == Direction::Down),
    ("behind a door going left", |room| room.direction == Direction::Left),
];
