//! Sends requests, over kept connections where the server handles those well.
//!
//! Two kinds of server get a new connection for each request:
//!
//! - One that closes a connection after its answer, without saying so. A move sent on that connection
//!   would fail, and could not be sent again, since the server may have read it.
//! - One that writes the head and the body apart, like Python's `http.server`. Nagle's algorithm holds the
//!   body back until we acknowledge the head, and on a kept connection that takes 40 ms.

use std::io;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::client::conn::http1::SendRequest;
use hyper::header::{CONNECTION, HeaderValue};
use hyper::{Request, Response, StatusCode, Uri};
use labyrinth_protocol::MAX_STEPS_HEADER;
use tokio::time::timeout;

use super::endpoint::{Body, Endpoint};

const MAX_BODY_BYTES: usize = 64 * 1024;
/// A body that comes this long after its head was held back.
const LATE_BODY: Duration = Duration::from_millis(20);
/// A busy machine delays a body now and then, but not this many in a row.
const MAX_LATE_BODIES: u32 = 3;

pub(super) struct Answer {
    pub(super) status: StatusCode,
    pub(super) max_steps: Option<u32>,
    pub(super) body: Vec<u8>,
    /// Whether its connection had carried an answer before.
    is_from_kept_connection: bool,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum SendError {
    #[error("no answer came in time")]
    Timeout,
    /// The request has not left.
    #[error("can't connect")]
    Connect(#[from] io::Error),
    #[error("the connection failed")]
    Http(#[from] hyper::Error),
}

#[derive(Debug)]
pub(super) struct Connections {
    endpoint: Endpoint,
    /// `None` once the server is known to need a new connection for each request.
    idle: Mutex<Option<Vec<SendRequest<Body>>>>,
    /// A route that changes nothing. A 404 from it is as good as any other answer.
    probe: Uri,
    keep_alive_tested: tokio::sync::Mutex<bool>,
    late_bodies: AtomicU32,
}

impl Connections {
    pub(super) fn new(endpoint: Endpoint, probe: Uri) -> Self {
        Self {
            endpoint,
            idle: Mutex::new(Some(Vec::new())),
            probe,
            keep_alive_tested: tokio::sync::Mutex::new(false),
            late_bodies: AtomicU32::new(0),
        }
    }

    /// A GET with the headers that every request has.
    pub(super) fn get(&self, target: Uri) -> Request<Body> {
        let mut request = Request::new(Body::default());
        *request.uri_mut() = target;
        request.headers_mut().clone_from(&self.endpoint.headers);
        request
    }

    /// Sends `request` once. After the first answer, it also tests whether the server keeps connections.
    pub(super) async fn send(&self, request: Request<Body>, limit: Duration) -> Result<Answer, SendError> {
        // Other requests wait for the result of the test.
        let mut tested = self.keep_alive_tested.lock().await;
        if *tested {
            drop(tested);
            return self.send_within(request, limit).await;
        }
        let answer = self.send_within(request, limit).await?;
        let probed = self.send_within(self.get(self.probe.clone()), limit).await;
        if !probed.is_ok_and(|answer| answer.is_from_kept_connection) {
            self.stop_keeping("Daedalus closes his connections");
        }
        *tested = true;
        Ok(answer)
    }

    async fn send_within(&self, request: Request<Body>, limit: Duration) -> Result<Answer, SendError> {
        timeout(limit, self.execute(request)).await.map_err(|_| SendError::Timeout)?
    }

    async fn execute(&self, mut request: Request<Body>) -> Result<Answer, SendError> {
        while let Some(mut sender) = self.take_idle() {
            if sender.ready().await.is_err() {
                continue;
            }
            match sender.try_send_request(request).await {
                Ok(response) => return self.read_answer(response, sender, true).await,
                // hyper gives a request back only if no byte of it has left.
                Err(mut error) => request = error.take_message().ok_or_else(|| error.into_error())?,
            }
        }
        if self.idle().is_none() {
            request.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        // Boxed, so that the large state of a TLS handshake is not copied at every move.
        let mut sender = Box::pin(self.endpoint.connect()).await?;
        let response = sender.send_request(request).await?;
        self.read_answer(response, sender, false).await
    }

    /// Then keeps the connection, if the whole body was read.
    async fn read_answer(
        &self,
        response: Response<Incoming>,
        sender: SendRequest<Body>,
        is_from_kept_connection: bool,
    ) -> Result<Answer, SendError> {
        let (head_arrived, (head, mut frames)) = (Instant::now(), response.into_parts());
        let mut body = Vec::new();
        while body.len() <= MAX_BODY_BYTES
            && let Some(frame) = frames.frame().await
        {
            if body.is_empty() {
                self.note_body_delay(head_arrived.elapsed());
            }
            body.extend_from_slice(&frame?.into_data().unwrap_or_default());
        }
        if let Some(idle) = self.idle().as_mut().filter(|_| body.len() <= MAX_BODY_BYTES) {
            idle.push(sender);
        }
        let max_steps =
            head.headers.get(MAX_STEPS_HEADER).and_then(|limit| limit.to_str().ok()?.parse().ok());
        Ok(Answer { status: head.status, max_steps, body, is_from_kept_connection })
    }

    fn note_body_delay(&self, delay: Duration) {
        if delay < LATE_BODY {
            self.late_bodies.store(0, Ordering::Relaxed);
        } else if self.late_bodies.fetch_add(1, Ordering::Relaxed) + 1 >= MAX_LATE_BODIES {
            self.stop_keeping("Daedalus sends each body late");
        }
    }

    /// This closes the idle connections. A server with one thread would wait on them.
    fn stop_keeping(&self, reason: &str) {
        if self.idle().take().is_some() {
            tracing::debug!(reason, "using a new connection for each request");
        }
    }

    fn take_idle(&self) -> Option<SendRequest<Body>> {
        self.idle().as_mut()?.pop()
    }

    fn idle(&self) -> MutexGuard<'_, Option<Vec<SendRequest<Body>>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
