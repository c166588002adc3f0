//! Splitting the lines of a grid into symbols.

use super::block::is_outer_wall;
use super::symbols::SymbolGrid;
use crate::formats::ParseError;
use crate::formats::lines::Line;

pub(super) fn split(rows: &[Line]) -> Result<SymbolGrid, ParseError> {
    let separates =
        |separator: char| rows.iter().take(2).all(|row| row.text.trim_start().contains(separator));
    if let Some(separator) = [',', ';', '\t'].into_iter().find(|&separator| separates(separator)) {
        split_csv(rows, separator)
    } else if separates(' ') && is_spaced_numbers(rows) {
        let mut grid = SymbolGrid::new("numbers", rows[0].number);
        for &row in rows {
            add_row(&mut grid, row, without_brackets(row.text).split_whitespace())?;
        }
        Ok(grid)
    } else if let Some(narrow) = with_narrow_floor(rows) {
        let rows = rows.iter().zip(&narrow).map(|(&row, text)| Line { text, raw: text, ..row });
        split_characters(&rows.collect::<Vec<_>>())
    } else {
        split_characters(rows)
    }
}

/// Symbols such as emoji are as wide as two spaces. If the rows only fit that way, these are the rows with one
/// space for each two.
fn with_narrow_floor(rows: &[Line]) -> Option<Vec<String>> {
    let length = |text: &str| text.chars().count();
    let top = rows[0].text;
    if top.is_ascii() || rows.iter().all(|row| length(row.text) <= length(top)) {
        return None;
    }
    let is_wide = |row: &Line| row.text.split("  ").all(|part| !part.contains(|tile: char| tile.is_ascii()));
    let narrow: Vec<String> = rows.iter().map(|row| row.text.replace("  ", " ")).collect();
    let width = length(&narrow[0]);
    let fitting = narrow.iter().filter(|row| length(row) == width).count();
    (rows.iter().all(is_wide) && fitting + 2 >= rows.len() && 2 * fitting > rows.len()).then_some(narrow)
}

fn add_row<'a>(
    grid: &mut SymbolGrid,
    row: Line,
    mut fields: impl Iterator<Item = &'a str>,
) -> Result<(), ParseError> {
    fields
        .try_for_each(|field| grid.push_field(field))
        .and_then(|()| grid.end_row())
        .map_err(|cause| row.error(cause))
}

/// The fields of a row that is printed as a list.
fn without_brackets(row: &str) -> &str {
    let list = row.trim().trim_end_matches(',').strip_prefix(['[', '{', '(']);
    list.and_then(|list| list.strip_suffix([']', '}', ')'])).unwrap_or(row)
}

fn split_csv(rows: &[Line], separator: char) -> Result<SymbolGrid, ParseError> {
    let fields = |row: Line<'_>| -> Vec<String> {
        without_brackets(row.raw)
            .split(separator)
            .map(|field| field.trim_matches([' ', '"']).to_owned())
            .collect()
    };
    // pandas and spreadsheets number the columns, and leave an empty field above the numbers of the rows.
    let first = fields(rows[0]);
    let has_row_numbers = first[0].is_empty() && is_numbering(&first[1..]);
    let has_header = rows.len() > 1 && (has_row_numbers || is_numbering(&first));
    let rows = &rows[usize::from(has_header)..];
    // Empty fields at the end are floor if the grid has such fields elsewhere too.
    let is_padded = rows.iter().all(|row| row.raw.trim_end_matches(' ').ends_with(separator));

    let mut grid = SymbolGrid::new("CSV", rows[0].number);
    for &row in rows {
        let text = without_brackets(row.raw);
        let text = if is_padded && !first[..first.len() / 2].contains(&String::new()) {
            row.text.trim_end_matches(separator)
        } else {
            text
        };
        add_row(&mut grid, row, text.split(separator).skip(usize::from(has_row_numbers)))?;
    }
    Ok(grid)
}

/// Whether the fields count upward from 0 or 1.
fn is_numbering(fields: &[String]) -> bool {
    let counts_from = |first: usize| (first..).zip(fields).all(|(number, field)| field.parse() == Ok(number));
    fields.len() >= 3 && (counts_from(0) || counts_from(1))
}

/// Whether spaces separate numbers. They may instead be the floor between walls of `1`.
fn is_spaced_numbers(rows: &[Line]) -> bool {
    let is_field = |field: &str| field.len() == 1 || field.parse::<f64>().is_ok();
    let is_other_digit = |character: char| character.is_ascii_digit() && character != '1';
    let mut sample = rows.iter().take(3).map(|row| without_brackets(row.text));
    sample.clone().all(|row| row.split_whitespace().all(is_field))
        && sample.any(|row| row.contains(is_other_digit))
}

fn split_characters(rows: &[Line]) -> Result<SymbolGrid, ParseError> {
    let length = |text: &str| text.chars().filter(|&character| character != '\u{fe0f}').count();
    let indent_of = |row: &Line| row.text.len() - row.text.trim_start_matches([' ', '\t']).len();
    let indent = rows.iter().filter(|row| !row.is_blank()).map(indent_of).min().unwrap_or(0);
    let unindented = || rows.iter().map(|row| row.text.get(indent..).unwrap_or(""));
    let is_spaced = unindented().all(|row| row.chars().skip(1).step_by(2).all(|character| character == ' '))
        && unindented().next().is_some_and(|row| row.len() >= 5 && !row.contains("  "));
    let has_space_floor = if is_spaced {
        unindented().any(|row| row.contains("  "))
    } else {
        unindented().any(|row| row.is_empty() || row.contains(char::is_whitespace))
    };
    let (top, bottom) = (rows[0], rows[rows.len() - 1]);
    let has_left_wall = 3 * rows.iter().filter(|&row| indent_of(row) == indent).count() >= 2 * rows.len();
    let is_full_wall = |row: Line| is_outer_wall(row) && indent_of(&row) == indent;
    let has_outer_wall =
        is_full_wall(top) && is_full_wall(bottom) && has_left_wall && length(top.text) == length(bottom.text);

    // Without an outer wall, the spaces around a row are floor too.
    let keeps_spaces = has_space_floor && !has_outer_wall && !is_spaced;
    let is_untrimmed = keeps_spaces && rows.iter().all(|row| length(row.raw) == length(rows[0].raw));
    let texts: Vec<&str> = match (keeps_spaces, is_untrimmed) {
        (true, true) => rows.iter().map(|row| row.raw).collect(),
        (true, false) => rows.iter().map(|row| row.text).collect(),
        (false, _) => unindented().collect(),
    };
    // Editors trim spaces from the end of a line, so a row may be shorter than the grid.
    let padded_width = match (has_space_floor, has_outer_wall) {
        (false, _) => 0,
        (true, true) => length(texts[0]),
        (true, false) => texts.iter().map(|text| length(text)).max().unwrap_or(0),
    };

    let mut grid = SymbolGrid::new(SymbolGrid::TEXT, rows[0].number);
    for (row, text) in rows.iter().zip(texts) {
        if text.contains('\t') && row.text.trim_start().contains('\t') {
            return Err(row.error("the row has a tab, whose width is not clear: replace it with spaces"));
        }
        grid.push_characters(text).map_err(|cause| row.error(cause))?;
        if grid.pad_row(padded_width) && has_outer_wall {
            if length(row.raw) < indent + padded_width {
                grid.short_rows.push((grid.height() - 1, row.number));
            } else {
                grid.keeps_spaces = true;
            }
        }
        grid.end_row().map_err(|cause| row.error(cause))?;
    }
    if is_spaced {
        grid.merge_columns(2);
    }
    Ok(grid)
}
