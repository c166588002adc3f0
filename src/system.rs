//! What the commands need of the operating system.

use std::io;
use std::net::ToSocketAddrs;

use anyhow::Context;
use tokio::net::TcpListener;

/// Runs `task` on this thread. Waking a second thread would take as long as a move does.
pub(crate) fn block_on<T>(task: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    allow_many_connections();
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(task)
}

/// Opens a port. Call it inside [`block_on`].
pub(crate) fn bind(host: &str, port: u16) -> anyhow::Result<TcpListener> {
    let addresses =
        (host, port).to_socket_addrs().with_context(|| format!("{host:?} is no address to listen on"))?;
    // The bots of 2015 connect to 127.0.0.1, so `localhost` must not mean ::1 alone.
    let address = addresses
        .min_by_key(|address| address.is_ipv6())
        .with_context(|| format!("{host:?} has no address"))?;
    labyrinth_daedalus::server::bind(address)
        .with_context(|| format!("can't listen on {address} (choose another --port, or 0 for a free one)"))
}

/// Catches Ctrl-C and SIGTERM from this call on. The future ends at the first.
#[cfg(unix)]
pub(crate) fn interruption() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    // In a task of its own, so that the signals are not polled at every move.
    let caught = tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    });
    Ok(async { drop(caught.await) })
}

/// Catches Ctrl-C. The future ends at the first.
#[cfg(not(unix))]
pub(crate) fn interruption() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

/// The usual soft limit of 1,024 open files is too low for a connection from each session.
pub(crate) fn allow_many_connections() {
    #[cfg(unix)]
    {
        use nix::sys::resource::{Resource, getrlimit, setrlimit};
        if let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
            let _ = setrlimit(Resource::RLIMIT_NOFILE, soft.max(hard.min(10_240)), hard);
        }
    }
}
