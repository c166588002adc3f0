//! Seasons, and what the organiser does to them.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use labyrinth_arena::course::Status;
use labyrinth_rules::Role;
use serde::Deserialize;

use super::assignment::AssignmentView;
use super::notice::Notices;
use super::terms::MarkingForm;
use super::{Frame, render};
use crate::clock;
use crate::ids::{EntryId, SeasonId};
use crate::life::{Extension, Finalist, Refusal, Season, SeasonState, State, Submission};
use crate::queue::WorkOrder;
use crate::scheduler::Pace;
use crate::site::access::{Access, Places, visible_season};
use crate::site::error::{SiteError, SiteResult};
use crate::site::visitor::{Posted, Visitor};
use crate::site::{App, AppState};
use crate::standings::Standings;
use crate::store::courses::Course;
use crate::store::seasons::SeasonAction;

const MAX_NAME_LENGTH: usize = 80;

/// What was typed into a form of a season. Each form has only some of the fields.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct SeasonForm {
    pub name: Option<String>,
    pub deadline: String,
}

/// Of a season or a course.
pub(super) fn checked_name(name: &str) -> SiteResult<&str> {
    let name = name.trim();
    if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) || name.contains(char::is_control) {
        return Err(SiteError::Invalid(format!(
            "The name is one line of 1 to {MAX_NAME_LENGTH} characters."
        )));
    }
    Ok(name)
}

impl SeasonForm {
    pub fn name(&self) -> SiteResult<&str> {
        checked_name(self.name.as_deref().unwrap_or_default())
    }

    /// It may have passed.
    pub fn any_deadline(&self) -> SiteResult<i64> {
        clock::parse(&self.deadline)
            .ok_or_else(|| SiteError::invalid("Give the deadline in UTC, like 2030-06-30T18:00."))
    }

    pub fn deadline(&self) -> SiteResult<i64> {
        let (deadline, now) = (self.any_deadline()?, clock::now());
        if deadline < now {
            return Err(SiteError::Invalid(format!(
                "That deadline has passed. It is now {}.",
                clock::format(now)
            )));
        }
        Ok(deadline)
    }
}

#[derive(Template)]
#[template(path = "seasons.html")]
struct SeasonsPage {
    frame: Frame,
    listed: Listed,
    now: i64,
    typed: SeasonForm,
}

struct Listed {
    /// Those that the visitor may see, each with its course.
    seasons: Vec<(Season, Option<Course>)>,
    /// Those in which the visitor is staff.
    courses: Vec<Course>,
}

impl Listed {
    async fn read(app: &App, visitor: &Visitor) -> SiteResult<Self> {
        let (places, mut seasons) = (Places::of(app, visitor.account.as_ref()).await?, Vec::new());
        for season in app.store.seasons().await? {
            match season.course() {
                _ if places.access(&season).is_none() => {}
                Some(course) => seasons.push((season, app.store.course(course).await?)),
                None => seasons.push((season, None)),
            }
        }
        Ok(Self { seasons, courses: places.courses })
    }
}

pub(super) async fn list(app: AppState, frame: Frame) -> SiteResult<Response> {
    let listed = Listed::read(&app, &frame.visitor).await?;
    render(SeasonsPage { frame, listed, now: clock::now(), typed: SeasonForm::default() })
}

pub(super) async fn create(
    app: AppState,
    frame: Frame,
    notices: Notices,
    Posted(typed): Posted<SeasonForm>,
) -> SiteResult<Response> {
    let (name, deadline) = match (typed.name(), typed.deadline()) {
        (Ok(name), Ok(deadline)) => (name, deadline),
        (Err(error), _) | (_, Err(error)) => {
            let listed = Listed::read(&app, &frame.visitor).await?;
            return frame.refuse(error, |frame| SeasonsPage { frame, listed, now: clock::now(), typed });
        }
    };
    let id = app.store.create_season(name, deadline, app.settings.rules).await?;
    app.live.catch_up().await;
    notices.done(&format!("/seasons/{id}"), "The season is open.").await
}

