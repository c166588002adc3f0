//! Building a maze or a game from an algorithm, a size and a seed.

use crate::algorithms::Placement;
use crate::braid::braid;
use crate::builder::Builder;
use crate::observer::{EventObserver, Observer, ProgressObserver};
use crate::{Algorithm, Event, Maze, Puzzle, Rng, Seed, Size};

/// How to build a maze. The same spec and seed always give the same maze.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MazeSpec {
    algorithm: Algorithm,
    size: Size,
    braid: f64,
}

impl MazeSpec {
    /// A maze of this algorithm and size, without braiding.
    pub const fn new(algorithm: Algorithm, size: Size) -> Self {
        Self { algorithm, size, braid: 0.0 }
    }

    /// Also opens this share of the dead ends into loops. The share is clamped to between 0 and 1.
    #[must_use]
    pub const fn braided(self, share: f64) -> Self {
        Self { braid: share.max(0.0).min(1.0), ..self }
    }

    /// The algorithm.
    pub const fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The size.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The share of dead ends that are opened.
    pub const fn braid(&self) -> f64 {
        self.braid
    }

    /// Whether there is always exactly one route between two rooms.
    pub fn is_loop_free(&self) -> bool {
        self.algorithm.is_loop_free() && self.braid == 0.0
    }

    /// The walls alone. They are those of [`puzzle`](Self::puzzle) for the same seed.
    pub fn maze(&self, seed: Seed) -> Maze {
        self.maze_with_progress(seed, |_| ())
    }

    /// The walls, with a start and a treasure in another room, if there is another.
    pub fn puzzle(&self, seed: Seed) -> Puzzle {
        self.puzzle_with_progress(seed, |_| ())
    }

    /// Builds the same walls as [`maze`](Self::maze), and calls `on_event` with each change as it is made.
    ///
    /// ```
    /// use labyrinth_maze::{Event, MazeSpec, Seed, Size};
    ///
    /// let mut doors = 0;
    /// let spec = MazeSpec::new("wilson".parse()?, Size::new(4, 3)?);
    /// spec.watch(Seed::new(7), |event| doors += usize::from(matches!(event, Event::Opened(..))));
    /// assert_eq!(doors, 11);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn watch(&self, seed: Seed, mut on_event: impl FnMut(Event)) -> Maze {
        self.build_with::<EventObserver>(
            &mut seed.rng(),
            &mut on_event,
            self.algorithm.carve_fns().with_events,
        )
    }

    /// [`maze`](Self::maze), calling `progress` now and then with the rough number of rooms that are done.
    pub fn maze_with_progress(&self, seed: Seed, progress: impl FnMut(usize)) -> Maze {
        self.build(&mut seed.rng(), progress)
    }

    /// [`puzzle`](Self::puzzle), calling `progress` now and then with the rough number of rooms that are done.
    pub fn puzzle_with_progress(&self, seed: Seed, progress: impl FnMut(usize)) -> Puzzle {
        let rng = &mut seed.rng();
        self.hide_treasure(self.build(rng, progress), rng)
    }

    fn hide_treasure(&self, maze: Maze, rng: &mut Rng) -> Puzzle {
        let size = self.size;
        let dead_end = match self.algorithm.placement() {
            Placement::Fair => None,
            Placement::DeadEnd => rng.pick(size.rooms().filter(|&room| maze.walls(room).doors().len() == 1)),
        };
        let treasure = dead_end.unwrap_or_else(|| size.room(rng.below(size.area())));
        let offset = 1 + rng.below((size.area() - 1).max(1));
        let start = size.room((size.index(treasure) + offset) % size.area());
        Puzzle::connected(maze, start, treasure)
    }

    fn build(&self, rng: &mut Rng, mut progress: impl FnMut(usize)) -> Maze {
        let mut report = |walls: usize| progress(walls.min(self.size.area()));
        self.build_with(rng, ProgressObserver::new(&mut report), self.algorithm.carve_fns().with_progress)
    }

    fn build_with<O: Observer>(&self, rng: &mut Rng, observer: O, carve: fn(&mut Builder<O>)) -> Maze {
        let mut builder = Builder::new(self.size, rng, observer);
        carve(&mut builder);
        if self.braid > 0.0 {
            braid(&mut builder, self.braid);
        }
        builder.finish()
    }
}
