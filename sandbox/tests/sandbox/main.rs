//! Real programs, in the real sandbox. Each one that misbehaves is also run without the sandbox, to show
//! that it would succeed. They only reach for files and servers that the test has set up.
#![cfg(target_os = "linux")]

mod cgroup;
mod channels;
mod cores;
mod endings;
mod isolation;
mod limits;
mod logs;
mod starting;

use std::path::Path;
use std::time::Duration;

use labyrinth_sandbox::{Channel, Command, Exit, Launcher, Process, Sandbox};
use tempfile::TempDir;

/// Far longer than anything takes, so that a broken promise fails its test and does not hang it.
const DEADLINE: Duration = Duration::from_secs(120);

fn folder() -> TempDir {
    tempfile::tempdir().unwrap()
}

fn command(dir: &Path, words: &[&str]) -> Command {
    let mut command = Command::new(words[0], dir);
    command.args = words[1..].iter().map(|word| word.to_string()).collect();
    command
}

fn shell(dir: &Path, script: &str) -> Command {
    command(dir, &["sh", "-c", script])
}

fn python(dir: &Path, script: &str) -> Command {
    command(dir, &["/usr/bin/python3", "-c", script])
}

fn sandbox_with(change: impl FnOnce(&mut Sandbox)) -> Sandbox {
    let mut sandbox = Sandbox::default();
    change(&mut sandbox);
    sandbox
}

/// No sandbox, and the default one.
fn both_ways() -> [Option<Sandbox>; 2] {
    [None, Some(Sandbox::default())]
}

/// Starts `command` with `{port}` filled in.
async fn start(sandbox: Option<&Sandbox>, channel: Channel, command: &Command) -> Process {
    let launcher = Launcher::new(sandbox, channel).unwrap();
    let mut command = command.clone();
    for argument in &mut command.args {
        *argument = argument.replace("{port}", &launcher.port().to_string());
    }
    launcher.start(&command).await.unwrap()
}

async fn in_time<T>(action: impl Future<Output = T>) -> T {
    tokio::time::timeout(DEADLINE, action).await.expect("it never happened")
}

async fn until(mut condition: impl FnMut() -> bool) {
    in_time(async {
        while !condition() {
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    })
    .await;
}

/// Runs `command` to its end, and returns its log too.
async fn run(sandbox: Option<&Sandbox>, command: &Command) -> (Exit, String) {
    let mut process = start(sandbox, Channel::None, command).await;
    (in_time(process.wait()).await, process.stop().await.text)
}

/// What `command` prints. It must succeed.
async fn output(sandbox: Option<&Sandbox>, command: &Command) -> String {
    let (exit, log) = run(sandbox, command).await;
    assert!(exit.status.success() && exit.exceeded.is_none(), "{command:?}: {exit:?}: {log}");
    log
}

/// `command` succeeds without the sandbox, and fails in it.
async fn assert_prevented(sandbox: &Sandbox, command: &Command) {
    let (exit, log) = run(Some(sandbox), command).await;
    assert!(!exit.status.success(), "{command:?}: {log}");
    output(None, command).await;
}
