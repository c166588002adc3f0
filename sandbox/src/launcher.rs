//! Starting a program.

use crate::log::LogReader;
use crate::port::Port;
use crate::{Channel, Command, Process, Sandbox, StartError, confined, unconfined};

/// Starts one program. It chooses the port first, so that the port can go into the command.
#[derive(Debug)]
pub struct Launcher {
    sandbox: Option<Sandbox>,
    channel: Channel,
    port: Port,
}

impl Launcher {
    /// Without a `sandbox`, the program will run with the caller's own rights and no limits.
    pub fn new(sandbox: Option<&Sandbox>, channel: Channel) -> Result<Self, StartError> {
        let private_network = sandbox.is_some_and(|sandbox| !sandbox.network);
        let port = match channel {
            Channel::None | Channel::Stdio => Port::None,
            Channel::Client | Channel::Server if private_network => Port::Private,
            Channel::Client => Port::listen()?,
            Channel::Server => Port::reserve()?,
        };
        Ok(Self { sandbox: sandbox.cloned(), channel, port })
    }

    /// The port of 127.0.0.1 that the program must connect to or listen on. 0 if its channel has none.
    pub fn port(&self) -> u16 {
        self.port.number()
    }

    /// Starts the program.
    pub async fn start(self, command: &Command) -> Result<Process, StartError> {
        if !command.dir.is_dir() {
            return Err(StartError::Program(format!("there is no folder {}", command.dir.display())));
        }
        let (log, log_writer) = LogReader::open(self.channel)?;
        let started = match self.sandbox {
            Some(sandbox) => confined::start(sandbox, command, self.channel, log.clone(), log_writer).await?,
            None => unconfined::start(command, self.channel, log.clone(), log_writer)?,
        };
        Ok(Process::new(started, self.port, log)?)
    }
}
