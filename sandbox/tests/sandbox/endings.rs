//! When a program ends, all that it started is gone.

use std::{env, fs};

use super::*;

/// Starts a child that has its own session and no environment, and holds a lock on the file `lock`.
const DETACH: &str = "setsid env -i /usr/bin/flock lock /bin/sh -c 'echo detached; sleep 200' &";

fn folder_with_lock() -> TempDir {
    let dir = folder();
    fs::write(dir.path().join("lock"), "").unwrap();
    dir
}

fn is_locked(dir: &Path) -> bool {
    let mut probe = std::process::Command::new("flock");
    !probe.args(["--nonblock", "lock", "true"]).current_dir(dir).status().unwrap().success()
}

async fn start_holding_lock(sandbox: Option<&Sandbox>, dir: &Path, script: &str) -> Process {
    let process = start(sandbox, Channel::Stdio, &shell(dir, &format!("exec >&2; {script}\nread _"))).await;
    until(|| process.output_bytes() > 0).await;
    assert!(is_locked(dir));
    process
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn a_detached_child_is_gone_after_a_stop_a_drop_or_an_exit() {
    let (dir, sandbox) = (folder_with_lock(), Sandbox::default());
    start_holding_lock(Some(&sandbox), dir.path(), DETACH).await.stop().await;
    assert!(!is_locked(dir.path()));
    drop(start_holding_lock(Some(&sandbox), dir.path(), DETACH).await);
    assert!(!is_locked(dir.path()));

    let mut process = start_holding_lock(Some(&sandbox), dir.path(), DETACH).await;
    drop(process.take_pipes());
    in_time(process.wait()).await;
    assert!(!is_locked(dir.path()));
}

#[tokio::test]
async fn without_a_sandbox_only_a_child_that_drops_its_group_and_environment_survives() {
    let dir = folder_with_lock();
    for escape in ["setsid env -i", "setsid", "env -i"] {
        // It lives as long as the file does.
        let child =
            "/usr/bin/flock lock /bin/sh -c 'echo detached; while test -e lock; do sleep 0.1; done' &";
        start_holding_lock(None, dir.path(), &format!("{escape} {child}")).await.stop().await;
        if escape == "setsid env -i" {
            assert!(is_locked(dir.path()));
            let old = fs::File::open(dir.path().join("lock")).unwrap();
            fs::remove_file(dir.path().join("lock")).unwrap();
            old.lock().unwrap();
            fs::write(dir.path().join("lock"), "").unwrap();
        }
        until(|| !is_locked(dir.path())).await;
    }
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn everything_is_gone_when_the_caller_is_killed() {
    const FOLDER: &str = "FOLDER_OF_THE_CALLER_TO_KILL";
    if let Some(dir) = env::var_os(FOLDER) {
        let _process = start_holding_lock(Some(&Sandbox::default()), dir.as_ref(), DETACH).await;
        fs::write(Path::new(&dir).join("started"), "").unwrap();
        in_time(std::future::pending::<()>()).await;
    }
    let dir = folder_with_lock();
    let mut caller = std::process::Command::new(env::current_exe().unwrap());
    caller.args(["--ignored", "everything_is_gone_when_the_caller_is_killed"]).env(FOLDER, dir.path());
    let mut caller = caller.stdout(std::process::Stdio::null()).spawn().unwrap();
    until(|| dir.path().join("started").exists()).await;
    assert!(is_locked(dir.path()));
    caller.kill().unwrap();
    caller.wait().unwrap();
    until(|| !is_locked(dir.path())).await;
}
