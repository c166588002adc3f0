//! A student's assignments, for the forms and the API alike.

use labyrinth_arena::course::Moment;
use serde::Serialize;

use super::App;
use super::access::{Access, Places};
use super::error::{SiteError, SiteResult};
use crate::clock;
use crate::ids::SeasonId;
use crate::store::accounts::Account;

/// What a form sends as `season` for the open ladder.
const OPEN_LADDER: &str = "ladder";

/// An assignment that takes work from an account now.
#[derive(Serialize, utoipa::ToSchema)]
pub(super) struct OpenAssignment {
    /// The `season` to submit for.
    pub id: SeasonId,
    pub name: String,
    /// The name of its course.
    pub course: String,
    /// The student's own, with any extension, such as `2030-06-30T18:00:00Z`.
    pub deadline: String,
    /// Whether that has passed, so that a hand-in costs the late penalty.
    pub is_late: bool,
}

/// The nearest deadline first.
pub(super) async fn open_assignments(app: &App, account: &Account) -> SiteResult<Vec<OpenAssignment>> {
    let (places, now, mut open) = (Places::of(app, Some(account)).await?, clock::now(), Vec::new());
    for season in app.store.seasons().await?.into_iter().rev() {
        let (Some(Access::Student(student)), Some(course)) = (places.access(&season), season.course()) else {
            continue;
        };
        if season.takes_work_from(student, now) {
            open.push(OpenAssignment {
                id: season.id,
                course: app.store.course(course).await?.map(|course| course.name).unwrap_or_default(),
                deadline: Moment::from_unix(season.deadline_of(student)).to_string(),
                is_late: season.deadline_of(student) < now,
                name: season.name,
            });
        }
    }
    Ok(open)
}

/// For a submission that named no season: says so to a student who may have meant one.
pub(super) async fn reminder(app: &App, account: &Account) -> SiteResult<Option<String>> {
    let mut choices = Vec::new();
    for open in open_assignments(app, account).await? {
        choices.push(format!("season {} is “{}” of {}", open.id, open.name, open.course));
    }
    Ok((!choices.is_empty()).then(|| {
        format!(
            "This went to the open ladder, and counts for no assignment. To hand it in, name one: {}.",
            choices.join("; ")
        )
    }))
}

/// Reads the field or the query parameter `season`. None stands for the open ladder.
pub(super) fn parse_season(text: &str) -> SiteResult<Option<SeasonId>> {
    match text.trim() {
        OPEN_LADDER => Ok(None),
        number => match number.parse() {
            Ok(id) => Ok(Some(SeasonId(id))),
            Err(_) => Err(SiteError::invalid(
                "`season` is the number in the address of an assignment's page, or `ladder`.",
            )),
        },
    }
}

/// What `hand_in_for.html` shows.
#[derive(Default)]
pub(super) struct Choice {
    pub open: Vec<OpenAssignment>,
    /// The assignment that the visitor came for.
    pub wanted: Option<SeasonId>,
}

impl Choice {
    pub async fn new(app: &App, account: Option<&Account>, wanted: Option<SeasonId>) -> SiteResult<Self> {
        let Some(account) = account else { return Ok(Self::default()) };
        Ok(Self { open: open_assignments(app, account).await?, wanted })
    }

    pub fn is_wanted(&self, assignment: &OpenAssignment) -> bool {
        self.wanted == Some(assignment.id)
    }

    pub fn is_wanted_closed(&self) -> bool {
        self.wanted.is_some_and(|id| self.open.iter().all(|open| open.id != id))
    }
}
