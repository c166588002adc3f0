//! The grades of an assignment. They are not stored: they follow from its standings, its marking,
//! its extensions and the course's roster.

use labyrinth_arena::course::{
    CourseError, Grade, GradeBook, HouseScore, Moment, Platform, Status, days_late,
};
use labyrinth_rules::Role;

use crate::clock;
use crate::error::Result;
use crate::ids::SubmissionId;
use crate::life::{Assignment, Entry, Finalist, Marking, Season, SeasonState, Stage, Submission};
use crate::standings::{Row, Standings};
use crate::store::Store;
use crate::store::students::Enrolled;

/// How many characters of the hash of its code name a version.
const DIGEST_LENGTH: usize = 12;

pub(crate) struct Grades {
    /// In the order of the roster.
    pub students: Vec<StudentGrades>,
    /// Why the scale gives no points on these mazes. The organiser can change the scale.
    pub scale_error: Option<CourseError>,
    name: String,
    out_of: f64,
    is_finished: bool,
}

pub(crate) struct StudentGrades {
    pub student: Enrolled,
    /// One for each role that is asked for, with the submission that it is about.
    pub grades: Vec<(Grade, Option<SubmissionId>)>,
    /// The newest first.
    pub hand_ins: Vec<Submission>,
}

/// What is stored of one assignment.
struct Evidence<'a> {
    season: &'a Season,
    marking: &'a Marking,
    entries: Vec<Entry>,
    finalists: Vec<Finalist>,
    standings: Standings,
    now: i64,
}

impl Grades {
    /// The grades of `students` in `season`, whose `assignment` this is.
    pub async fn read(
        store: &Store,
        season: &Season,
        assignment: &Assignment,
        students: Vec<Enrolled>,
    ) -> Result<Self> {
        // In this order, a hand-in that is no longer pending has its entries, and each row has its finalist.
        let hand_ins = store.hand_ins(season.id).await?;
        let evidence = Evidence {
            season,
            marking: &assignment.terms.marking,
            standings: Standings::of_final(store, season.id).await?.unwrap_or_default(),
            entries: store.entries_of_assignment(season.id).await?,
            finalists: store.finalists(season.id).await?,
            now: clock::now(),
        };
        let mut all = Self {
            students: Vec::new(),
            scale_error: None,
            name: season.name.clone(),
            out_of: evidence.marking.scale.out_of,
            is_finished: season.state(evidence.now) == SeasonState::Finished,
        };
        for student in students {
            let hand_ins: Vec<_> =
                hand_ins.iter().filter(|one| Some(one.account) == student.account).cloned().collect();
            let mut grades = Vec::new();
            for &role in &assignment.terms.roles {
                let (mut grade, submission) = evidence.grade(&student, role, &hand_ins);
                if let Err(error) = evidence.add_points(role, &mut grade) {
                    // During a final, the standings may only lack a new baseline.
                    all.scale_error = Some(error).filter(|_| all.is_finished);
                    (grade.status, grade.reason) = (Status::Pending, "the scale is not settled".to_owned());
                }
                grades.push((grade, submission));
            }
            all.students.push(StudentGrades { student, grades, hand_ins });
        }
        Ok(all)
    }

    /// A row for each student and role.
    pub fn to_csv(&self) -> String {
        self.book(|_| true).to_csv()
    }

    /// After the final it leaves out the students who still have time, so that they hold up nobody.
    pub fn to_platform_csv(&self, platform: Platform) -> Result<String, CourseError> {
        match &self.scale_error {
            Some(error) => Err(error.clone()),
            None => {
                self.book(|student| !(self.is_finished && student.is_pending())).to_platform_csv(platform)
            }
        }
    }

    pub fn pending_students(&self) -> usize {
        self.students.iter().filter(|student| student.is_pending()).count()
    }

    fn book(&self, is_wanted: impl Fn(&StudentGrades) -> bool) -> GradeBook {
        let mut grades = Vec::new();
        for student in self.students.iter().filter(|student| is_wanted(student)) {
            grades.extend(student.grades.iter().map(|(grade, _)| grade.clone()));
        }
        GradeBook { assignment: self.name.clone(), out_of: self.out_of, grades }
    }
}

impl StudentGrades {
    fn is_pending(&self) -> bool {
        self.grades.iter().any(|(grade, _)| grade.status == Status::Pending)
    }
}

