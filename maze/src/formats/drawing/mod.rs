//! Drawings in which walls lie between the rooms, made of `+-|` or of box characters.

mod block;
mod glyph;
mod lattice;
mod micromouse;
mod read;
mod write;

pub(super) use block::is_wall_line;
pub(super) use read::READER;
pub(super) use write::{write_text, write_unicode};
