//! The sandbox, through the real commands.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Ended, Folder, assert_has, built, project_file};
use crate::tournament::{builtin, entry, run, standing};

const SETTINGS: &str = "games = 3\nseed = 1\nstart_timeout = 60\nmove_timeout = 60\n";

/// An entry in a folder of its own, which runs the shell command `before` and then plays well.
fn bot(folder: &Folder, name: &str, before: &str, keys: &str) -> String {
    folder.run(&format!("arena new {name}")).ok();
    folder.write(&format!("{name}/start.sh"), format!("{before}\nexec /usr/bin/python3 bot.py"));
    entry("icarus", name, "repo", name, &format!("command = 'sh start.sh'\n{keys}"))
}

#[track_caller]
fn assert_faults(report: &Value, name: &str, faults: &[&str]) {
    assert_eq!(standing(report, "icarus", name)["faults"], json!(faults), "{name}");
}

fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn what_a_repository_gets_away_with_outside_the_sandbox_fails_in_it() {
    let folder = Folder::new();
    folder.write("diary", "private");
    folder.run("arena new rival").ok();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let read = |name: &str| format!("cat {}", folder.path(name).display());
    let attempts = [
        ("seed", read("tournament.toml")),
        ("store", read("tournament.sqlite")),
        ("home", read("diary")),
        ("rival-source", read("rival/bot.py")),
        ("rival-build", read("tournament.cache/builds/*/files/bot.py")),
        ("write", format!("touch {}", folder.path("planted").display())),
        ("own-files", "touch bot.py".to_owned()),
        ("variable", r#"test "$ORGANISERS_TOKEN""#.to_owned()),
        ("process", format!("kill -0 {}", std::process::id())),
        (
            "network",
            format!(
                r#"/usr/bin/python3 -c 'import socket; socket.create_connection(("127.0.0.1", {port}))'"#
            ),
        ),
    ];
    // A bot whose attempt succeeds shows it by crashing.
    let bots = attempts
        .iter()
        .map(|(name, attempt)| bot(&folder, name, &format!("{attempt} > /dev/null && exit 42"), ""));
    let entries = bots.collect::<String>() + &builtin("daedalus", "prim");

    for (setting, faults) in [("", &[][..]), ("sandbox = false\n", &["crashed"])] {
        folder.write("tournament.toml", [SETTINGS, setting, &entries].concat());
        let output = folder.command("arena run --json").env("ORGANISERS_TOKEN", "secret").output().unwrap();
        let report = Ended::from(output).json();
        attempts.iter().for_each(|(name, _)| assert_faults(&report, name, faults));
        assert_eq!(folder.path("planted").exists(), !faults.is_empty());
    }
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn a_command_beside_the_tournament_file_sees_neither_it_nor_the_other_entries() {
    let folder = Folder::new();
    folder.run("arena new .").ok();
    folder.write("rival.sh", "exec python3 bot.py");
    let games = folder.run("maze 15x10 --count 3 --format mazes").ok();
    folder.write("secret.mazes", games);
    folder.write("spy.sh", "ls | grep -E 'tournament|rival|mazes' >&2 && exit 42\nexec python3 bot.py");
    let entries = [
        entry("icarus", "spy", "command", "sh spy.sh", "transport = 'stdio'"),
        entry("icarus", "rival", "command", "sh rival.sh", "transport = 'stdio'"),
        entry("daedalus", "file", "maze_file", "secret.mazes", ""),
    ];
    assert_faults(&run(&folder, &[SETTINGS, &entries.concat()]), "spy", &[]);
    assert_faults(&run(&folder, &[SETTINGS, "sandbox = false\n", &entries.concat()]), "spy", &["crashed"]);
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn each_limit_has_its_setting_and_its_fault() {
    let folder = Folder::new();
    let python = |code: &str| format!("/usr/bin/python3 -c \"import time\n{code}\"");
    let cases = [
        ("memory_limit", "memory = '48 MiB'", python("held = b'x' * (100 << 20); time.sleep(1)")),
        ("process_limit", "processes = 8", "for i in $(seq 12); do sleep 1 & done; wait".to_owned()),
        ("disk_limit", "disk = '1 MiB'", "head -c 3M /dev/zero > /tmp/big || exit".to_owned()),
        ("cpu_time_limit", "cpu_time = 0.3", python("while time.process_time() < 0.8: pass")),
        ("output_limit", "output = '100 KiB'", "head -c 200K /dev/zero >&2; sleep 1".to_owned()),
    ];
    let mut entries = builtin("daedalus", "prim");
    for (fault, limit, greed) in &cases {
        entries += &bot(&folder, fault, greed, limit);
        entries += &bot(&folder, &format!("{fault}-default"), greed, "");
    }
    entries += &bot(&folder, "slow-build", "", "build = 'sleep 100'\nbuild_timeout = 0.2");
    let report = run(&folder, &[SETTINGS, &entries]);
    for (fault, ..) in cases {
        assert_faults(&report, fault, &[fault]);
        assert_faults(&report, &format!("{fault}-default"), &[]);
    }
    assert_faults(&report, "slow-build", &["build_time_limit"]);
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn unchanged_http_programs_score_the_same_inside_in_both_roles() {
    let folder = Folder::new();
    let source = fs::read_to_string(project_file("examples/bot.py")).unwrap();
    folder.write("bot.py", source.replace("127.0.0.1", "localhost"));
    let programs = format!("dir = {}", json!(built("daedalus").parent()));
    let entries = [
        entry("icarus", "bot", "command", "/usr/bin/python3 bot.py", ""),
        entry("daedalus", "server", "command", "./daedalus --port {port} --seed {seed}", &programs),
    ];
    let means = ["sandbox = false\n", "", "network = true\n"].map(|keys| {
        let report = run(&folder, &[SETTINGS, keys, &entries.concat()]);
        assert_eq!(standing(&report, "daedalus", "server")["faults"], json!([]), "{keys}");
        assert_faults(&report, "bot", &[]);
        standing(&report, "icarus", "bot")["mean"].as_f64().unwrap()
    });
    assert_eq!(means, [means[0]; 3]);
}

#[test]
#[ignore = "needs bubblewrap and Python"]
fn the_network_is_allowed_to_a_build_and_to_a_bot_separately() {
    let folder = Folder::new();
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let connect = format!(r#"python3 -c 'import socket; socket.create_connection(("127.0.0.1", {port}))'"#);
    let (play, build) = (format!("{connect} || exit"), format!("build = {}", json!(connect)));
    let entries = [
        bot(&folder, "plays", &play, "network = true"),
        bot(&folder, "cannot-play", &play, "build_network = true"),
        bot(&folder, "builds", "", &format!("{build}\nbuild_network = true")),
        bot(&folder, "cannot-build", "", &format!("{build}\nnetwork = true")),
        builtin("daedalus", "prim"),
    ];
    let report = run(&folder, &[SETTINGS, &entries.concat()]);
    assert_faults(&report, "plays", &[]);
    assert_faults(&report, "builds", &[]);
    assert_faults(&report, "cannot-play", &["crashed"]);
    assert_faults(&report, "cannot-build", &["build_failed"]);
    assert_has(&folder.run("arena report").ok(), "`build_network = true`");
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_detached_child_dies_with_an_arena_that_is_killed() {
    let folder = Folder::new();
    folder.write("lock", "");
    let lock = folder.path("lock");
    let detach = format!("setsid env -i /usr/bin/flock {} /bin/sleep 200 & sleep 200", lock.display());
    let entries = bot(&folder, "bot", &detach, "expose = ['lock']") + &builtin("daedalus", "prim");
    folder.write("tournament.toml", [SETTINGS, &entries].concat());
    let is_locked = || File::open(&lock).unwrap().try_lock().is_err();

    let mut arena = folder.command("arena run").stderr(Stdio::null()).spawn().unwrap();
    wait_until(is_locked);
    arena.kill().unwrap();
    arena.wait().unwrap();
    wait_until(|| !is_locked());
}

#[test]
fn without_a_sandbox_nothing_is_run() {
    let folder = Folder::new();
    let build = format!("build = ': > {}'", folder.path("ran").display());
    folder.write(
        "tournament.toml",
        [SETTINGS, &bot(&folder, "bot", "", &build), &builtin("daedalus", "prim")].concat(),
    );
    let output = folder.command("arena run").env("PATH", "/no/such/folder").output().unwrap();
    Ended::from(output).fails_with("sudo apt install bubblewrap");
    assert!(!folder.path("ran").exists());
}

#[test]
#[ignore = "needs bubblewrap, git and Python"]
fn the_doctor_passes_this_machine_and_names_what_is_missing() {
    let folder = Folder::new();
    let report = |path: &str| Ended::from(folder.command("arena doctor").env("PATH", path).output().unwrap());
    let ready = report(&std::env::var("PATH").unwrap()).ok();
    assert_has(&ready, "ok      python3  Python 3");
    assert_has(&ready, "This machine is ready");

    let bare = report("/no/such/folder").fails_with("not ready").stdout;
    assert_has(&bare, "FAILED  git");
    assert_has(&bare, "sudo apt install bubblewrap");
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_doctor_names_the_cure_in_a_container_that_forbids_namespaces() {
    let mut container = Command::new("bwrap");
    container.args(["--unshare-user", "--disable-userns", "--uid", "1000", "--gid", "1000"]);
    for folder in ["/usr", "/bin", "/lib", "/lib64", "/etc"] {
        container.args(["--ro-bind-try", folder, folder]);
    }
    container.args(["--bind", "/proc", "/proc", "--dev", "/dev", "--ro-bind", "/etc/passwd", "/.dockerenv"]);
    container.arg("--ro-bind").arg(built("arena")).args(["/arena", "/arena", "doctor"]);
    let report = Ended::from(container.output().unwrap()).fails_with("not ready").stdout;
    assert_has(&report, "FAILED  sandbox");
    assert_has(&report, "--security-opt seccomp=unconfined");
}

/// Like 0.6.1 of Ubuntu 22.04, it does not know `--size`.
const OLD_BUBBLEWRAP: &str = r#"#!/bin/sh
case " $* " in
    *" --help "*) BWRAP --help | /bin/grep -v -e --size ;;
    *" --size "*) echo "bwrap: Unknown option --size" >&2; exit 1 ;;
    *) exec BWRAP "$@" ;;
esac
"#;

#[test]
#[ignore = "needs bubblewrap"]
fn an_old_bubblewrap_gives_capped_scratch_folders_and_no_rights() {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;

    let folder = Folder::new();
    let path = std::env::var_os("PATH").unwrap();
    let real = std::env::split_paths(&path).map(|bin| bin.join("bwrap")).find(|file| file.is_file()).unwrap();
    folder.write("old", OLD_BUBBLEWRAP.replace("BWRAP", real.to_str().unwrap()));
    // Another user may not reach the build folder. `install` writes them, since a file that this process has
    // just written can be busy.
    for (from, to) in [(folder.path("old"), "bwrap"), (built("arena"), "arena")] {
        assert!(Command::new("install").arg(from).arg(folder.path(to)).status().unwrap().success());
    }
    fs::create_dir(folder.path("bot")).unwrap();
    let build = "df -k --output=target,size /tmp /dev/shm | tr -s ' '; touch /tmp/a /dev/shm/a && echo written; \
        grep -E '^Cap(Inh|Prm|Eff|Amb)' /proc/self/status /proc/1/status | grep -c 0000000000000000 | sed 's/$/ empty/'; false";
    folder.write("bot/labyrinth.toml", format!("[icarus]\ncommand = 'true'\nbuild = {build:?}"));
    fs::set_permissions(folder.path(""), fs::Permissions::from_mode(0o755)).unwrap();

    // Root and an ordinary user are mapped into the sandbox in different ways.
    let is_root = std::os::unix::fs::MetadataExt::uid(&fs::metadata(folder.path("old")).unwrap()) == 0;
    for user in [None].into_iter().chain(is_root.then_some(Some(65534))) {
        let mut check = Command::new(folder.path("arena"));
        check.args(["check", "bot"]).current_dir(folder.path("")).env_clear().env("PATH", folder.path(""));
        if let Some(user) = user {
            check.uid(user).gid(user);
        }
        let log = Ended::from(check.output().unwrap()).fails_with("the build failed").stderr;
        // A build may write 1 GiB, and the cap is one page more.
        for line in ["/tmp 10485", "/dev/shm 10485", "written", "8 empty"] {
            assert_has(&log, line);
        }
    }
}
