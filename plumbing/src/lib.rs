//! What every part of Labyrinth needs, and what has nothing to do with mazes.

mod replace;
mod text;

use std::error::Error;

pub use replace::{Replacement, replace_file};
pub use text::{decode_text, one_line, printable, read_text};

/// The last error in the chain of sources. Its message is the most concrete one.
pub fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a (dyn Error + 'static) {
    error.source().map_or(error, root_cause)
}

/// The messages of an error and of its chain of sources, with colons between them.
///
/// Some errors quote their source. Such a source is not given twice.
pub fn with_causes(error: &(dyn Error + 'static)) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |&cause| cause.source()) {
        let message = cause.to_string();
        if !text.ends_with(&message) {
            text += &format!(": {message}");
        }
    }
    text
}
