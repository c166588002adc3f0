//! Sends requests, over kept connections where the server handles those well.
//!
//! Two kinds of server get a new connection for each request:
//!
//! - One that closes a connection after its answer, without saying so. A move sent on that connection
//!   would fail, and could not be sent again, since the server may have read it.
//! - One that writes the head and the body apart, like Python's `http.server`. Nagle's algorithm holds the
//!   body back until we acknowledge the head, and on a kept connection that takes 40 ms.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use hyper_util::client::legacy::connect::HttpInfo;
use labyrinth_protocol::MAX_STEPS_HEADER;
use reqwest::header::{CONNECTION, HeaderMap, HeaderValue};
use reqwest::{ClientBuilder, Method, Request, StatusCode, Url};
use tokio::time::timeout;

const MAX_BODY_BYTES: usize = 64 * 1024;
/// A body that comes this long after its head was held back.
const LATE_BODY: Duration = Duration::from_millis(20);
/// A busy machine delays a body now and then, but not this many in a row.
const MAX_LATE_BODIES: u32 = 3;
/// The pool may open a second connection while the first is still being put back, so one probe is too few.
const KEEP_ALIVE_PROBES: usize = 3;

pub(super) struct Answer {
    pub(super) status: StatusCode,
    pub(super) max_steps: Option<u32>,
    pub(super) body: Vec<u8>,
    /// Our end of the connection, which tells one connection from another.
    local_address: Option<SocketAddr>,
}

pub(super) enum SendError {
    Timeout,
    Http(reqwest::Error),
}

#[derive(Debug)]
pub(super) struct Connections {
    /// `None` once the server is known to need a new connection for each request.
    keeping: Mutex<Option<reqwest::Client>>,
    closing: reqwest::Client,
    /// A route that changes nothing. A 404 from it is as good as any other answer.
    probe_url: Url,
    keep_alive_tested: tokio::sync::Mutex<bool>,
    late_bodies: AtomicU32,
}

impl Connections {
    /// `builder` gives the settings that all connections share.
    pub(super) fn new(builder: impl Fn() -> ClientBuilder, probe_url: Url) -> reqwest::Result<Self> {
        let close = HeaderMap::from_iter([(CONNECTION, HeaderValue::from_static("close"))]);
        Ok(Self {
            keeping: Mutex::new(Some(builder().pool_idle_timeout(None).build()?)),
            closing: builder().pool_max_idle_per_host(0).default_headers(close).build()?,
            probe_url,
            keep_alive_tested: tokio::sync::Mutex::new(false),
            late_bodies: AtomicU32::new(0),
        })
    }

    /// Sends `request` once. After the first answer, it also tests whether the server keeps connections.
    pub(super) async fn send(&self, request: Request, limit: Duration) -> Result<Answer, SendError> {
        // Other requests wait for the result of the test.
        let mut tested = self.keep_alive_tested.lock().await;
        if *tested {
            drop(tested);
            return self.send_within(request, limit).await;
        }
        let answer = self.send_within(request, limit).await?;
        if !self.server_keeps_connections(&answer, limit).await {
            self.stop_keeping("Daedalus closes his connections");
        }
        *tested = true;
        Ok(answer)
    }

    /// Whether a second answer arrives on a connection that has carried one.
    async fn server_keeps_connections(&self, first: &Answer, limit: Duration) -> bool {
        let mut used = vec![first.local_address];
        for _ in 0..KEEP_ALIVE_PROBES {
            let probe = Request::new(Method::GET, self.probe_url.clone());
            match self.send_within(probe, limit).await {
                Ok(answer) if used.contains(&answer.local_address) => return true,
                Ok(answer) => used.push(answer.local_address),
                Err(_) => break,
            }
        }
        false
    }

    async fn send_within(&self, request: Request, limit: Duration) -> Result<Answer, SendError> {
        timeout(limit, self.execute(request)).await.map_err(|_| SendError::Timeout)?.map_err(SendError::Http)
    }

    async fn execute(&self, request: Request) -> reqwest::Result<Answer> {
        let pending = self.keeping().as_ref().unwrap_or(&self.closing).execute(request);
        let mut response = pending.await?;
        let head_arrived = Instant::now();
        let mut body = Vec::new();
        while body.len() <= MAX_BODY_BYTES
            && let Some(chunk) = response.chunk().await?
        {
            if body.is_empty() {
                self.note_body_delay(head_arrived.elapsed());
            }
            body.extend_from_slice(&chunk);
        }
        let max_steps = response.headers().get(MAX_STEPS_HEADER);
        Ok(Answer {
            status: response.status(),
            max_steps: max_steps.and_then(|limit| limit.to_str().ok()?.parse().ok()),
            body,
            local_address: response.extensions().get().map(HttpInfo::local_addr),
        })
    }

    fn note_body_delay(&self, delay: Duration) {
        if delay < LATE_BODY {
            self.late_bodies.store(0, Ordering::Relaxed);
        } else if self.late_bodies.fetch_add(1, Ordering::Relaxed) + 1 >= MAX_LATE_BODIES {
            self.stop_keeping("Daedalus sends each body late");
        }
    }

    /// Dropping the client closes its idle connections. A server with one thread would wait on them.
    fn stop_keeping(&self, reason: &str) {
        if self.keeping().take().is_some() {
            tracing::debug!(reason, "using a new connection for each request");
        }
    }

    fn keeping(&self) -> MutexGuard<'_, Option<reqwest::Client>> {
        self.keeping.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
