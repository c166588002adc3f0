//! Running async code from synchronous code.

use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::{io, panic, thread};

use crate::program::placement;

/// Runs a task on a runtime with one thread, where a move costs least: waking a second thread takes
/// longer than the move itself. The thread is new, so this also works inside another runtime.
pub(crate) fn block_on<F: Future<Output: Send>>(task: impl FnOnce() -> F + Send) -> io::Result<F::Output> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, || Ok(new()?.block_on(task())))?;
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

/// Like [`block_on`], on this thread and with one system call less for each message: Tokio polls the sockets
/// before every turn of its main future, but not before every turn of a task.
pub(crate) fn run_as_task<F: Future<Output: Send> + Send + 'static>(task: F) -> io::Result<F::Output> {
    let runtime = new()?;
    Ok(runtime.block_on(runtime.spawn(task))?)
}

/// Runs a task that yields but never waits, without the cost of a runtime. There is no output if it `is_stopped`.
pub(crate) fn poll_until<F: Future>(task: F, is_stopped: impl Fn() -> bool) -> Option<F::Output> {
    let (mut task, mut context) = (pin!(task), Context::from_waker(Waker::noop()));
    while !is_stopped() {
        if let Poll::Ready(output) = task.as_mut().poll(&mut context) {
            return Some(output);
        }
    }
    None
}

fn new() -> io::Result<tokio::runtime::Runtime> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    placement::manage(&runtime);
    Ok(runtime)
}
