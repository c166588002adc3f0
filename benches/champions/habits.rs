//! Daedaluses that hide the treasure by a habit, on 15×10.

use labyrinth_maze::{Maze, MazeSpec, Puzzle, Rng, Room, Seed, Size};

const SIZE: Size = Size::CONTEST;
const WIDTH: i32 = SIZE.width() as i32;
const HEIGHT: i32 = SIZE.height() as i32;

/// A room that might get the treasure, and all that a habit may look at. Places are (x, y).
pub struct Candidate {
    x: i32,
    y: i32,
    /// From the start.
    dx: i32,
    dy: i32,
    start: (i32, i32),
    /// Steps from the start.
    depth: i32,
    doors: usize,
    last_start: (i32, i32),
    last_treasure: (i32, i32),
    game: i32,
    /// The maze's number in its pool.
    maze: i32,
    /// A number from 0 to 99, drawn for each game.
    luck: i32,
}

impl Candidate {
    fn distance_to(&self, (x, y): (i32, i32)) -> i32 {
        (self.x - x).abs() + (self.y - y).abs()
    }

    fn is_at(&self, (x, y): (i32, i32)) -> bool {
        (self.x, self.y) == (x.rem_euclid(WIDTH), y.rem_euclid(HEIGHT))
    }

    /// Whether it is the `nth` of a sequence of rooms that has no visible pattern.
    fn is_drawn(&self, nth: i32) -> bool {
        let room = SIZE.room(Seed::new(nth as u64).rng().below(SIZE.area()));
        self.is_at(place(room))
    }
}

pub struct Habit {
    pub name: &'static str,
    algorithm: &'static str,
    braid: f64,
    /// The number of mazes that come back, if any do.
    pool: Option<usize>,
    /// The treasure is in one of the rooms that this ranks highest.
    rank: fn(&Candidate) -> i32,
}

const fn habit(name: &'static str, algorithm: &'static str, rank: fn(&Candidate) -> i32) -> Habit {
    Habit { name, algorithm, braid: 0.0, pool: None, rank }
}

/// The habits on which the adaptive Icarus was tuned.
pub const TUNING: &[Habit] = &[
    habit("opposite the start", "prim", |room| room.is_at((-1 - room.start.0, -1 - room.start.1)).into()),
    habit("a fixed offset", "kruskal", |room| room.is_at((room.start.0 + 4, room.start.1 + 3)).into()),
    habit("the start's row", "backtrack", |room| (room.dy == 0).into()),
    habit("7 rooms away", "wilson", |room| (room.distance_to(room.start) == 7).into()),
    habit("one of three rooms", "prim", |room| (0..3).any(|nth| room.is_drawn(nth)).into()),
    habit("a corner", "kruskal", |room| (room.x % (WIDTH - 1) == 0 && room.y % (HEIGHT - 1) == 0).into())
        .braided(1.0),
    habit("the diagonal", "prim", |room| (room.x == room.y).into()),
    habit("the farthest room", "kruskal", |room| room.depth),
    habit("10 to 14 steps away", "prim", |room| (10..=14).contains(&room.depth).into()),
    habit("a dead end", "backtrack", |room| (room.doors == 1).into()),
    habit("near the last treasure", "prim", |room| (room.distance_to(room.last_treasure) <= 2).into()),
    habit("40 mazes, a room each", "kruskal", |room| room.is_drawn(room.maze).into()).pooled(40),
    habit("an even distance", "prim", |room| (room.depth % 2 == 0).into()).braided(0.5),
];

/// The habits that he first met when the tuning was over.
pub const HELD_OUT: &[Habit] = &[
    habit("mirrored left to right", "wilson", |room| room.is_at((-1 - room.start.0, room.start.1)).into()),
    habit("a knight's move away", "backtrack", |room| ((room.dx * room.dy).abs() == 2).into()),
    habit("the start's diagonals", "kruskal", |room| (room.dx.abs() == room.dy.abs()).into()).braided(0.3),
    habit("twice the start's place", "prim", |room| room.is_at((2 * room.start.0, 2 * room.start.1)).into()),
    habit("the rim", "division", |room| (room.x % (WIDTH - 1) == 0 || room.y % (HEIGHT - 1) == 0).into()),
    habit("a disc", "dfs", |room| ((room.x - 10).pow(2) + (room.y - 3).pow(2) <= 5).into()).braided(1.0),
    habit("one room, half the time", "prim", |room| (room.luck < 50 && room.is_drawn(9)).into()),
    habit("a new room every 100 games", "kruskal", |room| room.is_drawn(room.game / 100).into()),
    habit("a junction", "wilson", |room| (room.doors >= 3).into()),
    habit("exactly 20 steps away", "backtrack", |room| -(room.depth - 20).abs()),
    habit("the last start", "prim", |room| room.is_at(room.last_start).into()),
    habit("60 mazes, two rooms each", "prim", |room| room.is_drawn(2 * room.maze + room.luck % 2).into())
        .braided(0.5)
        .pooled(60),
    habit("24 mazes, the farthest room", "backtrack", |room| room.depth).pooled(24),
];

impl Habit {
    const fn braided(self, braid: f64) -> Self {
        Self { braid, ..self }
    }

    const fn pooled(self, mazes: usize) -> Self {
        Self { pool: Some(mazes), ..self }
    }

    /// The games of one run. Every start is drawn uniformly.
    pub fn games(&self, count: usize, seed: Seed) -> Vec<Puzzle> {
        let spec = MazeSpec::new(self.algorithm.parse().unwrap(), SIZE).braided(self.braid);
        let rng = &mut seed.rng();
        let mut games = Vec::new();
        for game in 0..count {
            let number = self.pool.map_or(game, |mazes| rng.below(mazes));
            let maze = spec.maze(seed.derive("maze", number as u64));
            games.push(self.hide(maze, number, &games, rng));
        }
        games
    }

    fn hide(&self, maze: Maze, number: usize, earlier: &[Puzzle], rng: &mut Rng) -> Puzzle {
        let (start, luck) = (SIZE.room(rng.below(SIZE.area())), rng.below(100) as i32);
        let distances = maze.distances(start);
        let rank = |(room, depth): (Room, u32)| {
            let ((x, y), start) = (place(room), place(start));
            let candidate = Candidate {
                x,
                y,
                dx: x - start.0,
                dy: y - start.1,
                start,
                depth: depth as i32,
                doors: maze.walls(room).doors().len(),
                last_start: earlier.last().map_or((0, 0), |last| place(last.start())),
                last_treasure: earlier.last().map_or((0, 0), |last| place(last.treasure())),
                game: earlier.len() as i32,
                maze: number as i32,
                luck,
            };
            (room, (self.rank)(&candidate))
        };
        let ranked: Vec<_> = distances.reached().filter(|&(room, _)| room != start).map(rank).collect();
        let top = ranked.iter().map(|&(_, rank)| rank).max();
        let &(treasure, _) = rng.pick(ranked.iter().filter(|&&(_, rank)| Some(rank) == top)).unwrap();
        Puzzle::new(maze, start, treasure).unwrap()
    }
}

fn place(room: Room) -> (i32, i32) {
    (room.x as i32, room.y as i32)
}
