//! A practice run: build the code in a folder that is thrown away, and play the practice set.

use std::path::Path;

use labyrinth_arena::source::{Pins, Prepared};
use labyrinth_rules::Role;
use walkdir::WalkDir;

use super::builds::fetch_options;
use super::failure::{Failure, Refusal};
use super::{Worker, disk};
use crate::error::{LadderError, Result, blocking};
use crate::ids::RunId;
use crate::runs::set::{self, Contestant};
use crate::runs::{Report, RunCosts};
use crate::settings::Settings;

/// Someone is waiting, so a run that keeps failing on our side says so and is not parked.
const ATTEMPTS: usize = 2;
/// So many of a bot's files are looked for in an error's text.
const MAX_FILES: usize = 200;

impl Worker {
    pub(super) async fn run(&self, settings: &Settings, id: RunId, attempt: usize) -> Result<()> {
        let (Some(run), Some(archive)) = (self.store.run(id).await?, self.store.begin_run(id).await?) else {
            return Ok(());
        };
        let folder = self.builds.temporary_folder().await?;
        let outcome = self.build_and_play(settings, run.role, archive, folder.path()).await;
        let (mut report, costs) = match outcome {
            Ok(played) => played,
            Err(error) if attempt < ATTEMPTS.min(settings.limits.attempts.get() as usize) => {
                return Err(error);
            }
            Err(error) => {
                tracing::warn!(%id, error = error.with_causes(), "a practice run failed");
                let message = "Something failed on our side. This is not your code's fault: run it again.";
                (Report::failed(message.to_owned(), "", &[]), None)
            }
        };
        if let (Some(costs), Some(earlier)) = (&costs, self.store.run_before(id).await?) {
            report.compare(run.role, costs, earlier);
        }
        report.clean_texts(|text| self.builds.without_paths(text));
        self.store.finish_run(id, &report, costs.as_ref()).await?;
        blocking(move || disk::remove_folder(folder.path()).map_err(LadderError::at(folder.path()))).await?
    }

    async fn build_and_play(
        &self,
        settings: &Settings,
        role: Role,
        archive: Vec<u8>,
        folder: &Path,
    ) -> Result<(Report, Option<RunCosts>)> {
        let mut files = Vec::new();
        let build = self.build_once(settings, role, archive, folder, &mut files);
        let prepared = match disk::within_free_space(folder, build).await {
            Ok(prepared) => prepared,
            Err(Failure::Refused(Refusal { cause, build_log, .. })) => {
                return Ok((Report::failed(cause, &build_log.unwrap_or_default(), &files), None));
            }
            Err(Failure::Ours(error)) => return Err(error),
        };
        let played = set::play(settings, role, Contestant::Program(&prepared.program)).await?;
        // The fault of a program that the sandbox lacks would show our paths.
        if let Some((name, cure)) = &prepared.unseen_program
            && played.could_not_start(role)
        {
            return Ok((Report::failed(Refusal::missing_program(name, cure).cause, "", &files), None));
        }
        let report = Report::new(&played, settings, role, &files);
        Ok((report, RunCosts::of(&played, settings, role)))
    }

    /// `files` gets the paths of the bot's files, also if the build then fails.
    async fn build_once(
        &self,
        settings: &Settings,
        role: Role,
        archive: Vec<u8>,
        folder: &Path,
        files: &mut Vec<String>,
    ) -> Result<Prepared, Failure> {
        let cache = self.builds.cache(folder, settings).await?;
        let hand_in = cache.find_bot(cache.unpack(archive, &fetch_options(settings)).await?, None).await?;
        let top = hand_in.tree.dir.clone();
        *files = blocking(move || paths_in(&top)).await?;
        let Some(table) = hand_in.manifest.role(role) else {
            return Err(Failure::refused(format!(
                "It has no {}: add a [{role}] table to labyrinth.toml.",
                role.title()
            )));
        };
        let options = self.builds.prepare_options(&settings.sandbox);
        let pins = cache.resolve_packages(&hand_in, &Pins::default(), &options).await?;
        Ok(cache.prepare(&hand_in, (role, table), &pins, &options).await?)
    }
}

fn paths_in(top: &Path) -> Vec<String> {
    let files =
        WalkDir::new(top).sort_by_file_name().into_iter().flatten().filter(|item| item.file_type().is_file());
    let paths = files.filter_map(|file| Some(file.path().strip_prefix(top).ok()?.to_str()?.to_owned()));
    paths.take(MAX_FILES).collect()
}
