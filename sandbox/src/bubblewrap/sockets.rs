//! Reaching a server in a private network.
//!
//! A socket belongs to the network in which it was made, whoever holds it. So the first process makes
//! sockets and hands them out, and the caller connects them. No byte is copied on the way.

use std::io;
use std::os::fd::OwnedFd;

use rustix::net::{self, AddressFamily, SocketFlags, SocketType};
use tokio::io::Interest;
use tokio::net::{TcpSocket, UnixStream};
use tokio::sync::Mutex;

use super::control::{self, MAX_FILES};

/// Inside: answers each request with a batch of sockets.
pub(super) fn serve(requests: &OwnedFd) -> io::Result<()> {
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    while control::receive::<()>(requests)?.is_some() {
        let batch =
            (0..MAX_FILES).map(|_| net::socket_with(AddressFamily::INET, SocketType::STREAM, flags, None));
        control::send(requests, &(), &batch.collect::<Result<Vec<_>, _>>()?)?;
    }
    Ok(())
}

/// Outside: a supply of sockets that belong to a sandbox's network.
#[derive(Debug)]
pub(crate) struct SocketSource {
    requests: UnixStream,
    spare: Mutex<Vec<OwnedFd>>,
}

impl SocketSource {
    pub(super) fn new(requests: OwnedFd) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&requests, true)?;
        Ok(Self { requests: UnixStream::from_std(requests.into())?, spare: Mutex::default() })
    }

    pub(crate) async fn next(&self) -> io::Result<TcpSocket> {
        let mut spare = self.spare.lock().await;
        if spare.is_empty() {
            *spare = self.next_batch().await?;
        }
        // Without a socket, the sandbox has ended.
        let socket = spare.pop().ok_or(io::ErrorKind::ConnectionRefused)?;
        Ok(TcpSocket::from_std_stream(socket.into()))
    }

    async fn next_batch(&self) -> io::Result<Vec<OwnedFd>> {
        // If this fails, the sandbox has ended or has requests waiting. Receiving shows which.
        let _ = control::send(&self.requests, &(), &[]);
        let answer = self.requests.async_io(Interest::READABLE, || control::receive(&self.requests)).await?;
        Ok(answer.map(|((), sockets)| sockets).unwrap_or_default())
    }
}
