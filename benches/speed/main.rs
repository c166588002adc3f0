//! Speed and memory, each against a baseline taken in the same run. Linux only.
//!
//! `cargo bench --bench speed` runs all; `cargo bench --bench speed -- wire relay` runs some.

mod in_process;
mod over_http;
mod packages;
mod sandbox;
mod suite;
mod transports;

use std::time::Duration;

const BENCHMARKS: [(&str, fn()); 10] = [
    ("wire", over_http::wire),
    ("memory", over_http::memory),
    ("relay", over_http::relay),
    ("sandbox", sandbox::sandbox),
    ("packages", packages::packages),
    ("stdio", transports::stdio),
    ("think", in_process::think),
    ("score", in_process::score),
    ("store", in_process::store),
    ("suite", suite::suite),
];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    match &words[..] {
        [role, url] if role == "bot" => return over_http::be_a_bot(url),
        [role, argument] if transports::play_role(role, argument) => return,
        _ => {}
    }
    assert!(
        words.iter().all(|word| BENCHMARKS.iter().any(|(name, _)| name == word)),
        "choose from {:?}",
        BENCHMARKS.map(|(name, _)| name)
    );
    pin_to_one_core();
    for (name, benchmark) in BENCHMARKS {
        if words.is_empty() || words.iter().any(|word| word == name) {
            println!("{name}");
            benchmark();
        }
    }
}

/// Threads and children inherit this. Waking another core would swamp everything else.
#[cfg(target_os = "linux")]
fn pin_to_one_core() {
    use nix::sched::{CpuSet, sched_getcpu, sched_setaffinity};
    let mut core = CpuSet::new();
    core.set(sched_getcpu().unwrap()).unwrap();
    sched_setaffinity(nix::unistd::Pid::this(), &core).unwrap();
}

#[cfg(not(target_os = "linux"))]
fn pin_to_one_core() {
    panic!("these benchmarks need Linux, to pin a core and read peak memory");
}

/// The best time of each measure, in microseconds. They take turns, so that noise hits all alike.
fn best_of<const N: usize>(rounds: usize, mut measures: [&mut dyn FnMut() -> Duration; N]) -> [f64; N] {
    let mut best = [f64::MAX; N];
    for _ in 0..rounds {
        for (best, measure) in best.iter_mut().zip(&mut measures) {
            *best = best.min(measure().as_secs_f64() * 1e6);
        }
    }
    best
}

fn timed(work: impl FnOnce()) -> Duration {
    let began = std::time::Instant::now();
    work();
    began.elapsed()
}
