//! From the standings of a tournament to its grades.

use labyrinth_daedalus::Suite;
use labyrinth_rules::{ByRole, Role};

use super::course::CourseSettings;
use super::entry::Entry;
use super::participant::EntryFacts;
use crate::FaultKind;
use crate::course::{
    Grade, GradeBook, HouseScore, Points, STANDARD_SUITE, Scale, Status, Student, standard_score,
};
use crate::ranking::{Report, Standing};

const DEFAULT_ASSIGNMENT: &str = "Labyrinth";

pub(super) struct Grading<'a> {
    pub(super) report: &'a Report,
    pub(super) settings: CourseSettings,
    /// In the order of the file.
    pub(super) entries: ByRole<&'a [(Entry, EntryFacts)]>,
    /// Whether the file sets a step limit of its own.
    pub(super) has_own_step_limit: bool,
}

impl Grading<'_> {
    pub(super) fn grade_book(&self) -> GradeBook {
        let scale = self.settings.scale.clone().unwrap_or_default();
        let mut grades = Vec::new();
        for role in Role::BOTH {
            for (entry, facts) in
                self.entries[role].iter().filter(|(entry, facts)| self.has_author(role, entry, facts))
            {
                let Some(standing) = self.standing(role, &entry.name) else { continue };
                let grade = self.grade(role, standing, facts, &scale);
                let alone = [Student { name: entry.name.clone(), ..Student::default() }];
                for student in if facts.students.is_empty() { &alone[..] } else { &facts.students } {
                    let columns = [&facts.columns[..], &student.columns].concat();
                    grades.push(Grade { student: Student { columns, ..student.clone() }, ..grade.clone() });
                }
            }
        }
        let assignment = self.settings.assignment.as_deref().unwrap_or(DEFAULT_ASSIGNMENT).to_owned();
        GradeBook { assignment, out_of: scale.out_of, grades }
    }

    /// False for what the organiser has set up for the others to meet.
    fn has_author(&self, role: Role, entry: &Entry, facts: &EntryFacts) -> bool {
        if entry.is_outside() || !facts.students.is_empty() || !facts.columns.is_empty() {
            return true;
        }
        let meets_hand_ins = self.entries[role.other()].iter().any(|(opponent, _)| opponent.repo.is_some());
        !(facts.is_baseline || entry.family().is_some() || entry.counts == Some(false) || meets_hand_ins)
    }

    fn standing(&self, role: Role, name: &str) -> Option<&Standing> {
        role.pair(&self.report.icarus, &self.report.daedalus).0.iter().find(|standing| standing.name == name)
    }

    fn grade(&self, role: Role, standing: &Standing, facts: &EntryFacts, scale: &Scale) -> Grade {
        let mut grade = Grade::of_standing(role, standing);
        match self.points(role, standing, scale) {
            Ok(points) => {
                (grade.status, grade.points) = (Status::Graded, Some(points));
                grade.scale = scale.describe(role, |builtin| self.baseline_score(role, builtin));
                let penalty = self.settings.late_penalty.unwrap_or_default();
                grade.penalty = penalty.deduction(facts.days_late, scale.out_of);
            }
            Err(why) => (grade.status, grade.reason) = why,
        }
        (grade.deadline, grade.days_late) = (facts.deadline, facts.days_late);
        grade.version = grade.commit.clone();
        if let Some(version) = facts.versions.last().filter(|_| facts.is_fetched) {
            grade.version = version.id.clone();
            grade.version_time = version.committed.or(facts.handed_in).unwrap_or(version.taken).to_string();
        }
        grade
    }

    fn points(&self, role: Role, standing: &Standing, scale: &Scale) -> Result<Points, (Status, String)> {
        let mut own = self.report.pairings.iter().filter(|pairing| pairing.name(role) == standing.name);
        let fault = own.find_map(|pairing| pairing.faults(role).first());
        if let Some(fault) = fault.filter(|_| standing.never_started) {
            return Err(match fault.kind {
                FaultKind::Missing => (Status::Missing, fault.detail.clone()),
                _ => (Status::Failed, fault.to_string()),
            });
        }
        if let Some(reason) = standing.unranked {
            return Err((Status::Failed, reason.to_owned()));
        }
        let pending = |reason: &str| (Status::Pending, reason.to_owned());
        if !self.report.complete {
            return Err(pending("the run is not complete, and `arena run` goes on with it"));
        }
        let score = HouseScore::of(standing)
            .ok_or_else(|| pending("points come from built-in opponents, and the tournament has none"))?;
        let has_measured_baselines = role == Role::Icarus && self.plays_measured_suite();
        if self.settings.scale.is_none() && !has_measured_baselines {
            return Err(pending(
                "add a line `[points]` at the end of the file, and run it to play the baselines",
            ));
        }
        let points = scale.points(role, score, |builtin| self.baseline_score(role, builtin));
        points.map_err(|error| pending(&error.to_string()))
    }

    fn baseline_score(&self, role: Role, builtin: &str) -> Option<HouseScore> {
        if self.settings.scale.is_none() {
            return standard_score(builtin);
        }
        let mut baselines = self.entries[role].iter().filter(|(_, facts)| facts.is_baseline);
        let (entry, _) = baselines.find(|(entry, _)| entry.builtin.as_deref() == Some(builtin))?;
        HouseScore::of(self.standing(role, &entry.name)?)
    }

    /// Whether a bot's house score is its score on the suite for which the baselines are known.
    fn plays_measured_suite(&self) -> bool {
        let builders = self.entries.daedalus.iter().map(|(entry, _)| entry);
        let house = builders.filter(|entry| !entry.is_outside() && entry.counts != Some(false));
        let families = STANDARD_SUITE.parse::<Suite>().into_iter().flat_map(Suite::families);
        !self.has_own_step_limit
            && house
                .map(|entry| entry.family().map(|own| own.name()))
                .eq(families.map(|family| Some(family.name())))
    }
}
