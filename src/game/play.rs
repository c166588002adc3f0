//! Running Icarus.

use std::cell::Cell;
use std::time::Duration;

use anyhow::anyhow;
use futures_util::future::{join_all, try_join_all};
use labyrinth_icarus::{Client, ClientError, Icarus};
use labyrinth_maze::Seed;
use labyrinth_protocol::{SessionRequest, Tally};

use super::flags::Flags;
use super::summary;
use crate::{system, terminal};

/// Plays at `url` and prints the score, or the score so far if something goes wrong.
pub(super) async fn run(flags: &Flags, seed: Seed, url: &str) -> anyhow::Result<()> {
    let server = Client::new(url)?.with_timeout(flags.player.timeout).with_max_steps(flags.max_steps);
    let server = server.with_step_delay(flags.step_delay()).with_name(flags.ia.name());
    let (mut clients, tally) = (Vec::new(), Cell::default());
    let played = tokio::select! {
        biased;
        () = system::interruption()? => Err(anyhow!("interrupted")),
        played = play(flags, seed, server, &mut clients, &tally) => played.map_err(anyhow::Error::from),
    };
    if played.is_err() && wants_sessions(flags) {
        // An open session would keep Daedalus from stopping until it expired.
        let _ =
            tokio::time::timeout(Duration::from_millis(500), join_all(clients.iter_mut().map(Client::done)))
                .await;
    }
    let printed = if flags.player.json {
        summary::print_json(tally.get(), seed)
    } else {
        summary::print(tally.get(), seed)
    };
    played?;
    Ok(printed?)
}

async fn play(
    flags: &Flags,
    seed: Seed,
    mut server: Client,
    clients: &mut Vec<Client>,
    tally: &Cell<Tally>,
) -> Result<(), ClientError> {
    let jobs = flags.player.jobs.unwrap_or(1).min(flags.times);
    let seed_of = |job| if job == 0 { seed } else { seed.derive("job", job) };
    // Sessions get their seeds in order of arrival, so open them one after another.
    for job in 0..jobs {
        clients.push(if wants_sessions(flags) {
            server.open_session(&session(flags, job, jobs, seed_of(job))).await?
        } else {
            server.clone()
        });
    }
    let progress = &terminal::progress(flags.times, "games");
    let runs = (0..).zip(clients).map(|(job, client)| async move {
        let mut icarus = Icarus::new(flags.ia, seed_of(job));
        for _ in 0..flags.times / jobs + u64::from(job < flags.times % jobs) {
            let mut played = client.play(&mut icarus).await?;
            played += tally.get();
            tally.set(played);
            progress.inc(1);
        }
        client.done().await
    });
    try_join_all(runs).await.map(drop)
}

fn wants_sessions(flags: &Flags) -> bool {
    let player = &flags.player;
    player.session || player.practice || player.jobs.is_some() || player.name.is_some()
}

fn session(flags: &Flags, job: u64, jobs: u64, seed: Seed) -> SessionRequest {
    let name = flags.player.name.as_deref().unwrap_or(flags.ia.name());
    let mut request = SessionRequest::default();
    request.name = Some(if jobs == 1 { name.to_owned() } else { format!("{name} {}", job + 1) });
    if flags.player.practice {
        request.maze = flags.maze.map(|kind| kind.to_string());
        (request.width, request.height) = (flags.width, flags.height);
        request.max_steps = flags.max_steps;
        request.seed = Some(seed.value());
    }
    request
}
