//! Which pairings count. An opponent counts for all entries of the other side, or for none.
//!
//! Leaving out single games would let a Daedalus lift a bot by failing in its bad games. Charging
//! them to the bot would let him lift it by failing against its rivals.

use labyrinth_rules::Role;

use super::{Entrant, Finished, RankingRules, Summary};

pub(super) struct Counting {
    /// For each Icarus, whether he started in every pairing.
    icarus_always_started: Vec<bool>,
    /// For each Daedalus, why his games count for no Icarus.
    daedalus_left_out: Vec<Option<&'static str>>,
    daedalus_is_dishonest: Vec<bool>,
}

impl Counting {
    pub(super) fn new(
        bots: usize,
        daedalus: &[Entrant],
        pairings: &[Finished<'_, impl Summary>],
        rules: RankingRules,
    ) -> Self {
        let mut counting = Self {
            icarus_always_started: vec![true; bots],
            daedalus_left_out: vec![None; daedalus.len()],
            daedalus_is_dishonest: daedalus.iter().map(|entrant| is_dishonest(entrant, rules)).collect(),
        };
        for &(bot, builder, result) in pairings {
            counting.icarus_always_started[bot] &= !result.fault_log(Role::Icarus).failed_to_start();
            let has_void_games = result.games(Role::Icarus) < result.games(Role::Daedalus);
            if result.fault_log(Role::Daedalus).failed_to_start() {
                counting.daedalus_left_out[builder] = Some("he did not start");
            } else if has_void_games {
                counting.daedalus_left_out[builder].get_or_insert("he spoilt games");
            }
        }
        for (index, entrant) in daedalus.iter().enumerate() {
            if entrant.is_outside && counting.daedalus_is_dishonest[index] {
                counting.daedalus_left_out[index] = Some("the audit found him dishonest");
            }
        }
        counting
    }

    /// Whether a pairing against `opponent` is in the mean of its entry on `side`.
    pub(super) fn counts_for(&self, side: Role, opponent: usize) -> bool {
        match side {
            Role::Icarus => self.daedalus_left_out[opponent].is_none(),
            Role::Daedalus => self.icarus_always_started[opponent],
        }
    }

    /// Why the games of this entry count for none of its opponents.
    pub(super) fn left_out(&self, side: Role, index: usize) -> Option<&'static str> {
        match side {
            Role::Icarus => (!self.icarus_always_started[index]).then_some("he did not start"),
            Role::Daedalus => self.daedalus_left_out[index],
        }
    }

    pub(super) fn is_dishonest(&self, side: Role, index: usize) -> bool {
        side == Role::Daedalus && self.daedalus_is_dishonest[index]
    }
}

fn is_dishonest(daedalus: &Entrant, rules: RankingRules) -> bool {
    let audit = daedalus.audit.as_ref().and_then(|report| report.details.as_ref());
    audit.is_some_and(
        |audit| if rules.fair_hiding { !audit.findings.is_empty() } else { audit.found_false_maze() },
    )
}
