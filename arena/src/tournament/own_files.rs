//! Which files belong to an entry that is a `command`. It sees only those, and a change to one plays it again.
//!
//! A folder that is the entry's alone belongs to it whole: its `dir`, or the folder of its script. In a folder
//! that it shares, such as the tournament's, it has the files that its command names, and those that they name.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::participant::real_path;
use crate::source::{is_known_tool, is_left_out, is_script, is_source, read_code};

/// A program in one of these belongs to the folder above.
const INNER_FOLDERS: [&str; 9] = ["bin", "build", "debug", "dist", "libs", "out", "release", "src", "target"];
const SYSTEM_FOLDERS: [&str; 6] = ["/usr", "/bin", "/sbin", "/etc", "/dev", "/proc"];
/// Runtimes read these without being told to.
const COMPANIONS: [(&str, &[&str]); 4] = [
    ("js", &["package.json", "node_modules"]),
    ("mjs", &["package.json", "node_modules"]),
    ("cjs", &["package.json", "node_modules"]),
    ("go", &["go.mod", "go.sum"]),
];

/// What a command says about its files, without regard to other entries. All paths are absolute.
#[derive(Clone, Debug)]
pub(super) struct Claim {
    /// The folder that it runs in.
    pub(super) dir: PathBuf,
    /// Whether that is a folder of its own, and not the tournament's.
    pub(super) has_own_dir: bool,
    command: String,
    /// The files that the command names.
    files: Vec<PathBuf>,
    /// The folders in `dir` that the command names, or that hold its code.
    folders: Vec<PathBuf>,
}

impl Claim {
    pub(super) fn new(command: &str, dir: &Path, tournament_folder: &Path) -> Self {
        let dir = real_path(dir);
        // A compiler's output folder holds far more than one program.
        let top = real_path(tournament_folder);
        let is_output = dir.ancestors().take_while(|folder| !top.starts_with(folder)).any(is_left_out);
        let has_own_dir = !top.starts_with(&dir) && !is_output;
        let mut claim =
            Self { dir, has_own_dir, command: command.to_owned(), files: Vec::new(), folders: Vec::new() };
        for (index, word) in shlex::split(command).unwrap_or_default().iter().enumerate() {
            if index == 0 && !word.contains(['/', '\\']) {
                continue;
            }
            claim.add(word, index == 0);
            // As in `sh -c 'cd a; ./bot'`, `--weights=a.npy` and `python3 -m a.bot`.
            for part in word.split([' ', ';', '&', '=', ':']).filter(|part| part != word) {
                claim.add(part, false);
            }
            claim.add(&format!("{}.py", word.replace('.', "/")), false);
        }
        claim
    }

    fn add(&mut self, word: &str, is_program: bool) {
        let path = self.absolute(word);
        let is_inside = path.starts_with(&self.dir) && path != self.dir;
        if path.is_dir() && is_inside {
            self.folders.push(path);
        } else if path.is_file() && is_inside {
            let is_code = is_program || is_code(&path);
            let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != self.dir);
            let home = folders.find(|folder| !INNER_FOLDERS.iter().any(|name| folder.ends_with(name)));
            self.folders.extend(home.filter(|_| is_code).map(Path::to_owned));
            self.files.push(path);
        } else if path.is_file() && !is_tool(&path) && !SYSTEM_FOLDERS.iter().any(|top| path.starts_with(top))
        {
            self.files.push(path);
        }
    }

    fn absolute(&self, word: &str) -> PathBuf {
        let path: PathBuf = self.dir.join(word).components().collect();
        let goes_up = path.components().any(|part| part == Component::ParentDir);
        match path.parent().zip(path.file_name()) {
            // The file itself may be a link that matters, as Python is in a virtual environment.
            Some((folder, name)) if goes_up || real_path(folder) == self.dir => real_path(folder).join(name),
            _ => path,
        }
    }

    /// What no other entry may see, unless it has the same claim.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        let dir = self.has_own_dir.then_some(&self.dir);
        self.files.iter().chain(&self.folders).chain(dir).map(|path| real_path(path)).collect()
    }

    /// The command for a sandbox, in which nothing lies above the program's own folder.
    pub(super) fn confined_command(&self) -> String {
        let mut words = shlex::split(&self.command).unwrap_or_default();
        for word in words.iter_mut().filter(|word| word.starts_with("../")) {
            if self.absolute(word).exists() {
                *word = self.absolute(word).to_string_lossy().into_owned();
            }
        }
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| self.command.clone())
    }

    /// The toolchain of the command's own program, which may be any, since the organiser chose it.
    pub(super) fn toolchain(&self) -> Option<String> {
        let program = shlex::split(&self.command)?.into_iter().next()?;
        if !program.contains('/') {
            return Some(program);
        }
        let path = self.absolute(&program);
        // A link in the entry's own folder may be its author's work, and lead to any file.
        let path = if path.starts_with(&self.dir) {
            path.canonicalize().ok().filter(|real| is_tool(real))?
        } else {
            path
        };
        Some(path.to_string_lossy().into_owned())
    }

    /// Its files and folders. `others` are the real paths of what belongs to others.
    pub(super) fn settle(&self, others: &[PathBuf]) -> BTreeSet<PathBuf> {
        let is_foreign = |path: &Path| others.contains(&real_path(path));
        let is_shared = |folder: &Path| others.iter().any(|other| other.starts_with(real_path(folder)));
        let mut own: BTreeSet<_> = self.files.iter().filter(|file| !is_foreign(file)).cloned().collect();
        own.extend(self.folders.iter().filter(|folder| !is_shared(folder)).cloned());
        own.extend(self.has_own_dir.then(|| self.dir.clone()));

        let mut shared_folders = BTreeSet::from([self.dir.as_path()]);
        shared_folders.extend(self.files.iter().filter_map(|file| file.parent()));
        shared_folders.extend(self.folders.iter().map(PathBuf::as_path));
        shared_folders.retain(|folder| !is_below_any(folder, &own) && !is_foreign(folder));
        let children =
            shared_folders.iter().flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
        let mut neighbours: Vec<_> = children.map(|child| child.path()).collect();
        neighbours.retain(|path| !path.is_symlink() && !own.contains(path) && !is_shared(path));
        neighbours.retain(|path| !is_left_out(path) || path.ends_with("node_modules"));
        neighbours.retain(|path| !own.iter().any(|own| own.starts_with(path)));

        // The code in a folder of its own is not asked: it could name a folder of someone who is not entered.
        let mut unread: Vec<_> = own
            .iter()
            .filter(|path| {
                path.parent().is_some_and(|folder| shared_folders.contains(folder)) && path.is_file()
            })
            .cloned()
            .collect();
        // Nor is a compiled program from elsewhere, which lies among the files of its compiler.
        unread.retain(|path| path.starts_with(&self.dir) || is_code(path) || is_script(path));
        let named = neighbours
            .extract_if(.., |path| unread.is_empty() && self.names_indirectly(path))
            .collect::<Vec<_>>();
        unread.extend(named);
        while let Some(path) = unread.pop() {
            for file in files_in([&path], others).iter().filter(|file| **file == path || is_code(file)) {
                let code = read_code(file);
                unread.extend(neighbours.extract_if(.., |neighbour| is_used_by(neighbour, file, &code)));
            }
            own.insert(path);
        }
        own
    }

    /// As `java Bot`, `go run .` and `npm start` name their files.
    fn names_indirectly(&self, path: &Path) -> bool {
        let words = shlex::split(&self.command).unwrap_or_default();
        let has_word = |wanted: &OsStr| words.iter().any(|word| wanted == word.as_str());
        match path.extension().and_then(OsStr::to_str) {
            Some("class") => path.file_stem().is_some_and(has_word),
            Some("json") => path.ends_with("package.json") && has_word("npm".as_ref()),
            Some("go" | "js") => has_word(".".as_ref()),
            _ => path.ends_with("Makefile") && has_word("make".as_ref()),
        }
    }
}

