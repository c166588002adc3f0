//! A tournament's grades, and the versions of the hand-ins that earned them.

use std::io::{self, Write};

use clap::ValueEnum;
use labyrinth_arena::course::{GradeBook, Platform, Status};
use labyrinth_arena::tournament::Results;
use labyrinth_plumbing::one_line;

use crate::arena::output::print_table;
use crate::terminal::note;

/// The value of `--for`.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum PlatformFlag {
    Canvas,
    Moodle,
}

impl From<PlatformFlag> for Platform {
    fn from(flag: PlatformFlag) -> Self {
        match flag {
            PlatformFlag::Canvas => Self::Canvas,
            PlatformFlag::Moodle => Self::Moodle,
        }
    }
}

pub(super) fn print(book: &GradeBook, platform: Option<Platform>) -> anyhow::Result<()> {
    let text = match platform {
        Some(platform) => book.to_platform_csv(platform)?,
        None => book.to_csv(),
    };
    io::stdout().write_all(text.as_bytes())?;
    let with = |status| book.grades.iter().filter(move |grade| grade.status == status);
    let statuses = [Status::Graded, Status::Missing, Status::Failed, Status::Pending];
    let counts = statuses.into_iter().map(|status| (with(status).count(), status.word()));
    let counts: Vec<_> =
        counts.filter(|&(count, _)| count > 0).map(|(count, word)| format!("{count} {word}")).collect();
    if !counts.is_empty() {
        note(format_args!("Grades: {}", counts.join(", ")));
    }
    // A platform's file has no reasons, and a wrong path in the tournament file also looks like missing work.
    for grade in with(Status::Missing).chain(with(Status::Failed)).filter(|_| platform.is_some()) {
        note(format_args!("note: {:?} gets 0 points: {}", grade.entry, one_line(&grade.reason)));
    }
    if let Some(pending) = with(Status::Pending).next() {
        note(format_args!("note: {:?} has no points: {}", pending.entry, one_line(&pending.reason)));
    }
    let late = with(Status::Graded).filter(|grade| grade.days_late > 0 && grade.penalty == 0.0).count();
    if late > 0 {
        note(format_args!("note: {late} of them came late, which costs nothing without a `late_penalty`"));
    }
    Ok(())
}

pub(super) async fn print_versions(results: &Results) -> anyhow::Result<()> {
    let mut rows = Vec::new();
    for (role, name, version) in results.versions().await? {
        let committed = version.committed.map(|time| time.to_string()).unwrap_or_default();
        rows.push(vec![
            name,
            role.to_string(),
            version.id,
            committed,
            version.taken.to_string(),
            version.cause,
        ]);
    }
    if rows.is_empty() {
        anyhow::bail!("the store has no versions: `arena run` keeps those of each entry with a `repo`");
    }
    Ok(print_table(&["Entry", "Role", "Version", "Committed", "Taken", "Because"], rows)?)
}
