//! Shortest distances from one room.

use std::collections::VecDeque;

use crate::{Maze, Room, Size};

const UNREACHED: u32 = u32::MAX;

/// The result of [`Maze::distances`].
#[derive(Clone, Debug)]
pub struct Distances {
    size: Size,
    steps: Vec<u32>,
}

impl Distances {
    pub(crate) fn measure(maze: &Maze, start: Room) -> Self {
        let size = maze.size();
        let mut steps = vec![UNREACHED; size.area()];
        let first = maze.cell(start);
        steps[first] = 0;
        let mut queue = VecDeque::from([first]);
        while let Some(cell) = queue.pop_front() {
            let further = steps[cell] + 1;
            for (_, next) in maze.exits(cell) {
                if steps[next] == UNREACHED {
                    steps[next] = further;
                    queue.push_back(next);
                }
            }
        }
        Self { size, steps }
    }

    /// The steps to `room`, if it is in the maze and can be reached.
    #[inline]
    pub fn to(&self, room: Room) -> Option<u32> {
        self.size
            .contains(room)
            .then(|| self.steps[self.size.index(room)])
            .filter(|&steps| steps != UNREACHED)
    }

    /// Every room that can be reached, the start included, with its distance.
    pub fn reached(&self) -> impl Iterator<Item = (Room, u32)> + '_ {
        self.size.rooms().zip(self.steps.iter().copied()).filter(|&(_, steps)| steps != UNREACHED)
    }

    /// A room that lies furthest from the start, with its distance.
    pub fn furthest(&self) -> (Room, u32) {
        let reached = self.steps.iter().enumerate().filter(|&(_, &steps)| steps != UNREACHED);
        let (cell, &steps) = reached.max_by_key(|&(_, steps)| steps).expect("the start is reached");
        (self.size.room(cell), steps)
    }

    /// The steps to the room at this index, which can be reached.
    pub(crate) fn to_cell(&self, cell: usize) -> u32 {
        self.steps[cell]
    }

    /// What every depth-first walk from the start scores on average over all hiding places, if the
    /// maze has no loops: the number of rooms minus their mean distance. No walk scores less there.
    pub fn depth_first_score(&self) -> f64 {
        let (rooms, total) = self
            .reached()
            .fold((0_u64, 0_u64), |(rooms, total), (_, steps)| (rooms + 1, total + u64::from(steps)));
        if rooms == 1 { 0.0 } else { rooms as f64 - total as f64 / (rooms - 1) as f64 }
    }
}
