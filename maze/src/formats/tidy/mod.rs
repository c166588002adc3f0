//! Removing what terminals, editors and people add to the lines of a maze. Each line keeps its number.

mod margins;
mod numbering;
mod terminal;

use std::borrow::Cow;

use super::ParseError;
use super::lines::Lines;

/// The numbers of some lines, in order, each with its new text.
type Edits = Vec<(usize, String)>;

/// The text without those additions, and notes on what was removed.
pub(super) fn tidy(text: &str) -> Result<(Cow<'_, str>, Vec<String>), ParseError> {
    let mut text = terminal::without_colour_codes(text)?;
    let numbered = numbering::remove(&text);
    apply(&mut text, numbered);
    let with_tabs = terminal::expand_tabs(&text);
    apply(&mut text, with_tabs);
    let (with_margins, first) = margins::remove(&text)?;
    apply(&mut text, with_margins);
    let note =
        first.map(|line| format!("line {line} has text beside the outer wall, which is not read as tiles"));
    Ok((text, Vec::from_iter(note)))
}

fn apply(text: &mut Cow<str>, edits: Edits) {
    if edits.is_empty() {
        return;
    }
    let (mut edits, mut edited) = (edits.iter().peekable(), String::with_capacity(text.len()));
    for line in Lines::new(text) {
        edited += edits.next_if(|(number, _)| *number == line.number).map_or(line.raw, |(_, new)| new);
        edited.push('\n');
    }
    *text = edited.into();
}
