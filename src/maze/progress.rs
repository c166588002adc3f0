//! Progress of the jobs that take long enough to need it.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::terminal;

const TICK: Duration = Duration::from_millis(200);
/// Less work than this is over before a bar could be read.
pub(super) const MIN_ROOMS: u64 = 1_000_000;

pub(super) fn rooms(total: u64) -> ProgressBar {
    if total < MIN_ROOMS {
        return ProgressBar::hidden();
    }
    let bar = terminal::progress(total, "rooms");
    bar.enable_steady_tick(TICK);
    bar
}

/// For a job that can't tell how far it has come.
pub(super) fn busy(activity: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg}, {elapsed}").expect("the template is valid");
    let spinner = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(TICK);
    spinner.with_message(activity)
}
