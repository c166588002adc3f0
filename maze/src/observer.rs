//! Following an algorithm while it builds, for animations and progress bars.

use crate::Event;

pub(crate) trait Observer {
    /// If false, the compiler removes the code that creates events.
    const WANTS_EVENTS: bool;

    fn event(&mut self, _: Event) {}

    /// Called for each wall that is removed or added.
    fn wall_changed(&mut self) {}
}

/// Counts the changed walls, and reports the count at intervals.
pub(crate) struct ProgressObserver<'a> {
    walls: usize,
    progress: &'a mut dyn FnMut(usize),
}

impl<'a> ProgressObserver<'a> {
    const WALLS_PER_REPORT: usize = 1 << 16;

    pub(crate) fn new(progress: &'a mut dyn FnMut(usize)) -> Self {
        Self { walls: 0, progress }
    }
}

impl Observer for ProgressObserver<'_> {
    const WANTS_EVENTS: bool = false;

    #[inline(always)]
    fn wall_changed(&mut self) {
        self.walls += 1;
        if self.walls.is_multiple_of(Self::WALLS_PER_REPORT) {
            std::hint::cold_path();
            (self.progress)(self.walls);
        }
    }
}

/// Passes every event to a function.
pub(crate) type EventObserver<'a> = &'a mut dyn FnMut(Event);

impl Observer for EventObserver<'_> {
    const WANTS_EVENTS: bool = true;

    fn event(&mut self, event: Event) {
        self(event);
    }
}
