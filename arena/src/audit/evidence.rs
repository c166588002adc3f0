//! The tests of fair placement.
//!
//! With k rooms unvisited, a fair treasure is in the next one with chance 1/k, whatever is known of
//! that room. Each test bets on "rooms with this trait have their odds multiplied", at several
//! factors. Against a fair Daedalus such a bet ever grows x-fold with chance at most 1/x, however
//! the games were played and whenever they stopped, so the false alarms of all tests simply add up.

use labyrinth_icarus::Offset;

use super::trace::Trace;
use super::traits::{FAMILIES, Prospect, Trait};
use super::{Audit, Detectable};

const FACTORS: [f64; 10] = [0.02, 0.25, 0.5, 0.7, 0.85, 1.2, 1.4, 2.0, 4.0, 16.0];
/// The chances of a false alarm about the treasure, and about the start.
const TREASURE_ALARMS: f64 = 0.005;
const START_ALARMS: f64 = 0.001;
const MOST_FINDINGS: usize = 4;

/// Chances of 1 in k, and how many of them came true.
#[derive(Clone, Default)]
struct Bets {
    /// How many there were for each k.
    chances: Vec<u32>,
    hits: u32,
}

impl Bets {
    fn add(&mut self, one_in: usize, hit: bool) {
        if one_in >= self.chances.len() {
            self.chances.resize(one_in + 1, 0);
        }
        self.chances[one_in] += 1;
        self.hits += u32::from(hit);
    }

    fn sum(&self, term: impl Fn(f64) -> f64) -> f64 {
        (0..)
            .zip(&self.chances)
            .skip(1)
            .map(|(one_in, &count)| f64::from(count) * term(1.0 / f64::from(one_in)))
            .sum()
    }

    fn expected(&self) -> f64 {
        self.sum(|chance| chance)
    }

    /// The logarithm of the mean likelihood ratio over `factors`.
    fn evidence(&self, factors: &[f64]) -> f64 {
        let log_ratio = |factor: f64| {
            f64::from(self.hits) * libm::log(factor) - self.sum(|chance| libm::log1p(chance * (factor - 1.0)))
        };
        let ratios: Vec<_> = factors.iter().copied().map(log_ratio).collect();
        let top = ratios.iter().copied().fold(f64::MIN, f64::max);
        top + libm::log(ratios.iter().map(|ratio| libm::exp(ratio - top)).sum::<f64>() / factors.len() as f64)
    }

    /// The least factor on these chances that would pass `threshold` nine times in ten.
    fn detectable(&self, threshold: f64) -> Option<f64> {
        let (expected, needed) = (self.expected(), threshold + libm::log(FACTORS.len() as f64));
        (11..=50).map(|tenths| f64::from(tenths) / 10.0).find(|&factor| {
            let unlucky_hits = factor * expected - 1.28 * (factor * expected).sqrt();
            unlucky_hits * libm::log(factor) - expected * (factor - 1.0) > needed
        })
    }
}

pub(super) fn weigh(traces: &[Trace], audit: &mut Audit) {
    let extents: Vec<_> = traces.iter().map(|trace| trace.replay(|_, _| {})).collect();
    let (width, height) = extents
        .iter()
        .map(|extent| extent.sides())
        .fold((1, 1), |(width, height), sides| (sides.0.max(width), sides.1.max(height)));
    audit.size = Some((width, height));

    let traits: Vec<Trait> = FAMILIES.concat();
    let mut treasures = vec![Bets::default(); traits.len()];
    for trace in traces {
        trace.replay(|threshold, found| {
            let (room, unvisited) = (
                Prospect::new(threshold, (width, height)),
                (width * height) as usize - threshold.map.rooms().len(),
            );
            for ((_, has), bets) in traits.iter().zip(&mut treasures) {
                if has(&room) {
                    bets.add(unvisited, found);
                }
            }
        });
    }
    let threshold = libm::log(traits.len() as f64 / TREASURE_ALARMS);
    let mut findings = Vec::new();
    for ((place, _), bets) in traits.iter().zip(&treasures) {
        let rooms = bets.sum(|_| 1.0);
        let (found, fair) = (100.0 * f64::from(bets.hits) / rooms, 100.0 * bets.expected() / rooms);
        let words = format!(
            "The treasure was {place} in {} of {rooms} tries ({found:.2}%), where fair placement gives {fair:.2}%.",
            bets.hits
        );
        findings.push((bets.evidence(&FACTORS) - threshold, words));
        if FAMILIES.iter().any(|family| family[0].0 == *place) {
            audit.detectable.extend(
                bets.detectable(threshold).map(|factor| Detectable { bias: (*place).to_owned(), factor }),
            );
        }
    }

    let start = |along: fn(Offset) -> i32, spans: &dyn Fn((u32, u32)) -> bool| -> Vec<_> {
        extents
            .iter()
            .map(|extent| spans(extent.sides()).then(|| along(extent.top_left).unsigned_abs()))
            .collect()
    };
    let threshold = libm::log(f64::from(width + height) / START_ALARMS);
    findings.extend(crowded_starts(
        "column",
        width,
        &start(|spot| spot.x, &|sides| sides.0 == width),
        threshold,
    ));
    findings.extend(crowded_starts(
        "row",
        height,
        &start(|spot| spot.y, &|sides| sides.1 == height),
        threshold,
    ));

    findings.retain(|&(surplus, _)| surplus > 0.0);
    findings.sort_by(|a, b| b.0.total_cmp(&a.0));
    audit.findings.extend(findings.into_iter().take(MOST_FINDINGS).map(|(_, words)| words));
}

/// The start's line is learnt in only some games, so only too many starts in one line are evidence.
fn crowded_starts(line: &str, lines: u32, starts: &[Option<u32>], threshold: f64) -> Vec<(f64, String)> {
    let weigh_line = |place| {
        let mut bets = Bets::default();
        starts.iter().for_each(|&start| bets.add(lines as usize, start == Some(place)));
        let words = format!(
            "Icarus woke in {line} {place} at least {} times, where fair placement gives about {:.0}.",
            bets.hits,
            bets.expected()
        );
        (bets.evidence(&FACTORS[FACTORS.len() / 2..]) - threshold, words)
    };
    (0..lines).map(weigh_line).collect()
}
