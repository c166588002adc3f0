//! What the programs of a score did wrong, with the commands that show it again.

use labyrinth_arena::score::{Cell, Row, ScoreSheet};
use labyrinth_arena::{FaultKind, FaultLog, TimeLimits};
use labyrinth_plumbing::one_line;
use labyrinth_rules::Role;

use super::replay::ReplayCommands;
use crate::arena::flags::TimeFlags;
use crate::arena::output::describe_faults;
use crate::terminal::note;

pub(super) fn has_fatal_fault(row: &Row) -> bool {
    row.bot_log.fatal_fault().is_some() || row.server_log.fatal_fault().is_some()
}

pub(super) fn has_spoilt_games(row: &Row) -> bool {
    row.server_log
        .faults
        .iter()
        .any(|fault| !matches!(fault.kind, FaultKind::Flooded | FaultKind::ClosedOutput))
}

pub(super) fn describe_failed_start(sheet: &ScoreSheet<'_>, replays: ReplayCommands<'_>) -> Option<String> {
    for cell in sheet.cells() {
        for role in [Role::Daedalus, Role::Icarus] {
            if log(cell, role).failed_to_start() {
                return Some(describe(name(cell, role), cell, role, replays));
            }
        }
    }
    None
}

/// Shows each bot's faults from one maze, and each server's from one bot: the first with a fatal fault, if any.
pub(super) fn print(sheet: &ScoreSheet<'_>, replays: ReplayCommands<'_>) {
    for (role, between) in [(Role::Icarus, "on"), (Role::Daedalus, "against")] {
        let mut faulty = sheet.cells();
        faulty.retain(|&cell| !log(cell, role).faults.is_empty());
        faulty.sort_by_key(|&cell| log(cell, role).fatal_fault().is_none());
        let mut shown = Vec::new();
        for cell in faulty {
            if !shown.contains(&name(cell, role)) {
                shown.push(name(cell, role));
                let title = format!("{} {between} {}", name(cell, role), name(cell, role.other()));
                note(describe(&title, cell, role, replays));
            }
        }
    }
}

/// Names each program that would use up a ladder's budget on some kind of maze.
pub(super) fn warn_of_slow_programs(sheet: &ScoreSheet<'_>) {
    for role in Role::BOTH {
        let mut shown = Vec::new();
        for cell in sheet.cells() {
            if let Some(cause) = log(cell, role).pace.too_slow_for(TimeLimits::LADDER_BUDGET_PER_MOVE)
                && !shown.contains(&name(cell, role))
            {
                shown.push(name(cell, role));
                let (program, other) = (one_line(name(cell, role)), one_line(name(cell, role.other())));
                note(format!(
                    "warning: {program} is too slow for a ladder with default settings. Against {other} it {cause}"
                ));
            }
        }
    }
}

/// The faults and the output of one side, and the command that shows each fault again.
fn describe(title: &str, cell: Cell<'_>, role: Role, replays: ReplayCommands<'_>) -> String {
    let (log, games) = (log(cell, role), role.pair(&cell.row.fault_games, &cell.row.server_fault_games).0);
    let mut text = describe_faults(title, &log.faults, &log.log);
    for advice in TimeFlags::advice(&log.faults) {
        text += &format!("\n{advice}");
    }
    for (fault, command) in log.faults.iter().zip(replays.of_games(cell, games)) {
        text += &format!("\nTo see \"{}\" again: {}", fault.kind.label(), one_line(&command));
    }
    text
}

fn log(cell: Cell<'_>, role: Role) -> &FaultLog {
    role.pair(&cell.row.bot_log, &cell.row.server_log).0
}

fn name(cell: Cell<'_>, role: Role) -> &str {
    role.pair(cell.player.name.as_str(), cell.column.name()).0
}
