//! Nobody stops the others: not a frozen worker, a slow upload or a second site.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread;

use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{WaitPidFlag, waitpid};
use nix::unistd::Pid;
use serde_json::json;

use super::database::Database;
use super::support::{Backend, ICARUS, Ladder, PASSWORD, Process, Visitor, between, wait_for};
use crate::support::assert_has;

on_both_databases!(
    a_database_that_takes_no_writes_is_reported,
    a_second_site_is_refused,
    dead_workers_are_forgotten,
);

const HOLD_WRITE_LOCK: &str = "BEGIN; UPDATE counters SET value = value WHERE name = 'revision'";

fn freeze(process: &Process) {
    let id = Pid::from_raw(process.0.id() as i32);
    kill(id, Signal::SIGSTOP).unwrap();
    // On a busy machine, its threads run on for a while.
    waitpid(id, Some(WaitPidFlag::WUNTRACED)).unwrap();
}

fn a_database_that_takes_no_writes_is_reported(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let (organiser, mut database) = (ladder.organiser(), Database::of(&ladder));
    database.run(HOLD_WRITE_LOCK);
    // They are more than the site has connections.
    let sign_up = |number| {
        let (visitor, body) =
            (ladder.visitor(), json!({ "name": format!("u{number}"), "password": PASSWORD }));
        thread::spawn(move || visitor.post_json("/api/v1/accounts", &body).status)
    };
    let waiting: Vec<_> = (0..10).map(sign_up).collect();

    let cause = match backend {
        Backend::Sqlite => format!("Process {} holds the write lock", std::process::id()),
        Backend::Postgres => "Another session may hold a lock".to_owned(),
    };
    let health =
        wait_for("bad health", || Some(ladder.visitor().get("/healthz")).filter(|it| it.status != 200));
    health.refused(503, &cause);
    assert_has(&organiser.page("/organiser"), &cause);

    database.run("ROLLBACK");
    assert_eq!(waiting.into_iter().map(|thread| thread.join().unwrap()).collect::<Vec<_>>(), [201; 10]);
    wait_for("good health", || (ladder.visitor().get("/healthz").status == 200).then_some(()));
}

#[test]
#[ignore = "needs PostgreSQL, bubblewrap and Python"]
fn on_postgres_the_others_go_on_after_a_worker_freezes_in_a_write() {
    let ladder = Ladder::start(Backend::Postgres, 0, "");
    let ada = ladder.member("ada");
    let id = ladder.submit(&ada, ICARUS);
    wait_for("a job", || (ladder.metric("ladder_queue_jobs{state=\"waiting\"}") > 0).then_some(()));

    // The worker is frozen while it waits for the lock, so it gets the lock and never lets go.
    let (mut holder, mut observer) = (Database::of(&ladder), Database::of(&ladder));
    holder.run(HOLD_WRITE_LOCK);
    let url = &ladder.postgres.as_ref().unwrap().url;
    let mut command = ladder.folder.command(&format!("arena worker --data frozen --database {url}"));
    let frozen = Process(command.env("PGAPPNAME", "frozen").spawn().unwrap());
    let sessions = "SELECT COUNT(*) FROM pg_stat_activity WHERE application_name = 'frozen'";
    let mut wait_until = |state: &str| {
        wait_for(state, || (observer.number(&format!("{sessions} AND {state}")) > 0).then_some(()));
    };
    wait_until("wait_event_type = 'Lock'");
    freeze(&frozen);
    holder.run("ROLLBACK");
    wait_until("state = 'idle in transaction' AND backend_xid IS NOT NULL");

    let _other = ladder.worker("other");
    assert_eq!(ada.outcome(id)["state"], "ranked");
}

#[test]
#[ignore = "needs PostgreSQL, bubblewrap and Python"]
fn a_worker_that_freezes_in_a_build_holds_up_no_other_in_its_folder() {
    let ladder = Ladder::start(Backend::Postgres, 0, "");
    let (ada, frozen) = (ladder.member("ada"), ladder.worker("shared"));
    let id = ladder.submit(&ada, &format!("{ICARUS}build = 'touch begun; sleep 2'"));
    wait_for("the build", || ladder.files_named("shared", "begun").pop());
    freeze(&frozen);
    let _other = ladder.worker("shared");
    assert_eq!(ada.outcome(id)["state"], "ranked");
}

