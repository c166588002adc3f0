//! The programs that have other names on Windows: Python, npm and the shell.

use std::path::Path;
use std::process::Stdio;
use std::sync::LazyLock;

use labyrinth_sandbox::Command;

pub(super) const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// The name of Python 3. Blocks the first time, on Windows.
pub(super) fn python() -> &'static str {
    static NAME: LazyLock<&str> = LazyLock::new(|| {
        // Each is tried, since Windows has a `python` and a `python3` that only point to its store.
        let works = |name: &&str| output_of(name, &["-c", "import venv"]).is_some();
        if cfg!(windows) {
            ["python", "py", "python3"].into_iter().find(works).unwrap_or("python")
        } else {
            "python3"
        }
    });
    &NAME
}

/// A POSIX shell. On Windows it is the one that comes with git, if that is installed. Blocks the first time there.
pub(super) fn posix_shell() -> Option<&'static str> {
    static OF_GIT: LazyLock<Option<String>> = LazyLock::new(|| {
        // Such as `C:/Program Files/Git/mingw64/libexec/git-core`.
        let folder = output_of("git", &["--exec-path"])?;
        let shell = Path::new(folder.trim()).ancestors().nth(3)?.join("bin/sh.exe");
        shell.is_file().then(|| shell.to_string_lossy().into_owned())
    });
    if cfg!(windows) { OF_GIT.as_deref() } else { Some("/bin/sh") }
}

/// Runs `script` in `dir`. Builds are written for Linux, so `cmd` is only the last choice.
pub(super) fn shell_command(script: &str, dir: &Path) -> Command {
    let Some(shell) = posix_shell() else {
        let mut command = Command::new("cmd", dir);
        // As an argument, its quotes would be escaped in a way that cmd does not know.
        command.env.insert("ARENA_BUILD".to_owned(), script.to_owned());
        command.args = ["/D", "/C", "%ARENA_BUILD%"].map(str::to_owned).into();
        return command;
    };
    let mut command = Command::new(shell, dir);
    command.args = vec!["-c".to_owned(), script.to_owned()];
    command
}

fn output_of(program: &str, args: &[&str]) -> Option<String> {
    let output = std::process::Command::new(program).args(args).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
