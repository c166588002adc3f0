//! A program that has been started.

use std::io;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::process::{ChildStdin, ChildStdout};

use crate::confined::{Confined, SocketSource};
use crate::log::LogReader;
use crate::port::Port;
use crate::unconfined::Unconfined;
use crate::{Connector, Limit, Log, Meter};

/// How a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exit {
    /// Its exit code, or the signal that killed it.
    pub status: ExitStatus,
    /// The limit that it passed, if any.
    pub exceeded: Option<Limit>,
}

/// The time that a program and all that it started have spent on the cores, and waiting for one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Its time on all cores together, in steps of up to 10 ms. Without a sandbox, a process stops counting when
    /// its parent ends.
    pub processor_time: Duration,
    /// How long its threads were ready to run and found no free core, added up. The thread that reads its log
    /// counts as one of them.
    pub queue_time: Duration,
    /// The same for the thread that measures, since its first measure.
    pub callers_queue_time: Duration,
    /// Whether one of its threads runs or waits for a core now. A wait is in `queue_time` only once it is over.
    pub is_runnable: bool,
}

/// A program and all that it started. Dropping it kills them.
#[derive(Debug)]
pub(crate) enum ProcessTree {
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    Confined(Confined),
    Unconfined(Box<Unconfined>),
}

/// What starting a program yields, in a sandbox or not.
pub(crate) struct Started {
    pub(crate) tree: ProcessTree,
    pub(crate) meter: Meter,
    pub(crate) pipes: Option<(ChildStdin, ChildStdout)>,
    pub(crate) private_listener: Option<std::net::TcpListener>,
    pub(crate) private_sockets: Option<SocketSource>,
}

/// A running program. Dropping it kills it and all that it started.
#[derive(Debug)]
pub struct Process {
    tree: ProcessTree,
    meter: Meter,
    log: LogReader,
    pipes: Option<(ChildStdin, ChildStdout)>,
    listener: Option<TcpListener>,
    connector: Connector,
    _reserved_port: Option<Port>,
}

impl Process {
    pub(crate) fn new(started: Started, port: Port, log: LogReader) -> io::Result<Self> {
        let Started { tree, meter, pipes, private_listener, private_sockets } = started;
        let connector = Connector { port: port.number(), private_sockets: private_sockets.map(Arc::new) };
        let (listener, reserved_port) = match port {
            Port::Listening { listener, .. } => (Some(listener), None),
            port => (private_listener, Some(port)),
        };
        if let Some(listener) = &listener {
            listener.set_nonblocking(true)?;
        }
        let listener = listener.map(TcpListener::from_std).transpose()?;
        Ok(Self { tree, meter, log, pipes, listener, connector, _reserved_port: reserved_port })
    }

    /// The port that a [`Client`](crate::Channel::Client) connects to. It can be taken once.
    pub fn take_listener(&mut self) -> Option<TcpListener> {
        self.listener.take()
    }

    /// The way to reach a [`Server`](crate::Channel::Server).
    pub fn connector(&self) -> Connector {
        self.connector.clone()
    }

    /// The input and output of a [`Stdio`](crate::Channel::Stdio) program. They can be taken once.
    /// No limit applies to this output, so the caller must bound what it reads.
    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout)> {
        self.pipes.take()
    }

    /// Waits until the program ends, or is killed for passing a limit. It is safe to cancel and to repeat.
    pub async fn wait(&mut self) -> Exit {
        match &mut self.tree {
            ProcessTree::Confined(tree) => tree.wait().await,
            ProcessTree::Unconfined(tree) => tree.wait().await,
        }
    }

    /// The way to measure its processor time.
    pub fn meter(&self) -> Meter {
        self.meter.clone()
    }

    /// The size of its log so far.
    pub fn output_bytes(&self) -> u64 {
        self.log.bytes()
    }

    /// The part of its log that is new since the last call. On Unix, that is all that a
    /// [`Stdio`](crate::Channel::Stdio) program has printed by now, however busy the machine is.
    pub fn take_new_output(&mut self) -> Log {
        self.log.take_new()
    }

    /// Whether nothing can write to its log any more.
    pub fn is_output_closed(&self) -> bool {
        self.log.is_closed()
    }

    /// Kills the program and all that it started, and returns its log.
    pub async fn stop(self) -> Log {
        if let ProcessTree::Confined(tree) = &self.tree {
            tree.stop().await;
        }
        drop(self.tree);
        self.log.finish().await
    }
}