impl Evidence<'_> {
    /// All but the points. `hand_ins` are the student's, the newest first.
    fn grade(
        &self,
        student: &Enrolled,
        role: Role,
        hand_ins: &[Submission],
    ) -> (Grade, Option<SubmissionId>) {
        let hand_ins: Vec<_> = hand_ins.iter().filter(|one| one.is_for(role)).collect();
        let own = self
            .entries
            .iter()
            .filter(|entry| entry.role == role && !entry.is_builtin() && entry.account == student.account);
        let entry = own.max_by_key(|entry| entry.version());
        let accepted = entry.and_then(|entry| entry.submission);
        let waiting = hand_ins.iter().find(|one| self.is_awaited(one) && Some(one.id) >= accepted);
        let failed = hand_ins.iter().find(|one| one.stage == Stage::Failed);
        let version = waiting.or(hand_ins.iter().find(|one| Some(one.id) == accepted)).or(failed);
        let deadline = self.season.deadline_of(student.id);

        let mut grade = Grade {
            student: student.details.clone(),
            entry: student.account_name.clone().unwrap_or_else(|| format!("student {}", student.id)),
            role: Some(role),
            ..Grade::default()
        };
        if let Some(version) = version {
            let digest = version.source.as_deref().and_then(|hash| hash.get(..DIGEST_LENGTH));
            grade.version =
                format!("submission {} {}", version.id, digest.unwrap_or_default()).trim_end().to_owned();
            grade.version_time = Moment::from_unix(version.created_at).to_string();
            grade.commit = version.git_commit.clone().unwrap_or_default();
            grade.days_late = days_late(version.created_at, deadline);
        }
        (grade.status, grade.reason) = match (entry, failed) {
            _ if self.season.is_cancelled => (Status::Pending, "the assignment is cancelled".to_owned()),
            _ if waiting.is_some() => (Status::Pending, "it is being built and checked".to_owned()),
            (Some(entry), _) => self.result_of(entry, &mut grade),
            (None, Some(_)) if !self.season.is_due(student.id, self.now) => {
                (Status::Pending, format!("it failed, and there is time until {}", clock::format(deadline)))
            }
            (None, None) if !self.season.is_due(student.id, self.now) => (
                Status::Pending,
                format!("nothing is handed in, and there is time until {}", clock::format(deadline)),
            ),
            (None, Some(failed)) => (
                Status::Failed,
                failed
                    .failure
                    .as_deref()
                    .and_then(|cause| cause.lines().next())
                    .unwrap_or_default()
                    .to_owned(),
            ),
            (None, None) if hand_ins.iter().any(|one| one.is_pending()) => {
                (Status::Failed, "the organiser has gone on without it".to_owned())
            }
            (None, None) if student.account.is_none() => {
                (Status::Missing, "the sign-up link was not used".to_owned())
            }
            (None, None) => (Status::Missing, "nothing was handed in".to_owned()),
        };
        (grade, version.map(|version| version.id))
    }

    /// Whether a grade waits for it to be built.
    fn is_awaited(&self, hand_in: &Submission) -> bool {
        let is_given_up =
            self.season.has_stopped_waiting && self.season.is_in_time(hand_in.id, hand_in.created_at);
        hand_in.is_pending() && !hand_in.is_account_disabled && !is_given_up
    }

    /// Copies what `entry` has played into `grade`, and returns its status with the reason.
    fn result_of(&self, entry: &Entry, grade: &mut Grade) -> (Status, String) {
        if self.finalists.iter().any(|finalist| finalist.entry.id == entry.id && finalist.is_dropped) {
            return (Status::Failed, "the organiser has dropped or disabled it".to_owned());
        }
        let Some(row) = self.standings.rows[entry.role].iter().find(|row| row.entry == entry.id) else {
            let reason =
                if self.season.has_begun { "it is being played" } else { "it is graded after the deadline" };
            return (Status::Pending, reason.to_owned());
        };
        (grade.house_mean, grade.mean, grade.ci95) = (row.house_mean, row.house_mean, row.house_ci95);
        (grade.games, grade.unsolved) = (row.games, row.unsolved);
        grade.faults = row.faults.iter().map(|fault| fault.label()).collect::<Vec<_>>().join(", ");
        grade.audit = row.audit.as_ref().map(|audit| audit.verdict.clone()).unwrap_or_default();
        match (&row.unranked, row.house_mean) {
            (Some(reason), _) => (Status::Failed, reason.clone()),
            (None, None) => (Status::Failed, "it did not play against every built-in".to_owned()),
            (None, Some(_)) => (Status::Graded, String::new()),
        }
    }

    fn add_points(&self, role: Role, grade: &mut Grade) -> Result<(), CourseError> {
        let Some(mean) = grade.house_mean.filter(|_| grade.status == Status::Graded) else { return Ok(()) };
        let Marking { scale, late_penalty } = self.marking;
        let of_builtin = |name: &str| self.standings.row(role, name).and_then(house_score);
        grade.points = Some(scale.points(role, HouseScore { mean, ci95: grade.ci95 }, of_builtin)?);
        grade.penalty = late_penalty.map_or(0.0, |late| late.deduction(grade.days_late, scale.out_of));
        Ok(())
    }
}

fn house_score(row: &Row) -> Option<HouseScore> {
    Some(HouseScore { mean: row.house_mean?, ci95: row.house_ci95 })
}
