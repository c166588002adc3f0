//! Chooses a door in a fair maze with loops by playing the rest of the game in his head.
//!
//! He guesses the unseen walls several times, and tries each door in each guess. That is only worth it when
//! few walls are unseen: near the end of a game, or in a maze that he remembers.

use labyrinth_maze::{Direction, Rng};

use super::grid::{Grid, offsets, with_border};
use super::loops::Surroundings;
use super::paths::{Door, ShortestPaths, cheapest};

/// The most rooms of a maze, and the most unseen walls, with which he looks ahead.
pub(super) const MAX_ROOMS: usize = 400;
const MAX_UNSEEN_WALLS: usize = 75;
const GUESSES: usize = 12;
/// The doors that are tried besides the usual one.
const OTHER_DOORS: usize = 2;
/// The steps that another door must save for each room left, since the guesses are noisy.
const MIN_SAVING: f32 = 0.5;
/// The share of the unseen walls that a guess opens at first, if there are no loops.
const OPEN_WITHOUT_LOOPS: f32 = 0.35;

/// `paths` leads to all doors. `usual` is the one that he would take otherwise.
pub(super) fn choose(surroundings: &Surroundings, paths: &ShortestPaths, usual: Door, rng: &mut Rng) -> Door {
    let mut doors = vec![usual];
    for &door in paths.doors() {
        if doors.len() <= OTHER_DOORS && doors.iter().all(|other| other.behind != door.behind) {
            doors.push(door);
        }
    }
    let known = KnownWalls::new(surroundings);
    if doors.len() == 1 || known.unseen.len() > MAX_UNSEEN_WALLS {
        return usual;
    }
    let guesses = GUESSES.min(1 + known.unseen.len());
    let (mut costs, mut walker) = (vec![0.0; doors.len()], Walker::default());
    costs[0] = -MIN_SAVING * guesses as f32;
    for _ in 0..guesses {
        let maze = known.guess(surroundings.loops_per_room, rng);
        for (cost, door) in costs.iter_mut().zip(&doors) {
            *cost += paths.steps(door.room) as f32
                + walker.mean_steps(&maze, &known.is_unvisited, maze.cell(door.behind));
        }
    }
    cheapest(doors.into_iter().zip(costs)).unwrap_or(usual)
}

struct KnownWalls {
    /// The known doors of each room, as bits.
    doors: Grid<u8>,
    is_unvisited: Vec<bool>,
    /// Each as a cell and a side.
    unseen: Vec<(usize, usize)>,
}

impl KnownWalls {
    fn new(surroundings: &Surroundings) -> Self {
        let Surroundings { map, bounds, recalled, .. } = *surroundings;
        let doors = Grid::new(with_border(bounds), 0);
        let is_unvisited = offsets(doors.rectangle).map(|room| surroundings.is_unvisited(room)).collect();
        let mut known = Self { doors, is_unvisited, unseen: Vec::new() };
        for room in map.rooms() {
            let cell = known.doors.cell(map.offset(room));
            map.walls(room).doors().iter().for_each(|side| open(&mut known.doors, cell, side as usize));
        }
        for room in offsets(bounds) {
            for side in [Direction::Right, Direction::Down] {
                let (cell, next) = (known.doors.cell(room), known.doors.cell(room.toward(side)));
                if known.is_unvisited[cell] && known.is_unvisited[next] {
                    match recalled.and_then(|maze| maze.has_wall(room, side)) {
                        None => known.unseen.push((cell, side as usize)),
                        Some(false) => open(&mut known.doors, cell, side as usize),
                        Some(true) => {}
                    }
                }
            }
        }
        known
    }

    /// Opens some unseen walls at random, and then those that close a dead end.
    fn guess(&self, loops_per_room: f32, rng: &mut Rng) -> Grid<u8> {
        let mut maze = self.doors.clone();
        let chance = f64::from(OPEN_WITHOUT_LOOPS + loops_per_room / 2.0);
        self.unseen
            .iter()
            .filter(|_| rng.fraction() < chance)
            .for_each(|&(cell, side)| open(&mut maze, cell, side));
        for &(cell, side) in &self.unseen {
            let next = cell.wrapping_add_signed(maze.strides()[side]);
            if maze.cells[cell].count_ones().min(maze.cells[next].count_ones()) < 2 {
                open(&mut maze, cell, side);
            }
        }
        maze
    }
}

fn open(maze: &mut Grid<u8>, cell: usize, side: usize) {
    let next = cell.wrapping_add_signed(maze.strides()[side]);
    maze.cells[cell] |= 1 << side;
    maze.cells[next] |= 1 << (side ^ 2);
}

/// An imagined Icarus who always goes to the nearest unvisited room.
#[derive(Default)]
struct Walker {
    is_unvisited: Vec<bool>,
    /// The number of the latest search that reached each cell.
    reached_in: Vec<u32>,
    searches: u32,
    /// Cells, each with its distance.
    queue: Vec<(usize, u32)>,
}

impl Walker {
    /// The mean step at which he enters the unvisited rooms, beginning with `first`.
    fn mean_steps(&mut self, maze: &Grid<u8>, is_unvisited: &[bool], first: usize) -> f32 {
        is_unvisited.clone_into(&mut self.is_unvisited);
        self.reached_in.resize(is_unvisited.len(), 0);
        let (mut next, mut steps, mut total, mut rooms) = (Some((first, 0)), 0, 0, 0);
        while let Some((cell, distance)) = next {
            self.is_unvisited[cell] = false;
            steps += distance;
            total += steps;
            rooms += 1;
            next = self.nearest(maze, cell);
        }
        total as f32 / rooms as f32
    }

    /// Of the rooms behind one room's doors, he takes the one with the fewest unvisited neighbours.
    fn nearest(&mut self, maze: &Grid<u8>, from: usize) -> Option<(usize, u32)> {
        let strides = maze.strides();
        self.searches += 1;
        self.reached_in[from] = self.searches;
        self.queue.clear();
        self.queue.push((from, 0));
        let mut head = 0;
        while let Some(&(cell, distance)) = self.queue.get(head) {
            let (mut doors, mut best) = (maze.cells[cell], None);
            while doors != 0 {
                let next = cell.wrapping_add_signed(strides[doors.trailing_zeros() as usize]);
                doors &= doors - 1;
                if self.is_unvisited[next] {
                    let neighbours =
                        strides.iter().filter(|&&stride| self.is_unvisited[next.wrapping_add_signed(stride)]);
                    let choice = (neighbours.count(), next);
                    best = Some(best.map_or(choice, |best| choice.min(best)));
                } else if self.reached_in[next] != self.searches {
                    self.reached_in[next] = self.searches;
                    self.queue.push((next, distance + 1));
                }
            }
            if let Some((_, next)) = best {
                return Some((next, distance + 1));
            }
            head += 1;
        }
        None
    }
}
