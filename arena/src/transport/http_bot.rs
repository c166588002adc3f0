//! A bot that connects to a port of ours, and speaks HTTP.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::routing::get;
use labyrinth_daedalus::server::{self, Response};
use labyrinth_rules::GameState;
use labyrinth_sandbox::{Channel, Process};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::{BotMessage, BotTransport};

const QUOTED_CHARS: usize = 200;

type Responder = oneshot::Sender<Response>;

pub(crate) struct HttpBot {
    messages: mpsc::Receiver<(BotMessage, Option<Responder>)>,
    responder: Option<Responder>,
    _server: AbortOnDropHandle<()>,
}

impl BotTransport for HttpBot {
    const CHANNEL: Channel = Channel::Client;
    const UNHEARD_CAUSE: Option<&str> = Some(
        "it never connected to its port. If it reads standard input, give it `transport = \"stdio\"`, or --stdio",
    );

    fn connect(process: &mut Process, _games: u64) -> Self {
        let listener = process.take_listener().expect("a client's process has a listener");
        let (sender, messages) = mpsc::channel(16);
        let request_sender = sender.clone();
        // Only the game's routes: in a session of its own, a bot could study the mazes.
        let routes = server::game_routes(move |request| {
            let sender = request_sender.clone();
            async move {
                let (responder, response) = oneshot::channel();
                // If this fails, the responder is dropped, which fails the next line too.
                let _ = sender.send((BotMessage::Request(request), Some(responder))).await;
                response.await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)
            }
        });
        let on_invalid = move |text: String| {
            let _ = sender.try_send((BotMessage::Invalid(text.chars().take(QUOTED_CHARS).collect()), None));
        };
        let routes = routes.route("/healthz", get(()));
        let serving = server::listen_reporting_invalid(
            listener,
            routes,
            CancellationToken::new(),
            Arc::new(on_invalid),
        );
        Self { messages, responder: None, _server: AbortOnDropHandle::new(tokio::spawn(serving)) }
    }

    async fn receive(&mut self) -> BotMessage {
        let Some((message, responder)) = self.messages.recv().await else {
            return std::future::pending().await;
        };
        self.responder = responder;
        message
    }

    fn respond(&mut self, response: Response, _game: Option<&GameState>) {
        if let Some(responder) = self.responder.take() {
            let _ = responder.send(response);
        }
    }

    fn describe_bad_move(&self) -> String {
        "a move that is not up, right, down or left".to_owned()
    }
}
