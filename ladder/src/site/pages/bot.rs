//! One bot's page, and two bots side by side.

use askama::Template;
use axum::extract::{Path, Query};
use axum::response::Response;
use labyrinth_rules::Role;
use serde::Deserialize;

use super::{Frame, render};
use crate::site::AppState;
use crate::site::chart::RankChart;
use crate::site::error::{SiteError, SiteResult};
use crate::standings::{Meeting, Row};
use crate::store::entries::{Entry, Status};
use crate::store::ranks::RankPoint;

const SHOWN_VERSIONS: usize = 50;

#[derive(Template)]
#[template(path = "bot.html")]
struct BotPage<'a> {
    frame: Frame,
    role: Role,
    name: String,
    /// None if no version is in the standings.
    row: Option<&'a Row>,
    rivals: &'a [Row],
    meetings: Vec<(&'a Row, Meeting)>,
    /// Each with its last rank.
    versions: Vec<(Entry, Option<RankPoint>)>,
    chart: Option<RankChart>,
    can_see_code: bool,
}

pub(super) async fn show(
    app: AppState,
    frame: Frame,
    Path((role, name)): Path<(Role, String)>,
) -> SiteResult<Response> {
    let versions = app.store.versions(role, &name).await?;
    let owner = versions.first().ok_or(SiteError::NotFound)?.account;
    let history = app.store.rank_history(role, &name).await?;
    let with_last_rank = |entry: Entry| {
        let last = history.iter().find(|point| point.entry == entry.id).copied();
        (entry, last)
    };
    let published = app.live.published();
    let row = published.standings.row(role, &name);
    let scores = &published.scores;
    let meetings = published.standings.rows[role.other()]
        .iter()
        .filter_map(|opponent| Some((opponent, scores.meeting(role, row?.entry, opponent.entry)?)))
        .collect();
    let viewer = frame.visitor.account.as_ref();
    render(BotPage {
        can_see_code: viewer.is_some_and(|account| account.is_organiser || Some(account.id) == owner),
        frame,
        role,
        name,
        row,
        rivals: &published.standings.rows[role],
        meetings,
        versions: versions.into_iter().take(SHOWN_VERSIONS).map(with_last_rank).collect(),
        chart: RankChart::new(&history),
    })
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
    let find = |name| published.standings.row(role, name).ok_or(SiteError::NotFound);
    let bots = [find(&wanted.a)?, find(&wanted.b)?];
    let scores = &published.scores;
    let meetings = published.standings.rows[role.other()].iter().filter_map(|opponent| {
        let [a, b] = bots.map(|bot| scores.meeting(role, bot.entry, opponent.entry)?.mean);
        Some((opponent, [a?, b?]))
    });
    render(ComparePage { frame, role, bots, meetings: meetings.collect() })
}
