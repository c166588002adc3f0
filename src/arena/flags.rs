//! Flags that several tasks of `arena` share.

use std::time::Duration;

use clap::Args;
use labyrinth_arena::{Fault, FaultKind, TimeLimits};

use crate::choices::{in_seconds, seconds};

pub(super) const TOURNAMENT_FILE: &str = "tournament.toml";

#[derive(Debug, Args)]
pub(super) struct TimeFlags {
    /// How long an outside program may take to start
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = in_seconds(TimeLimits::default().start))]
    start_timeout: Duration,
    /// How long it may take for one move
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = in_seconds(TimeLimits::default().each_move))]
    move_timeout: Duration,
    /// How long it may take for one game
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = in_seconds(TimeLimits::default().each_game))]
    game_timeout: Duration,
}

impl TimeFlags {
    pub(super) fn limits(&self) -> TimeLimits {
        let mut limits = TimeLimits::default();
        (limits.start, limits.each_move, limits.each_game) =
            (self.start_timeout, self.move_timeout, self.game_timeout);
        limits
    }

    /// For each timeout of a program that may be only slow, the flag that gives it more time.
    pub(super) fn advice(faults: &[Fault]) -> impl Iterator<Item = String> {
        faults.iter().filter(|fault| fault.may_be_only_slow()).map(|fault| {
            let flags = match fault.kind {
                FaultKind::SlowStart => {
                    "--start-timeout SECONDS for its first move, and --move-timeout for the others"
                }
                FaultKind::TooSlow => "--game-timeout SECONDS",
                _ => "--move-timeout SECONDS",
            };
            format!("If it is only slow, give it more time with {flags}")
        })
    }

    /// The flags that differ from the defaults, as words of a command.
    pub(super) fn words(&self) -> Vec<String> {
        let defaults = TimeLimits::default();
        let flags = [
            ("--start-timeout", self.start_timeout, defaults.start),
            ("--move-timeout", self.move_timeout, defaults.each_move),
            ("--game-timeout", self.game_timeout, defaults.each_game),
        ];
        let changed = flags.into_iter().filter(|(_, limit, default)| limit != default);
        changed.flat_map(|(flag, limit, _)| [flag.to_owned(), in_seconds(limit)]).collect()
    }
}

#[derive(Debug, Args)]
pub(super) struct FormatFlags {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
}
