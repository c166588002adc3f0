//! An outside bot: its process, and the port on which the arena hears it.

use std::net::{Ipv4Addr, SocketAddr};
use std::process::ExitStatus;
use std::time::Duration;

use axum::http::StatusCode;
use axum::routing::get;
use labyrinth_daedalus::server::{self, Request, Response};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::program::{Process, Terms};
use crate::{Fault, FaultKind, FaultLog, Program};

pub(super) enum Event {
    Asked(Request, oneshot::Sender<Response>),
    /// Something that is no request of the protocol.
    Stray(String),
    Exited(ExitStatus),
}

pub(super) struct Bot {
    process: Process,
    events: mpsc::Receiver<Event>,
    _listening: AbortOnDropHandle<()>,
}

impl Bot {
    pub(super) fn start(program: &Program, times: u64, max_steps: u32) -> Result<Self, Fault> {
        let cannot_listen =
            |error| FaultKind::CannotStart.because(format_args!("the arena can't open a port: {error}"));
        let listener = server::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, 0))).map_err(cannot_listen)?;
        let port = listener.local_addr().map_err(cannot_listen)?.port();
        let (requests, events) = mpsc::channel(16);
        let strays = requests.clone();
        // The game's routes and no others: a session of its own would let a bot study the mazes.
        let routes = server::game_routes(move |request| {
            let requests = requests.clone();
            async move {
                let (reply, answer) = oneshot::channel();
                requests
                    .send(Event::Asked(request, reply))
                    .await
                    .map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?;
                answer.await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)
            }
        });
        let on_stray =
            move |stray: String| drop(strays.try_send(Event::Stray(stray.chars().take(200).collect())));
        let listening = server::listen_reporting_invalid(
            listener,
            routes.route("/healthz", get(())),
            CancellationToken::new(),
            on_stray,
        );
        let process = Process::start(program, &Terms { port, times, max_steps, mazes: None })?;
        Ok(Self { process, events, _listening: AbortOnDropHandle::new(tokio::spawn(listening)) })
    }

    pub(super) async fn next(&mut self) -> Event {
        let status = tokio::select! {
            biased;
            Some(event) = self.events.recv() => {
                self.process.heard();
                return event;
            }
            status = self.process.exit() => status,
        };
        // Its last words may still be on their way.
        let last = tokio::time::timeout(Duration::from_millis(20), self.events.recv()).await;
        last.ok().flatten().unwrap_or(Event::Exited(status))
    }

    /// Gives it `grace` to end by itself, and returns its status if it does.
    pub(super) async fn stop(mut self, grace: Duration, conduct: &mut FaultLog) -> Option<ExitStatus> {
        let status = self.process.exit_within(grace).await;
        self.process.stop(conduct).await;
        status
    }
}
