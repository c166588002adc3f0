//! Drawings: 2H+1 lines of 4W+1 characters. Lines of posts and walls alternate with lines of rooms.

mod read;
mod write;

pub(super) use read::READER;
pub(super) use write::{write_text, write_unicode};
