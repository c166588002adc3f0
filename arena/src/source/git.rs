//! Fetching one commit with the `git` program, and writing out its files.
//!
//! Nothing is checked out by git. So no hook, filter or submodule of the repository is ever run.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use bytesize::MIB;
use labyrinth_sandbox::{Channel, Command, Launcher, Process, StartError};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use walkdir::WalkDir;

use super::platform::{is_possible_name, make_link, set_mode};
use super::tree::{SizeCheck, too_large, warn};
use super::{FetchOptions, SourceError};

pub(crate) const NO_BRANCH: &str = "it has no default branch: push a commit, or give a `ref`";
pub(crate) const NO_EARLY_COMMIT: &str = "all of its commits were made after the deadline";

const SIZE_CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// Longer than any line that git prints for a path that we accept.
const MAX_LINE_BYTES: u64 = 4096;
const SHA256_DIGITS: usize = 64;
/// The first version of git that knows `http.curloptResolve`.
const FIRST_PINNING_VERSION: [u32; 2] = [2, 37];
/// These would send git to another repository. They are set inside a hook, for example.
const REPOSITORY_VARIABLES: [&str; 6] = [
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
];
/// What git needs even without the user's settings: its programs, and the certificates to trust.
const ESSENTIAL_VARIABLES: [&str; 6] =
    ["PATH", "GIT_EXEC_PATH", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "SSL_CERT_FILE", "SSL_CERT_DIR"];

/// A temporary repository of our own.
pub(super) struct Git<'a> {
    folder: &'a Path,
    options: &'a FetchOptions,
}

/// A running git command.
struct Running {
    process: Process,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

/// A file or a link in a commit.
struct Blob {
    mode: String,
    id: String,
    bytes: u64,
    path: PathBuf,
}

impl<'a> Git<'a> {
    pub(super) const fn new(folder: &'a Path, options: &'a FetchOptions) -> Self {
        Self { folder, options }
    }

    /// Downloads `reference`, and returns its commit.
    pub(super) async fn fetch(&self, location: &str, reference: Option<&str>) -> Result<String, SourceError> {
        self.check_version().await?;
        self.init(&[]).await?;
        let wanted = reference.unwrap_or("HEAD");
        let mut fetched = self.download_revision(location, wanted).await?;
        // Git fetches only between repositories with the same kind of hash.
        if fetched.is_err() && self.uses_sha256(location).await? {
            fs::remove_dir_all(self.folder)?;
            fs::create_dir(self.folder)?;
            self.init(&["--object-format=sha256"]).await?;
            fetched = self.download_revision(location, wanted).await?;
        }
        let unknown = || match reference {
            Some(name) => SourceError::Fetch(format!("it has no branch, tag or commit {name:?}")),
            None => SourceError::Fetch(NO_BRANCH.to_owned()),
        };
        let revision = match fetched {
            Ok(revision) => revision,
            Err(message) if message.contains("couldn't find remote ref") => return Err(unknown()),
            Err(message) if message.contains("terminal prompts disabled") => {
                return Err(SourceError::Fetch(format!("it is private or does not exist ({message})")));
            }
            Err(message) => return Err(SourceError::Fetch(format!("git could not fetch it: {message}"))),
        };
        self.run(&["rev-parse", "--verify", &format!("{revision}^{{commit}}")]).await?.map_err(|_| unknown())
    }

    /// When `commit` was made, in seconds since 1970.
    pub(super) async fn time_of(&self, commit: &str) -> Result<Option<i64>, SourceError> {
        let line = self.run(&["rev-list", "--max-count=1", "--timestamp", commit]).await?.unwrap_or_default();
        Ok(line.split(' ').next().and_then(|seconds| seconds.parse().ok()))
    }

    /// The last commit up to the time `until` on the branch that leads to `commit`, which `reference` gave.
    pub(super) async fn last_until(
        &self,
        location: &str,
        reference: Option<&str>,
        commit: &str,
        until: i64,
    ) -> Result<String, SourceError> {
        let failed = |message| SourceError::Fetch(format!("git could not fetch its history: {message}"));
        if self.folder.join("shallow").exists() {
            self.download("--unshallow", location, reference.unwrap_or("HEAD")).await?.map_err(failed)?;
        }
        let words = ["rev-list", "--max-count=1", "--first-parent", &format!("--min-age={until}"), commit];
        let found = self.run(&words).await?.map_err(failed)?;
        if found.is_empty() { Err(SourceError::Fetch(NO_EARLY_COMMIT.to_owned())) } else { Ok(found) }
    }