#[derive(Template)]
#[template(path = "season.html")]
struct SeasonPage {
    frame: Frame,
    details: Details,
    typed: SeasonForm,
    marking: MarkingForm,
}

struct Details {
    season: Season,
    access: Access,
    assignment: Option<AssignmentView>,
    state: SeasonState,
    standings: Option<Standings>,
    /// Past the deadline: the submissions that the final waits for.
    awaited: Vec<Submission>,
    /// While they can be dropped: the accounts' entries.
    finalists: Vec<Finalist>,
    pace: Pace,
    /// Why jobs of this season are parked, each cause once.
    causes: Vec<String>,
}

impl Details {
    async fn read(app: &App, visitor: &Visitor, id: SeasonId) -> SiteResult<Self> {
        let (season, access) = visible_season(app, visitor, id).await?;
        let assignment = AssignmentView::read(app, &season, access).await?;
        let state = season.state(clock::now());
        let (mut standings, mut awaited, mut finalists) = (None, Vec::new(), Vec::new());
        match state {
            SeasonState::Waiting => awaited = app.store.pending_submissions().await?,
            SeasonState::Playing => finalists = app.store.finalists(id).await?,
            SeasonState::Finished if assignment.is_some() => finalists = app.store.finalists(id).await?,
            SeasonState::Finished => standings = Standings::of_final(&app.store, id).await?,
            SeasonState::Open | SeasonState::Cancelled => {}
        }
        awaited.retain(|submission| season.is_waiting_for(submission));
        finalists.retain(|finalist| !finalist.entry.is_builtin());

        let is_its_own = |order| match order {
            WorkOrder::Prepare { submission } => awaited.iter().any(|awaited| awaited.id == submission),
            WorkOrder::Play(key) => key.board == season.board,
            WorkOrder::Conclude { season } => season == id,
            WorkOrder::Practise { .. } | WorkOrder::Run { .. } => false,
        };
        let activity = app.live.activity();
        let parked = activity.parked.iter().filter(|order| is_its_own(order.task));
        let mut causes: Vec<String> = parked.filter_map(|order| order.last_error.clone()).collect();
        causes.sort();
        causes.dedup();
        let pace = activity.pace(is_its_own);
        Ok(Self { season, access, assignment, state, standings, awaited, finalists, pace, causes })
    }

    const fn is_under_way(&self) -> bool {
        matches!(self.state, SeasonState::Waiting | SeasonState::Playing)
    }

    /// An assignment's seed would give its mazes away to a student who hands in later.
    const fn may_see_seed(&self) -> bool {
        !matches!(self.access, Access::Student(_))
    }

    fn marking(&self) -> MarkingForm {
        self.season.terms().map(|terms| MarkingForm::of(&terms.marking)).unwrap_or_default()
    }
}

pub(super) async fn show(app: AppState, frame: Frame, Path(id): Path<SeasonId>) -> SiteResult<Response> {
    let details = Details::read(&app, &frame.visitor, id).await?;
    render(SeasonPage { frame, marking: details.marking(), details, typed: SeasonForm::default() })
}

/// The page again, with the reason why one of its forms was refused.
pub(super) async fn refuse(
    app: &App,
    frame: Frame,
    id: SeasonId,
    typed: SeasonForm,
    marking: Option<MarkingForm>,
    error: SiteError,
) -> SiteResult<Response> {
    let details = Details::read(app, &frame.visitor, id).await?;
    let marking = marking.unwrap_or_else(|| details.marking());
    frame.refuse(error, |frame| SeasonPage { frame, details, typed, marking })
}

/// The last part of the address of a form on a season's page.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum FormName {
    Deadline,
    Rename,
    StopWaiting,
    Cancel,
}

