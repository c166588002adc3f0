//! The arena's HTTP connection to a server that it started.
//!
//! It copes with two habits of simple servers: closing a connection without saying so, and writing an
//! answer in several parts. It never repeats a request that the server may have read.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use http_body_util::{BodyExt, Empty};
use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::{CONTENT_TYPE, HOST, HeaderValue};
use hyper::{Request, Uri};
use hyper_util::rt::TokioIo;
use labyrinth_plumbing::root_cause;
use labyrinth_sandbox::Connector;
use tokio::time::{sleep, timeout};
use tokio_util::io::InspectReader;
use tokio_util::task::AbortOnDropHandle;

const MAX_BODY_BYTES: usize = 64 * 1024;
const CONNECT_INTERVAL: Duration = Duration::from_millis(10);
/// How long a server gets to close a connection that it will not use again.
const CLOSE_DELAY: Duration = Duration::from_millis(25);
/// An answer that takes this long may have waited for our delayed ACK, which takes 40 ms or more.
const SLOW_ANSWER: Duration = Duration::from_millis(30);
const HAS_QUICK_ACK: bool = cfg!(target_os = "linux");

pub(crate) struct HttpAnswer {
    pub(crate) status: u16,
    pub(crate) is_json: bool,
    /// Cut off soon after [`MAX_BODY_BYTES`].
    pub(crate) body: Vec<u8>,
}

pub(crate) enum HttpError {
    /// The connection broke, or a new one was refused.
    Lost(String),
    /// The answer is not HTTP.
    NotHttp(String),
    /// We could not make a socket.
    System(io::Error),
}

pub(crate) struct HttpServer {
    connector: Connector,
    host: HeaderValue,
    idle: Option<Connection>,
    has_answered: bool,
    /// Whether a connection is used for more than one request.
    keeps_alive: bool,
    /// Whether each part of an answer is acknowledged at once. That costs a little, so it begins off.
    quick_ack: Arc<AtomicBool>,
}

struct Connection {
    sender: SendRequest<Empty<Bytes>>,
    /// A second handle to the socket that `driver` reads and writes.
    socket: Arc<std::net::TcpStream>,
    has_read: Arc<AtomicBool>,
    driver: AbortOnDropHandle<hyper::Result<()>>,
}

impl HttpServer {
    pub(crate) fn new(connector: Connector, port: u16) -> Self {
        let host = HeaderValue::try_from(format!("127.0.0.1:{port}")).expect("an address is a valid header");
        Self {
            connector,
            host,
            idle: None,
            has_answered: false,
            keeps_alive: true,
            quick_ack: Arc::default(),
        }
    }

