//! The finished runs of a score, in a file, so that an interrupted score can go on.
//!
//! The file has a header, and then a line of JSON for each run. It is a cache: one that can't be read is begun anew.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use labyrinth_maze::Seed;
use serde::{Deserialize, Serialize};

use super::progress::{RunKey, lock};
use super::totals::Totals;
use crate::source::{make_private_folder, name_for, read_code};
use crate::tournament::{files_of_command, is_code, stamp};

const KEEP: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// What a score is made of. An interrupted score goes on only if all of it is the same.
#[derive(Debug, Default)]
pub struct ScoreIdentity {
    /// The caller's own description: who plays on what, and the hash of each hand-in.
    pub words: Vec<String>,
    /// The commands that run in the current folder. Their files count, and the variables that those name.
    pub commands: Vec<String>,
}

/// The file that keeps the finished runs of one score. It is locked while it is open.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    header: Header,
    earlier: BTreeMap<RunKey, Totals>,
    was_outdated: bool,
    /// With the number of runs in it.
    file: Mutex<(File, usize)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    seed: u64,
    /// The size and time of each file of the commands.
    files: BTreeMap<String, Option<(u64, SystemTime)>>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    key: RunKey,
    totals: Totals,
    /// The output of Icarus and of Daedalus, which their JSON leaves out.
    logs: [String; 2],
    /// The data files that changed during play. They are a program's output, and may change again.
    written: Vec<String>,
}

impl Journal {
    /// Opens the journal of this score in `folder`, and begins it anew if it is `fresh` or a file has changed.
    /// There is none while the same score is played by another process.
    pub fn open(folder: &Path, identity: &ScoreIdentity, fresh: bool) -> io::Result<Option<Self>> {
        make_private_folder(folder)?;
        remove_old_journals(folder)?;
        let here = env::current_dir()?;
        let files: BTreeSet<_> =
            identity.commands.iter().flat_map(|command| files_of_command(command, &here)).collect();
        let variables = named_variables(&identity.commands, &files);
        let release = stamp(&env::current_exe()?);
        let path = folder.join(name_for(&(&identity.words, here.to_string_lossy(), variables, release))?);

        // Windows can't empty a file that is open for appending.
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            other => other?,
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let found = parse(&bytes).filter(|(_, lines)| !fresh && !lines.is_empty());
        let was_outdated = found.as_ref().is_some_and(|(header, lines)| !is_current(header, lines));
        let (header, lines) = match found {
            Some(found) if !was_outdated => {
                // The last line may be cut off.
                writeln!(file)?;
                found
            }
            _ => {
                let files = files.iter().map(|file| (file.to_string_lossy().into_owned(), stamp(file)));
                let header = Header { seed: Seed::secret().value(), files: files.collect() };
                file.set_len(0)?;
                file.rewind()?;
                writeln!(file, "{}", serde_json::to_string(&header)?)?;
                (header, Vec::new())
            }
        };
        let mut earlier = BTreeMap::new();
        for Line { key, mut totals, logs, .. } in lines {
            [totals.icarus.log.log, totals.daedalus.log.log] = logs;
            earlier.insert(key, totals);
        }
        Ok(Some(Self { path, header, was_outdated, file: Mutex::new((file, earlier.len())), earlier }))
    }

    /// The seed for a score that was given none: a fresh one, or that of the earlier try.
    pub const fn seed(&self) -> Seed {
        Seed::new(self.header.seed)
    }

    /// How many finished runs it has.
    pub fn runs(&self) -> usize {
        lock(&self.file).1
    }

    /// Whether an earlier try was dropped, since a file of a command has changed.
    pub const fn was_outdated(&self) -> bool {
        self.was_outdated
    }

    /// Deletes it, once the score is complete.
    pub fn remove(self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }

    pub(super) fn get(&self, key: &RunKey) -> Option<Totals> {
        self.earlier.get(key).cloned()
    }

    pub(super) fn add(&self, key: RunKey, totals: &Totals) -> io::Result<()> {
        let changed = changed_files(&self.header).filter(|file| !is_code(Path::new(file)));
        let logs = [totals.icarus.log.log.clone(), totals.daedalus.log.log.clone()];
        let line = Line { key, totals: totals.clone(), logs, written: changed.cloned().collect() };
        let text = serde_json::to_string(&line)? + "\n";
        let (file, runs) = &mut *lock(&self.file);
        file.write_all(text.as_bytes())?;
        *runs += 1;
        Ok(())
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.runs() == 0 {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn parse(bytes: &[u8]) -> Option<(Header, Vec<Line>)> {
    let mut lines = bytes.split(|&byte| byte == b'\n');
    let header = serde_json::from_slice(lines.next()?).ok()?;
    Some((header, lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()))
}

fn changed_files(header: &Header) -> impl Iterator<Item = &String> {
    header.files.iter().filter(|(file, then)| stamp(Path::new(file)) != **then).map(|(file, _)| file)
}

fn is_current(header: &Header, lines: &[Line]) -> bool {
    changed_files(header).all(|file| lines.iter().any(|line| line.written.contains(file)))
}

/// `PATH`, and the variables that stand as a word in a command or its code. Many others differ in each terminal.
fn named_variables(commands: &[String], files: &BTreeSet<PathBuf>) -> BTreeMap<String, String> {
    let mut texts = commands.to_vec();
    texts.extend(files.iter().filter(|file| is_code(file)).map(|file| read_code(file)));
    let mut words = BTreeSet::from(["PATH"]);
    for text in &texts {
        words.extend(text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    }
    let as_text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
    let variables = env::vars_os().map(|(name, value)| (as_text(name), as_text(value)));
    variables.filter(|(name, _)| name != "_" && words.contains(name.as_str())).collect()
}

fn remove_old_journals(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        if stamp(&entry.path()).is_some_and(|(_, time)| time.elapsed().is_ok_and(|age| age > KEEP)) {
            // Another score may be removing it too.
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}
