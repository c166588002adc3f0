//! The ladder's figures, on Linux: `cargo bench --bench ladder`. It needs bubblewrap and Python, and a quiet machine.
//!
//! `cargo bench --bench ladder -- run readers` measures only some.

mod runs;
mod site;

use std::sync::Barrier;
use std::time::{Duration, Instant};

use site::{Copies, Site};

/// With the 20 built-ins, these give 104 and 1,004 entries.
const ACCOUNTS_FOR_100: u32 = 42;
const ACCOUNTS_FOR_1000: u32 = 492;
const BACKLOG_ACCOUNTS: u32 = 11;
/// The expected highest of 20 normal draws, in standard deviations.
const BEST_OF_TWENTY: f64 = 1.867;
const READERS: usize = 100;
const READING_TIME: Duration = Duration::from_secs(8);

type Benchmark = fn(&Site);

const BENCHMARKS: [(&str, Benchmark); 6] = [
    ("newcomer", newcomers),
    ("first-rank", first_rank),
    ("run", runs::alone),
    ("class", runs::in_a_class),
    ("backlog", backlog),
    ("readers", readers),
];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let names = BENCHMARKS.map(|(name, _)| name);
    assert!(words.iter().all(|word| names.contains(&word.as_str())), "choose from {names:?}");
    let original = Site::with_one_account();
    for (name, benchmark) in BENCHMARKS {
        if words.is_empty() || words.iter().any(|word| word == name) {
            benchmark(&original);
        }
    }
}

fn newcomers(original: &Site) {
    newcomer(&Site::new().start(1), "on a ladder that has just started");
    newcomer(&original.copy(2, Copies::NotPlayed).start(1), "on an idle ladder");
}

/// With the default settings and one worker.
fn newcomer(site: &Site, situation: &str) {
    let token = site.sign_up("newcomer");
    let start = Instant::now();
    let id = site.submit(&token, "starter");
    site.wait_until(|| site.status(&token, id)["ranks"][0]["rank"].is_u64());
    let provisional = start.elapsed().as_secs_f64();
    site.wait_until(|| site.status(&token, id)["state"] == "ranked");
    let full = start.elapsed().as_secs_f64();
    let deviation = site.icarus("newcomer")["ci95"].as_f64().unwrap() / 1.96;
    println!(
        "the Python starter {situation}: a provisional rank in {provisional:.1} s, and a full one in {full:.1} s. \
         The best of 20 such submissions is expected to gain {:.2} steps",
        BEST_OF_TWENTY * deviation
    );
}

fn first_rank(original: &Site) {
    let site = original.copy(ACCOUNTS_FOR_100, Copies::NotPlayed).start(1);
    let (entries, waiting) = (site.entries(), site.metric("ladder_backlog_jobs"));
    let token = site.sign_up("newcomer");
    let start = Instant::now();
    let id = site.submit(&token, "starter");
    site.wait_until(|| site.status(&token, id)["ranks"][0]["rank"].is_u64());
    println!(
        "first rank: {:.1} s for the Python starter, with {entries} entries, {waiting} jobs waiting and one worker",
        start.elapsed().as_secs_f64()
    );
}

fn backlog(original: &Site) {
    let [(jobs, one), (_, two)] = [1, 2].map(|count| {
        let site = original.copy(BACKLOG_ACCOUNTS, Copies::NotPlayed).start(0);
        let (jobs, start) = (site.metric("ladder_backlog_jobs"), Instant::now());
        let _workers: Vec<_> = (0..count).map(|core| site.worker(core)).collect();
        site.wait_until(|| site.metric("ladder_backlog_jobs") == 0);
        (jobs, start.elapsed().as_secs_f64())
    });
    println!(
        "backlog: {jobs} pairings take one worker {one:.1} s and two {two:.1} s, which is {:.2} times as fast",
        one / two
    );
    println!("one pairing: {:.2} s of a worker", one / jobs as f64);
}

fn readers(original: &Site) {
    let copy = original.copy(ACCOUNTS_FOR_1000, Copies::Played);
    let (megabytes, start) = (copy.database_bytes() >> 20, Instant::now());
    let site = copy.start(0);
    println!(
        "{} entries: {megabytes} MB of database, and the site starts in {:.1} s",
        site.entries(),
        start.elapsed().as_secs_f64()
    );
    let token = site.sign_up("newcomer");
    for path in ["/healthz", "/api/v1/standings", "/standings"] {
        // Each submission makes the site rank everyone again while it is being read.
        let submit = || (0..4).map(|_| site.submit(&token, "starter")).collect::<Vec<_>>();
        let mut times = std::thread::scope(|scope| {
            scope.spawn(submit);
            read_all_at_once(&site, path)
        });
        times.sort();
        let percentile = |share: usize| times[times.len() * share / 100].as_secs_f64() * 1000.0;
        let rate = times.len() as u64 / READING_TIME.as_secs();
        println!(
            "{READERS} readers of {path}: median {:.1} ms, 99th percentile {:.1} ms, {rate} a second",
            percentile(50),
            percentile(99)
        );
    }
    println!("the site's peak memory: {} MB", site.peak_memory_kilobytes() / 1024);
}

/// Each reader asks again as soon as it has the whole answer.
fn read_all_at_once(site: &Site, path: &str) -> Vec<Duration> {
    let ready = Barrier::new(READERS);
    let read = || {
        let (agent, url, mut times) = (site::agent(), site.url(path), Vec::new());
        let mut answer = vec![0; 1 << 16];
        ready.wait();
        let end = Instant::now() + READING_TIME;
        while Instant::now() < end {
            let start = Instant::now();
            let mut body = agent.get(&url).call().unwrap().into_body().into_reader();
            while std::io::Read::read(&mut body, &mut answer).unwrap() > 0 {}
            times.push(start.elapsed());
        }
        times
    };
    std::thread::scope(|scope| {
        let readers: Vec<_> = (0..READERS).map(|_| scope.spawn(read)).collect();
        readers.into_iter().flat_map(|reader| reader.join().unwrap()).collect()
    })
}
