//! A port for an outside server, which must open it itself.

use std::io;
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::ops::Range;

/// Below the ports that systems hand out, which anything could take before the server is up.
const CANDIDATES: Range<u16> = 12_000..32_000;

/// A free TCP port that no other pairing, of any run on this machine, will choose.
pub(crate) struct Port {
    number: u16,
    /// The UDP port of the same number is the lock. The system frees it even after `kill -9`.
    _claim: UdpSocket,
}

impl Port {
    pub(crate) fn reserve() -> io::Result<Self> {
        let free = |number| {
            let claim = UdpSocket::bind((Ipv4Addr::LOCALHOST, number)).ok()?;
            TcpListener::bind((Ipv4Addr::LOCALHOST, number)).ok().map(|_| Self { number, _claim: claim })
        };
        (0..1000)
            .find_map(|_| free(rand::random_range(CANDIDATES)))
            .ok_or_else(|| io::Error::other("no free port"))
    }

    pub(crate) const fn number(&self) -> u16 {
        self.number
    }
}