fn a_second_site_is_refused(backend: Backend) {
    let mut ladder = Ladder::start(backend, 0, "title = 'First'");
    ladder.configure("title = 'Latecomer'");
    let mut command = ladder.folder.command(&format!("arena serve --port 0 {}", ladder.location()));
    let mut second = Process(command.stderr(std::process::Stdio::piped()).spawn().unwrap());
    assert!(!wait_for("the refusal", || second.0.try_wait().unwrap()).success());
    assert_has(
        &std::io::read_to_string(second.0.stderr.take().unwrap()).unwrap(),
        "another site is already running",
    );
    assert_eq!(Database::of(&ladder).number("SELECT COUNT(*) FROM facts WHERE value LIKE '%Latecomer%'"), 0);

    if let Some(postgres) = &ladder.postgres {
        postgres.script("kill").ok();
        postgres.script("start").ok();
        let mut database = Database::of(&ladder);
        let locks = "SELECT COUNT(*) FROM pg_locks WHERE locktype = 'advisory'";
        wait_for("the lock to be taken again", || (database.number(locks) == 1).then_some(()));
    }
    ladder.restart(0);
    assert_has(&ladder.visitor().page("/"), "Latecomer");
    if backend == Backend::Postgres {
        // As if another site had been quicker after a restart of the database.
        Database::of(&ladder).run("UPDATE facts SET value = 'other' WHERE name = 'site'");
        let address = ladder.url.trim_start_matches("http://");
        wait_for("the site to stop", || TcpStream::connect(address).err());
    }
}

fn dead_workers_are_forgotten(backend: Backend) {
    let ladder = Ladder::start(backend, 0, "");
    let dead = ladder.worker("dead");
    ladder.complete_standings();
    let dead_name = format!("%-{}-%", dead.0.id());
    drop(dead);
    let _alive = ladder.worker("alive");
    let (mut database, count) = (Database::of(&ladder), "SELECT COUNT(*) FROM queue_workers");
    wait_for("both workers", || (database.number(count) == 2).then_some(()));
    database
        .run(&format!("UPDATE queue_workers SET last_seen = last_seen - 7200 WHERE name LIKE '{dead_name}'"));
    wait_for("one row", || (database.number(count) == 1).then_some(()));
    assert_eq!(ladder.metric("ladder_workers"), 1);
}

/// Sends the head of an upload of `length` bytes. Returns the connection if the site asks for the rest.
fn begin_upload(member: &Visitor, length: usize) -> Result<TcpStream, String> {
    let mut stream = TcpStream::connect(member.url.trim_start_matches("http://")).unwrap();
    let head = format!(
        "POST /api/v1/submissions HTTP/1.1\r\nHost: ladder\r\nAuthorization: Bearer {}\r\n\
        Expect: 100-continue\r\nContent-Length: {length}\r\n\r\n",
        member.token()
    );
    stream.write_all(head.as_bytes()).unwrap();
    let mut answer = [0; "HTTP/1.1 100 Continue\r\n\r\n".len()];
    stream.read_exact(&mut answer).unwrap();
    let answer = String::from_utf8_lossy(&answer).into_owned();
    if answer.starts_with("HTTP/1.1 100") { Ok(stream) } else { Err(answer) }
}

#[test]
#[ignore = "needs Linux and tar"]
fn unfinished_uploads_take_no_memory_and_are_limited_in_number_and_time() {
    let ladder = Ladder::start(Backend::Sqlite, 0, "");
    let members: Vec<_> = (0..17).map(|number| ladder.member(&format!("u{number}"))).collect();
    let kilobytes = || -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", ladder.site_id())).unwrap();
        between(&status, "RssAnon:", "kB").trim().parse().unwrap()
    };
    let (before, most) = (kilobytes(), vec![b'P'; 9 << 20]);
    let mut uploads = Vec::new();
    for member in members[..8].iter().flat_map(|member| [member; 4]) {
        uploads.push(begin_upload(member, 10 << 20).unwrap());
        uploads.last().unwrap().write_all(&most).unwrap();
    }
    let growth = kilobytes().saturating_sub(before);
    assert!(growth < 40_000, "32 uploads took {growth} kB");
    assert_has(&begin_upload(&members[7], 100).unwrap_err(), " 429 ");
    ladder.submit(&members[16], ICARUS);

    for member in members[8..16].iter().flat_map(|member| [member; 4]) {
        uploads.push(begin_upload(member, 100).unwrap());
    }
    assert_has(&begin_upload(&members[16], 100).unwrap_err(), " 429 ");
    uploads[0].set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
    assert_has(&std::io::read_to_string(&uploads[0]).unwrap(), " 408 ");
    ladder.submit(&members[0], ICARUS);
}
