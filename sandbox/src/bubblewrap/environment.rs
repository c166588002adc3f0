//! The variables that a confined program starts with.

use std::collections::BTreeMap;
use std::env;
use std::path::{self, PathBuf};

use super::mounts::{ALIAS_FOLDER, Mounts};
use crate::{Channel, Command, Sandbox};

pub(super) const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

pub(super) fn variables(
    sandbox: &Sandbox,
    mounts: &Mounts,
    command: &Command,
    channel: Channel,
) -> BTreeMap<String, String> {
    let mut variables = BTreeMap::new();
    let mut set = |name: &str, value: &str| variables.insert(name.to_owned(), value.to_owned());
    set("PATH", &search_path(sandbox, mounts));
    set("HOME", "/tmp");
    set("USER", "bot");
    set("LANG", "C.UTF-8");
    // Java sizes its heap by the machine's memory, and would pass the limit before it collects garbage.
    set("JAVA_TOOL_OPTIONS", &format!("-Xmx{}k", sandbox.limits.memory / 1024 / 4 * 3));
    // rustup looks for its toolchains in the home folder, which is another one inside.
    if let Some(rustup) = rustup_home().filter(|folder| mounts.shares(folder)) {
        set("RUSTUP_HOME", &rustup.to_string_lossy());
    }
    for (name, value) in channel.log_variables() {
        set(name, value);
    }
    variables.extend(command.env.clone());
    variables
}

/// The toolchains, and what is visible of the caller's `PATH` in its order, so that a name means the same
/// program as outside. The `bin` of each exposed folder follows.
fn search_path(sandbox: &Sandbox, mounts: &Mounts) -> String {
    let exposed = sandbox.expose.iter().filter_map(|folder| path::absolute(folder.join("bin")).ok());
    let others = callers_path().into_iter().chain(exposed).chain(SYSTEM_PATH.map(PathBuf::from));
    let visible = others.filter(|folder| mounts.shares(folder) && folder.is_dir());
    let mut folders: Vec<String> = Vec::new();
    for folder in mounts.toolchain_folders.iter().cloned().chain(visible).chain([ALIAS_FOLDER.into()]) {
        let name = folder.to_string_lossy().into_owned();
        if !folders.contains(&name) {
            folders.push(name);
        }
    }
    folders.join(":")
}

fn callers_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute()).collect()
}

/// Where the caller's `PATH` has a program of this name. An absolute path stands for itself.
pub(super) fn find_outside(name: &str) -> Option<PathBuf> {
    callers_path().into_iter().map(|folder| folder.join(name)).find(|path| path.is_file())
}

pub(super) fn rustup_home() -> Option<PathBuf> {
    env::var_os("RUSTUP_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".rustup")))
}
