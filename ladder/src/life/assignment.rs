//! A season that belongs to a course.
//!
//! Its final begins at the class's deadline. Work that comes later, with an extension or a penalty,
//! joins that final. Students meet only built-ins, so this changes nobody else's grade.

use labyrinth_arena::course::{LatePenalty, Scale, days_late};
use labyrinth_rules::Role;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Entry, Finalist, Refusal, Season};
use crate::ids::{CourseId, StudentId};
use crate::store::stored_as_row;

/// The built-in Daedalus who deals the games of the teacher's file. No account can have this name.
pub(crate) const MAZE_FILE: &str = "teacher/file";

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Assignment {
    pub course: CourseId,
    pub terms: Terms,
    pub extensions: Vec<Extension>,
    /// Its finalists have changed since its standings were stored.
    pub is_outdated: bool,
}

/// What an assignment asks for. Only the marking can change after it is opened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub roles: Vec<Role>,
    /// The built-ins that a student's Icarus meets.
    pub mazes: Vec<String>,
    /// The built-ins that a student's Daedalus meets.
    pub flavours: Vec<String>,
    pub marking: Marking,
}

/// How results become points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marking {
    pub scale: Scale,
    /// Without one, no late work is taken.
    pub late_penalty: Option<LatePenalty>,
}

/// One student's own deadline.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Extension {
    pub student: StudentId,
    pub deadline: i64,
    /// The name of an account of the staff.
    pub given_by: String,
    pub given_at: i64,
}

stored_as_row!(Extension { student, deadline, given_by, given_at });

impl Terms {
    pub fn asks_for(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    /// The built-ins of `role` whom the students' entries of the other role meet.
    pub fn house(&self, role: Role) -> &[String] {
        match role {
            _ if !self.asks_for(role.other()) => &[],
            Role::Icarus => &self.flavours,
            Role::Daedalus => &self.mazes,
        }
    }

    /// The built-ins of `role` that play: the house, and then the other baselines of the scale.
    pub fn builtins(&self, role: Role) -> Vec<&str> {
        let mut names: Vec<&str> = self.house(role).iter().map(String::as_str).collect();
        if self.asks_for(role) {
            for baseline in self.marking.scale.builtins(role) {
                if !names.contains(&baseline) {
                    names.push(baseline);
                }
            }
        }
        names
    }

    /// The finalists among `candidates`: the built-ins, and each student's newest version in each role.
    /// A student whom the organiser has dropped from `before` stays dropped.
    pub fn finalists(&self, mut candidates: Vec<Entry>, before: &[Finalist]) -> Vec<Finalist> {
        candidates.sort_by(|a, b| (&a.name, b.version()).cmp(&(&b.name, a.version())));
        let before: FxHashMap<_, _> =
            before.iter().map(|finalist| ((&finalist.entry.name, finalist.entry.role), finalist)).collect();
        let mut chosen = Vec::new();
        for role in Role::BOTH {
            let (builtins, mut versions): (Vec<&Entry>, Vec<&Entry>) =
                candidates.iter().filter(|entry| entry.role == role).partition(|entry| entry.is_builtin());
            for name in self.builtins(role) {
                let Some(&entry) = builtins.iter().find(|entry| entry.name == name) else { continue };
                let is_mark = role == Role::Daedalus && !self.house(role).contains(&entry.name);
                chosen.push(Finalist { entry: Entry { is_mark, ..entry.clone() }, is_dropped: false });
            }
            versions.dedup_by(|older, newer| older.name == newer.name);
            for entry in versions {
                let is_dropped = before.get(&(&entry.name, role)).is_some_and(|earlier| earlier.is_dropped);
                chosen.push(Finalist { entry: entry.clone(), is_dropped });
            }
        }
        chosen
    }
}

impl Season {
    pub fn terms(&self) -> Option<&Terms> {
        self.assignment.as_ref().map(|assignment| &assignment.terms)
    }

    pub fn course(&self) -> Option<CourseId> {
        self.assignment.as_ref().map(|assignment| assignment.course)
    }

    pub fn extension_of(&self, student: StudentId) -> Option<&Extension> {
        self.assignment.as_ref()?.extensions.iter().find(|extension| extension.student == student)
    }

    /// The class's deadline, or the student's extension if that is later.
    pub fn deadline_of(&self, student: StudentId) -> i64 {
        self.extension_of(student).map_or(self.deadline, |extension| extension.deadline.max(self.deadline))
    }

    /// Whether the student's own deadline has passed.
    pub fn is_due(&self, student: StudentId, now: i64) -> bool {
        let is_extended = self.extension_of(student).is_some_and(|extension| now <= extension.deadline);
        !is_extended && (self.closed_after.is_some() || self.deadline < now)
    }

    /// Late work is taken for as long as the penalty leaves any points. What is taken always counts.
    pub fn takes_work_from(&self, student: StudentId, now: i64) -> bool {
        let Some(Terms { marking, .. }) = self.terms() else { return false };
        let (days, out_of) = (days_late(now, self.deadline_of(student)), marking.scale.out_of);
        let leaves_points = marking.late_penalty.is_some_and(|late| late.deduction(days, out_of) < out_of);
        !self.is_cancelled && (!self.is_due(student, now) || leaves_points)
    }

    /// Staff give a student a deadline of their own, in place of any earlier extension. It may have
    /// passed, to excuse work that was late.
    pub fn extend(&mut self, extension: Extension) -> Result<(), Refusal> {
        if extension.deadline <= self.deadline {
            return Err(Refusal::NoExtension);
        }
        self.end_extension(extension.student)?;
        self.assignment_mut()?.extensions.push(extension);
        Ok(())
    }

    pub fn end_extension(&mut self, student: StudentId) -> Result<(), Refusal> {
        self.assignment_mut()?.extensions.retain(|extension| extension.student != student);
        Ok(())
    }

    pub fn set_marking(&mut self, marking: Marking) -> Result<(), Refusal> {
        self.assignment_mut()?.terms.marking = marking;
        Ok(())
    }

    /// Brings an assignment's `finalists` up to date with its `candidates`, once its final has begun.
    pub fn choose_again(&mut self, finalists: &mut Vec<Finalist>, candidates: Vec<Entry>) {
        let Some(terms) = self.terms().filter(|_| self.has_begun && !self.is_cancelled) else { return };
        let mut chosen = terms.finalists(candidates, finalists);
        let is_new = |new: &Finalist| finalists.iter().all(|old| old.entry.id != new.entry.id);
        if chosen.len() == finalists.len() && !chosen.iter().any(is_new) {
            return;
        }
        // Once there are standings, only this flag keeps a finalist from playing.
        for finalist in chosen.iter_mut().filter(|finalist| self.has_standings && is_new(finalist)) {
            finalist.is_dropped |= !finalist.entry.may_play();
        }
        *finalists = chosen;
        self.set_outdated(self.has_standings);
    }

    pub(super) const fn set_outdated(&mut self, is_outdated: bool) {
        if let Some(assignment) = &mut self.assignment {
            assignment.is_outdated = is_outdated;
        }
    }

    fn assignment_mut(&mut self) -> Result<&mut Assignment, Refusal> {
        if self.is_cancelled {
            return Err(Refusal::Cancelled);
        }
        self.assignment.as_mut().ok_or(Refusal::NoAssignment)
    }
}
