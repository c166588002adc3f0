//! Keeps a thread of the arena on one core with its programs, while they answer quickly.
//!
//! The two sides take turns. Left alone, Linux gives each a core, and every move then has to wake one. On a virtual
//! machine that takes several times as long as the move. A program that thinks for longer gains nothing from sharing
//! a core, and may use threads, so it keeps all cores.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, Weak};
use std::time::Duration;

use labyrinth_sandbox::{Meter, SharedCore};
use tokio::runtime::Runtime;

/// Programs come to the shared core after this time with at least this many messages.
const APART: (Duration, u64) = (Duration::from_millis(10), 16);
/// They stay there as long as each such time has this many.
const TOGETHER: (Duration, u64) = (Duration::from_millis(50), 40);

thread_local! {
    /// Only a thread that runs [`manage`] has one.
    static PLACEMENT: RefCell<Option<Placement>> = const { RefCell::new(None) };
    static MESSAGES: Cell<u64> = const { Cell::new(0) };
}

#[derive(Default)]
struct Placement {
    core: SharedCore,
    programs: Vec<Weak<Meter>>,
}

/// From now on, places the programs that are started on this thread. `runtime` must run on this thread alone.
pub(crate) fn manage(runtime: &Runtime) {
    PLACEMENT.set(Some(Placement::default()));
    runtime.spawn(follow_messages());
}

async fn follow_messages() {
    let (mut window, mut needed) = APART;
    loop {
        tokio::time::sleep(window).await;
        if MESSAGES.take() >= needed {
            change(SharedCore::gather);
            (window, needed) = TOGETHER;
        } else {
            release();
            (window, needed) = APART;
        }
    }
}

/// Gives all cores back, so that a new program does not inherit a single one.
pub(super) fn release() {
    change(SharedCore::release);
}

/// Places this program too, for as long as its meter is kept.
pub(super) fn add(program: &Arc<Meter>) {
    // The next gathering then moves all programs, and not only the thread.
    release();
    PLACEMENT.with_borrow_mut(|placement| {
        if let Some(placement) = placement {
            placement.programs.retain(|program| program.strong_count() > 0);
            placement.programs.push(Arc::downgrade(program));
        }
    });
}

pub(super) fn count_message() {
    MESSAGES.set(MESSAGES.get() + 1);
}

fn change(action: fn(&mut SharedCore, &[Meter])) {
    PLACEMENT.with_borrow_mut(|placement| {
        if let Some(Placement { core, programs }) = placement {
            let running = programs.iter().filter_map(Weak::upgrade);
            action(core, &running.map(|meter| Meter::clone(&meter)).collect::<Vec<_>>());
        }
    });
}
