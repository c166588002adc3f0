//! A ladder with the default settings, run by the real commands.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection};
use sqlx::{AssertSqlSafe, Connection};
use tempfile::TempDir;
use ureq::Agent;

const ARENA: &str = env!("CARGO_BIN_EXE_arena");

/// Whether the copies of an account have met each other.
#[derive(PartialEq)]
pub enum Copies {
    Played,
    NotPlayed,
}

pub struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Site {
    process: Option<Process>,
    address: String,
    folder: TempDir,
}

pub fn agent() -> Agent {
    Agent::config_builder().proxy(None).build().into()
}

impl Site {
    pub fn new() -> Self {
        let site = Self { process: None, address: String::new(), folder: TempDir::new().unwrap() };
        site.run(&["new", "starter", "--language", "python"]);
        site
    }

    /// The account has the Python starter as its Icarus, and a generator of Prim mazes as its Daedalus.
    pub fn with_one_account() -> Self {
        let site = Self::new().start(2);
        site.run(&["new", "both", "--language", "python"]);
        let both = site.folder.path().join("both");
        let flags = "15x10 --algorithm prim --format mazes --count 500 --seed 1".split(' ');
        let mazes = Command::new(env!("CARGO_BIN_EXE_maze")).args(flags).output();
        std::fs::write(both.join("prim.mazes"), mazes.unwrap().stdout).unwrap();
        let manifest = std::fs::read_to_string(both.join("labyrinth.toml")).unwrap();
        let generator = "\n[daedalus]\ncommand = 'head -n {times} prim.mazes'\ntransport = 'generator'\n";
        std::fs::write(both.join("labyrinth.toml"), manifest + generator).unwrap();
        let token = site.sign_up("bot1");
        let id = site.submit(&token, "both");
        site.wait_until(|| {
            site.status(&token, id)["state"] == "ranked" && site.metric("ladder_backlog_jobs") == 0
        });
        Self { process: None, ..site }
    }

    /// Playing 250,000 pairings would take a day, so the accounts and their results are copied in the database.
    pub fn copy(&self, accounts: u32, copies: Copies) -> Self {
        let copy = Self::new();
        self.run(&["backup", copy.folder.path().join("ladder-data").to_str().unwrap()]);
        let script = include_str!("copies.sql").replace("$ACCOUNTS", &accounts.to_string());
        let script = script.replace("$PLAYED", if copies == Copies::Played { "TRUE" } else { "FALSE" });
        let options = SqliteConnectOptions::new().filename(copy.database());
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let mut connection = SqliteConnection::connect_with(&options).await.unwrap();
            sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut connection).await.unwrap();
            connection.close().await.unwrap();
        });
        copy
    }

    pub fn start(mut self, workers: u32) -> Self {
        let mut command = self.command(&["serve", "--port", "0", "--workers", &workers.to_string()]);
        let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let lines = BufReader::new(process.0.stdout.take().unwrap()).lines().map(Result::unwrap);
        let said: Vec<_> = lines.take_while(|line| !line.contains("Ctrl-C")).collect();
        self.address = said[0].rsplit(' ').next().unwrap().to_owned();
        Self { process: Some(process), ..self }
    }

    /// Keeps the worker and its bots on one core. Otherwise a lone worker is slowed by waking the idle core
    /// for each move, and two workers look better than they are.
    pub fn worker(&self, core: usize) -> Process {
        let mut command = Command::new("taskset");
        command.args(["--cpu-list", &core.to_string(), ARENA, "worker"]);
        command.current_dir(self.folder.path()).env_remove("LABYRINTH_DATABASE");
        Process(command.stdout(Stdio::null()).spawn().unwrap())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(ARENA);
        command.args(arguments).current_dir(self.folder.path()).env_remove("LABYRINTH_DATABASE");
        command
    }

    fn run(&self, arguments: &[&str]) {
        assert!(self.command(arguments).stdout(Stdio::null()).status().unwrap().success());
    }

    fn database(&self) -> std::path::PathBuf {
        self.folder.path().join("ladder-data/ladder.sqlite")
    }

    pub fn database_bytes(&self) -> u64 {
        self.database().metadata().unwrap().len()
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.address)
    }

    /// Returns a token.
    pub fn sign_up(&self, name: &str) -> String {
        let post = |path| {
            agent()
                .post(self.url(path))
                .send_json(json!({ "name": name, "password": "correct horse" }))
                .unwrap()
        };
        post("/api/v1/accounts");
        post("/api/v1/tokens").body_mut().read_json::<Value>().unwrap()["token"].as_str().unwrap().to_owned()
    }

    pub fn submit(&self, token: &str, folder: &str) -> i64 {
        let client = labyrinth_ladder::Client::new(&self.address, token).unwrap();
        let packed = Command::new("tar").args(["cf", "-", folder]).current_dir(self.folder.path()).output();
        client.submit(&packed.unwrap().stdout, None).unwrap().id.0
    }

    pub fn status(&self, token: &str, id: i64) -> Value {
        let request = agent().get(self.url(&format!("/api/v1/submissions/{id}")));
        let mut answer = request.header("authorization", format!("Bearer {token}")).call().unwrap();
        let status: Value = answer.body_mut().read_json().unwrap();
        assert_ne!(status["state"], "failed", "{status}");
        status
    }

    /// Starts a practice run of the Python starter, and waits for its figures as the editor does.
    pub fn practise(&self, token: &str) {
        let (agent, bearer) = (agent(), format!("Bearer {token}"));
        let code = std::fs::read_to_string(self.folder.path().join("starter/bot.py")).unwrap();
        let start = agent.post(self.url("/api/v1/runs")).header("authorization", &bearer);
        let new: Value =
            start.send_json(json!({ "files": { "bot.py": code } })).unwrap().body_mut().read_json().unwrap();
        self.wait_until(|| {
            let read =
                agent.get(self.url(&format!("/api/v1/runs/{}", new["id"]))).header("authorization", &bearer);
            let run: Value = read.call().unwrap().body_mut().read_json().unwrap();
            assert_ne!(run["state"], "failed", "{run}");
            run["state"] == "done"
        });
    }

    /// A row of the standings.
    pub fn icarus(&self, name: &str) -> Value {
        let mut answer = agent().get(self.url("/api/v1/standings")).call().unwrap();
        let standings: Value = answer.body_mut().read_json().unwrap();
        standings["icarus"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap().clone()
    }

    pub fn metric(&self, name: &str) -> u64 {
        let text = agent().get(self.url("/metrics")).call().unwrap().body_mut().read_to_string().unwrap();
        text.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).unwrap()
    }

    pub fn entries(&self) -> u64 {
        self.metric("ladder_entries{role=\"icarus\"}") + self.metric("ladder_entries{role=\"daedalus\"}")
    }

    pub fn wait_until(&self, is_done: impl Fn() -> bool) {
        let start = Instant::now();
        while !is_done() {
            assert!(start.elapsed() < Duration::from_secs(600), "the ladder at {} is stuck", self.address);
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    pub fn peak_memory_kilobytes(&self) -> u64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.as_ref().unwrap().0.id()))
                .unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        line.trim().trim_end_matches(" kB").parse().unwrap()
    }
}
