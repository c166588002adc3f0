//! One launch of an outside program, and the faults in how it starts, prints and ends.

use std::io;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use labyrinth_sandbox::{Channel, Launcher, Limit, Limits, Meter, Process, Sandbox, StartError};

use super::{Clock, LaunchValues, Program, TimeLimits, placement};
use crate::fault::Failure;
use crate::{Fault, FaultKind, FaultLog};

/// Output is a flood when it passes this, plus `BYTES_PER_MESSAGE` for each request or answer.
const FREE_BYTES: u64 = 1 << 20;
/// The servers of 2015 log every request.
const BYTES_PER_MESSAGE: u64 = 1024;

/// A program that was started. Dropping it kills it and all that it started.
pub(crate) struct RunningProgram {
    process: Process,
    /// The program is placed on a core for as long as this is kept.
    _meter: Arc<Meter>,
    channel: Channel,
    port: u16,
    limits: Limits,
    messages: u64,
    /// HTTP messages since its output was closed. Two show that it was not simply exiting.
    messages_without_output: u64,
}

/// How a program ended.
#[derive(Clone, Debug)]
pub(crate) struct Ending {
    pub(crate) status: ExitStatus,
    /// The limit of the sandbox for which it was killed.
    pub(crate) limit_fault: Option<Fault>,
}

impl Ending {
    /// The fault of a program that ended too soon.
    pub(crate) fn into_fault(self) -> Fault {
        let kind = if self.status.success() { FaultKind::ExitedEarly } else { FaultKind::Crashed };
        self.limit_fault.unwrap_or_else(|| kind.because(self.status))
    }
}

impl RunningProgram {
    /// Starts the program, and `clock` with it.
    pub(crate) async fn start(
        program: &Program,
        channel: Channel,
        values: LaunchValues,
        clock: &mut Clock,
    ) -> Result<Self, Failure> {
        let sandbox = program
            .sandbox
            .as_deref()
            .cloned()
            .map(|sandbox| with_room_for_budget(sandbox, values, clock.limits()));
        let launcher = Launcher::new(sandbox.as_ref(), channel)?;
        let port = launcher.port();
        placement::release();
        let process = launcher.start(&program.command(port, values)).await?;
        let meter = Arc::new(process.meter());
        placement::add(&meter);
        clock.launched(Some(process.meter()));
        let limits = sandbox.map(|sandbox| sandbox.limits).unwrap_or_default();
        Ok(Self { process, _meter: meter, channel, port, limits, messages: 0, messages_without_output: 0 })
    }

    /// For a transport, which takes the listener, the connector or the pipes from it.
    pub(crate) const fn process(&mut self) -> &mut Process {
        &mut self.process
    }

    pub(crate) const fn port(&self) -> u16 {
        self.port
    }

    /// Counts a request or an answer from the program.
    pub(crate) fn count_message(&mut self) {
        self.messages += 1;
        placement::count_message();
        // Lines wait in a pipe, so we may read many of them after the program has exited.
        if self.channel != Channel::Stdio {
            self.messages_without_output += u64::from(self.process.is_output_closed());
        }
    }

    pub(crate) async fn wait(&mut self) -> Ending {
        let exit = self.process.wait().await;
        let limit_fault =
            exit.exceeded.map(|limit| limit_fault_kind(limit).because(self.limits.describe(limit)));
        Ending { status: exit.status, limit_fault }
    }

    /// How it ended, if it does within `time`.
    pub(crate) async fn wait_for(&mut self, time: Duration) -> Option<Ending> {
        tokio::time::timeout(time, self.wait()).await.ok()
    }

    /// Kills it, and puts its output and the faults of its output in `log`.
    pub(crate) async fn stop(self, log: &mut FaultLog) {
        let output = self.process.stop().await;
        if output.bytes > FREE_BYTES + BYTES_PER_MESSAGE * self.messages {
            let detail = format!("printed {} MB, of which the end is kept", output.bytes >> 20);
            log.add(FaultKind::Flooded.because(detail), 0);
        }
        if self.messages_without_output >= 2 {
            log.add(FaultKind::ClosedOutput.because("it played on, but its log ends there"), 0);
        }
        // A program starts again only after a fault, and the first output is the one that explains it.
        if log.log.is_empty() {
            log.log = output.text;
        }
    }
}

/// The sandbox's default for `cpu_time` must not stop a long run that keeps to its budget for each move.
fn with_room_for_budget(mut sandbox: Sandbox, values: LaunchValues, mut limits: TimeLimits) -> Sandbox {
    if sandbox.limits.cpu_time == Limits::default().cpu_time {
        limits.budget_per_move.get_or_insert(TimeLimits::LADDER_BUDGET_PER_MOVE);
        let most = limits.earned_budget(values.times.saturating_mul(values.max_steps.into()));
        sandbox.limits.cpu_time = sandbox.limits.cpu_time.max(most.max(limits.budget).unwrap_or_default());
    }
    sandbox
}

const fn limit_fault_kind(limit: Limit) -> FaultKind {
    match limit {
        Limit::Memory => FaultKind::MemoryLimit,
        Limit::Processes => FaultKind::ProcessLimit,
        Limit::Disk => FaultKind::DiskLimit,
        Limit::CpuTime => FaultKind::CpuTimeLimit,
        Limit::Output => FaultKind::OutputLimit,
        _ => FaultKind::Crashed,
    }
}

impl From<StartError> for Failure {
    fn from(error: StartError) -> Self {
        match error {
            StartError::Program(cause) => Self::Program(FaultKind::CannotStart.because(cause)),
            StartError::System(error) => Self::System(error),
            other => Self::System(io::Error::other(other)),
        }
    }
}
