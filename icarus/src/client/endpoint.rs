//! Where a server is, and how a connection to it is opened.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::{ACCEPT, AUTHORIZATION, HOST, HeaderMap, HeaderValue};
use hyper_util::rt::TokioIo;
use percent_encoding::percent_decode_str;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use url::{Position, Url};

use super::ClientError;
#[cfg(feature = "https")]
use super::tls::Tls;

pub(super) type Body = Full<Bytes>;

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// It uses no proxy, since a proxy may cache or repeat a GET.
#[derive(Debug)]
pub(super) struct Endpoint {
    host: String,
    port: u16,
    /// Every request has these.
    pub(super) headers: HeaderMap,
    #[cfg(feature = "https")]
    tls: Option<Tls>,
}

impl Endpoint {
    pub(super) fn new(url: &Url) -> Result<Self, ClientError> {
        let bad_url = || ClientError::BadUrl(url.to_string());
        // An IPv6 address has brackets only in a URL.
        let host = url.host_str().ok_or_else(bad_url)?.trim_matches(['[', ']']);
        let authority = url[Position::BeforeHost..Position::AfterPort].parse().map_err(|_| bad_url())?;
        let mut headers =
            HeaderMap::from_iter([(HOST, authority), (ACCEPT, HeaderValue::from_static("*/*"))]);
        headers.extend(basic_authorization(url).map(|value| (AUTHORIZATION, value)));
        Ok(Self {
            host: host.to_owned(),
            port: url.port_or_known_default().ok_or_else(bad_url)?,
            headers,
            #[cfg(feature = "https")]
            tls: (url.scheme() == "https").then(|| Tls::new(url, host)).transpose()?,
        })
    }

    /// The connection closes when the sender is dropped.
    pub(super) async fn connect(&self) -> io::Result<SendRequest<Body>> {
        let stream = TokioIo::new(self.open_stream().await?);
        let handshake = http1::Builder::new().writev(false).handshake(stream);
        let (sender, connection) = handshake.await.map_err(io::Error::other)?;
        tokio::spawn(connection);
        Ok(sender)
    }

    async fn open_stream(&self) -> io::Result<Box<dyn Stream>> {
        let stream = TcpStream::connect((self.host.as_str(), self.port)).await?;
        stream.set_nodelay(true)?;
        #[cfg(feature = "https")]
        if let Some(tls) = &self.tls {
            return Ok(Box::new(tls.connect(stream).await?));
        }
        Ok(Box::new(stream))
    }
}

/// For a URL such as `https://user:password@host`.
fn basic_authorization(url: &Url) -> Option<HeaderValue> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let credentials = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let encoded = BASE64_STANDARD.encode(percent_decode_str(&credentials).collect::<Vec<_>>());
    let mut value = HeaderValue::try_from(format!("Basic {encoded}")).ok()?;
    value.set_sensitive(true);
    Some(value)
}
