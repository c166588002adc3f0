//! Who takes part, and who has to meet whom.

use labyrinth_rules::{ByRole, Role};

use super::Scores;
use crate::ids::EntryId;
use crate::life::Entry;
use crate::settings::Settings;

/// A new entry is ranked once it has met this many built-ins.
pub(crate) const SAMPLE_SIZE: usize = labyrinth_arena::ranking::REFERENCE_ENTRIES;

/// For each role the built-ins, and then the accounts by name. Each bot has its versions, the newest first.
#[derive(Default)]
pub(crate) struct Roster(ByRole<Vec<Vec<Entry>>>);

impl Roster {
    /// Built-ins that the settings do not list are left out.
    pub fn new(mut entries: Vec<Entry>, settings: &Settings) -> Self {
        let place = |entry: &Entry| match entry.is_builtin() {
            true => settings.builtins(entry.role).iter().position(|name| *name == entry.name),
            false => Some(usize::MAX),
        };
        entries.retain(|entry| place(entry).is_some());
        entries.sort_by(|a, b| (place(a), &a.name, b.version()).cmp(&(place(b), &b.name, a.version())));
        Self::in_order(entries)
    }

    pub fn in_order(entries: Vec<Entry>) -> Self {
        let mut bots: ByRole<Vec<Vec<Entry>>> = ByRole::default();
        for entry in entries {
            let same_role = &mut bots[entry.role];
            match same_role.last_mut().filter(|versions| versions[0].name == entry.name) {
                Some(versions) => versions.push(entry),
                None => same_role.push(vec![entry]),
            }
        }
        Self(bots)
    }

    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.0.icarus.iter().chain(&self.0.daedalus).flatten()
    }

    /// The newest version of each bot. Only these play.
    pub fn contenders(&self, role: Role) -> impl Iterator<Item = &Entry> {
        self.0[role].iter().map(|versions| &versions[0])
    }

    /// The version of each bot that is in the standings: the newest that has met its sample.
    pub fn ranked(&self, role: Role, scores: &Scores) -> Vec<&Entry> {
        let ranked = self.0[role]
            .iter()
            .map(|versions| versions.iter().find(|entry| self.has_met_sample(entry, scores)));
        ranked.flatten().collect()
    }

    /// The versions that are older than one in the standings.
    pub fn outdated(&self, scores: &Scores) -> Vec<EntryId> {
        let bots = self.0.icarus.iter().chain(&self.0.daedalus);
        let older = bots.flat_map(|versions| {
            versions.iter().skip_while(|entry| !self.has_met_sample(entry, scores)).skip(1)
        });
        older.map(|entry| entry.id).collect()
    }

    /// The built-ins that a new entry of `role` meets first.
    pub fn sample_for(&self, role: Role) -> impl Iterator<Item = &Entry> {
        self.contenders(role.other()).take_while(|entry| entry.is_builtin()).take(SAMPLE_SIZE)
    }

    /// The opponents that were there before `entry`, the built-ins first. Each pairing so belongs to
    /// the later of its two entries. An account's entries do not meet.
    pub fn earlier_opponents<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        let arrival = |entry: &Entry| (!entry.is_builtin(), entry.id);
        self.contenders(entry.role.other()).filter(move |opponent| {
            arrival(opponent) < arrival(entry) && (opponent.is_builtin() || opponent.account != entry.account)
        })
    }

    pub fn is_newest(&self, entry: &Entry) -> bool {
        self.contenders(entry.role).any(|newest| newest.id == entry.id)
    }

    pub fn is_provisional(&self, entry: &Entry, scores: &Scores) -> bool {
        self.is_newest(entry)
            && !self.earlier_opponents(entry).all(|opponent| scores.have_met(entry, opponent))
    }

    fn has_met_sample(&self, entry: &Entry, scores: &Scores) -> bool {
        entry.is_builtin() || self.sample_for(entry.role).all(|opponent| scores.have_met(entry, opponent))
    }
}
