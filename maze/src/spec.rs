//! From a construction, a size and a seed to a maze or a game.

use crate::braid::braid;
use crate::constructions::Placement;
use crate::site::Site;
use crate::watcher::{Unwatched, Watched, Watcher};
use crate::{Algorithm, Event, Maze, Puzzle, Rng, Seed, Size};

/// How to build a maze. The same recipe and seed always give the same maze.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MazeSpec {
    construction: Algorithm,
    size: Size,
    braid: f64,
}

impl MazeSpec {
    /// The plain construction at this size.
    pub const fn new(construction: Algorithm, size: Size) -> Self {
        Self { construction, size, braid: 0.0 }
    }

    /// Also opens this share of the dead ends into loops. The share is held between 0 and 1.
    #[must_use]
    pub const fn braided(self, share: f64) -> Self {
        Self { braid: share.max(0.0).min(1.0), ..self }
    }

    /// The construction.
    pub const fn algorithm(&self) -> Algorithm {
        self.construction
    }

    /// The size.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The share of dead ends that are opened.
    pub const fn braid(&self) -> f64 {
        self.braid
    }

    /// Whether there is always exactly one way between two rooms.
    pub fn is_loop_free(&self) -> bool {
        self.construction.is_loop_free() && self.braid == 0.0
    }

    /// The walls alone. They are those of [`puzzle`](Self::puzzle) for the same seed.
    pub fn maze(&self, seed: Seed) -> Maze {
        self.maze_with_progress(seed, |_| ())
    }

    /// The walls, with a start and a treasure in another room, if there is another.
    pub fn puzzle(&self, seed: Seed) -> Puzzle {
        self.puzzle_with_progress(seed, |_| ())
    }

    /// Builds the same walls as [`maze`](Self::maze), and shows `watcher` each change as it is made.
    ///
    /// ```
    /// use labyrinth_maze::{Event, MazeSpec, Seed, Size};
    ///
    /// let mut doors = 0;
    /// let recipe = MazeSpec::new("wilson".parse()?, Size::new(4, 3)?);
    /// recipe.watch(Seed::new(7), |event| doors += usize::from(matches!(event, Event::Opened(..))));
    /// assert_eq!(doors, 11);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn watch(&self, seed: Seed, mut watcher: impl FnMut(Event)) -> Maze {
        self.build_with::<Watched>(&mut seed.rng(), &mut watcher, self.construction.carver().watched)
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
        let dead_end = match self.construction.placement() {
            Placement::Fair => None,
            Placement::DeadEnd => rng.pick(size.rooms().filter(|&room| maze.walls(room).doors().len() == 1)),
        };
        let treasure = dead_end.unwrap_or_else(|| size.room(rng.below(size.area())));
        let onward = 1 + rng.below((size.area() - 1).max(1));
        let start = size.room((size.index(treasure) + onward) % size.area());
        Puzzle::connected(maze, start, treasure)
    }

    fn build(&self, rng: &mut Rng, mut progress: impl FnMut(usize)) -> Maze {
        let mut report = |walls: usize| progress(walls.min(self.size.area()));
        self.build_with(rng, Unwatched::new(&mut report), self.construction.carver().unwatched)
    }

    fn build_with<W: Watcher>(&self, rng: &mut Rng, watcher: W, carve: fn(&mut Site<W>)) -> Maze {
        let mut site = Site::new(self.size, rng, watcher);
        carve(&mut site);
        if self.braid > 0.0 {
            braid(&mut site, self.braid);
        }
        site.finish()
    }
}
