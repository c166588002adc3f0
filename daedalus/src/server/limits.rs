//! The limits on the size and the time of each request.

use std::error::Error;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{Sleep, sleep};

use super::error::{ApiError, JSON};

pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(10);
pub(super) const MAX_REQUEST_BYTES: usize = 32 * 1024;
/// What hyper writes in the middle of a request that has `Expect: 100-continue`.
const CONTINUE: &[u8] = b"HTTP/1.1 100 Continue\r\n\r\n";

/// A stream that limits each request from its first byte on. Silence before that byte has no limit.
/// Hyper's own header timeout would also cut off a bot that thinks between two moves.
pub(super) struct LimitedStream {
    stream: TcpStream,
    /// The bytes of the request that is arriving. `None` between requests.
    received: Option<usize>,
    deadline: Option<Pin<Box<Sleep>>>,
    exceeded: Option<ApiError>,
}

impl LimitedStream {
    pub(super) const fn new(stream: TcpStream) -> Self {
        Self { stream, received: None, deadline: None, exceeded: None }
    }

    fn fail(&mut self, limit: ApiError, kind: io::ErrorKind) -> Poll<io::Result<()>> {
        self.exceeded = Some(limit);
        Poll::Ready(Err(kind.into()))
    }

    /// Closes the stream, after an answer that names the exceeded limit if there is one.
    pub(super) async fn close(mut self) -> io::Result<u64> {
        if let Some(limit) = self.exceeded {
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

impl AsyncRead for LimitedStream {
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
                self.fail(ApiError::RequestTooLarge, io::ErrorKind::InvalidData)
            } else {
                Poll::Ready(Ok(()))
            };
        }
        if self.received.is_none() {
            return Poll::Pending;
        }
        ready!(self.deadline.get_or_insert_with(|| Box::pin(sleep(REQUEST_TIMEOUT))).as_mut().poll(context));
        self.fail(ApiError::RequestTooSlow, io::ErrorKind::TimedOut)
    }
}

impl AsyncWrite for LimitedStream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        // A final answer ends the request.
        if bytes != CONTINUE {
            (self.received, self.deadline, self.exceeded) = (None, None, None);
        }
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    /// Left to [`LimitedStream::close`], which may have an answer to write first.
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

/// Whether reading a body failed because of [`REQUEST_TIMEOUT`].
pub(super) fn is_timeout(error: &(dyn Error + 'static)) -> bool {
    std::iter::successors(Some(error), |&error| error.source())
        .filter_map(|error| error.downcast_ref::<io::Error>())
        .any(|error| error.kind() == io::ErrorKind::TimedOut)
}
