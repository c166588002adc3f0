//! Messages between the caller and the sandbox's first process. They are JSON, and can carry open files.

use std::collections::BTreeMap;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags,
    SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::scratch::CappedBy;
use crate::{Channel, Limits};

pub(super) const MAX_FILES: usize = 16;
pub(super) const MAX_MESSAGE_BYTES: usize = 128 * 1024;

/// What to run. It carries the program's standard input, output and error.
#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) program: String,
    pub(super) args: Vec<String>,
    pub(super) env: BTreeMap<String, String>,
    pub(super) channel: Channel,
    pub(super) limits: Limits,
    pub(super) network: bool,
    pub(super) writable: bool,
    pub(super) scratch: CappedBy,
}

/// What the first process says, in this order.
#[derive(Serialize, Deserialize)]
pub(super) enum InitMessage {
    /// The sandbox is complete. This carries the first process's pidfd, `/proc`, `/tmp` and `/dev/shm`.
    /// In a private network, a client's listener or a server's source of sockets follows.
    Ready,
    /// Whether the program has started. An error number is missing if the command itself is malformed.
    Spawned(Result<(), Option<i32>>),
    /// The program has ended, with this wait status.
    Exited(i32),
}

pub(super) fn socket_pair() -> io::Result<(OwnedFd, OwnedFd)> {
    Ok(net::socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?)
}

pub(super) fn send(socket: impl AsFd, message: &impl Serialize, files: &[OwnedFd]) -> io::Result<()> {
    let bytes = serde_json::to_vec(message)?;
    if bytes.len() > MAX_MESSAGE_BYTES {
        return Err(Errno::TOOBIG.into());
    }
    let files: Vec<BorrowedFd<'_>> = files.iter().map(AsFd::as_fd).collect();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    attached.push(SendAncillaryMessage::ScmRights(&files));
    retry_on_intr(|| net::sendmsg(&socket, &[IoSlice::new(&bytes)], &mut attached, SendFlags::NOSIGNAL))?;
    Ok(())
}

/// The next message with its files, or `None` if the other side has gone.
pub(super) fn receive<T: DeserializeOwned>(socket: impl AsFd) -> io::Result<Option<(T, Vec<OwnedFd>)>> {
    let mut bytes = vec![0; MAX_MESSAGE_BYTES];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let received = match retry_on_intr(|| {
        net::recvmsg(&socket, &mut [IoSliceMut::new(&mut bytes)], &mut attached, RecvFlags::CMSG_CLOEXEC)
    }) {
        Err(Errno::CONNRESET) => return Ok(None),
        result => result?,
    };
    if received.bytes == 0 {
        return Ok(None);
    }
    if received.flags.contains(ReturnFlags::CTRUNC) {
        return Err(Errno::MFILE.into());
    }
    let mut files = Vec::new();
    for attachment in attached.drain() {
        if let RecvAncillaryMessage::ScmRights(received_files) = attachment {
            files.extend(received_files);
        }
    }
    Ok(Some((serde_json::from_slice(&bytes[..received.bytes])?, files)))
}

/// The files of a message, which must be exactly `N`.
pub(super) fn exactly<const N: usize>(files: Vec<OwnedFd>) -> io::Result<[OwnedFd; N]> {
    files.try_into().map_err(|_| io::Error::other("a message has the wrong number of files"))
}
