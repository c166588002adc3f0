//! Accepting connections, and the limits on each request.

use std::io;
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{Sleep, sleep, timeout};
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;
use tower::Service;

use super::error::{ApiError, JSON};
use super::guard;

pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
pub(super) const MAX_REQUEST_BYTES: usize = 32 * 1024;
/// How long an answer has to get out, once its connection or the server is closing.
const GRACE: Duration = Duration::from_millis(500);

/// Opens a port, with a queue long enough for a whole class to connect at once.
pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows the same option would let two servers share a port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Serves `routes` until `stop` is cancelled, behind the cross-site guard and the limits on a
/// request's size and time. An unknown route gets a JSON error, and a trailing slash a redirect.
pub async fn listen(listener: TcpListener, routes: Router, stop: CancellationToken) {
    listen_reporting_invalid(listener, routes, stop, |stray| tracing::debug!(stray, "no route")).await;
}

/// Like [`listen`], and describes to `on_stray` whatever arrives that is no request to a route.
pub async fn listen_reporting_invalid(
    listener: TcpListener,
    routes: Router,
    stop: CancellationToken,
    on_stray: impl Fn(String) + Clone + Send + Sync + 'static,
) {
    let on_loopback = listener.local_addr().is_ok_and(|address| address.ip().is_loopback());
    let refuse = |error: fn() -> ApiError| {
        let on_stray = on_stray.clone();
        move |method: Method, uri: Uri| {
            std::future::ready(without_trailing_slash(&uri).unwrap_or_else(|| {
                on_stray(format!("{method} {uri}"));
                error().into_response()
            }))
        }
    };
    // `with_state` builds each handler's service once, instead of at every request.
    let routes: Router = routes
        .fallback(refuse(|| ApiError::UnknownRoute))
        .method_not_allowed_fallback(refuse(|| ApiError::WrongMethod))
        .with_state(());
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            () = stop.cancelled() => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => {
                    let (routes, stop) = (routes.clone(), stop.child_token());
                    connections.spawn(converse(stream, routes, on_loopback, stop, on_stray.clone()));
                }
                Err(error) => {
                    tracing::warn!(%error, "can't accept a connection");
                    // Usually no file handle is free, and trying at once would spin.
                    sleep(Duration::from_millis(100)).await;
                }
            },
        }
    }
    drop(listener);
    let _ = timeout(GRACE, connections.join_all()).await;
}

fn without_trailing_slash(uri: &Uri) -> Option<Response> {
    let trimmed = uri.path().trim_end_matches('/');
    // A target such as `//site` would lead to another host.
    let is_local = trimmed.as_bytes().get(1).is_some_and(u8::is_ascii_alphanumeric);
    (is_local && trimmed != uri.path())
        .then(|| (StatusCode::MOVED_PERMANENTLY, [(header::LOCATION, trimmed)]).into_response())
}

async fn converse(
    stream: TcpStream,
    routes: Router,
    on_loopback: bool,
    stop: CancellationToken,
    on_stray: impl Fn(String),
) {
    let _ = stream.set_nodelay(true);
    let mut limited = Limited { stream, received: Some(0), deadline: None, broken: None };
    let service =
        service_fn(|request: hyper::Request<_>| match guard::check(request.headers(), on_loopback) {
            Ok(()) => Either::Left(routes.clone().call(request)),
            Err(error) => Either::Right(std::future::ready(Ok(error.into_response()))),
        });
    {
        // Half-close keeps hyper from reading, and so from running the clock, while a handler works.
        let mut connection = pin!(
            http1::Builder::new()
                .half_close(true)
                .writev(false)
                .serve_connection(TokioIo::new(&mut limited), service)
        );
        match stop.run_until_cancelled(connection.as_mut()).await {
            Some(Err(error)) if error.is_parse() => on_stray(format!("bytes that are not HTTP ({error})")),
            Some(_) => {}
            None => {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
                return;
            }
        }
    }
    let _ = stop.run_until_cancelled(timeout(GRACE, limited.close())).await;
}

/// A stream on which each request must be small and prompt, but may begin whenever it likes.
/// Hyper's own header timeout would also cut off a bot that thinks between two moves.
struct Limited {
    stream: TcpStream,
    /// The bytes of the request that is arriving. `None` between requests.
    received: Option<usize>,
    deadline: Option<Pin<Box<Sleep>>>,
    broken: Option<ApiError>,
}

impl Limited {
    fn fail(&mut self, limit: ApiError) -> Poll<io::Result<()>> {
        self.broken = Some(limit);
        Poll::Ready(Err(io::ErrorKind::InvalidData.into()))
    }

    async fn close(mut self) -> io::Result<u64> {
        if let Some(limit) = self.broken {
            let body = limit.body();
            let head = format!(
                "HTTP/1.1 {}\r\ncontent-type: {JSON}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n",
                limit.status(),
                body.len()
            );
            self.stream.write_all(&[head.into_bytes(), body].concat()).await?;
        }
        self.stream.shutdown().await?;
        // Closing with unread input would reset the connection and destroy the answer.
        tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await
    }
}

impl AsyncRead for Limited {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        if Pin::new(&mut self.stream).poll_read(context, buffer)?.is_ready() {
            let received = self.received.unwrap_or(0) + buffer.filled().len() - before;
            self.received = Some(received);
            return if received > MAX_REQUEST_BYTES {
                self.fail(ApiError::RequestTooLarge)
            } else {
                Poll::Ready(Ok(()))
            };
        }
        if self.received.is_none() {
            return Poll::Pending;
        }
        ready!(self.deadline.get_or_insert_with(|| Box::pin(sleep(REQUEST_TIMEOUT))).as_mut().poll(context));
        self.fail(ApiError::RequestTooSlow)
    }
}

impl AsyncWrite for Limited {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        (self.received, self.deadline, self.broken) = (None, None, None);
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    /// Left to [`Limited::close`], which may have an answer to write first.
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
