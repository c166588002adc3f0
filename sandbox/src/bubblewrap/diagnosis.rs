//! Turns a failure to start into its cause and its cure.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use super::mounts::Mounts;
use super::{caller_is_root, environment};
use crate::error::is_shortage;
use crate::{Command, StartError, Unavailable};

/// From here on, Linux counts processes for each user namespace, and not for each user.
const OLDEST_KERNEL: (u32, u32) = (5, 14);
const SHORTAGES: [&str; 3] =
    ["Resource temporarily unavailable", "Cannot allocate memory", "Too many open files"];

const INSTALL_CURE: &str = "Install bubblewrap, for example with `sudo apt install bubblewrap`.";
const UPDATE_CURE: &str = "Put bubblewrap 0.4.1 or later first in your PATH. Where the system has none, get it with \
    `conda install -c conda-forge bubblewrap`.";
const CONTAINER_CURE: &str = "Run outside the container, or start it with `--security-opt seccomp=unconfined \
    --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.";
const APPARMOR_LIMIT: &str = "kernel.apparmor_restrict_unprivileged_userns";

pub(super) fn check_kernel() -> Result<(), Unavailable> {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let mut numbers = release.split(['.', '-']).map_while(|number| number.parse().ok());
    match numbers.next().zip(numbers.next()) {
        Some(version) if version < OLDEST_KERNEL => {
            Err(Unavailable::new(format!("Linux {release} is too old"), "Use Linux 5.14 or later."))
        }
        _ => Ok(()),
    }
}

pub(super) fn bwrap_missing() -> Unavailable {
    Unavailable::new("bubblewrap (bwrap) is not installed, or not in PATH", INSTALL_CURE)
}

pub(super) fn bwrap_not_started(error: io::Error) -> StartError {
    match is_shortage(&error) {
        true => error.into(),
        false => Unavailable::new(format!("bubblewrap (bwrap) can't be run: {error}"), INSTALL_CURE).into(),
    }
}

pub(super) fn no_user_nobody(error: io::Error) -> Unavailable {
    let cause = format!("root runs programs as the user nobody, which is not possible here ({error})");
    Unavailable::new(cause, "Run as an ordinary user.")
}

pub(super) fn bwrap_failed(message: &str) -> StartError {
    if SHORTAGES.iter().any(|shortage| message.contains(shortage)) {
        return io::Error::other(message.to_owned()).into();
    }
    // AppArmor knows a program by its real path.
    let bwrap = environment::find_outside("bwrap").and_then(|path| path.canonicalize().ok());
    explain(message, &bwrap.unwrap_or_default(), |path| fs::read_to_string(path).ok()).into()
}

/// `read` gives the text of one of this machine's files.
fn explain(message: &str, bwrap: &Path, read: impl Fn(&str) -> Option<String>) -> Unavailable {
    let setting_is = |name: &str, value: &str| {
        read(&format!("/proc/sys/{}", name.replace('.', "/"))).is_some_and(|text| text.trim() == value)
    };
    let in_container = read("/.dockerenv").or_else(|| read("/run/.containerenv")).is_some();
    let filtered = read("/proc/self/status").is_some_and(|status| status.contains("Seccomp:\t2"));
    let has_docker_profile =
        read("/proc/self/attr/current").is_some_and(|label| label.starts_with("docker-default"));
    let refused =
        ["namespace", "not permitted", "Permission denied"].iter().any(|sign| message.contains(sign));
    let about_a_file = message.contains("source path");
    let is_limited = setting_is(APPARMOR_LIMIT, "1");
    // A container sees the settings of its host, and can't change them.
    let change = |setting: &str| {
        format!(
            "{} `sudo sysctl {setting}`. To keep it after a restart, write `{setting}` to \
             /etc/sysctl.d/60-labyrinth.conf.",
            if in_container { "On the host, outside the container, run" } else { "Run" }
        )
    };
    let lift_limit = change(&format!("{APPARMOR_LIMIT}=0"));

    let (cause, cure) = if message.contains("Unknown option") {
        ("bubblewrap is too old", UPDATE_CURE.to_owned())
    } else if !refused || about_a_file {
        ("bubblewrap failed", "Correct what its message names, and try again.".to_owned())
    } else if setting_is("user.max_user_namespaces", "0") {
        ("user namespaces are turned off", change("user.max_user_namespaces=15000"))
    } else if setting_is("kernel.unprivileged_userns_clone", "0") {
        ("only root may make user namespaces", change("kernel.unprivileged_userns_clone=1"))
    } else if in_container && !is_limited {
        ("this container forbids it, as Docker's default profiles do", CONTAINER_CURE.to_owned())
    } else if in_container && (filtered || has_docker_profile || message.contains("mount proc")) {
        (
            "this container forbids it, and its host limits user namespaces",
            format!("{CONTAINER_CURE} {lift_limit}"),
        )
    } else if in_container {
        ("the container's host limits user namespaces, as Ubuntu does from 24.04 on", lift_limit)
    } else if is_limited {
        let cure = format!(
            "Allow them for bubblewrap: write `abi <abi/4.0>, profile bwrap {bwrap:?} flags=(unconfined) \
             {{ userns, }}` to /etc/apparmor.d/bwrap, and run `sudo apparmor_parser -r /etc/apparmor.d/bwrap`. \
             Or allow them for all programs. {lift_limit}"
        );
        ("AppArmor limits user namespaces, as it does from Ubuntu 24.04 on", cure)
    } else if filtered {
        (
            "a seccomp filter forbids it, such as Docker's default profile or a service's",
            CONTAINER_CURE.to_owned(),
        )
    } else {
        (
            "this system refuses to make namespaces",
            "Allow unprivileged user namespaces, or use a virtual machine.".to_owned(),
        )
    };
    Unavailable::new(format!("{cause} ({message})"), cure)
}

