//! One page for each entry of a tournament, to hand to its author.

mod content;
mod file_names;

use std::path::{Path, PathBuf};

use labyrinth_arena::tournament::Results;
use labyrinth_rules::Role;

use super::output::{Output, PublishError};
use super::page::{Document, Page};
use super::resources::Resources;
use content::Feedback;

/// Writes one page for each entry into `folder`, and returns their paths. A page is a single file that
/// needs no other. It holds the entry's own results and logs, and nothing that another entry printed.
///
/// Earlier such pages are replaced, and all other files stay. If writing fails, or the future is
/// dropped, the folder stays as it was.
pub async fn write_feedback(
    results: &Results,
    title: &str,
    folder: &Path,
) -> Result<Vec<PathBuf>, PublishError> {
    let report = results.report().await?;
    let resources = Resources::inline(&Page::REPLAY.script());
    let mut output = Output::new(folder, |name, head| head.contains(&format!("\"{}\"", generator(name))))?;
    let mut paths = Vec::new();
    for (side, standings) in [(Role::Icarus, &report.icarus), (Role::Daedalus, &report.daedalus)] {
        let names: Vec<_> = standings.iter().map(|standing| standing.name.as_str()).collect();
        for (standing, file) in standings.iter().zip(file_names::for_entries(side, &names)) {
            let feedback = Feedback::read(results, &report, title, side, standing).await?;
            let document = Document {
                title: &standing.name,
                generator: &generator(&file),
                resources: &resources,
                has_script: feedback.has_replay(),
                links: Vec::new(),
                body: feedback.to_string(),
            };
            output.write(&file, &document.to_string())?;
            paths.push(folder.join(file));
        }
    }
    output.finish(&[String::new()])?;
    Ok(paths)
}

/// It holds the file's name, so that a copy under another name is the user's own file.
fn generator(file: &str) -> String {
    format!("Labyrinth feedback {file}")
}
