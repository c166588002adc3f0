//! The lines and cells of a CSV, and its headings.

pub(super) const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

pub(super) struct Line {
    /// Counted from 1, as an editor shows it.
    pub(super) number: u64,
    pub(super) cells: Vec<String>,
}

impl Line {
    /// Empty if the line is too short.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// The lines that are not empty. Each line of `text` must end with a plain line feed.
pub(super) fn split(text: &str, delimiter: u8) -> Vec<Line> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut lines = Vec::new();
    for record in reader.from_reader(text.as_bytes()).into_records().flatten() {
        let Some(position) = record.position() else { continue };
        // The position is that of the blank lines above the record, if there are any.
        let blank_lines =
            text.as_bytes()[position.byte() as usize..].iter().take_while(|&&byte| byte == b'\n');
        if record.iter().any(|cell| !cell.is_empty()) {
            let cells = record.iter().map(str::to_owned).collect();
            lines.push(Line { number: position.line() + blank_lines.count() as u64, cells });
        }
    }
    lines
}

/// A heading in lower case, without spaces and punctuation.
pub(super) fn simplified(heading: &str) -> String {
    heading.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Numbers the headings that are empty or repeated, so that no column is lost.
pub(super) fn distinct(headings: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for (index, heading) in headings.iter().enumerate() {
        names.push(match heading.is_empty() || headings[..index].contains(heading) {
            true => format!("column {} {heading}", index + 1).trim_end().to_owned(),
            false => heading.clone(),
        });
    }
    names
}
