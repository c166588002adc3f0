//! How long the editor's Run takes.

use std::time::{Duration, Instant};

use super::ACCOUNTS_FOR_100;
use super::site::{Copies, Site};

const CLASS: usize = 30;
const ROUNDS: usize = 5;

pub fn alone(original: &Site) {
    let site = original.copy(2, Copies::NotPlayed).start(1);
    let token = site.sign_up("newcomer");
    site.wait_until(|| site.metric("ladder_backlog_jobs") == 0);
    // It waits for the built-ins, which a site plays once as it starts.
    let first = timed_run(&site, &token);
    let mut times: Vec<_> = (0..ROUNDS).map(|_| timed_run(&site, &token)).collect();
    times.sort();
    println!(
        "Run with the Python starter and an idle worker: median {:.2?} and at most {:.2?} of {ROUNDS}, after {first:.2?} \
         for the first since the site started. The aim is 3 s",
        times[ROUNDS / 2],
        times[ROUNDS - 1]
    );
}

pub fn in_a_class(original: &Site) {
    let site = original.copy(ACCOUNTS_FOR_100, Copies::NotPlayed).start(2);
    let tokens: Vec<_> = (0..CLASS).map(|number| site.sign_up(&format!("pupil{number}"))).collect();
    site.practise(&tokens[0]);
    let backlog = site.metric("ladder_backlog_jobs");
    let mut times: Vec<_> = std::thread::scope(|scope| {
        let pupils: Vec<_> = tokens.iter().map(|token| scope.spawn(|| timed_run(&site, token))).collect();
        pupils.into_iter().map(|pupil| pupil.join().unwrap()).collect()
    });
    times.sort();
    println!(
        "{CLASS} Runs at once on two busy workers: median {:.1?}, and the last after {:.1?}. The aim is 45 s. \
         {} ranked pairings were played meanwhile",
        times[CLASS / 2],
        times[CLASS - 1],
        backlog - site.metric("ladder_backlog_jobs")
    );
}

fn timed_run(site: &Site, token: &str) -> Duration {
    let start = Instant::now();
    site.practise(token);
    start.elapsed()
}
