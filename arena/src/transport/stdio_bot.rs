//! A bot that reads a line of JSON on standard input, and prints a line of moves.

use std::future::pending;
use std::time::Duration;

use labyrinth_daedalus::server::{Request, Response};
use labyrinth_maze::Direction;
use labyrinth_protocol::{MAX_WALK, Reply};
use labyrinth_rules::{Answer, GameState, Outcome, Refusal};
use labyrinth_sandbox::{Channel, Process};
use serde::Serialize;
use tokio::io::AsyncWriteExt;
use tokio::process::ChildStdin;
use tokio::time::timeout;

use super::lines::{LineTooLong, Lines};
use super::{BotMessage, BotTransport};
use crate::fault::FLUSH_ADVICE;

const MAX_LINE_BYTES: usize = 8 * MAX_WALK;
const MAX_BLANK_LINES: usize = 100;
const QUOTED_CHARS: usize = 100;
/// How long a bot gets to read its last lines, or to print what it had not flushed.
const GRACE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Event {
    Awake,
    Moved,
    End,
}

#[derive(Serialize)]
struct EventLine {
    event: Event,
    #[serde(flatten)]
    reply: Reply,
}

pub(crate) struct StdioBot {
    /// `None` once it is closed.
    input: Option<ChildStdin>,
    output: Lines,
    /// Lines that wait to be written. Writing is on the bot's time, since a bot may stop reading.
    unsent: Vec<u8>,
    sent_bytes: u64,
    games_left: u64,
    /// The bot's room. `None` between games.
    current_room: Option<Reply>,
    last_line: String,
    /// What was wrong with its first line that named no move.
    first_bad_move: Option<String>,
}

impl BotTransport for StdioBot {
    const CHANNEL: Channel = Channel::Stdio;

    fn connect(process: &mut Process, games: u64) -> Self {
        let (input, output) = process.take_pipes().expect("a process on stdio has pipes");
        Self {
            input: Some(input),
            output: Lines::new(output, MAX_LINE_BYTES),
            unsent: Vec::new(),
            sent_bytes: 0,
            games_left: games,
            current_room: None,
            last_line: String::new(),
            first_bad_move: None,
        }
    }

    async fn receive(&mut self) -> BotMessage {
        if self.current_room.is_none() {
            return BotMessage::Automatic(self.request_between_games());
        }
        self.send().await;
        self.last_line = self.read_answer().await;
        if self.last_line.eq_ignore_ascii_case("giveup")
            && let Some(room) = self.current_room.take()
        {
            self.queue(Event::End, room);
            return BotMessage::Request(self.request_between_games());
        }
        BotMessage::Request(parse_moves(&self.last_line))
    }

    fn respond(&mut self, response: Response, game: Option<&GameState>) {
        let Some(game) = game else { return };
        let (event, mut reply) = match (response, game.outcome()) {
            (Response::Awake(..), _) => (Event::Awake, response.reply()),
            (_, None) => (Event::Moved, response.reply()),
            (_, Some(Outcome::Victory)) => (Event::End, Reply::victory(game.steps())),
            (_, Some(Outcome::OutOfSteps)) => (Event::End, Reply::error("Out of steps")),
            (_, Some(_)) => (Event::End, Reply::error("Daedalus could not finish this game")),
        };
        if let Response::Walk(_, moved) = response {
            reply.moved = Some(moved);
        }
        if !reply.victory {
            reply.survey = game.walls().into();
        }
        if response.answer() == Some(Answer::Refused(Refusal::UnknownDirection)) {
            reply.message = "Unknown direction: answer up, right, down, left or giveup".to_owned();
            if self.first_bad_move.is_none() {
                self.first_bad_move = Some(self.describe_bad_move());
            }
        }
        self.games_left -= u64::from(matches!(event, Event::Awake));
        self.current_room = (!matches!(event, Event::End)).then(|| Reply::room(game.walls()));
        self.queue(event, reply);
    }

    async fn close(&mut self) {
        let _ = timeout(GRACE, self.send()).await;
        self.input = None;
    }

    fn describe_bad_move(&self) -> String {
        let quoted: String = self.last_line.chars().take(QUOTED_CHARS).collect();
        format!(
            "it printed {quoted:?} on standard output, which is only for up, right, down, left and giveup: \
             print debugging to standard error"
        )
    }

    /// Linux tells how much of a pipe is still unread.
    #[cfg(target_os = "linux")]
    fn was_listening(&self) -> bool {
        let unread = self.input.as_ref().and_then(|pipe| rustix::io::ioctl_fionread(pipe).ok());
        unread.is_some_and(|unread| unread < self.sent_bytes)
    }

    async fn explain_silence(&mut self) -> Option<String> {
        // Each stray line got an answer that the bot did not expect, until the pipe was full.
        let is_input_full = !self.unsent.is_empty();
        if let Some(cause) = self.first_bad_move.clone().filter(|_| is_input_full) {
            return Some(format!("it fell behind its input after {cause}"));
        }
        if timeout(GRACE, self.output.next()).await.is_ok_and(|line| line.is_some()) {
            return Some("its answer came a moment later".to_owned());
        }
        // At the end of its input a bot that waits exits, and that flushes its output.
        self.input = None;
        let has_answered = !self.last_line.is_empty();
        Some(match timeout(GRACE, self.output.next()).await {
            Ok(Some(_)) if has_answered => "its answer came a moment later".to_owned(),
            Ok(Some(_)) => format!("its answer came only when it exited: {FLUSH_ADVICE}"),
            Ok(None) => format!("it waited for input, and must answer each awake and moved: {FLUSH_ADVICE}"),
            Err(_) => "it was still running".to_owned(),
        })
    }
}

impl StdioBot {
    const fn request_between_games(&self) -> Request {
        if self.games_left > 0 { Request::Awake } else { Request::Done }
    }

    async fn read_answer(&mut self) -> String {
        for _ in 0..MAX_BLANK_LINES {
            match self.output.next().await {
                Some(Ok(line)) if line.is_empty() => {}
                Some(Ok(line)) => return line,
                Some(Err(LineTooLong)) => return format!("(a line of over {MAX_LINE_BYTES} bytes)"),
                None => pending().await,
            }
        }
        format!("({MAX_BLANK_LINES} blank lines)")
    }

    fn queue(&mut self, event: Event, reply: Reply) {
        serde_json::to_writer(&mut self.unsent, &EventLine { event, reply }).expect("a reply is plain data");
        self.unsent.push(b'\n');
    }

    async fn send(&mut self) {
        while let Some(input) = &mut self.input
            && !self.unsent.is_empty()
        {
            match input.write(&self.unsent).await {
                Ok(written) => self.sent_bytes += self.unsent.drain(..written).len() as u64,
                // It closed its input. What it printed before still counts.
                Err(_) => self.input = None,
            }
        }
        self.unsent.clear();
    }
}

fn parse_moves(line: &str) -> Request {
    let direction =
        |word: &str| Direction::ALL.into_iter().find(|side| word.eq_ignore_ascii_case(side.name()));
    if line.contains(char::is_whitespace) {
        let moves: Option<Vec<_>> = line.split_whitespace().map(direction).collect();
        Request::Walk(moves.filter(|moves| moves.len() <= MAX_WALK))
    } else {
        Request::Move(direction(line))
    }
}
