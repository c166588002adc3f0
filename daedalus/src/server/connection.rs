//! Accepting and serving connections.

use std::future::ready;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::http::{Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use futures_util::TryFutureExt;
use futures_util::future::BoxFuture;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_util::either::Either;
use tokio_util::sync::CancellationToken;
use tower::Service;

use super::error::ApiError;
use super::guard;
use super::limits::LimitedStream;

/// How long an answer has to get out, once its connection or the server is closing.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

type OnInvalid = Arc<dyn Fn(String) + Send + Sync>;

/// Marks the answer to a request that matches no route, and describes that request.
#[derive(Clone)]
struct InvalidRequest(String);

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
pub fn listen(listener: TcpListener, routes: Router, stop: CancellationToken) -> BoxFuture<'static, ()> {
    listen_reporting_invalid(listener, routes, stop, Arc::new(|request| tracing::debug!(request, "no route")))
}

/// Like [`listen`], and describes to `on_invalid` each request that matches no route, or is not HTTP.
pub fn listen_reporting_invalid(
    listener: TcpListener,
    routes: Router,
    stop: CancellationToken,
    on_invalid: OnInvalid,
) -> BoxFuture<'static, ()> {
    Box::pin(accept(listener, routes, stop, on_invalid))
}

async fn accept(listener: TcpListener, routes: Router, stop: CancellationToken, on_invalid: OnInvalid) {
    let on_loopback = listener.local_addr().is_ok_and(|address| address.ip().is_loopback());
    // `with_state` builds each handler's service once, instead of at every request.
    let routes: Router =
        routes.fallback(unknown_route).method_not_allowed_fallback(wrong_method).with_state(());
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            () = stop.cancelled() => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => {
                    let (routes, stop) = (routes.clone(), stop.child_token());
                    connections.spawn(serve_connection(stream, routes, on_loopback, stop, on_invalid.clone()));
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
    let _ = timeout(CLOSE_TIMEOUT, connections.join_all()).await;
}

/// Refuses a request whose path or method matches no route, so that `on_invalid` hears of it.
pub(super) fn invalid_request(method: &Method, uri: &Uri, error: ApiError) -> Response {
    (Extension(InvalidRequest(format!("{method} {uri}"))), error).into_response()
}

/// Redirects a path with a trailing slash to the same one without it, and refuses any other.
async fn unknown_route(method: Method, uri: Uri) -> Response {
    let path = uri.path().trim_end_matches('/');
    // A target such as `//site` would lead to another host.
    let is_local = path.as_bytes().get(1).is_some_and(u8::is_ascii_alphanumeric);
    if !is_local || path == uri.path() {
        return invalid_request(&method, &uri, ApiError::UnknownRoute);
    }
    // After a 301, clients turn a POST into a GET.
    let status =
        if method == Method::GET { StatusCode::MOVED_PERMANENTLY } else { StatusCode::PERMANENT_REDIRECT };
    let location = uri.query().map_or_else(|| path.to_owned(), |query| format!("{path}?{query}"));
    (status, [(header::LOCATION, location)]).into_response()
}

async fn wrong_method(method: Method, uri: Uri) -> Response {
    invalid_request(&method, &uri, ApiError::WrongMethod)
}

async fn serve_connection(
    stream: TcpStream,
    routes: Router,
    on_loopback: bool,
    stop: CancellationToken,
    on_invalid: OnInvalid,
) {
    let _ = stream.set_nodelay(true);
    let mut limited = LimitedStream::new(stream);
    let report_invalid = |response: &Response| {
        if let Some(InvalidRequest(request)) = response.extensions().get() {
            on_invalid(request.clone());
        }
    };
    let service =
        service_fn(|request: hyper::Request<_>| match guard::check(request.headers(), on_loopback) {
            Ok(()) => Either::Left(routes.clone().call(request).inspect_ok(report_invalid)),
            Err(error) => Either::Right(ready(Ok(error.into_response()))),
        });
    {
        // With half-close, hyper does not read while a handler works. A read would run the time limit.
        let mut connection = pin!(
            http1::Builder::new()
                .half_close(true)
                .writev(false)
                .serve_connection(TokioIo::new(&mut limited), service)
        );
        match stop.run_until_cancelled(connection.as_mut()).await {
            Some(Err(error)) if error.is_parse() => on_invalid(format!("bytes that are not HTTP ({error})")),
            Some(_) => {}
            None => {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
                return;
            }
        }
    }
    let _ = stop.run_until_cancelled(timeout(CLOSE_TIMEOUT, limited.close())).await;
}
