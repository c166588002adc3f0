//! Showing the viewer's pages.

use axum::Router;
use labyrinth_daedalus::server::listen;
use tokio_util::sync::CancellationToken;

use crate::system;
use crate::terminal::{note, say};

/// Opens `url` in the user's browser, without waiting for it. `BROWSER=none` turns this off.
pub(crate) fn open(url: String) {
    if std::env::var_os("BROWSER").is_some_and(|browser| browser == "none") {
        return;
    }
    // Some launchers return only when the browser is closed.
    std::thread::spawn(move || {
        if open::that(&url).is_err() {
            note(format_args!("note: no browser could be opened: visit {url}"));
        }
    });
}

/// Serves `pages` on loopback until Ctrl-C. Call it inside [`system::block_on`].
pub(crate) async fn show(pages: Router, port: u16) -> anyhow::Result<()> {
    show_at(pages, port, "").await
}

/// Like [`show`], and opens them at `path`.
pub(crate) async fn show_at(pages: Router, port: u16, path: &str) -> anyhow::Result<()> {
    let (listener, interruption) = (system::bind("127.0.0.1", port)?, system::interruption()?);
    let url = format!("http://{}{path}", listener.local_addr()?);
    say!("Showing {url} until Ctrl-C")?;
    open(url);
    tokio::select! {
        () = listen(listener, pages, CancellationToken::new()) => {}
        () = interruption => {}
    }
    Ok(())
}
