//! Runs the commands in a copy of the fixtures, and compares their JSON with that of an earlier release.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// A temporary copy of `fixtures/`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compatibility/fixtures"), folder.path());
        Self(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The command for a line such as `PORT=0 labyrinth -t 3`. All five programs are on its `PATH`.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let (variables, words) = words.split_at(words.iter().take_while(|word| word.contains('=')).count());
        let programs = Path::new(env!("CARGO_BIN_EXE_labyrinth")).parent().unwrap();
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path =
            std::env::join_paths([programs.to_owned()].into_iter().chain(std::env::split_paths(&path)));
        let mut command = Command::new(programs.join(&words[0]));
        for (name, _) in std::env::vars_os() {
            let bare = ["PORT", "WIDTH", "HEIGHT", "TIMES", "MAZE", "IA", "RUST_LOG"];
            if name.to_string_lossy().starts_with("LABYRINTH_") || bare.iter().any(|bare| name == *bare) {
                command.env_remove(name);
            }
        }
        command.env("PATH", path.unwrap()).env("BROWSER", "none");
        command.envs(variables.iter().map(|variable| variable.split_once('=').unwrap()));
        command.args(&words[1..]).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn attempt(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// The standard output of a command that must succeed.
    pub fn run(&self, line: &str) -> String {
        let output = self.attempt(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(line)).unwrap()
    }

    /// Starts a command that runs until it is killed.
    pub fn start(&self, line: &str) -> Server {
        let mut child = self.command(line).env("RUST_LOG", "warn").stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Server { child, output, port: 0 }
    }

    /// Starts a command that serves, and waits until it prints its address.
    pub fn serve(&self, line: &str) -> Server {
        let mut server = self.start(line);
        let port = server.output.by_ref().lines().find_map(|line| {
            let line = line.unwrap();
            let (_, rest) = line.split_once("http://127.0.0.1:")?;
            rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
        });
        server.port = port.unwrap_or_else(|| panic!("{line} printed no address"));
        server
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::write(to.join(entry.file_name()), fs::read(entry.path()).unwrap()).unwrap();
        }
    }
}

/// A serving command, killed when dropped.
pub struct Server {
    pub child: Child,
    output: BufReader<ChildStdout>,
    pub port: u16,
}

pub struct Answer {
    pub status: u16,
    /// In lower case.
    pub head: String,
    pub body: String,
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

impl Server {
    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, "")
    }

    /// HTTP/1.0 keeps the answer free of chunks.
    pub fn send(&self, method: &str, path: &str, body: &str) -> Answer {
        let (port, length) = (self.port, body.len());
        let mut stream = TcpStream::connect(("127.0.0.1", port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let head = format!("{method} {path} HTTP/1.0\r\nHost: 127.0.0.1:{port}\r\nContent-Length: {length}");
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        Answer { status: head[9..12].parse().unwrap(), head: head.to_lowercase(), body: body.to_owned() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Checks that `new` has every field of `old`, with the same value.
///
/// A field named in `free` may have another value of its type, or null. In a list of that name,
/// only the fields of the items are checked. Items with a `name` may come in any order.
pub fn assert_keeps(old: &Value, new: &Value, free: &[&str], place: &str) {
    match (old, new) {
        (Value::Object(fields), _) => {
            for (key, old) in fields {
                let place = format!("{place}.{key}");
                let new = new.get(key).unwrap_or_else(|| panic!("{place} is missing"));
                if free.contains(&key.as_str()) {
                    assert_same_shape(old, new, &place);
                } else {
                    assert_keeps(old, new, free, &place);
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "the length of {place}");
            for (index, old) in old.iter().enumerate() {
                let namesake = old.get("name").and_then(|name| new.iter().find(|new| &new["name"] == name));
                assert_keeps(old, namesake.unwrap_or(&new[index]), free, &format!("{place}[{index}]"));
            }
        }
        (Value::Number(old), Value::Number(new)) => {
            assert!(
                (old.as_f64().unwrap() - new.as_f64().unwrap()).abs() < 1e-9,
                "{place}: {old} became {new}"
            );
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

fn assert_same_shape(old: &Value, new: &Value, place: &str) {
    match (old, new) {
        (Value::Null, _) | (Value::Number(_), Value::Null) => {}
        (Value::Object(fields), _) => {
            for (key, old) in fields {
                let place = format!("{place}.{key}");
                assert_same_shape(old, new.get(key).unwrap_or_else(|| panic!("{place} is missing")), &place);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            old.iter().zip(new).for_each(|(old, new)| assert_same_shape(old, new, place));
        }
        _ => assert_eq!(std::mem::discriminant(old), std::mem::discriminant(new), "the type of {place}"),
    }
}
