//! The data of pages that have no server. `static-data.js` reads it.
//!
//! Each piece has a name. It is either embedded in the page, or in the file `data/{name}.js`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::replay::GameRow;

pub(super) const STANDINGS: &str = "standings";
/// Sites that are already published have a file of this name, which a new site must replace.
pub(super) const CATALOGUE: &str = "runs";
/// Only ever embedded.
pub(super) const VERSION: &str = "version";

/// Every data file begins like this, also those of earlier releases.
pub(super) const FILE_PREFIX: &str = "document.currentScript.data = ";

/// The list of one pairing's games. The games themselves are stored in chunks.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameIndex {
    pub(super) rows: Vec<GameRow>,
    /// The number of the first game in each chunk.
    pub(super) chunk_starts: Vec<u64>,
}

#[derive(Default)]
pub(super) struct EmbeddedData(BTreeMap<String, Value>);

impl EmbeddedData {
    pub(super) fn insert(&mut self, name: &str, data: &impl Serialize) {
        self.0.insert(name.to_owned(), serde_json::json!(data));
    }

    /// JSON without any `<`, so that no name or log can end the `<script>` element around it.
    pub(super) fn to_script_json(&self) -> String {
        serde_json::json!(self.0).to_string().replace('<', "\\u003c")
    }
}

/// A data file is a script, since a page that is opened from disk can't fetch JSON.
pub(super) fn file_content(data: &impl Serialize, version: &str) -> String {
    let json = serde_json::to_string(data).expect("every key is a string or a number");
    format!("{FILE_PREFIX}{json};\ndocument.currentScript.version = \"{version}\";\n")
}

pub(super) fn index_name(pairing: i64) -> String {
    format!("{pairing}/index")
}

pub(super) fn logs_name(pairing: i64) -> String {
    format!("{pairing}/logs")
}

pub(super) fn chunk_name(pairing: i64, first_game: u64) -> String {
    format!("{pairing}/{first_game}")
}

/// Whether `name` has one of the forms above.
pub(super) fn is_name(name: &str) -> bool {
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    match name.split_once('/') {
        Some((pairing, part)) => is_number(pairing) && (matches!(part, "index" | "logs") || is_number(part)),
        None => matches!(name, STANDINGS | CATALOGUE),
    }
}
