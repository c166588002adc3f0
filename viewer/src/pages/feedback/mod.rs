//! One page for each entry of a tournament, to hand to its author.

mod content;
mod file_names;
mod games;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use labyrinth_arena::course::{Moment, Platform};
use labyrinth_arena::tournament::Results;
use labyrinth_rules::Role;

use super::output::{Output, PublishError};
use super::page::{Document, Page};
use super::resources::Resources;
use content::Feedback;

/// What [`write_feedback`] has done.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct WrittenFeedback {
    /// The paths of the pages.
    pub pages: Vec<PathBuf>,
    /// The names of the students who got no page, because the platform could not tell whose it is.
    pub unreachable: Vec<String>,
    /// The last deadline, if it is still to come. The pages then replay no game, since all bots meet the same mazes.
    pub open_until: Option<Moment>,
}

/// Writes a page for each entry that has an author into `folder`. A page is a single file that needs no
/// other. It holds the entry's own points, results and logs, and nothing that another entry printed.
/// With a `platform`, each student gets a copy under the name by which that platform hands it out.
///
/// Earlier such pages are replaced, and all other files stay. If writing fails, or the future is
/// dropped, the folder stays as it was.
pub async fn write_feedback(
    results: &Results,
    title: &str,
    folder: &Path,
    platform: Option<Platform>,
) -> Result<WrittenFeedback, PublishError> {
    let (report, book) = (results.report().await?, results.grades().await?);
    let resources = Resources::inline(&Page::REPLAY.script());
    let mut output = Output::new(folder, |name, head| head.contains(&format!("\"{}\"", generator(name))))?;
    let last_deadline =
        book.grades.iter().filter_map(|grade| grade.deadline).max_by_key(|deadline| deadline.unix());
    let open_until =
        last_deadline.filter(|deadline| Moment::from(SystemTime::now()).unix() <= deadline.unix());
    let mut written = WrittenFeedback { open_until, ..WrittenFeedback::default() };
    for (side, standings) in [(Role::Icarus, &report.icarus), (Role::Daedalus, &report.daedalus)] {
        let names: Vec<_> = standings.iter().map(|standing| standing.name.as_str()).collect();
        for (standing, own_file) in standings.iter().zip(file_names::for_entries(side, &names)) {
            let grades =
                book.grades.iter().filter(|grade| grade.role == Some(side) && grade.entry == standing.name);
            let Some(grade) = grades.clone().next() else { continue };
            let mut files = vec![own_file];
            if let Some(platform) = platform {
                files.clear();
                for student in grades.map(|grade| &grade.student) {
                    match file_names::for_platform(platform, side, student) {
                        Some(file) => files.push(file),
                        None => written.unreachable.push(student.name.clone()),
                    }
                }
            }
            let mut feedback =
                Feedback::read(results, &report, title, (side, standing), (grade, book.out_of)).await?;
            if open_until.is_some() {
                feedback.hide_games();
            }
            for file in files {
                let document = Document {
                    title: &standing.name,
                    generator: &generator(&file),
                    resources: &resources,
                    has_script: feedback.has_replay(),
                    links: Vec::new(),
                    body: feedback.to_string(),
                };
                output.write(&file, &document.to_string())?;
                written.pages.push(folder.join(file));
            }
        }
    }
    if let Some(platform) = platform.filter(|_| written.pages.is_empty()) {
        return Err(PublishError::NoRecipients(platform));
    }
    output.finish(&[String::new()])?;
    Ok(written)
}

/// It holds the file's name, so that a copy under another name is the user's own file.
fn generator(file: &str) -> String {
    format!("Labyrinth feedback {file}")
}
