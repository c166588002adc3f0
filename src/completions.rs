//! `--completions SHELL`, which every command takes.

use std::ffi::OsString;
use std::io::{self, Write};

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, Command, Parser, value_parser};
use clap_complete::Shell;
use labyrinth_daedalus::MazeKind;
use labyrinth_icarus::Flavour;
use labyrinth_maze::Algorithm;

use crate::terminal;

const FLAG: &str = "completions";

/// Like [`Parser::parse`], with `--completions`.
pub(crate) fn parse<Flags: Parser>() -> Flags {
    let words: Vec<_> = std::env::args_os().collect();
    Flags::from_arg_matches(&get_matches(Flags::command(), &words)).unwrap_or_else(|error| error.exit())
}

/// Parses `words`. Like `--help`, `--completions` prints its text and exits.
pub(crate) fn get_matches(command: Command, words: &[OsString]) -> ArgMatches {
    let flag = Arg::new(FLAG)
        .long(FLAG)
        .value_name("SHELL")
        .value_parser(value_parser!(Shell))
        .help_heading(None)
        .help("Print a script that completes this command in a shell");
    let command = command.arg(flag);
    // This spares an ordinary start a second parse.
    let is_mentioned = words.iter().any(|word| word.to_string_lossy().contains(FLAG));
    if is_mentioned
        && let Ok(matches) = command.clone().subcommand_required(false).try_get_matches_from(words)
        && let Some(&shell) = matches.get_one::<Shell>(FLAG)
    {
        let printed = io::stdout().write_all(&script(&command, shell));
        let failed = printed.is_err_and(|error| terminal::report(&error.into()));
        std::process::exit(failed.into());
    }
    command.get_matches_from(words)
}

fn script(command: &Command, shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    let mut completed = with_all_names(without_hidden_flags(command));
    clap_complete::generate(shell, &mut completed, command.get_name(), &mut script);
    script
}

/// A copy of `command` without the hidden flags, which `daedalus` and `icarus` only accept to refuse them.
fn without_hidden_flags(command: &Command) -> Command {
    if !command.get_arguments().any(Arg::is_hide_set) || command.has_subcommands() {
        return command.clone();
    }
    let visible = command.get_arguments().filter(|flag| !flag.is_hide_set());
    Command::new(command.get_name().to_owned()).version(env!("CARGO_PKG_VERSION")).args(visible)
}

/// Lists the names of mazes and flavours for the flags that take them.
fn with_all_names(command: Command) -> Command {
    command.mut_args(with_names).mut_subcommands(with_all_names)
}

fn with_names(flag: Arg) -> Arg {
    let names: Vec<_> = match flag.get_long() {
        Some("maze") => MazeKind::all().map(MazeKind::name).collect(),
        Some("algorithm") => Algorithm::all().map(Algorithm::name).collect(),
        Some("ia") => Flavour::all().map(Flavour::name).collect(),
        _ => return flag,
    };
    flag.value_parser(PossibleValuesParser::new(names))
}
