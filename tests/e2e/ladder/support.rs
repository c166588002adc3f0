//! A running ladder, on either database.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub use super::visitor::Visitor;
use crate::support::{Ended, Folder, project_file};

pub const PASSWORD: &str = "correct horse";
pub const ICARUS: &str = "[icarus]\ncommand = 'python3 search.py up,right,down,left'\ntransport = 'stdio'\n";
pub const OTHER_ICARUS: &str =
    "[icarus]\ncommand = 'python3 search.py left,up,down,right'\ntransport = 'stdio'\n";
pub const GENERATOR: &str =
    "[daedalus]\ncommand = 'python3 server.py generate {times}'\ntransport = 'generator'\n";
pub const SERVER: &str = "[daedalus]\ncommand = 'python3 server.py {port}'\n";

/// A small board, so that a test is quick. A test's own settings come before it.
const SMALL: &str = "
flavours = ['samedirection', 'classicmostlyright']
mazes = ['prim', 'backtrack', 'kruskal']
rules = { games = 20, audit_games = 60, width = 7, height = 6 }
";

#[derive(Clone, Copy, PartialEq)]
pub enum Backend {
    Sqlite,
    Postgres,
}

/// A PostgreSQL of one test's own.
pub struct Postgres {
    folder: tempfile::TempDir,
    pub url: String,
}

impl Postgres {
    pub fn new() -> Self {
        let mut postgres = Self { folder: tempfile::tempdir().unwrap(), url: String::new() };
        postgres.url = postgres.script("start").ok().trim().to_owned();
        postgres
    }

    pub fn script(&self, action: &str) -> Ended {
        Command::new(project_file("scripts/postgres"))
            .arg(action)
            .arg(self.folder.path())
            .output()
            .unwrap()
            .into()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.script("kill");
    }
}

/// It gets SIGKILL when it is dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Ladder {
    site: Option<Process>,
    pub url: String,
    /// The path of the link that makes the organiser's account.
    pub first_link: Option<String>,
    pub postgres: Option<Postgres>,
    pub folder: Folder,
}

impl Ladder {
    pub fn start(backend: Backend, workers: u32, settings: &str) -> Self {
        let mut ladder = Self::stopped(backend);
        ladder.configure(settings);
        ladder.restart(workers);
        ladder
    }

    pub fn stopped(backend: Backend) -> Self {
        let postgres = (backend == Backend::Postgres).then(Postgres::new);
        Self { site: None, url: String::new(), first_link: None, postgres, folder: Folder::new() }
    }

    pub fn configure(&self, settings: &str) {
        std::fs::create_dir_all(self.folder.path("data")).unwrap();
        self.folder.write("data/ladder.toml", format!("{settings}\n{SMALL}"));
    }

    /// Configures the ladder with a tool in its sandbox. Returns a `build` line that needs the tool.
    pub fn offer_a_compiler(&self, settings: &str) -> String {
        std::fs::create_dir(self.folder.path("tools")).unwrap();
        self.folder.write("tools/compiler", "");
        let tools = self.folder.path("tools").display().to_string();
        self.configure(&format!("{settings}\nsandbox.expose = ['{tools}']"));
        format!("build = 'ls {tools}/compiler'")
    }

    /// Restarts with one worker, which can no longer build what needs that tool.
    pub fn lose_the_compiler_and_the_builds(&mut self) {
        self.kill_site();
        std::fs::remove_file(self.folder.path("tools/compiler")).unwrap();
        std::fs::rename(self.folder.path("data/builds"), self.folder.path("old-builds")).unwrap();
        self.restart(1);
    }

    /// The flags that name this ladder's data.
    pub fn location(&self) -> String {
        let database = self.postgres.as_ref().map(|postgres| format!("--database {}", postgres.url));
        format!("--data data {}", database.unwrap_or_default())
    }

    pub fn site_id(&self) -> u32 {
        self.site.as_ref().unwrap().0.id()
    }

    /// The paths of the files called `name`, anywhere in `folder`.
    pub fn files_named(&self, folder: &str, name: &str) -> Vec<String> {
        let found =
            Command::new("find").arg(self.folder.path(folder)).args(["-name", name]).output().unwrap();
        String::from_utf8(found.stdout).unwrap().lines().map(str::to_owned).collect()
    }

    pub fn kill_site(&mut self) {
        self.site = None;
    }

