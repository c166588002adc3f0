//! What an Icarus knows of a maze as he walks it. Daedalus replays games with it, and simulates them.

use labyrinth_maze::{Direction, Maze, Room};

use super::habits::{Order, TieRule, bit};

/// A room's place in the lists of an [`Explorer`].
pub(super) type Cell = usize;

/// The end of a walk through visited rooms.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrival {
    pub cell: Cell,
    pub steps: u32,
    pub heading: Direction,
}

pub(super) struct Explorer {
    width: usize,
    /// The doors of each room as bits. A spare row above and below gives every room four neighbours.
    doors: Vec<u8>,
    /// The doors that lead to unvisited rooms.
    unexplored: Vec<u8>,
    /// For a visited room, how many were visited before it.
    rank: Vec<u32>,
    visited: u32,
    queue: Vec<Arrival>,
    /// The number of the latest search that reached each room.
    reached_in: Vec<u32>,
    searches: u32,
    /// The rooms entered or searched so far. It measures time, and is the same on every machine.
    pub work: u64,
}

impl Explorer {
    pub fn new(maze: &Maze) -> Self {
        let width = maze.size().width() as usize;
        let mut doors = vec![0; width];
        doors.extend(maze.size().rooms().map(|room| !maze.walls(room).bits() & 0b1111));
        doors.resize(doors.len() + width, 0);
        Self {
            width,
            unexplored: doors.clone(),
            rank: vec![0; doors.len()],
            visited: 0,
            queue: Vec::new(),
            reached_in: vec![0; doors.len()],
            searches: 0,
            work: 0,
            doors,
        }
    }

    /// Forgets all visits, and enters `start`.
    pub fn awake(&mut self, start: Room) -> Cell {
        self.unexplored.copy_from_slice(&self.doors);
        self.visited = 0;
        let cell = (start.y as usize + 1) * self.width + start.x as usize;
        self.enter(cell);
        cell
    }

    #[inline]
    pub fn enter(&mut self, cell: Cell) {
        self.unexplored[cell - self.width] &= !bit(Direction::Down);
        self.unexplored[cell + 1] &= !bit(Direction::Left);
        self.unexplored[cell + self.width] &= !bit(Direction::Up);
        self.unexplored[cell - 1] &= !bit(Direction::Right);
        self.rank[cell] = self.visited;
        self.visited += 1;
        self.work += 1;
    }

    #[inline]
    pub fn unexplored(&self, cell: Cell) -> u8 {
        self.unexplored[cell]
    }

    #[inline]
    pub fn behind(&self, cell: Cell, door: Direction) -> Cell {
        let width = self.width as isize;
        cell.wrapping_add_signed([-width, 1, width, -1][door as usize])
    }

    /// The nearest room with an unexplored door. `luck` decides a random tie.
    pub fn nearest(&mut self, from: Cell, tie_rule: TieRule, luck: usize) -> Option<Arrival> {
        let order = if let TieRule::Search(order) = tie_rule { order } else { Direction::ALL };
        let level = self.search(from, order);
        let mut tied = self.queue[level..].iter().copied().filter(|each| self.unexplored[each.cell] != 0);
        match tie_rule {
            TieRule::Search(_) => tied.next(),
            TieRule::Newest => tied.max_by_key(|each| self.rank[each.cell]),
            TieRule::Oldest => tied.min_by_key(|each| self.rank[each.cell]),
            TieRule::Random => tied.clone().nth(luck % tied.count().max(1)),
        }
    }

    /// Searches level by level until one has an unexplored door. Returns where that level begins in the queue.
    fn search(&mut self, from: Cell, order: Order) -> usize {
        self.searches += 1;
        self.reached_in[from] = self.searches;
        self.queue.clear();
        self.queue.push(Arrival { cell: from, steps: 0, heading: Direction::Up });
        let (mut level, mut unexplored) = (0, self.unexplored[from]);
        while unexplored == 0 && level < self.queue.len() {
            let next_level = self.queue.len();
            for index in level..next_level {
                let Arrival { cell, steps, .. } = self.queue[index];
                for heading in order {
                    let next = self.behind(cell, heading);
                    if self.doors[cell] & bit(heading) != 0 && self.reached_in[next] != self.searches {
                        self.reached_in[next] = self.searches;
                        unexplored |= self.unexplored[next];
                        self.queue.push(Arrival { cell: next, steps: steps + 1, heading });
                    }
                }
            }
            level = next_level;
        }
        self.work += self.queue.len() as u64;
        level
    }
}