/// Whether `code`, which is the text of `file`, names `neighbour`.
fn is_used_by(neighbour: &Path, file: &Path, code: &str) -> bool {
    let [name, stem] =
        [neighbour.file_name(), neighbour.file_stem()].map(|part| part.unwrap_or_default().to_string_lossy());
    let has_extension =
        |path: &Path, wanted: &str| path.extension().is_some_and(|extension| extension == wanted);
    let is_companion =
        COMPANIONS.iter().any(|(extension, names)| has_extension(file, extension) && names.contains(&&*name));
    if is_companion
        || (has_extension(file, "class") && has_extension(neighbour, "class") && code.contains(&*stem))
    {
        return true;
    }
    if neighbour.is_file() && name.contains('.') {
        // `weights_3.npy` may be written as `weights_{n}.npy`.
        let start = name.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default();
        if code.contains(&*name)
            || ["{", "%", "$"].iter().any(|sign| start.len() > 2 && code.contains(&format!("{start}{sign}")))
        {
            return true;
        }
    }
    let is_module = !name.contains('.') || is_code(neighbour) || has_extension(neighbour, "so");
    let module = name.split('.').next().unwrap_or_default();
    let imports = |line: &str| {
        ["import ", "from "].iter().any(|word| line.contains(word))
            && line
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .any(|word| word == module)
    };
    let as_path =
        [format!("{module}/"), format!("/{module}"), format!("\"{module}\""), format!("'{module}'")];
    // A compiled program holds too many words.
    is_module
        && !module.is_empty()
        && !code.contains('\0')
        && (code.lines().any(imports) || as_path.iter().any(|text| code.contains(text)))
}

/// The files of a command that runs in `dir`, beside no other entry.
pub(crate) fn files_of_command(command: &str, dir: &Path) -> BTreeSet<PathBuf> {
    files_in(&Claim::new(command, dir, dir).settle(&[]), &[])
}

pub(crate) fn is_code(path: &Path) -> bool {
    is_source(path) || crate::program::is_script_name(path)
}

fn is_tool(path: &Path) -> bool {
    path.file_name().and_then(OsStr::to_str).is_some_and(is_known_tool)
}

pub(super) fn is_below_any(path: &Path, folders: &BTreeSet<PathBuf>) -> bool {
    path.ancestors().any(|folder| folders.contains(folder))
}

/// The files at and below `paths`, in order, without caches and without what belongs to `others`.
pub(super) fn files_in<'a>(
    paths: impl IntoIterator<Item = &'a PathBuf>,
    others: &[PathBuf],
) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    for path in paths {
        let is_own = |path: &Path| !is_left_out(path) && !others.contains(&real_path(path));
        let entries = WalkDir::new(path).into_iter().filter_entry(|entry| is_own(entry.path())).flatten();
        files.extend(entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file()));
    }
    files
}