    /// Git ignores a setting that it does not know. An old one would look up a pinned name again.
    async fn check_version(&self) -> Result<(), SourceError> {
        if !self.options.git_config.iter().any(|(name, _)| name.eq_ignore_ascii_case("http.curloptResolve")) {
            return Ok(());
        }
        // For example `git version 2.39.5 (Apple Git-154)`.
        let line = self.run(&["version"]).await?.map_err(io::Error::other)?;
        let numbers = line.trim_start_matches("git version ").split('.');
        let version: Vec<u32> = numbers.map_while(|number| number.parse().ok()).collect();
        if version[..] < FIRST_PINNING_VERSION[..] {
            let [major, minor] = FIRST_PINNING_VERSION;
            let cure = format!("Install git {major}.{minor} or later");
            return Err(io::Error::other(format!("{line} can't be held to a checked address. {cure}")).into());
        }
        Ok(())
    }

    async fn init(&self, options: &[&str]) -> Result<(), SourceError> {
        let words = [&["init", "--quiet", "--bare", "--template="], options].concat();
        self.run(&words).await?.map_err(io::Error::other)?;
        Ok(())
    }

    async fn uses_sha256(&self, location: &str) -> Result<bool, SourceError> {
        let reader = reader_option(location);
        let words: Vec<_> =
            ["ls-remote"].into_iter().chain(reader.as_deref()).chain(["--", location]).collect();
        let first_id = self.start(&words).await?.read_until(b'\t').await?;
        Ok(first_id.is_some_and(|id| id.len() == SHA256_DIGITS))
    }

    /// Downloads as little as the server allows, and returns the name that `wanted` then has here.
    async fn download_revision(&self, location: &str, wanted: &str) -> Result<Outcome, SourceError> {
        let mut fetched = self.download("--depth=1", location, wanted).await?;
        // A server of plain files can only send the whole history.
        if fetched.as_ref().is_err_and(|message| message.contains("does not support shallow")) {
            fetched = self.download("--no-tags", location, wanted).await?;
        }
        // No server looks up a shortened commit, and some refuse a full one.
        let could_be_commit = wanted.len() >= 4 && wanted.bytes().all(|byte| byte.is_ascii_hexdigit());
        if fetched.is_err() && could_be_commit {
            let history = self.download("--tags", location, "+refs/heads/*:refs/heads/*").await?;
            return Ok(history.map(|_| wanted.to_owned()));
        }
        Ok(fetched.map(|_| "FETCH_HEAD".to_owned()))
    }

    /// Writes the files of `commit` into the empty folder `to`, and returns warnings.
    pub(super) async fn export(
        &self,
        commit: &str,
        subdir: &str,
        to: &Path,
    ) -> Result<Vec<String>, SourceError> {
        let tree = format!("{commit}:{subdir}");
        if !self.run(&["cat-file", "-t", &tree]).await?.is_ok_and(|kind| kind == "tree") {
            return Err(SourceError::Fetch(format!("it has no folder {subdir}")));
        }
        let (blobs, warnings) = self.list(&tree).await?;
        let mut reader = self.start(&["cat-file", "--batch"]).await?;
        let mut links = Vec::new();
        for blob in blobs {
            let contents = reader.read_blob(&blob).await?;
            let path = to.join(&blob.path);
            let written = fs::create_dir_all(path.parent().unwrap_or(to)).and_then(|()| {
                if blob.mode == "120000" {
                    links.push((String::from_utf8_lossy(&contents).into_owned(), blob.path.clone()));
                    return Ok(());
                }
                fs::write(&path, contents)?;
                set_mode(&path, blob.mode == "100755")
            });
            written.map_err(|error| unwritable(&blob.path, error))?;
        }
        // Links come last, so that nothing is ever written through one.
        for (target, path) in links {
            let link = to.join(&path);
            make_link(Path::new(&target), &link).map_err(|error| unwritable(&path, error))?;
        }
        Ok(warnings)
    }

