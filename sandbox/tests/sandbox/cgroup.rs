//! A caller whose cgroup is delegated. The test makes that cgroup itself, and starts itself again in it.

use std::fs;
use std::path::PathBuf;

use labyrinth_sandbox::{Accounting, Limit};
use rustix::fs::{XattrFlags, setxattr};

use super::*;

const INSIDE: &str = "TEST_IS_IN_CGROUP";
const TEST: &str = "cgroup::a_delegated_cgroup_counts_what_samples_cannot_see";

/// Uses half a second in short children that nobody waits for. It waits for other children, so that samples of
/// `/proc` can't tell the two kinds apart.
const HIDDEN_CHILDREN: &str = "import os, signal, time
for _ in range(100):
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    if os.fork() == 0:
        while time.process_time() < 0.005: pass
        os._exit(0)
    try: os.wait()
    except ChildProcessError: pass
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if os.fork() == 0: os._exit(0)
    os.wait()
print('done'); time.sleep(200)";

/// Holds 96 MiB in shared mappings, and keeps only one page of each mapped.
const TRIMMED_MAPPINGS: &str = "import mmap, time
held = []
for _ in range(96):
    held.append(mmap.mmap(-1, 1 << 20)); held[-1].write(b'x' * (1 << 20)); held[-1].resize(4096)
time.sleep(200)";

#[tokio::test]
#[ignore = "needs bubblewrap, Python, and the right to make a cgroup of version 2"]
async fn a_delegated_cgroup_counts_what_samples_cannot_see() {
    if std::env::var_os(INSIDE).is_some() {
        return run_inside().await;
    }
    let cgroup = TestCgroup::new();
    let mut again = std::process::Command::new("sh");
    again.args(["-c", "echo 0 > \"$0/cgroup.procs\" && exec \"$@\""]).arg(&cgroup.0).env(INSIDE, "1");
    let output =
        again.arg(std::env::current_exe().unwrap()).args(["--ignored", "--exact", TEST]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    assert!(cgroup.0.join("labyrinth").is_dir(), "{output:?}");
}

async fn run_inside() {
    let accounting = labyrinth_sandbox::accounting();
    assert_ne!(accounting, Accounting::Samples);
    let dir = folder();
    let process = start(Some(&Sandbox::default()), Channel::None, &python(dir.path(), HIDDEN_CHILDREN)).await;
    until(|| process.output_bytes() > 0).await;
    let used = process.meter().usage().unwrap().processor_time;
    assert!(used >= Duration::from_millis(500), "{used:?}");
    assert_eq!(sandbox_cgroups(), 1);
    process.stop().await;
    until(|| sandbox_cgroups() == 0).await;

    // A machine can keep its memory controller in version 1, or not pass it down.
    let controllers = fs::read_to_string(own_cgroup().with_file_name("cgroup.controllers")).unwrap();
    assert_eq!(accounting == Accounting::Cgroup, controllers.contains("memory"));
    if accounting == Accounting::Cgroup {
        let sandbox = sandbox_with(|sandbox| sandbox.limits.memory = 64 << 20);
        let (exit, log) = run(Some(&sandbox), &python(dir.path(), TRIMMED_MAPPINGS)).await;
        assert_eq!(exit.exceeded, Some(Limit::Memory), "{log}");
    }
}

fn sandbox_cgroups() -> usize {
    let siblings = fs::read_dir(own_cgroup().parent().unwrap()).unwrap().map(Result::unwrap);
    siblings.filter(|entry| entry.file_name().to_string_lossy().starts_with("sandbox-")).count()
}

fn own_cgroup() -> PathBuf {
    let mounts = fs::read_to_string("/proc/self/mounts").unwrap();
    let mount = mounts.lines().find(|line| line.contains(" cgroup2 ")).expect("cgroups of version 2");
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap();
    let path = memberships.lines().find_map(|line| line.strip_prefix("0::/")).unwrap();
    Path::new(mount.split(' ').nth(1).unwrap()).join(path)
}

/// An empty cgroup, marked as systemd marks a delegated one. Dropping it removes it.
struct TestCgroup(PathBuf);

impl TestCgroup {
    fn new() -> Self {
        let cgroup = Self(own_cgroup().join(format!("labyrinth-test-{}", std::process::id())));
        fs::create_dir(&cgroup.0).expect("the right to make a cgroup: see docs/reference/security.md");
        setxattr(&cgroup.0, "user.delegate", b"1", XattrFlags::empty()).unwrap();
        cgroup
    }
}

impl Drop for TestCgroup {
    fn drop(&mut self) {
        for child in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let _ = fs::remove_dir(child.path());
        }
        let _ = fs::remove_dir(&self.0);
    }
}
