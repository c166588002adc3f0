//! Running the real commands, and speaking HTTP to them.

use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;
use tempfile::TempDir;

/// An empty working folder, and variables for the commands that run in it.
pub struct Folder(TempDir, Vec<(&'static str, OsString)>);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap(), Vec::new())
    }

    pub fn set_variable(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.1.push((name, value.into()));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// One of our commands, split as a shell would, with none of the caller's settings.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(built(&words[0]));
        command.args(&words[1..]);
        self.inside(command)
    }

    /// Runs a script up to its first error, with our commands on the `PATH`.
    pub fn shell(&self, script: &str) -> Ended {
        let path = format!("{}:{}", built("").display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).env("PATH", path);
        self.inside(shell).output().unwrap().into()
    }

    fn inside(&self, mut command: Command) -> Command {
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command.env("BROWSER", "none").env("RUST_BACKTRACE", "0");
        for (name, _) in std::env::vars() {
            if name.starts_with("LABYRINTH_")
                || ["PORT", "WIDTH", "HEIGHT", "TIMES", "MAZE", "IA", "RUST_LOG"].contains(&name.as_str())
            {
                command.env_remove(name);
            }
        }
        command.envs(self.1.clone());
        command
    }

    pub fn run(&self, line: &str) -> Ended {
        self.command(line).output().unwrap().into()
    }

    /// Starts a command that prints its address, on a free port.
    pub fn serve(&self, line: &str) -> Server {
        Server::start(self.command(line).args(["--port", "0"]))
    }
}

/// The path of a command or, as `examples/NAME`, of an example.
pub fn built(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_labyrinth")).with_file_name(name);
    assert!(path.exists(), "{} is missing: run `cargo build --bins --examples`", path.display());
    path
}

/// A file of the repository.
pub fn project_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

#[derive(Debug)]
pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ended {
    /// Standard output, of a command that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Checks for a clean failure whose message holds `cause`.
    #[track_caller]
    pub fn fails_with(self, cause: &str) -> Self {
        assert!(
            matches!(self.code, Some(1 | 2)) && self.stderr.contains(cause),
            "expected {cause:?} in {self:#?}"
        );
        self
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

/// A running server, killed when dropped.
pub struct Server {
    child: Child,
    stdout: BufReader<ChildStdout>,
    pub url: String,
}

impl Server {
    /// Starts `command`, and reads its output up to the first address.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let address = stdout.by_ref().lines().find_map(|line| {
            Some(line.unwrap().split_once("http://")?.1.split(['/', ' ']).next()?.to_owned())
        });
        let Some(address) = address else {
            panic!("no address: {:#?}", Ended::from(child.wait_with_output().unwrap()))
        };
        Self { child, stdout, url: format!("http://{}", address.replace("0.0.0.0", "127.0.0.1")) }
    }

    pub fn port(&self) -> &str {
        self.url.rsplit(':').next().unwrap()
    }

    pub fn connect(&self) -> Connection {
        Connection::to(&self.url)
    }

    pub fn get(&self, path: &str) -> Answer {
        self.connect().get(path)
    }

    pub fn signal(self, signal: Signal) -> Ended {
        kill(Pid::from_raw(self.child.id() as i32), signal).unwrap();
        self.wait()
    }

    /// Waits for the server to exit by itself.
    pub fn wait(mut self) -> Ended {
        let (mut stdout, mut stderr) = (String::new(), String::new());
        self.stdout.read_to_string(&mut stdout).unwrap();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        Ended { code: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// One keep-alive connection, which sends exactly what a test tells it to.
pub struct Connection {
    stream: BufReader<TcpStream>,
    host: String,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    /// The headers, in lower case.
    pub head: String,
    pub body: String,
}

impl Answer {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

impl Connection {
    pub fn to(url: &str) -> Self {
        let host = url.trim_start_matches("http://").to_owned();
        let stream = TcpStream::connect(&host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        Self { stream: BufReader::new(stream), host }
    }

    pub fn get(&mut self, path: &str) -> Answer {
        self.get_with(path, "")
    }

    /// `headers` are whole lines, each ending in CRLF.
    pub fn get_with(&mut self, path: &str, headers: &str) -> Answer {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: {}\r\n{headers}\r\n", self.host))
    }

    pub fn post(&mut self, path: &str, body: &str) -> Answer {
        self.send(&format!(
            "POST {path} HTTP/1.1\r\nHost: {}\r\nContent-Length: {}\r\n\r\n{body}",
            self.host,
            body.len()
        ))
    }

    pub fn send(&mut self, request: &str) -> Answer {
        self.stream.get_mut().write_all(request.as_bytes()).unwrap();
        let lines = self.stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let head = lines.collect::<Vec<_>>().join("\n").to_lowercase();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.filter(|_| !request.starts_with("HEAD")).unwrap_or(0)];
        self.stream.read_exact(&mut body).unwrap();
        Answer {
            status: head[9..12].parse().unwrap(),
            head,
            body: String::from_utf8_lossy(&body).into_owned(),
        }
    }
}

/// The command of a test double, such as `bot crash`.
pub fn double(words: &str) -> String {
    format!("{} {words}", shlex::try_quote(built("examples/double").to_str().unwrap()).unwrap())
}

/// `text` as one word of a command.
pub fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap().into_owned()
}

/// A row of a CSV file, by its headings.
pub type Row = std::collections::BTreeMap<String, String>;

pub fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}
