//! Fetching and building, with the real git and the real sandbox, from repositories that each test makes.
#![cfg(target_os = "linux")]

mod archives;
mod build;
mod fetch;
mod git;
mod manifest;
mod remote;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use labyrinth_arena::source::{Cache, FetchOptions, Repository, SourceError, Tree};
use tempfile::TempDir;

/// A cache, and beside it the folder `entry`.
struct Workspace {
    top: TempDir,
    entry: PathBuf,
    cache: Cache,
}

impl Workspace {
    /// `script` fills the entry's folder.
    fn new(script: &str) -> Self {
        let top = tempfile::tempdir().unwrap();
        let (entry, cache) = (top.path().join("entry"), Cache::open(top.path().join("cache")).unwrap());
        fs::create_dir(&entry).unwrap();
        let workspace = Self { top, entry, cache };
        workspace.shell(script);
        workspace
    }

    /// A repository whose first commit has the files that `script` makes.
    fn committed(script: &str) -> Self {
        Self::new(&format!("git init -q -b main; {script}; git add -A; git commit -qm first"))
    }

    fn shell(&self, script: &str) -> String {
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(&self.entry).env("GIT_CONFIG_GLOBAL", "/dev/null");
        for role in ["AUTHOR", "COMMITTER"] {
            shell.env(format!("GIT_{role}_NAME"), "Ada").env(format!("GIT_{role}_EMAIL"), "ada@example.org");
        }
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn repository(&self, reference: Option<&str>, subdir: Option<&str>) -> Repository {
        let mut repository = Repository::new("entry").relative_to(self.top.path());
        repository.reference = reference.map(str::to_owned);
        repository.subdir = subdir.map(str::to_owned);
        repository
    }

    async fn fetch(&self, reference: Option<&str>, subdir: Option<&str>) -> Result<Tree, SourceError> {
        self.cache.fetch(&self.repository(reference, subdir), &FetchOptions::default()).await
    }
}

fn options_with(change: impl FnOnce(&mut FetchOptions)) -> FetchOptions {
    let mut options = FetchOptions::default();
    change(&mut options);
    options
}

fn read(dir: &Path, name: &str) -> String {
    fs::read_to_string(dir.join(name)).unwrap().trim().to_owned()
}

/// Every path in `dir`, in order.
fn listing(dir: &Path) -> String {
    let entries = walkdir::WalkDir::new(dir).min_depth(1).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().path().strip_prefix(dir).unwrap().display().to_string());
    paths.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_entry_fault<T: std::fmt::Debug>(result: Result<T, SourceError>, words: &str) {
    let error = result.unwrap_err();
    assert!(error.is_entry_fault() && error.to_string().contains(words), "expected {words:?} in {error:?}");
}