    /// The blobs of `tree`, and warnings. A small download can list billions, so this stops at the limits.
    async fn list(&self, tree: &str) -> Result<(Vec<Blob>, Vec<String>), SourceError> {
        let mut lister = self.start(&["ls-tree", "-r", "-t", "-l", "-z", tree]).await?;
        let (mut size, mut blobs, mut warnings) = (SizeCheck::new(self.options), Vec::new(), Vec::new());
        while let Some(line) = lister.read_until(0).await? {
            let (details, path) = line.split_once('\t').unwrap_or_default();
            let [mode, kind, id, bytes] = details.split_whitespace().collect::<Vec<_>>()[..] else {
                return Err(io::Error::other(format!("git listed {line:?}")).into());
            };
            let (path, bytes) = (PathBuf::from(path), bytes.parse().unwrap_or(0));
            if super::left_out::has_left_out_name(&path) {
                continue;
            }
            size.add(&path, bytes)?;
            if !path
                .components()
                .all(|part| matches!(part, Component::Normal(name) if is_possible_name(name)))
            {
                return Err(SourceError::Fetch(format!("it has a path that leads out of it: {path:?}")));
            }
            match kind {
                "blob" => blobs.push(Blob { mode: mode.to_owned(), id: id.to_owned(), bytes, path }),
                "commit" => warn(&mut warnings, &path, "submodules are not fetched"),
                _ => {}
            }
        }
        lister.finish().await?.map_err(|message| SourceError::Fetch(format!("it is damaged: {message}")))?;
        Ok((blobs, warnings))
    }

    /// Runs `git fetch`, and stops it if it downloads too much.
    async fn download(&self, option: &str, location: &str, refs: &str) -> Result<Outcome, SourceError> {
        let reader = reader_option(location);
        let mut words = vec!["fetch", "--quiet", "--no-recurse-submodules", "--no-auto-gc", option];
        words.extend(reader.as_deref());
        words.extend(["--", location, refs]);
        let watch_size = async {
            while !self.is_too_large() {
                tokio::time::sleep(SIZE_CHECK_INTERVAL).await;
            }
        };
        tokio::select! {
            outcome = self.run(&words) => if !self.is_too_large() {
                return outcome;
            },
            () = watch_size => {}
        }
        Err(too_large(self.options.max_bytes))
    }

    fn is_too_large(&self) -> bool {
        let files = WalkDir::new(self.folder).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
        files.filter(fs::Metadata::is_file).map(|file| file.len()).sum::<u64>() > self.options.max_bytes
    }

    async fn run(&self, words: &[&str]) -> Result<Outcome, SourceError> {
        self.start(words).await?.finish().await
    }

    async fn start(&self, words: &[&str]) -> Result<Running, SourceError> {
        let started = async { Launcher::new(None, Channel::Stdio)?.start(&self.command(words)).await };
        let mut process = started.await.map_err(|error| match error {
            StartError::System(error) => error,
            error => io::Error::other(format!("{error}. Install git")),
        })?;
        let (input, output) = process.take_pipes().ok_or_else(|| io::Error::other("git has no pipes"))?;
        Ok(Running { process, input, output: BufReader::new(output) })
    }

