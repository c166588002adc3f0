//! The sandbox, through the real commands.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::{Ended, Folder, assert_has, built};

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn the_doctor_passes_this_machine_and_names_what_is_missing() {
    let folder = Folder::new();
    let report = |path: &str| Ended::from(folder.command("arena doctor").env("PATH", path).output().unwrap());
    let ready = report(&std::env::var("PATH").unwrap()).ok();
    assert_has(&ready, "ok      python3  Python 3");
    assert_has(&ready, "This machine is ready");

    let bare = report("/no/such/folder").fails_with("not ready").stdout;
    assert_has(&bare, "FAILED  git");
    assert_has(&bare, "sudo apt install bubblewrap");
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_doctor_names_the_cure_in_a_container_that_forbids_namespaces() {
    let mut container = Command::new("bwrap");
    container.args(["--unshare-user", "--disable-userns", "--uid", "1000", "--gid", "1000"]);
    for folder in ["/usr", "/bin", "/lib", "/lib64", "/etc"] {
        container.args(["--ro-bind-try", folder, folder]);
    }
    container.args(["--bind", "/proc", "/proc", "--dev", "/dev", "--ro-bind", "/etc/passwd", "/.dockerenv"]);
    container.arg("--ro-bind").arg(built("arena")).args(["/arena", "/arena", "doctor"]);
    let report = Ended::from(container.output().unwrap()).fails_with("not ready").stdout;
    assert_has(&report, "FAILED  sandbox");
    assert_has(&report, "--security-opt seccomp=unconfined");
}
