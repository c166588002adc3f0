//! A bot's rank over time, as a step chart in SVG.

use askama::Template;

use crate::clock;
use crate::store::ranks::RankPoint;

#[derive(Template)]
#[template(path = "rank_chart.html")]
pub(super) struct RankChart {
    /// In a box of 100 by 100.
    path: String,
    /// Where each version was first ranked, in the same units.
    new_versions: Vec<(f64, f64)>,
    worst_rank: i64,
    first_time: String,
    last_rank: i64,
}

impl RankChart {
    /// None without a point. `newest_first` is as the store gives it.
    pub fn new(newest_first: &[RankPoint]) -> Option<Self> {
        let (first, last) = (newest_first.last()?, newest_first.first()?);
        let worst_rank = newest_first.iter().map(|point| point.rank).max()?.max(2);
        let seconds = (clock::now() - first.recorded_at).max(1) as f64;
        let place = |point: &RankPoint| {
            let x = 100.0 * (point.recorded_at - first.recorded_at) as f64 / seconds;
            (x, 100.0 * (point.rank - 1) as f64 / (worst_rank - 1) as f64)
        };
        let (mut path, mut new_versions, mut entry) = (format!("M0 {:.1}", place(first).1), Vec::new(), None);
        for point in newest_first.iter().rev() {
            let (x, y) = place(point);
            path += &format!("H{x:.1}V{y:.1}");
            if entry.replace(point.entry) != Some(point.entry) {
                new_versions.push((x, y));
            }
        }
        let first_time = clock::format(first.recorded_at);
        Some(Self { path: path + "H100", new_versions, worst_rank, first_time, last_rank: last.rank })
    }
}
