//! `arena submit`: uploads a bot to a ladder, and follows it to its rank.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use clap::Args;
use labyrinth_arena::source::FetchOptions;
use labyrinth_ladder::{Client, SeasonId, SubmissionId};
use labyrinth_plumbing::printable;

use super::folder::EntryFolder;
use crate::system;
use crate::terminal::{note, say};

const TOKEN_VARIABLE: &str = "LABYRINTH_TOKEN";
/// No ladder takes more.
const MAX_BYTES: u64 = 500 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// How long the site may be away, for example to restart.
const OUTAGE: Duration = Duration::from_secs(60);

#[derive(Debug, Args)]
#[command(after_help = "LABYRINTH_TOKEN must hold a token from your account's page on that ladder.")]
pub(super) struct Flags {
    /// A folder, a repository, a zip or tar file, or a single source file
    #[arg(value_name = "DIR", default_value = ".")]
    path: PathBuf,
    /// The ladder's address
    #[arg(long, value_name = "URL")]
    to: String,
    /// Hand it in for this assignment, whose page shows the number. Without it, the bot enters the open ladder
    #[arg(long, value_name = "NUMBER")]
    season: Option<i64>,
    /// Stop after the upload
    #[arg(long)]
    no_wait: bool,
}

pub(super) fn run(Flags { path, to, season, no_wait }: &Flags) -> anyhow::Result<()> {
    let token = std::env::var(TOKEN_VARIABLE).ok().filter(|token| !token.trim().is_empty());
    let token =
        token.with_context(|| format!("set {TOKEN_VARIABLE} to a token from your account's page on {to}"))?;
    let client = Client::new(to, &token)?;
    let receipt = client.submit(&pack(path)?, season.map(SeasonId))?;
    let id = receipt.id;
    say!("Submitted: {}", client.page(id))?;
    if let Some(reminder) = receipt.note {
        note(format!("warning: {reminder} Give its number with --season."));
    }
    if *no_wait { Ok(()) } else { follow(&client, id) }
}

/// Only the bot is uploaded, and not what lies around it.
fn pack(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut limits = FetchOptions::default();
    limits.max_bytes = MAX_BYTES;
    let folder = system::block_on(EntryFolder::open_within(path, &limits))?;
    folder.hand_in.tree.pack(&folder.hand_in.pins, MAX_BYTES).with_context(|| path.display().to_string())
}

fn follow(client: &Client, id: SubmissionId) -> anyhow::Result<()> {
    let (mut shown, mut last_answer) = (String::new(), Instant::now());
    loop {
        match client.progress(id) {
            Ok(progress) => {
                last_answer = Instant::now();
                if progress.summary != shown {
                    say!("{}", printable(&progress.summary))?;
                    shown = progress.summary;
                }
                if let Some(failure) = progress.failure {
                    note(client.log(id)?.trim());
                    bail!(failure);
                }
                if progress.is_over {
                    return Ok(());
                }
            }
            Err(error) if last_answer.elapsed() > OUTAGE => {
                return Err(error).context("the submission goes on, but");
            }
            Err(_) => {}
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}