pub(super) async fn change(
    app: AppState,
    frame: Frame,
    notices: Notices,
    Path((id, form)): Path<(SeasonId, FormName)>,
    Posted(typed): Posted<SeasonForm>,
) -> SiteResult<Response> {
    let action = match form {
        FormName::Deadline if typed.deadline == "now" => Ok(SeasonAction::Close),
        FormName::Deadline => typed.deadline().map(SeasonAction::MoveDeadline),
        FormName::Rename => typed.name().map(|name| SeasonAction::Rename(name.to_owned())),
        FormName::StopWaiting => Ok(SeasonAction::StopWaiting),
        FormName::Cancel => Ok(SeasonAction::Cancel),
    };
    let error = match action {
        Ok(action @ SeasonAction::MoveDeadline(_)) => match apply(&app, id, &action).await? {
            Err(refusal) => SiteError::invalid(refusal),
            outcome => return tell(&notices, id, &action, outcome).await,
        },
        Ok(action) => return act(&app, &notices, id, &action).await,
        Err(error) => error,
    };
    refuse(&app, frame, id, typed, None, error).await
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum FinalistAction {
    Drop,
    PutBack,
}

pub(super) async fn change_finalist(
    app: AppState,
    notices: Notices,
    Path((id, entry, action)): Path<(SeasonId, EntryId, FinalistAction)>,
    _: Posted,
) -> SiteResult<Response> {
    let action = match action {
        FinalistAction::Drop => SeasonAction::Drop(entry),
        FinalistAction::PutBack => SeasonAction::PutBack(entry),
    };
    act(&app, &notices, id, &action).await
}

/// Applies `action`, and leads to the season's page, which says what came of it.
pub(super) async fn act(
    app: &App,
    notices: &Notices,
    id: SeasonId,
    action: &SeasonAction,
) -> SiteResult<Response> {
    tell(notices, id, action, apply(app, id, action).await?).await
}

async fn apply(app: &App, id: SeasonId, action: &SeasonAction) -> SiteResult<Result<(), Refusal>> {
    let outcome = app.store.change_season(id, action.clone()).await?;
    app.live.catch_up().await;
    Ok(outcome)
}

pub(super) async fn tell(
    notices: &Notices,
    id: SeasonId,
    action: &SeasonAction,
    outcome: Result<(), Refusal>,
) -> SiteResult<Response> {
    let done = match action {
        SeasonAction::Rename(_) => "The season is renamed.",
        SeasonAction::MoveDeadline(_) => "The deadline is moved.",
        SeasonAction::Close => "The season is closed.",
        SeasonAction::StopWaiting => "The final begins without what is not built yet.",
        SeasonAction::Cancel => "The season is cancelled.",
        SeasonAction::Drop(_) => "The entry is dropped from this final.",
        SeasonAction::PutBack(_) => "The entry is no longer dropped from this final.",
        SeasonAction::SetMarking(_) => "The marking is changed.",
        SeasonAction::Extend(_) => "The extension is given.",
        SeasonAction::EndExtension(_) => "The extension is taken back.",
    };
    let page = match action {
        SeasonAction::Extend(Extension { student, .. }) | SeasonAction::EndExtension(student) => {
            format!("/seasons/{id}/students/{student}")
        }
        _ => format!("/seasons/{id}"),
    };
    match outcome {
        Ok(()) => notices.done(&page, done).await,
        Err(refusal @ Refusal::Gone) => notices.refused("/seasons", refusal).await,
        Err(refusal) => notices.refused(&page, refusal).await,
    }
}

pub(super) async fn delete(
    app: AppState,
    notices: Notices,
    Path(id): Path<SeasonId>,
    _: Posted,
) -> SiteResult<Response> {
    let Some(season) = app.store.season(id).await? else {
        return notices.refused("/seasons", Refusal::Gone).await;
    };
    app.store.delete_season(&season).await?;
    app.live.catch_up().await;
    notices.done("/seasons", format!("The season “{}” is deleted.", season.name)).await
}
