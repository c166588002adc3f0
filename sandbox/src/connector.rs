//! Connecting to a program that listens.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;

use tokio::net::{TcpSocket, TcpStream};

use crate::confined::SocketSource;

/// Opens connections to a program that was started as a [`Server`](crate::Channel::Server).
#[derive(Clone, Debug)]
pub struct Connector {
    pub(crate) port: u16,
    /// Present if the program has a network of its own.
    pub(crate) private_sockets: Option<Arc<SocketSource>>,
}

impl Connector {
    /// Opens a new connection. It is refused until the program listens, and after it has ended.
    pub async fn connect(&self) -> io::Result<TcpStream> {
        let socket = match &self.private_sockets {
            Some(source) => source.next().await?,
            None => TcpSocket::new_v4()?,
        };
        socket.connect((Ipv4Addr::LOCALHOST, self.port).into()).await
    }
}
