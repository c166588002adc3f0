//! A rectangle of symbols, before it is known which of them are walls.

use crate::formats::ParseError;
use crate::{Room, Size};

/// A character or a field. One ASCII character stands for itself, and anything else has a number from 128.
pub(super) type Symbol = u8;

const FIRST_NAMED: usize = 128;
/// Text may draw a tile up to this many characters wide.
pub(super) const MAX_TILE_WIDTH: usize = 3;

pub(super) struct SymbolGrid {
    /// What the file is, such as `CSV`.
    pub(super) layout: &'static str,
    pub(super) first_line: usize,
    pub(super) width: usize,
    /// Row by row from the top.
    pub(super) cells: Vec<Symbol>,
    /// The index and the line of each row that ended before the right outer wall.
    pub(super) short_rows: Vec<(usize, usize)>,
    /// Whether a row has a gap in the right outer wall, with spaces in it.
    pub(super) keeps_spaces: bool,
    names: Vec<String>,
    /// Where the row that is being added begins in `cells`.
    row_start: usize,
}

impl SymbolGrid {
    pub(super) const TEXT: &str = "text";

    pub(super) fn new(layout: &'static str, first_line: usize) -> Self {
        Self {
            layout,
            first_line,
            width: 0,
            cells: Vec::new(),
            short_rows: Vec::new(),
            keeps_spaces: false,
            names: Vec::new(),
            row_start: 0,
        }
    }

    pub(super) fn push_characters(&mut self, text: &str) -> Result<(), String> {
        if text.is_ascii() {
            self.cells.extend(text.bytes());
            return Ok(());
        }
        // The variation selector only asks for the emoji form of the character before it.
        for character in text.chars().filter(|&character| character != '\u{fe0f}') {
            let character = if character.is_whitespace() { ' ' } else { character };
            self.push_symbol(character.encode_utf8(&mut [0; 4]))?;
        }
        Ok(())
    }

    /// Adds a field of CSV or of an array. `1.0` and `true` are the same as `1`.
    pub(super) fn push_field(&mut self, field: &str) -> Result<(), String> {
        if field.len() == 1 {
            return self.push_symbol(field);
        }
        match field.trim_matches([' ', '"', '\'']) {
            "" => self.push_symbol(" "),
            word if word.eq_ignore_ascii_case("true") => self.push_symbol("1"),
            word if word.eq_ignore_ascii_case("false") => self.push_symbol("0"),
            word => match word.parse::<f64>() {
                Ok(number) if number.abs() < 1e9 => self.push_symbol(&number.to_string()),
                _ => self.push_symbol(word),
            },
        }
    }

    fn push_symbol(&mut self, name: &str) -> Result<(), String> {
        let symbol = match self.symbol(name) {
            Some(symbol) => symbol,
            None => {
                let symbol = Symbol::try_from(FIRST_NAMED + self.names.len())
                    .map_err(|_| "the grid has too many different symbols to be a maze")?;
                self.names.push(name.to_owned());
                symbol
            }
        };
        self.cells.push(symbol);
        Ok(())
    }

    /// Fills the current row with spaces up to `width`. Returns whether it was shorter.
    pub(super) fn pad_row(&mut self, width: usize) -> bool {
        let length = self.cells.len();
        self.cells.resize(length.max(self.row_start + width), b' ');
        self.cells.len() > length
    }

    /// Ends the current row, which must be as long as the first.
    pub(super) fn end_row(&mut self) -> Result<(), String> {
        let length = self.cells.len() - self.row_start;
        if self.row_start == 0 {
            self.width = length;
        }
        self.row_start = self.cells.len();
        if length == 0 {
            return Err("the row has no tiles".to_owned());
        }
        if length != self.width {
            return Err(format!("the row has {length} tiles, but the first row has {}", self.width));
        }
        if self.width > MAX_TILE_WIDTH * Size::MAX_SIDE as usize || self.height() > Size::MAX_SIDE as usize {
            return Err(format!("the grid is too large: width and height can be at most {}", Size::MAX_SIDE));
        }
        Ok(())
    }

    /// The number of complete rows.
    pub(super) fn height(&self) -> usize {
        self.cells.len() / self.width.max(1)
    }

    pub(super) fn size(&self) -> Result<Size, ParseError> {
        Size::new(self.width as u32, self.height() as u32).map_err(|error| self.error(error))
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> ParseError {
        ParseError::new(self.first_line, cause)
    }

    #[inline]
    pub(super) fn at(&self, tile: Room) -> Symbol {
        self.cells[tile.y as usize * self.width + tile.x as usize]
    }

    pub(super) fn symbol(&self, name: &str) -> Option<Symbol> {
        match name.as_bytes() {
            &[ascii] => Some(ascii),
            _ => {
                self.names.iter().position(|known| known == name).map(|index| (FIRST_NAMED + index) as Symbol)
            }
        }
    }

    pub(super) fn name(&self, symbol: Symbol) -> String {
        match usize::from(symbol).checked_sub(FIRST_NAMED) {
            Some(index) => self.names[index].clone(),
            None => char::from(symbol).to_string(),
        }
    }

    /// The symbols that occur, with their counts, the most frequent first.
    pub(super) fn counts(&self) -> Vec<(Symbol, usize)> {
        let mut counts = [0; 256];
        self.cells.iter().for_each(|&symbol| counts[usize::from(symbol)] += 1);
        let mut found: Vec<_> = (0..=Symbol::MAX).zip(counts).filter(|&(_, count)| count > 0).collect();
        found.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        found
    }

    /// Makes one tile of each `width` characters in a row. The rarest among them is kept, since it may be a
    /// mark, but never a space.
    pub(super) fn merge_columns(&mut self, width: usize) {
        let mut counts = [0; 256];
        self.counts().into_iter().for_each(|(symbol, count)| counts[usize::from(symbol)] = count);
        counts[usize::from(b' ')] = usize::MAX;
        let rarest = |tile: &[Symbol]| tile.iter().copied().min_by_key(|&symbol| counts[usize::from(symbol)]);
        self.cells =
            self.cells.chunks(self.width).flat_map(|row| row.chunks(width)).filter_map(rarest).collect();
        self.width = self.width.div_ceil(width);
    }
}
