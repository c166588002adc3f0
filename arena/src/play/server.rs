//! An outside server: launching it, timing its answers, and naming how it fails.

use std::time::Duration;

use labyrinth_icarus::{Client, ClientError};
use labyrinth_maze::{Direction, Walls};
use labyrinth_protocol::Reply;
use labyrinth_sandbox::Channel;

use crate::fault::Failure;
use crate::program::{Clock, LaunchValues, RunningProgram};
use crate::transport::{HttpAnswer, HttpError, HttpServer};
use crate::{Fault, FaultKind, FaultLog, Program};

/// How long a server gets to end by itself, and so to show why a connection broke.
const GRACE: Duration = Duration::from_millis(300);
const QUOTED_CHARS: usize = 200;

pub(crate) const fn move_path(direction: Direction) -> &'static str {
    ["/move/up", "/move/right", "/move/down", "/move/left"][direction as usize]
}

pub(crate) enum Server {
    /// One launch of a program.
    Launched(Box<LaunchedServer>),
    /// A server that someone else started. It is left running, but a session is ended.
    Running { client: Box<Client>, in_session: bool },
}

pub(crate) struct LaunchedServer {
    program: RunningProgram,
    http: HttpServer,
}

impl Server {
    pub(super) async fn awake(&mut self, clock: &mut Clock) -> Result<Walls, Failure> {
        clock.next_game();
        match self {
            Self::Launched(server) => match server.get_reply("/awake", clock).await? {
                reply if reply.error => Err(client_fault(ClientError::Refused(reply.message)).into()),
                reply => Ok(reply.survey.into()),
            },
            Self::Running { client, .. } => {
                let (walls, _) = clock.time(client.awake()).await?.map_err(client_fault)?;
                clock.contacted();
                Ok(walls)
            }
        }
    }

    pub(super) async fn step(&mut self, direction: Direction, clock: &mut Clock) -> Result<Reply, Failure> {
        clock.next_move();
        clock.earn(1);
        match self {
            Self::Launched(server) => server.get_reply(move_path(direction), clock).await,
            Self::Running { client, .. } => {
                Ok(clock.time(client.step(direction)).await?.map_err(client_fault)?)
            }
        }
    }

    /// Sends `/done`, and gives the server a moment to end by itself.
    pub(super) async fn end_run(&mut self) {
        match self {
            Self::Launched(server) => drop(server.send_done(GRACE).await),
            Self::Running { client, in_session: true } => {
                drop(tokio::time::timeout(GRACE, client.done()).await)
            }
            Self::Running { .. } => {}
        }
    }

    pub(super) async fn stop(self, log: &mut FaultLog) {
        if let Self::Launched(server) = self {
            server.stop(log).await;
        }
    }
}

fn client_fault(error: ClientError) -> Fault {
    match error {
        ClientError::Absent(..) => FaultKind::CannotStart.because(error),
        ClientError::Lost(..) => FaultKind::Crashed.because(error),
        _ => FaultKind::Garbage.because(error),
    }
}

impl LaunchedServer {
    pub(crate) async fn launch(
        program: &Program,
        values: LaunchValues,
        clock: &mut Clock,
    ) -> Result<Self, Failure> {
        let mut program = RunningProgram::start(program, Channel::Server, values, clock).await?;
        let http = HttpServer::new(program.process().connector(), program.port());
        Ok(Self { program, http })
    }

    pub(crate) async fn wait_until_listening(&mut self, clock: &mut Clock) -> Result<(), Failure> {
        let listening = async {
            tokio::select! {
                biased;
                listening = self.http.wait_until_listening() => Ok(listening),
                ending = self.program.wait() => Err(ending),
            }
        };
        match clock.time(listening).await {
            Ok(Ok(Ok(()))) => Ok(()),
            Ok(Ok(Err(error))) => Err(self.explain(error).await),
            Ok(Err(ending)) => {
                let detail = format!("it ended before it listened ({})", ending.status);
                Err(ending.limit_fault.unwrap_or_else(|| FaultKind::Crashed.because(detail)).into())
            }
            Err(Failure::System(error)) => Err(error.into()),
            Err(Failure::Program(mut fault)) => {
                fault.detail += &format!(": nothing listened on port {}", self.program.port());
                Err(fault.into())
            }
        }
    }

    pub(crate) async fn get(&mut self, path: &'static str, clock: &mut Clock) -> Result<HttpAnswer, Failure> {
        if clock.is_starting() {
            self.wait_until_listening(clock).await?;
        }
        let answer = clock.time(self.http.get(path)).await?;
        clock.contacted();
        match answer {
            Ok(answer) => {
                self.program.count_message();
                Ok(answer)
            }
            Err(error) => Err(self.explain(error).await),
        }
    }

    /// Sends `/done`, and returns whether the server ends within `time`. Those of 2015 end without an answer.
    pub(crate) async fn send_done(&mut self, time: Duration) -> bool {
        let _ = tokio::time::timeout(time, self.http.get("/done")).await;
        self.program.wait_for(time).await.is_some()
    }

    pub(crate) async fn stop(self, log: &mut FaultLog) {
        self.program.stop(log).await;
    }

    async fn get_reply(&mut self, path: &'static str, clock: &mut Clock) -> Result<Reply, Failure> {
        let HttpAnswer { status, body, .. } = self.get(path, clock).await?;
        serde_json::from_slice(&body).map_err(|_| {
            let body: String = String::from_utf8_lossy(&body).chars().take(QUOTED_CHARS).collect();
            let detail =
                format!("it answered {path} with status {status} and {body:?}, which is not the protocol");
            FaultKind::Garbage.because(detail).into()
        })
    }

    async fn explain(&mut self, error: HttpError) -> Failure {
        let fault = match error {
            HttpError::System(error) => return error.into(),
            HttpError::NotHttp(cause) => FaultKind::Garbage.because(cause),
            HttpError::Lost(cause) => {
                FaultKind::Crashed.because(format_args!("dropped the connection ({cause})"))
            }
        };
        self.program.wait_for(GRACE).await.map_or(fault, |ending| ending.into_fault()).into()
    }
}
