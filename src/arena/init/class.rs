//! The tournament file for a roster.

use std::fmt::Write;
use std::path::Path;

use anyhow::bail;
use clap::ValueEnum;
use labyrinth_arena::ranking::MARKS;
use toml::Value;

use super::roster::Row;

/// The limit of a tournament file.
const MAX_ENTRIES: usize = 500;

/// Opponents for a side on which the roster has nobody.
const HOUSE_BOTS: [&str; 3] = ["adaptive", "samedirection", "classicrandom"];
const HOUSE_MAZES: &str = "suite = \"standard\"           # the house mazes\n";

/// The roles in which an entry plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Roles {
    Icarus,
    Daedalus,
    Both,
}

/// The text of the tournament at `file`, for the `rows` of the roster at `roster`.
pub(super) fn tournament(
    rows: &[Row],
    default_role: Roles,
    roster: &Path,
    file: &Path,
) -> anyhow::Result<String> {
    check_roles(rows)?;
    let mut text = include_str!("class.toml").to_owned();
    for (side, role) in [("icarus", Roles::Icarus), ("daedalus", Roles::Daedalus)] {
        let role_of = |row: &Row| {
            row.role.as_deref().and_then(|role| Roles::from_str(role, true).ok()).unwrap_or(default_role)
        };
        let entries: Vec<_> = rows.iter().filter(|row| [role, Roles::Both].contains(&role_of(row))).collect();
        check_names(&entries)?;
        for row in &entries {
            write_entry(&mut text, side, row, &repo_location(&row.repo, roster, file)?)?;
        }
        match (role, entries.is_empty()) {
            (Roles::Icarus, true) => write_builtins(&mut text, side, &HOUSE_BOTS, "")?,
            // A key of the whole file must come before its first table.
            (Roles::Icarus, false) => {
                text = text.replacen("# ms_per_move", &format!("{HOUSE_MAZES}# ms_per_move"), 1)
            }
            (_, true) => {}
            (_, false) => write_builtins(&mut text, side, &MARKS, "counts = false   # a mark to beat\n")?,
        }
    }
    Ok(text)
}

/// A column `role` may be about something else, but if it names one side, it must name one in every row.
fn check_roles(rows: &[Row]) -> anyhow::Result<()> {
    let with_role = rows.iter().filter_map(|row| Some((row.line, row.role.as_deref()?)));
    let (sides, others): (Vec<_>, Vec<_>) =
        with_role.partition(|(_, role)| Roles::from_str(role, true).is_ok());
    match others.first() {
        Some((line, role)) if !sides.is_empty() => {
            bail!("line {line}: {role:?} is no role: write icarus, daedalus or both")
        }
        _ => Ok(()),
    }
}

fn check_names(entries: &[&Row]) -> anyhow::Result<()> {
    if entries.len() > MAX_ENTRIES {
        bail!("it has {} entries for one side, and a tournament can have {MAX_ENTRIES}", entries.len());
    }
    for (index, row) in entries.iter().enumerate() {
        if let Some(first) = entries[..index].iter().find(|earlier| earlier.name == row.name) {
            bail!(
                "line {}: the name {:?} is on line {} too: change one, or give --name-column",
                row.line,
                row.name,
                first.line
            );
        }
    }
    Ok(())
}

/// A path in the roster counts from the roster's folder, and one in the tournament from the tournament's.
fn repo_location(repo: &str, roster: &Path, file: &Path) -> std::io::Result<String> {
    let (roster, file) = (std::path::absolute(roster)?, std::path::absolute(file)?);
    let path = roster.with_file_name(repo);
    let is_elsewhere = !repo.is_empty() && roster.parent() != file.parent() && path.exists();
    Ok(if is_elsewhere { path.display().to_string() } else { repo.to_owned() })
}

fn write_entry(text: &mut String, side: &str, row: &Row, repo: &str) -> std::fmt::Result {
    writeln!(text, "\n[[{side}]]\nname = {}\nrepo = {}", Value::from(row.name.as_str()), Value::from(repo))?;
    for (key, value) in [("ref", &row.git_ref), ("subdir", &row.subdir)] {
        if let Some(value) = value {
            writeln!(text, "{key} = {}", Value::from(value.as_str()))?;
        }
    }
    for (heading, value) in &row.columns {
        // A table of one key, since that quotes the key as TOML needs.
        write!(text, "columns.{}", toml::Table::from_iter([(heading.clone(), value.as_str().into())]))?;
    }
    Ok(())
}

fn write_builtins(text: &mut String, side: &str, names: &[&str], more_keys: &str) -> std::fmt::Result {
    names.iter().try_for_each(|name| {
        write!(text, "\n[[{side}]]\nname = \"{name}\"\nbuiltin = \"{name}\"\n{more_keys}")
    })
}