    pub fn restart(&mut self, workers: u32) {
        self.kill_site();
        let mut command =
            self.folder.command(&format!("arena serve --port 0 --workers {workers} {}", self.location()));
        let mut site = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(site.0.stdout.take().unwrap()).lines().map(Result::unwrap);
        self.url = lines.next().expect("the site started").rsplit(' ').next().unwrap().to_owned();
        let rest: String = lines.take_while(|line| !line.contains("Ctrl-C")).collect();
        self.first_link = rest.find("/links/").map(|start| rest[start..].to_owned());
        self.site = Some(site);
    }

    /// A worker that has joined. On PostgreSQL, it shares no folder with the site.
    pub fn worker(&self, own_folder: &str) -> Process {
        let flags = match &self.postgres {
            Some(postgres) => format!("--data {own_folder} --database {}", postgres.url),
            None => self.location(),
        };
        Self::join(self.folder.command(&format!("arena worker {flags}")))
    }

    /// Starts the worker of this command, and waits until it has joined.
    pub fn join(mut command: Command) -> Process {
        let mut worker = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        BufReader::new(worker.0.stdout.take().unwrap()).lines().next().expect("the worker joined").unwrap();
        worker
    }

    pub fn visitor(&self) -> Visitor {
        Visitor::new(&self.url)
    }

    pub fn member(&self, name: &str) -> Visitor {
        self.visitor().sign_up(name)
    }

    /// Has a browser's session.
    pub fn signed_in(&self, name: &str) -> Visitor {
        let browser = self.visitor();
        browser.post_form("/sign-in", &[("name", name), ("password", PASSWORD)]).expect(303);
        browser
    }

    pub fn organiser(&self) -> Visitor {
        let browser = self.visitor();
        browser
            .post_form(self.first_link.as_ref().unwrap(), &[("name", "org"), ("password", PASSWORD)])
            .expect(303);
        browser
    }

    /// Writes a folder with the test bots and this manifest.
    pub fn write_bot(&self, name: &str, manifest: &str) {
        std::fs::create_dir_all(self.folder.path(name)).unwrap();
        self.folder.write(&format!("{name}/labyrinth.toml"), manifest);
        self.folder.write(&format!("{name}/search.py"), include_str!("bots/search.py"));
        self.folder.write(&format!("{name}/server.py"), include_str!("bots/server.py"));
    }

    /// The test bots and this manifest as a tar.gz file.
    pub fn archive(&self, manifest: &str) -> Vec<u8> {
        self.write_bot("packed", manifest);
        let packed = Command::new("tar")
            .args(["czf", "-", "packed"])
            .current_dir(self.folder.path(""))
            .output()
            .unwrap();
        assert!(packed.status.success());
        packed.stdout
    }

    pub fn submit(&self, member: &Visitor, manifest: &str) -> i64 {
        member.post("/api/v1/submissions", "application/gzip", &self.archive(manifest)).expect(201).json()["id"]
            .as_i64()
            .unwrap()
    }

    /// Signs up, submits, and waits for the rank.
    pub fn enter(&self, name: &str, manifest: &str) -> (Visitor, i64) {
        let member = self.member(name);
        let id = self.submit(&member, manifest);
        let status = member.outcome(id);
        assert_eq!(status["state"], "ranked", "{status}\n{}", member.log(id));
        (member, id)
    }

    pub fn standings(&self) -> Value {
        self.visitor().get("/api/v1/standings").expect(200).json()
    }

    pub fn complete_standings(&self) -> Value {
        wait_for("complete standings", || {
            Some(self.standings()).filter(|standings| standings["complete"] == true)
        })
    }

    pub fn metric(&self, name: &str) -> u64 {
        let metrics = self.visitor().get("/metrics").expect(200).body;
        metrics.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).expect(name)
    }
}

/// The ladder has no way to push a change, so a test asks again as a user would.
#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(180), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

pub fn row<'a>(standings: &'a Value, role: &str, name: &str) -> Option<&'a Value> {
    standings[role].as_array().unwrap().iter().find(|row| row["name"] == name)
}

/// What two runs of the same entries on the same seed must agree on.
pub fn results(standings: &Value) -> Vec<Vec<&Value>> {
    let rows = ["icarus", "daedalus"].into_iter().flat_map(|role| standings[role].as_array().unwrap());
    rows.map(|row| {
        ["name", "rank", "mean", "ci95", "games", "unsolved", "faults"].map(|key| &row[key]).into()
    })
    .collect()
}

#[track_caller]
pub fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    let (_, rest) = text.split_once(before).unwrap_or_else(|| panic!("no {before:?} in:\n{text}"));
    rest.split_once(after).unwrap().0
}