/// The error for a program that could not be started inside, with the reason if that is the sandbox.
pub(super) fn program_not_started(command: &Command, mounts: &Mounts, error: io::Error) -> StartError {
    let hint = match error.kind() {
        io::ErrorKind::NotFound => hint_for_missing(command, mounts),
        io::ErrorKind::PermissionDenied if caller_is_root() => {
            Some("In root's sandboxes it runs as the user nobody, so it must be executable by all".to_owned())
        }
        _ => None,
    };
    match (StartError::from_spawn(&command.program, error), hint) {
        (StartError::Program(message), Some(hint)) => StartError::Program(format!("{message}. {hint}")),
        (error, _) => error,
    }
}

fn hint_for_missing(command: &Command, mounts: &Mounts) -> Option<String> {
    if command.program_is_path() {
        // This does not look outside, or it would tell the command's author which files exist there.
        let hint = "The sandbox shows only the system's programs, the program's own folder and what `expose` \
            lists. A script's interpreter must be there too";
        return Some(hint.to_owned());
    }
    hint_for_name(&command.program, mounts)
}

pub(super) fn hint_for_name(name: &str, mounts: &Mounts) -> Option<String> {
    let outside = environment::find_outside(name).filter(|_| !name.contains('/'))?;
    let real = outside.canonicalize().ok()?;
    let unseen = [outside, real].into_iter().find(|path| !mounts.shares(path))?;
    let folders = toolchain_folders(unseen.parent()?);
    Some(format!("It is at {}, outside the sandbox. Add `expose = {folders:?}`", unseen.display()))
}

/// The folders that the programs in `bin` are likely to need.
fn toolchain_folders(bin: &Path) -> Vec<PathBuf> {
    if bin.join("rustup").exists() {
        // The folder above holds cargo's credentials.
        return [bin.to_owned()].into_iter().chain(environment::rustup_home()).collect();
    }
    let is_personal =
        |folder: &Path| env::home_dir().is_some_and(|home| folder == home || folder == home.join(".local"));
    match bin.parent() {
        Some(root) if (bin.ends_with("bin") || bin.ends_with("shims")) && !is_personal(root) => {
            vec![root.into()]
        }
        _ => vec![bin.to_owned()],
    }
}

#[cfg(test)]
mod tests {
    use super::explain;

    const NO_NAMESPACE: &str = "bwrap: No permissions to create new namespace";
    const NO_MAP: &str = "bwrap: setting up uid map: Permission denied";
    const APPARMOR: (&str, &str) = ("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1\n");
    const DOCKER: (&str, &str) = ("/.dockerenv", "");
    const FILTER: (&str, &str) = ("/proc/self/status", "Seccomp:\t2\n");
    const FLAGS: &str = "seccomp=unconfined";
    const ON_HOST: &str = "On the host, outside the container, run `sudo sysctl kernel.apparmor_restrict";

    fn cure(message: &str, files: &[(&str, &str)]) -> String {
        let read = |path: &str| files.iter().find(|file| file.0 == path).map(|file| file.1.to_owned());
        let unavailable = explain(message, "/opt/bin/bwrap".as_ref(), read);
        assert!(unavailable.cause.contains(message), "{unavailable}");
        unavailable.cure
    }

    #[test]
    fn each_kind_of_machine_gets_its_own_cure() {
        let cases: [(_, &[(&str, &str)], _); 7] = [
            (NO_NAMESPACE, &[FILTER], FLAGS),
            (NO_MAP, &[APPARMOR], r#"profile bwrap "/opt/bin/bwrap" flags"#),
            (NO_NAMESPACE, &[("/proc/sys/user/max_user_namespaces", "0\n")], "max_user_namespaces="),
            (NO_NAMESPACE, &[("/proc/sys/kernel/unprivileged_userns_clone", "0\n")], "userns_clone=1"),
            (NO_NAMESPACE, &[], "Allow unprivileged user namespaces"),
            ("bwrap: Unknown option --as-pid-1", &[APPARMOR], "0.4.1 or later"),
            ("bwrap: Can't find source path /x: Permission denied", &[APPARMOR], "its message"),
        ];
        for (message, files, expected) in cases {
            let cure = cure(message, files);
            assert!(cure.contains(expected), "{message} with {files:?}: {cure}");
        }
    }

    #[test]
    fn a_container_is_told_whether_its_flags_or_its_host_must_change() {
        let profile = ("/proc/self/attr/current", "docker-default (enforce)\n");
        let cases: [(_, &[(&str, &str)], _); 6] = [
            (NO_NAMESPACE, &[DOCKER, FILTER], [true, false]),
            (NO_MAP, &[DOCKER, APPARMOR], [false, true]),
            (
                "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted",
                &[DOCKER, APPARMOR],
                [false, true],
            ),
            (NO_NAMESPACE, &[DOCKER, FILTER, APPARMOR], [true, true]),
            ("bwrap: Failed to make / slave: Permission denied", &[DOCKER, profile, APPARMOR], [true, true]),
            (
                "bwrap: Can't mount proc on /newroot/proc: Operation not permitted",
                &[DOCKER, APPARMOR],
                [true, true],
            ),
        ];
        for (message, files, expected) in cases {
            let cure = cure(message, files);
            assert_eq!(
                [cure.contains(FLAGS), cure.contains(ON_HOST)],
                expected,
                "{message} with {files:?}: {cure}"
            );
        }
    }
}
