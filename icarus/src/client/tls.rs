//! https, with the system's root certificates.

use std::error::Error;
use std::io;
use std::sync::Arc;

use rustls::ClientConfig;
use rustls::pki_types::ServerName;
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use url::Url;

use super::ClientError;

#[derive(Debug)]
pub(super) struct Tls {
    config: Arc<ClientConfig>,
    server: ServerName<'static>,
}

impl Tls {
    /// Loads the root certificates, which fails where none are installed.
    pub(super) fn new(url: &Url, host: &str) -> Result<Self, ClientError> {
        let server = ServerName::try_from(host.to_owned()).map_err(|cause| error(url, &cause))?;
        Ok(Self { config: Arc::new(config().map_err(|cause| error(url, &cause))?), server })
    }

    pub(super) async fn connect(&self, stream: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        TlsConnector::from(self.config.clone()).connect(self.server.clone(), stream).await
    }
}

fn config() -> Result<ClientConfig, rustls::Error> {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is far quicker to build than aws-lc"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(builder.with_platform_verifier()?.with_no_client_auth())
}

pub(super) fn error(url: &Url, cause: &dyn Error) -> ClientError {
    ClientError::Tls(url.origin().ascii_serialization(), cause.to_string())
}

/// The TLS error among the causes of `error`, if there is one.
pub(super) fn find_error<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a rustls::Error> {
    let cause = |&error: &&'a (dyn Error + 'static)| match error.downcast_ref::<io::Error>() {
        // `source` would skip the error that an `io::Error` wraps.
        Some(error) => error.get_ref().map(|wrapped| wrapped as &(dyn Error + 'static)),
        None => error.source(),
    };
    std::iter::successors(Some(error), cause).find_map(|error| error.downcast_ref())
}