    /// Waits, with no limit, until the server listens.
    pub(crate) async fn wait_until_listening(&mut self) -> Result<(), HttpError> {
        while self.idle.is_none() {
            match self.connect().await {
                Ok(connection) => self.idle = Some(connection),
                Err(HttpError::Lost(_)) => sleep(CONNECT_INTERVAL).await,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub(crate) async fn get(&mut self, path: &'static str) -> Result<HttpAnswer, HttpError> {
        if let Some(mut connection) = self.idle.take() {
            match self.exchange(&mut connection, path).await {
                Ok(answer) => return Ok(self.keep(connection, answer).await),
                Err(error) if !connection.left_request_unread(&error).await => return Err(error.into()),
                Err(_) => self.keeps_alive = false,
            }
        }
        let mut connection = self.connect().await?;
        let answer = self.exchange(&mut connection, path).await?;
        Ok(self.keep(connection, answer).await)
    }

    async fn connect(&self) -> Result<Connection, HttpError> {
        let stream = self.connector.connect().await.map_err(|error| match error.kind() {
            ErrorKind::ConnectionRefused | ErrorKind::ConnectionReset | ErrorKind::TimedOut => {
                HttpError::Lost(error.to_string())
            }
            _ => HttpError::System(error),
        })?;
        Connection::new(stream, self.quick_ack.clone()).await.map_err(HttpError::System)
    }

    async fn exchange(
        &mut self,
        connection: &mut Connection,
        path: &'static str,
    ) -> hyper::Result<HttpAnswer> {
        let mut request = Request::new(Empty::new());
        *request.uri_mut() = Uri::from_static(path);
        request.headers_mut().insert(HOST, self.host.clone());
        let began = Instant::now();
        let answer = connection.send(request).await?;
        if began.elapsed() >= SLOW_ANSWER && self.has_answered {
            self.quick_ack.store(true, Ordering::Relaxed);
            // Without that option, a new connection has the same effect.
            self.keeps_alive &= HAS_QUICK_ACK;
        }
        Ok(answer)
    }

    /// Keeps `connection` for the next request, if the server does.
    async fn keep(&mut self, mut connection: Connection, answer: HttpAnswer) -> HttpAnswer {
        if !std::mem::replace(&mut self.has_answered, true) {
            self.keeps_alive &= timeout(CLOSE_DELAY, &mut connection.driver).await.is_err();
        }
        self.idle = self.keeps_alive.then_some(connection);
        answer
    }
}

impl Connection {
    async fn new(stream: tokio::net::TcpStream, quick_ack: Arc<AtomicBool>) -> io::Result<Self> {
        let _ = stream.set_nodelay(true);
        let socket = Arc::new(stream.into_std()?);
        let stream = tokio::net::TcpStream::from_std(socket.try_clone()?)?;
        let has_read = Arc::new(AtomicBool::new(false));
        let on_read = {
            let (socket, has_read) = (socket.clone(), has_read.clone());
            move |bytes: &[u8]| {
                has_read.fetch_or(!bytes.is_empty(), Ordering::Relaxed);
                if quick_ack.load(Ordering::Relaxed) {
                    acknowledge_now(&socket);
                }
            }
        };
        let io = TokioIo::new(InspectReader::new(stream, on_read));
        let (sender, driver) = http1::Builder::new()
            .title_case_headers(true)
            .writev(false)
            .handshake(io)
            .await
            .map_err(io::Error::other)?;
        Ok(Self { sender, socket, has_read, driver: AbortOnDropHandle::new(tokio::spawn(driver)) })
    }

    async fn send(&mut self, request: Request<Empty<Bytes>>) -> hyper::Result<HttpAnswer> {
        self.has_read.store(false, Ordering::Relaxed);
        self.sender.ready().await?;
        let (head, mut parts) = self.sender.send_request(request).await?.into_parts();
        let mut body = Vec::new();
        while body.len() <= MAX_BODY_BYTES
            && let Some(frame) = parts.frame().await
        {
            body.extend_from_slice(&frame?.into_data().unwrap_or_default());
        }
        let is_json = head
            .headers
            .get(CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
        Ok(HttpAnswer { status: head.status.as_u16(), is_json, body })
    }

    /// Whether `error` proves that the server did not read the request, so that it is safe to repeat.
    ///
    /// That is so if the request never left, or if the server's system reset the connection, as it does
    /// when data stays unread in a closed socket (RFC 9112, 9.6).
    async fn left_request_unread(&self, error: &hyper::Error) -> bool {
        let is_reset =
            |error: &io::Error| matches!(error.kind(), ErrorKind::ConnectionReset | ErrorKind::BrokenPipe);
        if self.has_read.load(Ordering::Relaxed) {
            return false;
        }
        if error.is_closed() || error.is_canceled() || root_cause(error).downcast_ref().is_some_and(is_reset)
        {
            return true;
        }
        // The reset can come just after the end of the stream.
        sleep(CLOSE_DELAY).await;
        self.socket.take_error().ok().flatten().as_ref().is_some_and(is_reset)
    }
}

#[cfg(target_os = "linux")]
fn acknowledge_now(socket: &std::net::TcpStream) {
    let _ = std::os::linux::net::TcpStreamExt::set_quickack(socket, true);
}

#[cfg(not(target_os = "linux"))]
fn acknowledge_now(_: &std::net::TcpStream) {}

impl From<hyper::Error> for HttpError {
    fn from(error: hyper::Error) -> Self {
        let cause = root_cause(&error).to_string();
        if error.is_parse() { Self::NotHttp(cause) } else { Self::Lost(cause) }
    }
}
