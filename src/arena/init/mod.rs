//! `arena init`.

mod class;
mod sources;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::{ArgGroup, Args};
use labyrinth_arena::course::{Class, Platform, Roster, RosterColumns};
use labyrinth_plumbing::one_line;

use super::flags::TOURNAMENT_FILE;
use crate::terminal::{counted, note, say};
use class::{Assignment, Roles};

#[derive(Debug, Args)]
#[command(group(ArgGroup::new("class").multiple(true)))]
pub(super) struct Flags {
    /// The file to write
    #[arg(default_value = TOURNAMENT_FILE)]
    file: PathBuf,
    /// Make an entry of each submission in the zip or folder from Canvas or Moodle, or of each item in any folder
    #[arg(long, value_name = "PATH", group = "class")]
    submissions: Option<PathBuf>,
    /// Make an entry of each student or team in this CSV. Without --submissions it must name their repositories
    #[arg(long, value_name = "FILE", group = "class")]
    roster: Option<PathBuf>,
    /// The side that the class plays, unless the roster has a column `role`
    #[arg(long, value_enum, ignore_case = true, default_value = "icarus", requires = "class")]
    role: Roles,
    /// The heading of the roster's names [default: the likeliest]
    #[arg(long, value_name = "HEADING", requires = "roster")]
    name_column: Option<String>,
    /// The heading of its repositories [default: the likeliest]
    #[arg(long, value_name = "HEADING", requires = "roster")]
    repo_column: Option<String>,
    /// The title of the assignment in Canvas [default: the roster's only one without grades]
    #[arg(long, value_name = "TITLE", requires = "class")]
    assignment: Option<String>,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let name = one_line(&flags.file.display().to_string());
    if flags.file.symlink_metadata().is_ok() {
        bail!("{name} already exists: name another file");
    }
    let write = |text: &str| write_new(&flags.file, text).with_context(|| format!("can't write {name}"));
    if flags.roster.is_none() && flags.submissions.is_none() {
        write(include_str!("example.toml"))?;
        return Ok(say!("Wrote {name}. Add your entries to it, then: arena run {name}")?);
    }
    let roster = match &flags.roster {
        Some(path) => read_roster(path, flags).with_context(|| path.display().to_string())?,
        None => Roster::default(),
    };
    let assignment = choose_assignment(&roster, flags.assignment.as_deref())?;
    let read = flags.submissions.as_ref().map(|path| sources::read_submissions(path, &flags.file));
    let (submissions, folder) = read.transpose()?.unzip();
    let source = || {
        flags
            .roster
            .iter()
            .chain(&flags.submissions)
            .take(1)
            .map(|path| path.display().to_string())
            .collect::<String>()
    };
    let class = Class::join(roster.rows, submissions.unwrap_or_default()).with_context(source)?;
    write(&class::tournament(&class.entries, flags.role, &assignment).with_context(source)?)?;
    if let Some(folder) = folder {
        folder.keep();
    }
    warn(&class);
    Ok(say!("Wrote {name}. Check it, then: arena run {name}")?)
}

fn read_roster(path: &Path, flags: &Flags) -> anyhow::Result<Roster> {
    let chosen = RosterColumns { name: flags.name_column.clone(), repo: flags.repo_column.clone() };
    let roster = sources::read_roster(path, &chosen, &flags.file)?;
    if !roster.has_repos && flags.submissions.is_none() {
        bail!("no column has repositories: call it `repo`, or give --repo-column or --submissions");
    }
    note(format_args!("Read {}, with {}", counted(roster.rows.len() as u64, "row"), roster.columns_used));
    Ok(roster)
}

fn choose_assignment(roster: &Roster, wanted: Option<&str>) -> anyhow::Result<Assignment> {
    let headings: Vec<_> = roster.assignments.iter().map(|(heading, _)| heading).collect();
    let Some(wanted) = wanted else {
        match &roster.assignment {
            Some(heading) => note(format_args!("Grades for Canvas go into the column {heading:?}")),
            None if roster.platform == Some(Platform::Canvas) => note(
                "note: grades for Canvas make a new column, unless --assignment or the key `assignment` names one",
            ),
            None => {}
        }
        return Ok(Assignment { heading: roster.assignment.clone(), out_of: roster.out_of });
    };
    let title = |heading: &str| heading.rsplit_once(" (").map(|(title, _)| title.to_lowercase());
    let is_wanted =
        |(heading, _): &&(String, _)| heading == wanted || title(heading) == Some(wanted.to_lowercase());
    match roster.assignments.iter().filter(is_wanted).collect::<Vec<_>>()[..] {
        [(heading, out_of)] => Ok(Assignment { heading: Some(heading.clone()), out_of: *out_of }),
        [] if headings.is_empty() => {
            Ok(Assignment { heading: Some(wanted.to_owned()), out_of: roster.out_of })
        }
        _ => bail!("{wanted:?} is not just one of the roster's assignments: choose from {headings:?}"),
    }
}

fn warn(class: &Class) {
    for warning in &class.warnings {
        note(format_args!("warning: {}", one_line(warning)));
    }
    for entry in &class.entries {
        let (name, work) = (&entry.name, &entry.work);
        if work.repo.is_empty() {
            let line = if work.line > 0 { format!("line {}: ", work.line) } else { String::new() };
            note(format_args!("warning: {line}{name:?} is missing: nothing was handed in"));
        } else if let Some(days @ 1..) = work.days_late {
            let days = counted(days.into(), "day");
            note(format_args!(
                "note: {name:?} is marked late, and counts as {days} late: `days_late` changes that"
            ));
        }
    }
}

/// Writes a file that does not exist yet, and leaves none if that fails.
fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(text.as_bytes())
        .and_then(|()| file.sync_all())
        .inspect_err(|_| drop(std::fs::remove_file(path)))
}
