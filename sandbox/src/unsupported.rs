//! Stands in for the sandbox on systems that have none.

use std::fs::File;
use std::io;

use tokio::net::TcpSocket;

use crate::log::LogReader;
use crate::process::Started;
use crate::{Accounting, Channel, Command, Exit, Sandbox, StartError, Unavailable};

#[derive(Debug)]
pub(crate) enum Confined {}

#[derive(Debug)]
pub(crate) enum SocketSource {}

fn needs_linux() -> Unavailable {
    Unavailable::new("it needs Linux", "Use a Linux machine, a virtual machine or WSL 2.")
}

pub(crate) fn check(_: &Sandbox) -> Result<(), Unavailable> {
    Err(needs_linux())
}

pub(crate) fn accounting() -> Accounting {
    Accounting::Samples
}

pub(crate) fn explain_missing(_: &Sandbox, _: &str) -> Option<String> {
    None
}

pub(crate) async fn start(
    _: Sandbox,
    _: &Command,
    _: Channel,
    _: LogReader,
    _: File,
) -> Result<Started, StartError> {
    Err(needs_linux().into())
}

impl Confined {
    pub(crate) async fn wait(&self) -> Exit {
        match *self {}
    }

    pub(crate) async fn stop(&self) {}
}

impl SocketSource {
    pub(crate) async fn next(&self) -> io::Result<TcpSocket> {
        match *self {}
    }
}
