//! Tests whether a bot or a server follows the protocol.

mod bot;
mod generator;
mod server;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

pub use bot::check_bot;
pub use server::check_server;
pub(crate) use {bot::try_check_bot, server::try_check_server};

use crate::{FaultKind, FaultLog, Pace, TimeLimits};

const KEEPS_PACE: &str = "is fast enough for a ladder";

/// How many exchanges lead up to the one that broke a rule.
const SHOWN_EXCHANGES: usize = 3;

/// Whether a program kept one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The program never got far enough.
    NotTried,
    /// It kept the rule.
    Passed,
    /// It broke a rule that programs of 2015 break too, and that the arena tolerates.
    Warning,
    /// It broke the rule.
    Failed,
}

/// Whether a program with a fault of this `kind` has broken `rule`. A check is short, so a rule can pass
/// there and break in a later game.
pub fn is_broken_by(rule: &str, kind: FaultKind) -> bool {
    [bot::broken_by(kind), server::broken_by(kind), generator::broken_by(kind)].concat().contains(&rule)
}

/// One rule. The evidence can hold the program's own text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What the program should do.
    pub rule: &'static str,
    /// Whether it did.
    pub status: Status,
    /// The exchanges that led to the first failure, and then its cause.
    pub evidence: Vec<String>,
}

/// The result of checking one program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checklist {
    /// Every rule, in order.
    pub checks: Vec<Check>,
    /// Holds the end of the program's log.
    pub log: FaultLog,
    recent: VecDeque<String>,
}

impl Checklist {
    fn new(rules: &[&'static str]) -> Self {
        let checks = rules
            .iter()
            .map(|&rule| Check { rule, status: Status::NotTried, evidence: Vec::new() })
            .collect();
        Self { checks, log: FaultLog::default(), recent: VecDeque::new() }
    }

    /// Whether no rule has [failed](Status::Failed).
    pub fn passed(&self) -> bool {
        self.checks.iter().all(|check| check.status != Status::Failed)
    }

    fn add_exchange(&mut self, exchange: String) {
        if self.recent.len() == SHOWN_EXCHANGES {
            self.recent.pop_front();
        }
        self.recent.push_back(exchange);
    }

    /// A check is too short to use up a budget for each move, so this only warns.
    fn check_pace(&mut self, pace: Pace, limits: TimeLimits) {
        let budget_per_move = match (limits.budget_per_move, limits.budget) {
            (Some(chosen), _) => chosen,
            (None, None) => TimeLimits::LADDER_BUDGET_PER_MOVE,
            // This organiser has a budget for the whole pairing instead.
            (None, Some(_)) => return self.checks.retain(|check| check.rule != KEEPS_PACE),
        };
        if pace == Pace::default() {
            return;
        }
        // No single exchange is to blame.
        self.recent.clear();
        match pace.too_slow_for(budget_per_move) {
            Some(cause) => self.mark(
                KEEPS_PACE,
                Status::Warning,
                format_args!("it {cause}: it would lose most of its games"),
            ),
            None => self.pass(KEEPS_PACE),
        }
    }

    fn pass(&mut self, rule: &str) {
        self.mark(rule, Status::Passed, "");
    }

    fn fail(&mut self, rule: &str, cause: impl ToString) {
        self.mark(rule, Status::Failed, cause);
    }

    /// Passes the rule if it is `kept`, and otherwise gives it `status`.
    fn expect(&mut self, rule: &str, kept: bool, status: Status, cause: impl ToString) -> bool {
        self.mark(rule, if kept { Status::Passed } else { status }, cause);
        kept
    }

    /// A rule keeps its worst status, with the evidence of the first time.
    fn mark(&mut self, rule: &str, status: Status, cause: impl ToString) {
        let check = self.checks.iter_mut().find(|check| check.rule == rule).expect("a listed rule");
        if status > check.status.max(Status::Passed) {
            check.evidence = self.recent.iter().cloned().chain([cause.to_string()]).collect();
        }
        check.status = check.status.max(status);
    }
}
