//! The tournament file for a class.

use std::fmt::Write;

use anyhow::bail;
use clap::ValueEnum;
use labyrinth_arena::course::{ClassEntry, Scale, Student};
use labyrinth_arena::ranking::MARKS;
use labyrinth_rules::{ByRole, Role};
use toml::Value;

/// The limit of a tournament file.
const MAX_ENTRIES: usize = 500;
/// The opponents of a class that builds only mazes.
const HOUSE_BOTS: [&str; 3] = ["adaptive", "samedirection", "classicrandom"];
const DEFAULTS: &str = "
# For hand-ins without a labyrinth.toml, if the usual way to run them does not fit:
# [defaults]
# command = \"python3 bot.py\"
# transport = \"stdio\"
";

/// The roles in which an entry plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Roles {
    Icarus,
    Daedalus,
    Both,
}

/// The column of a platform's grade book that gets the points.
#[derive(Default)]
pub(super) struct Assignment {
    pub(super) heading: Option<String>,
    pub(super) out_of: Option<f64>,
}

/// The text of the tournament in which `entries` play.
pub(super) fn tournament(
    entries: &[ClassEntry],
    default_role: Roles,
    assignment: &Assignment,
) -> anyhow::Result<String> {
    check_roles(entries)?;
    let sides = ByRole::from_fn(|role| {
        let roles = [role.pair(Roles::Icarus, Roles::Daedalus).0, Roles::Both];
        let plays = |entry: &&ClassEntry| roles.contains(&roles_of(entry).unwrap_or(default_role));
        entries.iter().filter(plays).collect::<Vec<_>>()
    });
    let mut text = include_str!("class.toml").to_owned();
    if !sides.icarus.is_empty() {
        text += "suite = \"standard\"           # the house mazes\n";
    }
    if let Some(heading) = &assignment.heading {
        writeln!(text, "assignment = {}   # its column in Canvas", Value::from(heading.as_str()))?;
    }
    write_scale(&mut text, &sides, assignment)?;
    text += DEFAULTS;
    for role in Role::BOTH {
        check_names(&sides[role])?;
        for entry in &sides[role] {
            let plays_both = sides[role.other()].iter().any(|other| other.name == entry.name);
            write_entry(&mut text, role, entry, plays_both)?;
        }
    }
    if sides.icarus.is_empty() {
        write_builtins(&mut text, Role::Icarus, &HOUSE_BOTS, "")?;
    }
    if !sides.daedalus.is_empty() {
        write_builtins(&mut text, Role::Daedalus, &MARKS, "counts = false   # a mark to beat\n")?;
    }
    Ok(text)
}

fn write_builtins(text: &mut String, role: Role, names: &[&str], more_keys: &str) -> std::fmt::Result {
    names.iter().try_for_each(|name| {
        write!(text, "\n[[{role}]]\nname = \"{name}\"\nbuiltin = \"{name}\"\n{more_keys}")
    })
}

fn roles_of(entry: &ClassEntry) -> Option<Roles> {
    Roles::from_str(entry.work.role.as_deref()?, true).ok()
}

/// A column `role` may be about something else, but if it names one side, it must name one in every row.
fn check_roles(entries: &[ClassEntry]) -> anyhow::Result<()> {
    if entries.iter().any(|entry| roles_of(entry).is_some()) {
        for entry in entries {
            if let (Some(role), None) = (&entry.work.role, roles_of(entry)) {
                bail!("line {}: {role:?} is no role: write icarus, daedalus or both", entry.work.line);
            }
        }
    }
    Ok(())
}

fn check_names(entries: &[&ClassEntry]) -> anyhow::Result<()> {
    if entries.len() > MAX_ENTRIES {
        bail!("it has {} entries for one side, and a tournament can have {MAX_ENTRIES}", entries.len());
    }
    for (index, ClassEntry { name, work, .. }) in entries.iter().enumerate() {
        match entries[..index].iter().find(|earlier| earlier.name == *name) {
            None => {}
            Some(first) if work.line == 0 => {
                bail!("both {} and {} are from {name:?}: remove one", first.work.repo, work.repo)
            }
            Some(first) => bail!(
                "line {}: the name {name:?} is on line {} too: add a column `id`, or give --name-column",
                work.line,
                first.work.line
            ),
        }
    }
    Ok(())
}

fn write_scale(
    text: &mut String,
    sides: &ByRole<Vec<&ClassEntry>>,
    assignment: &Assignment,
) -> std::fmt::Result {
    let scale = Scale::default();
    writeln!(text, "\n[points]\nout_of = {}", assignment.out_of.unwrap_or(scale.out_of))?;
    for role in Role::BOTH.into_iter().filter(|&role| !sides[role].is_empty()) {
        let baselines: Vec<_> =
            scale.baselines(role).iter().map(|(name, share)| format!("{name} = {share}")).collect();
        writeln!(
            text,
            "{role} = {{ {} }}   # the percentage that each baseline earns",
            baselines.join(", ")
        )?;
    }
    Ok(())
}

fn write_entry(text: &mut String, role: Role, entry: &ClassEntry, plays_both: bool) -> anyhow::Result<()> {
    let ClassEntry { name, students, work } = entry;
    writeln!(text, "\n[[{role}]]")?;
    for (key, value) in [
        ("name", Some(name.clone())),
        ("repo", Some(work.repo.clone())),
        ("ref", work.git_ref.clone()),
        ("subdir", work.subdir.clone()),
        // Entries of one team do not meet.
        ("team", plays_both.then(|| name.clone())),
        ("handed_in", work.handed_in.map(|time| time.to_string())),
    ] {
        if let Some(value) = value {
            writeln!(text, "{key} = {}", Value::from(value))?;
        }
    }
    if let Some(days) = work.days_late {
        writeln!(text, "{} = {days}", if work.is_lateness_settled { "days_late" } else { "marked_late" })?;
    }
    let [student] = &students[..] else {
        writeln!(text, "students = [")?;
        for student in students {
            writeln!(text, "  {},", Value::try_from(student)?)?;
        }
        return Ok(writeln!(text, "]")?);
    };
    let without_columns = Student { columns: Vec::new(), ..student.clone() };
    if without_columns != (Student { name: name.clone(), ..Student::default() }) {
        writeln!(text, "students = [{}]", Value::try_from(without_columns)?)?;
    }
    for (heading, value) in &student.columns {
        // A table of one key, since that quotes the key as TOML needs.
        write!(text, "columns.{}", toml::Table::from_iter([(heading.clone(), value.as_str().into())]))?;
    }
    Ok(())
}
