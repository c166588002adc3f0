//! One bot's page, and two bots side by side.

use askama::Template;
use axum::extract::{Path, Query};
use axum::response::Response;
use labyrinth_rules::Role;
use serde::Deserialize;

use super::{Frame, render};
use crate::clock;
use crate::life::{Entry, State};
use crate::site::absence::{Absence, newest_version};
use crate::site::chart::RankChart;
use crate::site::error::SiteResult;
use crate::site::{App, AppState};
use crate::standings::{Breakdown, Row};
use crate::store::entries::VERSIONS_PER_PAGE;
use crate::store::ranks::RankPoint;

#[derive(Template)]
#[template(path = "bot.html")]
struct BotPage<'a> {
    frame: Frame,
    role: Role,
    name: String,
    /// None if no version is in the standings.
    row: Option<&'a Row>,
    rivals: Vec<&'a Row>,
    breakdown: Breakdown<'a>,
    newest: Entry,
    versions: Vec<Version>,
    /// Of the versions, from 0.
    page: u32,
    has_older_versions: bool,
    chart: Option<RankChart>,
    is_owner: bool,
}

struct Version {
    entry: Entry,
    state: State,
    /// As the standings have them, or had them last.
    rank: Option<u64>,
    house_mean: Option<f64>,
}

impl Version {
    fn can_come_back(&self) -> bool {
        matches!(self.state, State::Replaced | State::Withdrawn) && !self.entry.is_disabled()
    }
}

#[derive(Deserialize)]
pub(super) struct Paging {
    #[serde(default)]
    page: u32,
}

pub(super) async fn show(
    app: AppState,
    frame: Frame,
    Path((role, name)): Path<(Role, String)>,
    Query(Paging { page }): Query<Paging>,
) -> SiteResult<Response> {
    let newest = newest_version(&app, role, &name).await?;
    let mut entries =
        app.store.versions(role, &name, page as usize * VERSIONS_PER_PAGE, VERSIONS_PER_PAGE + 1).await?;
    let has_older_versions = entries.len() > VERSIONS_PER_PAGE;
    entries.truncate(VERSIONS_PER_PAGE);
    let mut history = app.store.rank_history(role, &name).await?;
    let published = app.live.published();
    let mut versions = Vec::new();
    for entry in entries {
        let (rank, house_mean) = match published.row(&entry) {
            Some(row) => (row.rank, row.house_mean),
            None => {
                let last = match history.iter().find(|point| point.entry == entry.id) {
                    Some(&point) => Some(point),
                    None => app.store.last_rank(entry.id).await?,
                };
                (last.map(|point| point.rank.unsigned_abs()), last.and_then(|point| point.house_mean))
            }
        };
        versions.push(Version { state: entry.state(published.place(&entry)), entry, rank, house_mean });
    }
    let row = published.standings.row(role, &name);
    // The history can be minutes behind, and the chart must end where the standings are.
    if let Some(&Row { entry, rank: Some(rank), mean: Some(mean), house_mean, .. }) = row {
        history
            .insert(0, RankPoint { entry, recorded_at: clock::now(), rank: rank as i64, mean, house_mean });
    }
    let breakdown = row.map(|row| Breakdown::new(&published.standings, &published.scores, role, row));
    let viewer = frame.visitor.account.as_ref();
    render(BotPage {
        is_owner: viewer.is_some_and(|account| Some(account.id) == newest.account),
        frame,
        role,
        name,
        row,
        rivals: published.standings.table(role),
        breakdown: breakdown.unwrap_or_default(),
        newest,
        versions,
        page,
        has_older_versions,
        chart: RankChart::new(&history),
    })
}

#[derive(Template)]
#[template(path = "absent.html")]
struct AbsentPage<'a> {
    frame: Frame,
    role: Role,
    name: &'a str,
    absence: Absence,
}

/// Stands in for a page that needs the bot to be in the standings, and says why it is not.
pub(super) async fn absent(app: &App, frame: Frame, role: Role, name: &str) -> SiteResult<Response> {
    render(AbsentPage { frame, role, name, absence: Absence::of(app, role, name).await? })
}

#[derive(Deserialize)]
pub(super) struct Compared {
    role: Role,
    a: String,
    b: String,
}

#[derive(Template)]
#[template(path = "compare.html")]
struct ComparePage<'a> {
    frame: Frame,
    role: Role,
    bots: [&'a Row; 2],
    /// The opponents that both have met.
    meetings: Vec<(&'a Row, [f64; 2])>,
}

impl ComparePage<'_> {
    /// Whether bot `index` has the better of two means.
    fn is_better(&self, means: &[f64; 2], index: usize) -> bool {
        let (should_be_low, should_be_high) = self.role.pair(means[index], means[1 - index]);
        should_be_low < should_be_high
    }
}

pub(super) async fn compare(
    app: AppState,
    frame: Frame,
    Query(wanted): Query<Compared>,
) -> SiteResult<Response> {
    let (role, published) = (wanted.role, app.live.published());
    let bots = match [&wanted.a, &wanted.b].map(|name| published.standings.row(role, name)) {
        [Some(a), Some(b)] => [a, b],
        [None, _] => return absent(&app, frame, role, &wanted.a).await,
        [_, None] => return absent(&app, frame, role, &wanted.b).await,
    };
    let scores = &published.scores;
    let meetings = published.standings.rows[role.other()].iter().filter_map(|opponent| {
        let [a, b] = bots.map(|bot| scores.meeting(role, bot.entry, opponent.entry)?.mean);
        Some((opponent, [a?, b?]))
    });
    render(ComparePage { frame, role, bots, meetings: meetings.collect() })
}
