//! `arena report`: the leaderboards and pairings of a tournament.

mod csv;
mod grades;
mod record;
mod text;

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use labyrinth_arena::course::Platform;
use labyrinth_arena::ranking::{PairingReport, Standing};
use labyrinth_arena::tournament::Results;
use labyrinth_arena::{Fault, FaultKind};

use super::flags::{FormatFlags, TOURNAMENT_FILE};
use super::output;
use crate::system;
use crate::terminal::note;

#[derive(Debug, Args)]
#[command(group(ArgGroup::new("for_students").args(["grades", "feedback"])))]
pub(super) struct Flags {
    /// The tournament, or a file that `--record` wrote
    #[arg(default_value = TOURNAMENT_FILE)]
    file: PathBuf,
    #[command(flatten)]
    format: FormatFlags,
    /// Print a CSV with a row for each student: the points, the results and the roster's columns
    #[arg(long, conflicts_with_all = ["json", "csv", "html"])]
    grades: bool,
    /// Write a static site into this folder, with every game's replay and every log
    #[arg(long, value_name = "DIR", conflicts_with_all = ["json", "csv"])]
    html: Option<PathBuf>,
    /// Write a page for each entry into this folder, to hand to its author
    #[arg(long, value_name = "DIR", conflicts_with_all = ["json", "csv", "html", "grades"])]
    feedback: Option<PathBuf>,
    /// Write the grades or name the feedback so that this platform imports them
    #[arg(long = "for", value_name = "PLATFORM", value_enum, ignore_case = true, requires = "for_students")]
    platform: Option<grades::PlatformFlag>,
    /// List every version that a run has taken of each hand-in, with its time and its cause
    #[arg(long, conflicts_with_all = ["json", "csv", "html", "for_students"])]
    versions: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Layout {
    Text,
    Json,
    Csv,
    Grades(Option<Platform>),
    Versions,
}

impl From<&FormatFlags> for Layout {
    fn from(flags: &FormatFlags) -> Self {
        match flags {
            FormatFlags { json: true, .. } => Self::Json,
            FormatFlags { csv: true, .. } => Self::Csv,
            _ => Self::Text,
        }
    }
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    if super::view::is_record(&flags.file) {
        if flags.grades || flags.versions || flags.html.is_some() || flags.feedback.is_some() {
            anyhow::bail!("{} is a record, and has only a report in text, JSON or CSV", flags.file.display());
        }
        return record::print(&flags.file, &flags.format);
    }
    let platform = flags.platform.map(Platform::from);
    if let Some(folder) = &flags.feedback {
        return system::block_on(super::view::write_feedback(&flags.file, folder, platform));
    }
    match &flags.html {
        Some(folder) => system::block_on(super::view::publish(&flags.file, folder)),
        None if flags.grades => system::block_on(print(&flags.file, Layout::Grades(platform))),
        None if flags.versions => system::block_on(print(&flags.file, Layout::Versions)),
        None => system::block_on(print(&flags.file, Layout::from(&flags.format))),
    }
}

pub(super) async fn print(file: &Path, layout: Layout) -> anyhow::Result<()> {
    let results = Results::open(file).await?;
    let report = results.report().await?;
    if report.outdated && matches!(layout, Layout::Grades(Some(_))) {
        anyhow::bail!(
            "{} has changed since its last run: `arena run` brings the grades up to date",
            file.display()
        );
    } else if report.outdated {
        note(format_args!("note: {} has changed, and these are the results of its last run", file.display()));
    }
    if !report.complete {
        let finished = report.pairings.iter().filter(|pairing| pairing.method.is_some()).count();
        note(format_args!(
            "note: the run is not complete ({finished} of {} pairings), so the rankings may change",
            report.pairings.len()
        ));
    }
    let printed = match layout {
        Layout::Text => text::print(&report, &results).await,
        Layout::Json => output::print_json(&report),
        Layout::Csv => csv::print(&report),
        Layout::Grades(platform) => grades::print(&results.grades().await?, platform),
        Layout::Versions => grades::print_versions(&results).await,
    };
    results.close().await;
    printed
}

fn verdict(standing: &Standing) -> String {
    standing.audit.as_ref().map_or("", |audit| audit.verdict).to_owned()
}

fn fault_labels(kinds: impl IntoIterator<Item = FaultKind>) -> String {
    kinds.into_iter().map(FaultKind::label).collect::<Vec<_>>().join(", ")
}

fn pairing_faults(pairing: &PairingReport) -> String {
    let describe = |side: &str, faults: &[Fault]| {
        (!faults.is_empty())
            .then(|| format!("{side}: {}", fault_labels(faults.iter().map(|fault| fault.kind))))
    };
    let sides = [describe("Icarus", &pairing.icarus_faults), describe("Daedalus", &pairing.daedalus_faults)];
    sides.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
