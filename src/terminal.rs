//! Printing, progress and exit codes, the same in every command.

use std::io::{self, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use labyrinth_plumbing::printable;

/// `println!` that returns an error when the reader has gone, instead of panicking.
macro_rules! say {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stdout(), $($text)*)
    }};
}
pub(crate) use say;

/// Writes a line to standard error. A failure is ignored, since it could not be reported anywhere.
pub(crate) fn note(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

/// Reports a command's error. A closed pipe, as after `| head`, counts as success.
pub(crate) fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Err(error) if report(&error) => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    }
}

/// Prints `error`, unless it is a closed pipe. Returns whether it did.
pub(crate) fn report(error: &anyhow::Error) -> bool {
    let closed_pipe =
        error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
    if !closed_pipe {
        note(format_args!("error: {}", labyrinth_plumbing::with_causes(error.as_ref())));
    }
    !closed_pipe
}

/// A bar on standard error. It shows only on a terminal, and is wiped when dropped.
pub(crate) fn progress(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{bar:30}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{wide_msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// `135.8 ± 7.5`, or as much of it as is known.
pub(crate) fn with_interval(mean: Option<f64>, ci95: Option<f64>, decimals: usize) -> String {
    match (mean, ci95) {
        (Some(mean), Some(ci95)) => format!("{mean:.decimals$} ± {ci95:.decimals$}"),
        (Some(mean), None) => format!("{mean:.decimals$}"),
        (None, _) => "-".to_owned(),
    }
}

/// `1 game` or `2 games`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
