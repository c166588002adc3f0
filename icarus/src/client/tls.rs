//! https, with the system's root certificates.

use std::error::Error;
use std::io;
use std::sync::Arc;

use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;

/// The TLS settings for a URL with this scheme. reqwest needs them for http too.
pub(super) fn config(scheme: &str) -> Result<ClientConfig, rustls::Error> {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is far quicker to build than aws-lc"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    // Loading the roots takes time, and fails where none are installed. Plain http must not depend on it.
    let builder = if scheme == "https" {
        builder.with_platform_verifier()?
    } else {
        builder.with_root_certificates(RootCertStore::empty())
    };
    Ok(builder.with_no_client_auth())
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
