//! A TLS server for tests, on loopback.

use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

pub type Tls = StreamOwned<ServerConnection, TcpStream>;

/// Gives each connection to `serve`, under a certificate for `localhost`. Returns the port and the
/// certificate as PEM.
#[allow(deprecated, reason = "the clients use ring too")]
pub fn serve_tls(serve: impl Fn(Tls) -> Option<()> + Clone + Send + 'static) -> (u16, String) {
    let identity = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let config = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![identity.cert.der().clone()], key.into());
    let config = Arc::new(config.unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for socket in listener.incoming() {
            let tls = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket.unwrap());
            let serve = serve.clone();
            std::thread::spawn(move || serve(tls));
        }
    });
    (port, identity.cert.pem())
}