    fn command(&self, words: &[&str]) -> Command {
        let options = self.options;
        let mut command = Command::new("git", self.folder);
        let settings = [
            ("core.hooksPath", "/dev/null"),
            // One pack file can be measured as it grows, and stays compressed.
            ("fetch.unpackLimit", "1"),
            ("http.followRedirects", if options.follow_redirects { "initial" } else { "false" }),
        ];
        let extra = options.git_config.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in settings.into_iter().chain(extra) {
            command.args.extend(["-c".to_owned(), format!("{name}={value}")]);
        }
        command.args.extend(words.iter().map(|&word| word.to_owned()));

        let mut set = |name: &str, value: &str| command.env.insert(name.to_owned(), value.to_owned());
        set("GIT_DIR", ".");
        set("GIT_ALLOW_PROTOCOL", &options.protocols.join(":"));
        // A small download can unpack to one huge object.
        set("GIT_ALLOC_LIMIT", &options.max_bytes.max(256 * MIB).to_string());
        // A repository with missing objects could name a command that gets them.
        set("GIT_NO_LAZY_FETCH", "1");
        // We look for git's messages in English.
        set("LC_ALL", "C");
        // Nobody is there to type a password.
        set("GIT_TERMINAL_PROMPT", "0");
        set("GIT_ASKPASS", "");
        set("GCM_INTERACTIVE", "never");
        set("SSH_ASKPASS", "false");
        set("SSH_ASKPASS_REQUIRE", "force");
        if options.use_own_settings {
            command.env_remove = REPOSITORY_VARIABLES.map(Into::into).into();
        } else {
            set("GIT_CONFIG_NOSYSTEM", "1");
            set("HOME", &self.folder.to_string_lossy());
            let names = env::vars_os().map(|(name, _)| name);
            command.env_remove =
                names.filter(|name| !ESSENTIAL_VARIABLES.iter().any(|kept| name == kept)).collect();
        }
        command
    }
}

/// For a folder on this machine: the option that lets git read it, whoever owns it.
///
/// Only `git upload-pack` opens the folder, and that runs none of its hooks or commands. It does not
/// inherit our `-c` settings, so it gets its own.
fn reader_option(location: &str) -> Option<String> {
    let path = Path::new(location.strip_prefix("file://").unwrap_or(location));
    let folder = path.canonicalize().ok().filter(|folder| path.is_absolute() && folder.is_dir())?;
    let repository = folder.join(".git").canonicalize().unwrap_or_else(|_| folder.clone());
    // A `.git` that is a link or a file can lead to somebody else's repository.
    if !repository.starts_with(&folder) || !repository.is_dir() {
        return None;
    }
    let mut words = vec!["git".to_owned()];
    // Some versions of git compare the path as it was given, and others the real path.
    for trusted in [path, &path.join(".git"), &repository] {
        words.extend(["-c".to_owned(), format!("safe.directory={}", trusted.display())]);
    }
    let git = shlex::try_join(words.iter().map(String::as_str)).ok()?;
    Some(format!("--upload-pack={git} upload-pack"))
}

/// The first line that a git command printed, or its complaint.
type Outcome = Result<String, String>;

impl Running {
    async fn read_until(&mut self, end: u8) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        (&mut self.output).take(MAX_LINE_BYTES).read_until(end, &mut line).await?;
        Ok(line.pop().map(|_| String::from_utf8_lossy(&line).into_owned()))
    }

    /// Asks `git cat-file --batch`, which answers with a line, the contents and a line end.
    async fn read_blob(&mut self, blob: &Blob) -> Result<Vec<u8>, SourceError> {
        self.input.write_all(format!("{}\n", blob.id).as_bytes()).await?;
        let header = self.read_until(b'\n').await?;
        if header != Some(format!("{} blob {}", blob.id, blob.bytes)) {
            return Err(SourceError::Fetch(format!("its file {} is damaged", blob.path.display())));
        }
        let mut contents = vec![0; blob.bytes as usize + 1];
        self.output.read_exact(&mut contents).await?;
        contents.pop();
        Ok(contents)
    }

    async fn finish(mut self) -> Result<Outcome, SourceError> {
        let line = self.read_until(b'\n').await?;
        let succeeded = self.process.wait().await.status.success();
        let log = self.process.stop().await.text;
        if succeeded {
            return Ok(Ok(line.unwrap_or_default()));
        }
        let lines: Vec<_> = log.lines().filter(|line| !line.is_empty()).take(4).collect();
        // A server's words are no evidence about our disk.
        if let Some(line) = lines.iter().find(|line| line.ends_with("No space left on device"))
            && !line.contains("remote")
        {
            return Err(io::Error::new(io::ErrorKind::StorageFull, line.to_string()).into());
        }
        Ok(Err(lines.join(" ").replace("fatal: ", "")))
    }
}

/// A crafted commit can hold names that no folder can: one name twice, or one that is too long.
pub(super) fn unwritable(path: &Path, error: io::Error) -> SourceError {
    use io::ErrorKind::{
        AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotADirectory, NotFound,
    };
    match error.kind() {
        AlreadyExists | InvalidFilename | InvalidInput | IsADirectory | NotADirectory | NotFound => {
            SourceError::Fetch(format!("its file {} can't be written: {error}", path.display()))
        }
        _ => error.into(),
    }
}
