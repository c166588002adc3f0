//! Showing the viewer's pages.

use crate::terminal::note;

/// Opens `url` in the user's browser, without waiting for it.
pub(crate) fn open(url: String) {
    // Some launchers return only when the browser is closed.
    std::thread::spawn(move || {
        if open::that(&url).is_err() {
            note(format_args!("note: no browser could be opened: visit {url}"));
        }
    });
}
