//! A job on a thread of its own, and the events that it sends back.

use std::time::{Duration, Instant};
use std::{io, thread};

use tokio_util::sync::{CancellationToken, DropGuard};

use super::{GameLog, Job, JobError, JobResult, play};
use crate::play::{NoteKeeping, PlayedGame};
use crate::runtime;

/// A batch of games is sent when it reaches any of these.
const BATCH_GAMES: usize = 250;
const BATCH_BYTES: usize = 1 << 20;
const BATCH_TIME: Duration = Duration::from_millis(250);

/// What a [`RunningJob`] reports.
#[derive(Debug)]
#[non_exhaustive]
pub enum JobEvent {
    /// The next games of a pairing.
    Games(Vec<GameLog>),
    /// The last event.
    Finished(JobResult),
}

type Message = Result<JobEvent, JobError>;

/// A job that is being played. It waits when its events are not taken, and stops when it is dropped.
#[derive(Debug)]
pub struct RunningJob {
    events: flume::Receiver<Message>,
    _stop: DropGuard,
}

impl RunningJob {
    pub(super) fn start(job: Job, sends_games: bool) -> Result<Self, JobError> {
        let (sender, events) = flume::bounded(2);
        let stop = CancellationToken::new();
        let running = Self { events, _stop: stop.clone().drop_guard() };
        thread::Builder::new().name("job".to_owned()).spawn(move || {
            let mut games = GameSender::new(sender.clone(), sends_games);
            let task = async move {
                let result = stop.run_until_cancelled(play::play(&job, &mut games)).await?;
                games.flush();
                Some(result)
            };
            if let Some(result) = runtime::run_as_task(task).unwrap_or_else(|error| Some(Err(error.into()))) {
                let _ = sender.send(result.map(JobEvent::Finished));
            }
        })?;
        Ok(running)
    }

    /// The next event. There is none after an error or [`JobEvent::Finished`].
    pub async fn next(&mut self) -> Result<JobEvent, JobError> {
        self.events.recv_async().await.map_err(|_| io::Error::other("the job's thread has ended"))?
    }
}

/// Collects a pairing's games, and sends them in batches.
pub(super) struct GameSender {
    sender: flume::Sender<Message>,
    is_enabled: bool,
    games: u64,
    batch: Vec<GameLog>,
    bytes: usize,
    last_sent: Instant,
}

impl GameSender {
    fn new(sender: flume::Sender<Message>, is_enabled: bool) -> Self {
        Self { sender, is_enabled, games: 0, batch: Vec::new(), bytes: 0, last_sent: Instant::now() }
    }

    /// Notes travel with the games, so a job that sends no games collects none.
    pub(super) const fn note_keeping(&self) -> NoteKeeping {
        if self.is_enabled { NoteKeeping::InGames } else { NoteKeeping::Off }
    }

    pub(super) fn add(&mut self, played: &PlayedGame) {
        if !self.is_enabled {
            return;
        }
        self.games += 1;
        let log = GameLog::new(self.games, played);
        self.bytes += log.text_bytes();
        self.batch.push(log);
        if self.batch.len() >= BATCH_GAMES
            || self.bytes >= BATCH_BYTES
            || self.last_sent.elapsed() >= BATCH_TIME
        {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if !self.batch.is_empty() {
            // This fails only when the job was dropped, which also cancels it.
            let _ = self.sender.send(Ok(JobEvent::Games(std::mem::take(&mut self.batch))));
        }
        (self.bytes, self.last_sent) = (0, Instant::now());
    }
}
