//! Searches for the maze that costs most to an Icarus with known habits, by simulated annealing.
//!
//! The search changes a wall or two, lets a simulated Icarus walk the maze from every start, and keeps the
//! change unless it makes the maze clearly easier. It does a little before each game, so no player waits long.

use labyrinth_maze::{Direction, Maze, Rng, Room};

use super::explorer::Explorer;
use super::habits::{DoorRule, TieRule};
use super::mutation::mutated;

/// The work before one game, in simulated rooms.
const WORK_PER_GAME: u64 = 300_000;
/// A large maze is judged from a sample of its starts, of about this many simulated rooms.
const MAX_ROOMS_PER_TRIAL: usize = 65_000;
/// A result must cost this many times the steps of the plain maze.
const MIN_GAIN: f64 = 1.003;
/// A change is dropped early when its gain so far is this many standard errors too low.
const DOUBT: f64 = 1.0;

/// How long and how hot a search is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    /// The simulated rooms in all.
    pub work: u64,
    /// The loss that a change may cause at first, as a share of the rooms. It falls to nothing by the end.
    pub first_temperature: f64,
    /// The most starts from which a maze is judged.
    pub starts: usize,
}

impl Schedule {
    pub const BETWEEN_GAMES: Self =
        Self { work: 600 * WORK_PER_GAME, first_temperature: 0.003, starts: usize::MAX };
}

/// A maze, with the mean steps of a game from each start.
#[derive(Clone, Debug)]
struct ScoredMaze {
    maze: Maze,
    costs: Vec<f64>,
}

impl ScoredMaze {
    fn mean(&self) -> f64 {
        self.costs.iter().sum::<f64>() / self.costs.len() as f64
    }
}

#[derive(Clone, Debug)]
pub(super) struct Annealing {
    schedule: Schedule,
    /// They take turns from start to start.
    tie_rules: Vec<TieRule>,
    /// The door that he takes, for each heading and each set of unexplored doors.
    door_table: [[Option<Direction>; 16]; 4],
    max_steps: u32,
    starts: Vec<Room>,
    /// Mazes that are tried as a beginning, before any is changed.
    pub untried: Vec<Maze>,
    current: ScoredMaze,
    best: ScoredMaze,
    plain_cost: f64,
    work: u64,
}

impl Annealing {
    /// Begins at `plain`, against an Icarus who follows these rules.
    pub fn new(
        door_rule: DoorRule,
        tie_rules: Vec<TieRule>,
        schedule: Schedule,
        plain: Maze,
        max_steps: u32,
        rng: &mut Rng,
    ) -> Self {
        let size = plain.size();
        let mut starts: Vec<_> = size.rooms().collect();
        rng.shuffle(&mut starts);
        starts.truncate(schedule.starts.min(MAX_ROOMS_PER_TRIAL / size.area()));
        let door_table =
            Direction::ALL.map(|heading| std::array::from_fn(|doors| door_rule.choose(doors as u8, heading)));
        let unscored = ScoredMaze { maze: plain.clone(), costs: vec![0.0; starts.len()] };
        let mut search = Self {
            schedule,
            tie_rules,
            door_table,
            max_steps,
            starts,
            untried: Vec::new(),
            current: unscored.clone(),
            best: unscored,
            plain_cost: 0.0,
            work: 0,
        };
        search.try_beginning(plain);
        search.plain_cost = search.best.mean();
        search
    }

    pub const fn is_finished(&self) -> bool {
        self.work >= self.schedule.work
    }

    /// The costliest maze so far, and its mean steps.
    pub fn costliest(&self) -> (&Maze, f64) {
        (&self.best.maze, self.best.mean())
    }

    /// The costliest maze so far, if it clearly beats the plain one.
    pub fn best(&self) -> Option<Maze> {
        (self.best.mean() > MIN_GAIN * self.plain_cost).then(|| self.best.maze.clone())
    }

    /// Does one game's share of the search.
    pub fn advance(&mut self, rng: &mut Rng) {
        let rooms = self.current.maze.size().area();
        let Schedule { work: total_work, first_temperature, .. } = self.schedule;
        let pause_at = (self.work + WORK_PER_GAME).min(total_work);
        while self.work < pause_at {
            if let Some(maze) = self.untried.pop() {
                self.try_beginning(maze);
                continue;
            }
            let temperature = first_temperature * (1.0 - self.work as f64 / total_work as f64);
            let allowed_loss = temperature * rooms as f64 * rng.fraction();
            self.try_maze(mutated(&self.current.maze, rng), allowed_loss, rng.below(self.starts.len()));
        }
    }

    /// Moves to `maze` if it is the costliest so far.
    fn try_beginning(&mut self, maze: Maze) {
        let mut explorer = Explorer::new(&maze);
        let costs: Option<_> =
            (0..self.starts.len()).map(|start| self.mean_steps(&mut explorer, start)).collect();
        self.work += explorer.work;
        if let Some(scored) =
            costs.map(|costs| ScoredMaze { maze, costs }).filter(|scored| scored.mean() > self.best.mean())
        {
            (self.current, self.best) = (scored.clone(), scored);
        }
    }

    /// Moves to `maze` if it loses at most `allowed_loss` steps. The trial begins at the start `first`.
    fn try_maze(&mut self, maze: Maze, allowed_loss: f64, first: usize) {
        let mut explorer = Explorer::new(&maze);
        let costs = self.costs_if_good(&mut explorer, allowed_loss, first);
        self.work += explorer.work + maze.size().area() as u64;
        if let Some(costs) = costs {
            self.current = ScoredMaze { maze, costs };
            if self.current.mean() > self.best.mean() {
                self.best = self.current.clone();
            }
        }
    }

    fn costs_if_good(&self, explorer: &mut Explorer, allowed_loss: f64, first: usize) -> Option<Vec<f64>> {
        let mut costs = self.current.costs.clone();
        let (mut gain, mut squares) = (0.0, 0.0);
        for (walks, index) in (1..).zip((first..costs.len()).chain(0..first)) {
            costs[index] = self.mean_steps(explorer, index)?;
            let margin = costs[index] - self.current.costs[index] + allowed_loss;
            gain += margin;
            squares += margin * margin;
            if walks >= 3 && gain < -DOUBT * f64::sqrt(squares) {
                return None;
            }
        }
        (gain >= 0.0).then_some(costs)
    }

    /// The mean over all hiding places from one of the starts, or `None` if some room can't be reached.
    fn mean_steps(&self, explorer: &mut Explorer, start: usize) -> Option<f64> {
        let places = self.current.maze.size().area() - 1;
        let tie_rule = self.tie_rules[start % self.tie_rules.len()];
        let mut cell = explorer.awake(self.starts[start]);
        let (mut heading, mut steps, mut total) = (Direction::Up, 0, 0);
        for _ in 0..places {
            if explorer.unexplored(cell) == 0 {
                let arrival = explorer.nearest(cell, tie_rule, start + total as usize / 4)?;
                (cell, heading) = (arrival.cell, arrival.heading);
                steps += arrival.steps;
            }
            heading = self.door_table[heading as usize][usize::from(explorer.unexplored(cell))]?;
            cell = explorer.behind(cell, heading);
            explorer.enter(cell);
            steps += 1;
            total += steps.min(self.max_steps);
        }
        Some(f64::from(total) / places as f64)
    }
}
