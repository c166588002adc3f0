//! `arena submit`: uploads a bot to a ladder, and follows it to its rank.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use clap::Args;
use labyrinth_ladder::{Client, SubmissionId};

use crate::terminal::{note, printable, say};

const TOKEN_VARIABLE: &str = "LABYRINTH_TOKEN";
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// How long the site may be away, for example to restart.
const OUTAGE: Duration = Duration::from_secs(60);

#[derive(Debug, Args)]
#[command(after_help = "LABYRINTH_TOKEN must hold a token from your account's page on that ladder.")]
pub(super) struct Flags {
    /// A folder with a labyrinth.toml, or a zip or tar.gz file of one
    #[arg(value_name = "DIR", default_value = ".")]
    path: PathBuf,
    /// The ladder's address
    #[arg(long, value_name = "URL")]
    to: String,
    /// Stop after the upload
    #[arg(long)]
    no_wait: bool,
}

pub(super) fn run(Flags { path, to, no_wait }: &Flags) -> anyhow::Result<()> {
    let token = std::env::var(TOKEN_VARIABLE).ok().filter(|token| !token.trim().is_empty());
    let token =
        token.with_context(|| format!("set {TOKEN_VARIABLE} to a token from your account's page on {to}"))?;
    let client = Client::new(to, &token)?;
    let id = client.submit(path)?;
    say!("Submitted: {}", client.page(id))?;
    if *no_wait { Ok(()) } else { follow(&client, id) }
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
