//! Finds where a program is really installed, and which folders it needs to run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{env, fs};

/// The parts of an installation that hold programs and libraries. Tokens and settings lie beside them,
/// such as `credentials.toml`, `pip.conf` and `etc/npmrc`.
const PARTS: [&str; 7] = ["bin", "lib", "lib64", "libexec", "include", "share", "pyvenv.cfg"];
/// More parts of Go, Java and Homebrew, after a path that only they have. Others may keep anything there.
const SPECIAL_PARTS: [(&str, &[&str]); 3] = [
    ("pkg/tool", &["api", "go.env", "pkg", "src", "VERSION"]),
    ("lib/modules", &["conf", "jmods", "release"]),
    ("Cellar", &["Cellar", "opt"]),
];
const MAX_LINKS: usize = 16;

/// What one program needs from outside the sandbox.
#[derive(Default)]
pub(super) struct Toolchain {
    /// Files and folders to show under their own paths.
    pub(super) paths: Vec<PathBuf>,
    /// Symbolic links to make, each with its target.
    pub(super) links: Vec<(PathBuf, PathBuf)>,
}

impl Toolchain {
    /// Follows the links from `program` to the real file, since each may be in another installation.
    pub(super) fn of(program: &Path) -> Self {
        let mut toolchain = Self::default();
        let Ok(real) = program.canonicalize() else { return toolchain };
        let mut path = program.to_owned();
        for _ in 0..MAX_LINKS {
            let (Some(folder), target) = (path.parent(), fs::read_link(&path).ok()) else { break };
            match (installation_of(folder), &target) {
                (Some(top), _) => toolchain.add_installation(top),
                (None, Some(_)) => toolchain.links.push((path.clone(), real.clone())),
                (None, None) => toolchain.paths.push(path.clone()),
            }
            let Some(target) = target else { break };
            path = folder.join(target);
        }
        toolchain
    }

    fn add_installation(&mut self, top: &Path) {
        let special = SPECIAL_PARTS.iter().filter(|(sign, _)| top.join(sign).exists());
        let parts = PARTS.iter().chain(special.flat_map(|(_, parts)| *parts));
        self.paths.extend(parts.map(|part| top.join(part)).filter(|path| path.exists()));
        // A virtual environment with a copy of Python still uses the library of the original.
        let settings = fs::read_to_string(top.join("pyvenv.cfg")).unwrap_or_default();
        let original = settings.lines().find_map(|line| line.strip_prefix("home = "));
        if let Some(original) = original.and_then(|folder| installation_of(Path::new(folder))) {
            self.paths.extend(PARTS.iter().map(|part| original.join(part)).filter(|path| path.exists()));
        }
    }
}

/// The folder above `bin`, unless `bin` is a collection of unrelated programs, such as `~/.local/bin`.
fn installation_of(bin: &Path) -> Option<&Path> {
    let top = bin.parent().filter(|_| bin.ends_with("bin"))?;
    let is_home = env::home_dir().is_some_and(|home| home.starts_with(top));
    let has_library = ["lib", "lib64", "libexec", "pkg/tool"].iter().any(|name| top.join(name).is_dir());
    (has_library && !is_home && !top.ends_with(".local")).then_some(top)
}

/// The program that `found` starts. Version managers such as pyenv and rustup put a stand-in on the `PATH`.
pub(super) fn behind_stand_in(found: &Path) -> Option<PathBuf> {
    static ANSWERS: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    if !answers.contains_key(found) {
        answers.insert(found.to_owned(), ask_where_installed(found)?);
    }
    answers.get(found).cloned()
}

fn ask_where_installed(found: &Path) -> Option<PathBuf> {
    let name = found.file_name()?.to_str()?;
    // Who knows, how to ask, and what comes before the path in the answer.
    let (asked, arguments, label): (_, &[_], _) = match name {
        _ if name.starts_with("python") => (name, &["-c", "import sys; print(sys.executable)"], ""),
        "node" | "npm" | "npx" => ("node", &["-p", "process.execPath"], ""),
        "ruby" => (name, &["-e", "puts RbConfig.ruby"], ""),
        "cargo" | "rustc" => ("rustc", &["--print", "sysroot"], ""),
        "go" => (name, &["env", "GOROOT"], ""),
        "java" | "javac" => ("java", &["-XshowSettings:properties", "-version"], "java.home = "),
        _ if found.parent()?.ends_with("shims") => return None,
        _ => return Some(found.to_owned()),
    };
    // Not in the current folder: it may be an entry's, whose files could choose another toolchain.
    let mut command = Command::new(found.with_file_name(asked));
    let output = command.args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    let text = String::from_utf8_lossy(if label.is_empty() { &output.stdout } else { &output.stderr });
    let answer = Path::new(text.lines().find_map(|line| line.trim().strip_prefix(label))?);
    let program = if answer.is_dir() { answer.join("bin").join(name) } else { answer.with_file_name(name) };
    [program, answer.to_owned()].into_iter().find(|path| path.is_absolute() && path.is_file())
}
