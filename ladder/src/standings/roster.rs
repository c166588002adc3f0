//! Who takes part, and who has to meet whom.

use labyrinth_rules::{ByRole, Role};

use super::Scores;
use crate::ids::EntryId;
use crate::life::Entry;
use crate::settings::Settings;

/// A new entry is ranked once it has met this many built-ins.
const SAMPLE_SIZE: usize = labyrinth_arena::ranking::REFERENCE_ENTRIES;

/// For each role the built-ins, and then the accounts by name.
#[derive(Default)]
pub(crate) struct Roster(ByRole<Vec<Bot>>);

struct Bot {
    /// The newest first.
    versions: Vec<Entry>,
    /// The index of the version that is in the standings: the newest that has met its sample.
    ranked: Option<usize>,
}

impl Bot {
    /// The version in the standings plays on until the newest replaces it. Otherwise an owner could
    /// keep a lucky provisional score, by submitting a version that never gets that far.
    fn players(&self) -> impl Iterator<Item = &Entry> {
        let older = self.ranked.filter(|&index| index > 0);
        [0].into_iter().chain(older).map(|index| &self.versions[index])
    }
}

impl Roster {
    /// Built-ins that the settings do not list are left out.
    pub fn new(mut entries: Vec<Entry>, settings: &Settings) -> Self {
        let (builtins, marks) = (ByRole::from_fn(|role| settings.builtins(role)), settings.marks());
        let place = |entry: &Entry| match entry.is_builtin() {
            true => builtins[entry.role].iter().position(|name| *name == entry.name),
            false => Some(usize::MAX),
        };
        entries.retain(|entry| place(entry).is_some());
        entries.sort_by(|a, b| (place(a), &a.name, b.version()).cmp(&(place(b), &b.name, a.version())));
        for entry in entries.iter_mut().filter(|entry| entry.is_builtin() && entry.role == Role::Daedalus) {
            entry.is_mark = marks.contains(&entry.name.as_str());
        }
        Self::in_order(entries)
    }

    pub fn in_order(entries: Vec<Entry>) -> Self {
        let mut bots: ByRole<Vec<Bot>> = ByRole::default();
        for entry in entries {
            let same_role = &mut bots[entry.role];
            match same_role.last_mut().filter(|bot| bot.versions[0].name == entry.name) {
                Some(bot) => bot.versions.push(entry),
                None => same_role.push(Bot { versions: vec![entry], ranked: None }),
            }
        }
        Self(bots)
    }

    /// For the open ladder: finds the version of each bot that is in the standings.
    pub fn with_scores(mut self, scores: &Scores) -> Self {
        for role in Role::BOTH {
            let sample: Vec<Entry> = self.sample_for(role).cloned().collect();
            let has_met_sample = |entry: &Entry| {
                entry.is_builtin() || sample.iter().all(|opponent| scores.have_met(entry, opponent))
            };
            for bot in &mut self.0[role] {
                bot.ranked = bot.versions.iter().position(has_met_sample);
            }
        }
        self
    }

    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.0.icarus.iter().chain(&self.0.daedalus).flat_map(|bot| &bot.versions)
    }

    /// The newest version of each bot.
    pub fn contenders(&self, role: Role) -> impl Iterator<Item = &Entry> {
        self.0[role].iter().map(|bot| &bot.versions[0])
    }

    /// The versions that play: each bot's newest, and the one that is in the standings.
    pub fn players(&self, role: Role) -> impl Iterator<Item = &Entry> {
        self.0[role].iter().flat_map(Bot::players)
    }

    /// The version of each bot that is in the standings.
    pub fn ranked(&self, role: Role) -> Vec<&Entry> {
        self.0[role].iter().filter_map(|bot| Some(&bot.versions[bot.ranked?])).collect()
    }

    /// The versions that are older than one in the standings.
    pub fn outdated(&self) -> Vec<EntryId> {
        let mut outdated = Vec::new();
        for bot in self.0.icarus.iter().chain(&self.0.daedalus) {
            if let Some(ranked) = bot.ranked {
                outdated.extend(bot.versions[ranked + 1..].iter().map(|entry| entry.id));
            }
        }
        outdated
    }

    /// The built-ins whose games count for an entry of `role`.
    pub fn house_for(&self, role: Role) -> impl Iterator<Item = &Entry> {
        self.contenders(role.other()).take_while(|entry| entry.is_builtin() && !entry.is_mark)
    }

    /// The built-ins that a new entry of `role` meets first.
    pub fn sample_for(&self, role: Role) -> impl Iterator<Item = &Entry> {
        self.house_for(role).take(SAMPLE_SIZE)
    }

    /// The opponents that were there before `entry`, the built-ins first. Each pairing so belongs to
    /// the later of its two entries. An account's entries do not meet, and neither do any two students'.
    pub fn earlier_opponents<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        let arrival = |entry: &Entry| (!entry.is_builtin(), entry.id);
        self.players(entry.role.other()).filter(move |opponent| {
            arrival(opponent) < arrival(entry)
                && (opponent.is_builtin() || (opponent.account != entry.account && entry.season.is_none()))
        })
    }

    /// Whether it has yet to meet a built-in or an earlier opponent, apart from the marks.
    pub fn is_provisional(&self, entry: &Entry, scores: &Scores) -> bool {
        let mut opponents = self.house_for(entry.role).chain(self.earlier_opponents(entry));
        opponents.any(|opponent| !opponent.is_mark && !scores.have_met(entry, opponent))
    }
}
