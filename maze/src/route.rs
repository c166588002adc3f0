//! Shortest routes.

use std::collections::VecDeque;

use crate::{Direction, Maze, Room};

// The search keeps one byte of flags for each room. The low two bits hold the move that led into it.
const SEEN: u8 = 4;
const GOAL: u8 = 8;
const START: u8 = 16;

/// A walk through a maze, from [`Maze::shortest_route`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    start: Room,
    end: Room,
    moves: Vec<Direction>,
}

impl Route {
    /// A breadth-first search, from all `starts` at once.
    pub(crate) fn shortest(maze: &Maze, starts: &[Room], goals: &[Room]) -> Option<Self> {
        let size = maze.size();
        let mut flags = vec![0; size.area()];
        goals.iter().for_each(|&goal| flags[maze.cell(goal)] = GOAL);
        let mut queue: VecDeque<usize> = starts.iter().map(|&start| maze.cell(start)).collect();
        queue.iter().for_each(|&cell| flags[cell] |= SEEN | START);
        let last = loop {
            let cell = queue.pop_front()?;
            if flags[cell] & GOAL != 0 {
                break cell;
            }
            for (door, next) in maze.exits(cell) {
                if flags[next] & SEEN == 0 {
                    flags[next] |= SEEN | door as u8;
                    queue.push_back(next);
                }
            }
        };
        let (mut moves, mut cell) = (Vec::new(), last);
        while flags[cell] & START == 0 {
            let door = Direction::ALL[usize::from(flags[cell] % 4)];
            moves.push(door);
            cell = maze.cell_behind(cell, door.opposite());
        }
        moves.reverse();
        Some(Self { start: size.room(cell), end: size.room(last), moves })
    }

    /// Its first room.
    pub const fn start(&self) -> Room {
        self.start
    }

    /// Its last room.
    pub const fn end(&self) -> Room {
        self.end
    }

    /// One move for each step.
    pub fn moves(&self) -> &[Direction] {
        &self.moves
    }

    /// The number of steps.
    pub fn steps(&self) -> usize {
        self.moves.len()
    }

    /// Every room on it, the first and the last included.
    pub fn rooms(&self) -> impl Iterator<Item = Room> + '_ {
        let later_rooms = self.moves.iter().scan(self.start, |room, door| {
            let (dx, dy) = door.offset();
            *room = Room::new(room.x.wrapping_add_signed(dx), room.y.wrapping_add_signed(dy));
            Some(*room)
        });
        std::iter::once(self.start).chain(later_rooms)
    }
}
