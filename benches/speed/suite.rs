//! The Python starter on each suite, as a whole command with two cores.

use std::process::Command;

use serde_json::Value;

use crate::{best_of, timed};

fn score(player: &str, suite: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    command.args(["score", player, "--suite", suite, "--jobs", "2", "--seed", "1", "--json"]);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn suite() {
    use_all_cores();
    let starter = concat!(env!("CARGO_MANIFEST_DIR"), "/starters/files/python");
    for suite in ["quick", "standard"] {
        let mut ci95 = None;
        let mut with_starter = || timed(|| ci95 = score(starter, suite)["overall"][0]["ci95"].as_f64());
        let mut builtins_alone = || timed(|| drop(score("--ia=samedirection", suite)));
        let [whole, builtins] =
            best_of(3, [&mut with_starter, &mut builtins_alone]).map(|micros| micros / 1e6);
        println!(
            "  {suite}: {whole:.1} s for ± {:.2} steps, which is {:.1} times the built-ins alone",
            ci95.unwrap(),
            whole / builtins
        );
    }
}

/// The other benchmarks need one core, so this one comes last.
fn use_all_cores() {
    #[cfg(target_os = "linux")]
    {
        use nix::sched::{CpuSet, sched_setaffinity};
        let mut cores = CpuSet::new();
        (0..CpuSet::count()).for_each(|core| cores.set(core).unwrap());
        sched_setaffinity(nix::unistd::Pid::this(), &cores).unwrap();
    }
}
