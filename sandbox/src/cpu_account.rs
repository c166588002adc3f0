//! Adds up the processor time of a program and all that it started, from samples of `/proc`.
//!
//! Linux adds the time of a process that has ended to the parent that waits for it. If the parent ignores
//! `SIGCHLD`, that time is recorded nowhere. Such a child counts with the time that it had at the last sample.
//! If it was running then, it also counts as running until the next sample. As in a sampling profiler, this
//! makes up on average for the children that begin and end between two samples.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::procfs::ProcessInfo;

/// A longer gap between two samples means that the caller was suspended.
const LONGEST_GAP: Duration = Duration::from_millis(100);
/// The first process of a sandbox. It waits for every orphan, and its own time is not the program's.
const INIT: u32 = 1;

type Sample = HashMap<u32, ProcessInfo>;

#[derive(Debug)]
pub(crate) struct CpuAccount {
    last_sample: Sample,
    sampled_at: Instant,
    /// Of ended processes that nobody waited for.
    not_waited_for: Duration,
    /// Of the other ended processes, as far as the samples saw it.
    seen_of_ended: Duration,
    total: Duration,
}

impl CpuAccount {
    pub(crate) fn new() -> Self {
        Self {
            last_sample: Sample::new(),
            sampled_at: Instant::now(),
            not_waited_for: Duration::ZERO,
            seen_of_ended: Duration::ZERO,
            total: Duration::ZERO,
        }
    }

    /// Takes the processes that exist now, and returns the time so far. It never goes down.
    pub(crate) fn add_sample(&mut self, processes: Vec<ProcessInfo>) -> Duration {
        let sample: Sample = processes.into_iter().map(|process| (process.id, process)).collect();
        let gap = self.sampled_at.elapsed().min(LONGEST_GAP);
        for process in self.last_sample.values() {
            if sample.get(&process.id).is_some_and(|now| now.start_time == process.start_time) {
                continue;
            }
            if may_have_been_waited_for(process, &self.last_sample) {
                self.seen_of_ended += process.own_cpu_time;
                continue;
            }
            self.not_waited_for += process.own_cpu_time + process.children_cpu_time;
            self.seen_of_ended = self.seen_of_ended.saturating_sub(process.children_cpu_time);
            if process.state == 'R' || process.threads > 1 {
                self.not_waited_for += gap;
            }
        }

        let (mut running, mut waited_for) = (Duration::ZERO, Duration::ZERO);
        for process in sample.values() {
            waited_for += process.children_cpu_time;
            if process.id != INIT {
                running += process.own_cpu_time;
            }
        }
        self.total = self.total.max(running + waited_for.max(self.seen_of_ended) + self.not_waited_for);
        (self.last_sample, self.sampled_at) = (sample, Instant::now());
        self.total
    }
}

/// Whether the nearest living ancestor of `ended` has waited for any child since `sample` was taken.
fn may_have_been_waited_for(ended: &ProcessInfo, sample: &Sample) -> bool {
    let has_waited =
        |then: &ProcessInfo| Some(then.read_again()?.children_page_faults > then.children_page_faults);
    let mut process = ended;
    // Ids can be used again while a sample is read, so the parents could form a circle.
    for _ in 0..sample.len() {
        let Some(parent) = sample.get(&process.parent) else { break };
        if let Some(answer) = has_waited(parent) {
            return answer;
        }
        if sample.get(&INIT).and_then(has_waited) == Some(true) {
            break;
        }
        process = parent;
    }
    true
}
