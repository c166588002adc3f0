//! Making the entries that are a `command` ready to play: what each sees, and which version of it this is.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use labyrinth_rules::Role;
use sha2::{Digest, Sha256};

use super::own_files::{Claim, files_in, is_below_any, is_code};
use super::participant::{Kind, Participant, real_path, stamp};
use super::store::{StoreResult, Writer, fact};
use super::{Tournament, TournamentError, digest};
use crate::source::toolchains_for;

/// A copy of a tournament's folder gives all its files nearly the same time.
const COPYING_TIME: Duration = Duration::from_secs(1);
/// Without a sandbox a program can write into its folder, and files with these endings are taken for that.
const OUTPUT_EXTENSIONS: [&str; 6] = ["", "log", "out", "err", "pid", "tmp"];

pub(super) struct Commands<'a> {
    pub(super) tournament: &'a Tournament,
    pub(super) store: &'a Writer,
    /// When the store was last written to before this run.
    pub(super) last_run: Option<SystemTime>,
    /// The real paths of the tournament's own files, and of all entries.
    pub(super) secrets: &'a [PathBuf],
}

impl Commands<'_> {
    /// Turns `participant` into a program, if it is a command.
    pub(super) async fn prepare(&self, role: Role, participant: &mut Participant) -> StoreResult<()> {
        let Kind::Command(claim) = &participant.kind else { return Ok(()) };
        let (claim, entry) = (claim.clone(), &participant.identity.entry);
        let mut sandbox = entry.sandbox(self.tournament.folder());
        let others = self.hidden_from(&claim, &participant.own_paths);
        let own = claim.settle(&others);
        let mut files: Vec<_> = files_in(&own, &others).into_iter().collect();

        let mut command = entry.command.clone().unwrap_or_default();
        if let Some(sandbox) = &mut sandbox {
            command = claim.confined_command();
            sandbox.toolchains =
                claim.toolchain().into_iter().chain(toolchains_for(&files, &[&command])).collect();
            let outermost =
                own.iter().filter(|path| !path.parent().is_some_and(|folder| is_below_any(folder, &own)));
            let (inside, outside): (Vec<_>, Vec<_>) =
                outermost.cloned().partition(|path| path.starts_with(&claim.dir));
            sandbox.expose.extend(outside);
            let relative =
                inside.iter().filter_map(|path| path.strip_prefix(&claim.dir).ok().map(Path::to_owned));
            sandbox.show_only = (!claim.has_own_dir).then(|| relative.collect());
            sandbox.hide = others;
        } else {
            files.retain(|file| {
                !OUTPUT_EXTENSIONS.iter().any(|ending| file.extension().unwrap_or_default() == *ending)
            });
        }
        let is_sandboxed = sandbox.is_some();
        let program = entry
            .program(role, &command, &claim.dir)
            .map_err(|error| TournamentError::Changed(entry.name.clone(), error.to_string()))?;

        let named: Vec<_> = participant.stamps.iter().map(|(path, _)| real_path(path)).collect();
        files.retain(|file| !named.contains(&real_path(file)));
        let watched = files.iter().filter(|file| is_sandboxed || is_code(file));
        participant.stamps.extend(watched.map(|file| (file.clone(), stamp(file))));
        let first_version = participant.identity.clone();
        participant.identity.contents = self.version(role, participant, &files, &claim.dir).await?;
        // Earlier releases ran a command without a sandbox unasked, and stored it without the key.
        if !is_sandboxed && !self.store.knows(&first_version).await? {
            participant.identity.entry.sandbox = None;
        }
        participant.kind = Kind::Program(program.with_sandbox(sandbox));
        Ok(())
    }

    /// The secrets, but not those that are the entry's too, or that hold something of it.
    fn hidden_from(&self, claim: &Claim, own_paths: &[PathBuf]) -> Vec<PathBuf> {
        let is_own =
            |secret: &PathBuf| own_paths.iter().chain([&claim.dir]).any(|own| own.starts_with(secret));
        let of_tournament = self.tournament.own_files().into_iter().map(|path| real_path(&path));
        self.secrets.iter().filter(|secret| !is_own(secret)).cloned().chain(of_tournament).collect()
    }

    /// The digest of the code that the command names, of its other `files`, and of whether it has a sandbox.
    ///
    /// Earlier releases stored only the first. So that their results are kept, the first alone stands for
    /// the rest as the store first saw them.
    async fn version(
        &self,
        role: Role,
        participant: &Participant,
        files: &[PathBuf],
        dir: &Path,
    ) -> StoreResult<String> {
        let named = &participant.identity.contents;
        let is_sandboxed = vec![u8::from(participant.identity.entry.is_sandboxed())];
        let others = digest(files.iter().map(|file| file_digest(file, dir)).chain([is_sandboxed]));
        let name = fact::first_files(role.word(), participant.name(), named);
        let first = match self.store.fact(&name).await? {
            Some(first) => first,
            None => {
                let changed_at = files.iter().filter_map(|file| stamp(file)).map(|(_, time)| time).max();
                let is_newer =
                    changed_at.zip(self.last_run).is_some_and(|(change, run)| change > run + COPYING_TIME);
                let first = if is_newer { "unknown" } else { &others };
                self.store.set_fact(&name, first).await?;
                first.to_owned()
            }
        };
        Ok(if first == others { named.clone() } else { digest([named, &others]) })
    }
}

/// Of its name and its contents. A file that can't be read is of no use to the program either.
fn file_digest(file: &Path, dir: &Path) -> Vec<u8> {
    let name = file.strip_prefix(dir).map_or(file.file_name().unwrap_or_default(), Path::as_os_str);
    let mut hash = Sha256::new().chain_update(name.as_encoded_bytes()).chain_update([0]);
    let mut add_contents = || {
        let (mut file, mut buffer) = (File::open(file)?, vec![0; 1 << 16]);
        while let length @ 1.. = file.read(&mut buffer)? {
            hash.update(&buffer[..length]);
        }
        io::Result::Ok(())
    };
    let _ = add_contents();
    hash.finalize().to_vec()
}
