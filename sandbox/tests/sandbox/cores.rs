//! The time that a program waits for a core, and sharing one with it.

use std::fs;

use labyrinth_sandbox::SharedCore;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::*;

#[tokio::test]
#[ignore = "needs bubblewrap and Python"]
async fn waiting_for_a_core_is_told_from_running_and_from_sleeping() {
    // Four processes take turns on one core, so each waits about three times as long as it runs.
    let script = "import os, time
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
os.fork(); os.fork()
while time.process_time() < 0.15: pass
os.write(1, b'.'); time.sleep(200)";
    let dir = folder();
    for sandbox in both_ways() {
        let process = start(sandbox.as_ref(), Channel::None, &python(dir.path(), script)).await;
        until(|| process.output_bytes() == 4).await;
        let usage = process.meter().usage().unwrap();
        assert!((500..1500).contains(&usage.processor_time.as_millis()), "{usage:?}");
        assert!(usage.queue_time > Duration::from_millis(700), "{usage:?}");
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap, Python and two cores"]
async fn all_threads_of_a_program_share_our_core_and_get_theirs_back() {
    let script = "import os, sys, threading, time
sleeper = threading.Thread(target=time.sleep, args=[200]); sleeper.start()
for _ in sys.stdin:
    print(*os.sched_getaffinity(0) | os.sched_getaffinity(sleeper.native_id), flush=True)";
    let own_cores = || {
        let status = fs::read_to_string("/proc/thread-self/status").unwrap();
        status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap().trim().to_owned()
    };
    let dir = folder();
    let child_of_shell = command(dir.path(), &["sh", "-c", "/usr/bin/python3 -c \"$0\"; exit", script]);
    for sandbox in both_ways() {
        let mut process = start(sandbox.as_ref(), Channel::Stdio, &child_of_shell).await;
        let (mut input, output) = process.take_pipes().unwrap();
        let mut lines = BufReader::new(output).lines();
        let mut its_cores = async || {
            input.write_all(b"\n").await.unwrap();
            in_time(lines.next_line()).await.unwrap().unwrap()
        };
        let before = (own_cores(), its_cores().await);
        assert!(before.1.contains(' '), "this test needs two cores");

        let mut core = SharedCore::default();
        for _ in 0..20 {
            core.gather(&[process.meter()]);
            assert_eq!(its_cores().await, own_cores());
        }
        core.release(&[process.meter()]);
        assert_eq!((own_cores(), its_cores().await), before);
    }
}
