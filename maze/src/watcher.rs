//! Who follows a construction.

use crate::Event;

pub(crate) trait Watcher {
    /// False where nobody wants events, so that the compiler drops the work of making them.
    const PRESENT: bool;

    fn see(&mut self, _: Event) {}

    /// Called for each wall that is opened or raised.
    fn tally(&mut self) {}
}

/// Wants no events, and only counts the walls to tell how far a long job has come.
pub(crate) struct Unwatched<'a> {
    walls: usize,
    progress: &'a mut dyn FnMut(usize),
}

impl<'a> Unwatched<'a> {
    const WALLS_A_REPORT: usize = 1 << 16;

    pub(crate) fn new(progress: &'a mut dyn FnMut(usize)) -> Self {
        Self { walls: 0, progress }
    }
}

impl Watcher for Unwatched<'_> {
    const PRESENT: bool = false;

    #[inline(always)]
    fn tally(&mut self) {
        self.walls += 1;
        if self.walls.is_multiple_of(Self::WALLS_A_REPORT) {
            std::hint::cold_path();
            (self.progress)(self.walls);
        }
    }
}

pub(crate) type Watched<'a> = &'a mut dyn FnMut(Event);

impl Watcher for Watched<'_> {
    const PRESENT: bool = true;

    fn see(&mut self, event: Event) {
        self(event);
    }
}
