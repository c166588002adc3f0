//! The tests of fair placement.
//!
//! With k rooms unvisited, a fair treasure is in the next one with chance 1/k, whatever is known of
//! that room. Each test is a likelihood ratio: "rooms with this feature have their odds multiplied",
//! averaged over several factors, against "fair". For a fair Daedalus the ratio reaches x with chance
//! at most 1/x (Ville's inequality), however the games were played and whenever they stopped. So the
//! false alarms of all tests add up.

use labyrinth_icarus::Offset;

use super::features::{FAMILIES, Feature, RoomFacts};
use super::trace::Trace;
use super::{Audit, Detectable};

const FACTORS: [f64; 10] = [0.02, 0.25, 0.5, 0.7, 0.85, 1.2, 1.4, 2.0, 4.0, 16.0];
/// The chances of a false alarm about the treasure, and about the start. A finding costs a whole grade,
/// and a class has hundreds of servers.
const TREASURE_ALARMS: f64 = 0.000_04;
const START_ALARMS: f64 = 0.000_01;
const MAX_FINDINGS: usize = 4;
/// Past this share of the rooms, lateness explains the findings better than any kind of room does.
const LATE_SHARE: f64 = 0.65;

/// How well the size of the mazes is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum KnownSize {
    Exact,
    /// In a smaller maze the treasure is found sooner, so only too few finds are evidence.
    AtMost,
}

/// Chances of 1 in k, and how many of them came true.
#[derive(Clone, Default)]
struct Trials {
    /// How many there were for each k.
    chances: Vec<u32>,
    hits: u32,
}

impl Trials {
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

    fn is_too_seldom(&self) -> bool {
        f64::from(self.hits) < self.expected()
    }

    /// The finding in words, where each trial is a look for the treasure in a room at `place`.
    fn describe(&self, place: &str) -> String {
        let looks = self.sum(|_| 1.0);
        let how = if self.is_too_seldom() { "too seldom" } else { "too often" };
        let found = match self.hits {
            0 => "none".to_owned(),
            hits => format!("1 in {:.1}", looks / f64::from(hits)),
        };
        format!(
            "The treasure was {how} {place}: of {looks} such rooms, {found} held it, where fair placement gives 1 in {:.1}.",
            looks / self.expected()
        )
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

/// The largest width and height that any game showed.
pub(super) fn size_seen(traces: &[Trace]) -> (u32, u32) {
    let sides = traces.iter().map(|trace| trace.replay(|_, _| {}).sides());
    sides.fold((1, 1), |(width, height), sides| (sides.0.max(width), sides.1.max(height)))
}

/// Tests where the treasure and the start were, in mazes of this width and height.
/// Returns the logarithm of the strongest evidence over its threshold.
pub(super) fn test_placement(
    traces: &[Trace],
    (width, height): (u32, u32),
    known: KnownSize,
    audit: &mut Audit,
) -> f64 {
    let factors = if known == KnownSize::Exact { &FACTORS[..] } else { &FACTORS[..FACTORS.len() / 2] };
    let extents: Vec<_> = traces.iter().map(|trace| trace.replay(|_, _| {})).collect();
    audit.size = Some((width, height));

    let features: Vec<Feature> = FAMILIES.concat();
    let mut treasures = vec![Trials::default(); features.len()];
    let (mut all_rooms, mut searched_at_finds) = (Trials::default(), 0.0);
    for trace in traces {
        trace.replay(|next, found| {
            let (room, unvisited) =
                (RoomFacts::new(next, (width, height)), (width * height) as usize - next.map.rooms().len());
            all_rooms.add(unvisited, found);
            if found {
                searched_at_finds += next.map.rooms().len() as f64 / f64::from(width * height - 1);
            }
            for ((_, has), trials) in features.iter().zip(&mut treasures) {
                if has(&room) {
                    trials.add(unvisited, found);
                }
            }
        });
    }
    let threshold = libm::log(features.len() as f64 / TREASURE_ALARMS);
    let share_searched = searched_at_finds / f64::from(all_rooms.hits.max(1));
    let is_late =
        all_rooms.is_too_seldom() && all_rooms.evidence(factors) > threshold && share_searched > LATE_SHARE;
    let (mut findings, mut explained_by_lateness) = (Vec::new(), f64::MIN);
    for ((place, _), trials) in features.iter().zip(&treasures) {
        let surplus = trials.evidence(factors) - threshold;
        // A treasure that waits for the last room is too seldom in rooms of every kind, even in the late ones.
        if is_late && trials.is_too_seldom() {
            explained_by_lateness = explained_by_lateness.max(surplus);
        } else {
            findings.push((surplus, trials.describe(place)));
        }
        if FAMILIES.iter().any(|family| family[0].0 == *place) {
            audit.detectable.extend(
                trials.detectable(threshold).map(|factor| Detectable { bias: (*place).to_owned(), factor }),
            );
        }
    }

    let words = format!(
        "The treasure was found too late: on average after {:.0}% of the rooms were searched, \
         where fair placement gives about 50%.",
        100.0 * share_searched
    );
    findings.push((explained_by_lateness, words));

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
        &start(|offset| offset.x, &|sides| sides.0 == width),
        threshold,
    ));
    findings.extend(crowded_starts(
        "row",
        height,
        &start(|offset| offset.y, &|sides| sides.1 == height),
        threshold,
    ));

    let strongest = findings.iter().map(|&(surplus, _)| surplus).fold(f64::MIN, f64::max);
    findings.retain(|&(surplus, _)| surplus > 0.0);
    findings.sort_by(|a, b| b.0.total_cmp(&a.0));
    audit.findings.extend(findings.into_iter().take(MAX_FINDINGS).map(|(_, words)| words));
    strongest
}

/// The start's line is learnt in only some games, so only too many starts in one line are evidence.
fn crowded_starts(line: &str, lines: u32, starts: &[Option<u32>], threshold: f64) -> Vec<(f64, String)> {
    let test_line = |place| {
        let mut trials = Trials::default();
        starts.iter().for_each(|&start| trials.add(lines as usize, start == Some(place)));
        let words = format!(
            "Icarus woke in {line} {place} at least {} times, where fair placement gives about {:.0}.",
            trials.hits,
            trials.expected()
        );
        (trials.evidence(&FACTORS[FACTORS.len() / 2..]) - threshold, words)
    };
    (0..lines).map(test_line).collect()
}
