//! The port on which a program and its caller meet.

use std::io;
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::ops::Range;

use tokio::net::TcpSocket;

/// Every sandbox with a network of its own uses this port, so the number tells a program nothing.
pub(crate) const PRIVATE_PORT: u16 = 8013;
/// Below the ports that systems hand out, which anything could take before the server is up.
const SERVER_PORTS: Range<u16> = 12_000..32_000;

#[derive(Debug)]
pub(crate) enum Port {
    None,
    /// In the sandbox's own network.
    Private,
    /// Open, for a client to connect to.
    Listening {
        number: u16,
        listener: TcpListener,
    },
    /// Free for a server to open. No other launcher on this machine will choose it, since the UDP port
    /// of the same number is a lock. The system frees that even after `kill -9`.
    Reserved {
        number: u16,
        _lock: UdpSocket,
    },
}

impl Port {
    pub(crate) fn listen() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        Ok(Self::Listening { number: listener.local_addr()?.port(), listener })
    }

    pub(crate) fn reserve() -> io::Result<Self> {
        for _ in 0..1000 {
            match Self::reserve_number(rand::random_range(SERVER_PORTS)) {
                Err(error) if !crate::error::is_shortage(&error) => {}
                result => return result,
            }
        }
        Err(io::Error::other("no free port"))
    }

    fn reserve_number(number: u16) -> io::Result<Self> {
        let lock = UdpSocket::bind((Ipv4Addr::LOCALHOST, number))?;
        // It must not listen. A program that another thread is starting holds a copy of it for a
        // moment, and the caller would take that for the server.
        let probe = TcpSocket::new_v4()?;
        probe.set_reuseaddr(cfg!(unix))?;
        probe.bind((Ipv4Addr::LOCALHOST, number).into())?;
        Ok(Self::Reserved { number, _lock: lock })
    }

    pub(crate) const fn number(&self) -> u16 {
        match self {
            Self::None => 0,
            Self::Private => PRIVATE_PORT,
            Self::Listening { number, .. } | Self::Reserved { number, .. } => *number,
        }
    }
}
