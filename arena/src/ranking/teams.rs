//! What keeps a ranking fair when people enter on both sides.
//!
//! Entries without a team are the organiser's, and nobody can steer them. They give the cost to expect
//! of any pairing: what the opponent usually costs, plus how far the entry lies from the usual.
//!
//! - A pairing that was not played counts as expected. So an entry gains nothing by missing its own
//!   team's hard opponent, and one that has met only a few opponents can be compared with the rest.
//! - A pairing against a team's entry counts as at most [`MARGIN`] of a usual game above or below the
//!   expected cost. So a friend can help, and an enemy harm, by only that much.

use super::Entrant;

/// The first this many entries without a team show what each opponent usually costs.
pub const REFERENCE_ENTRIES: usize = 4;
const MARGIN: f64 = 0.2;

/// For each opponent, the mean cost of one entry's pairing with it, if that is played and counts.
pub(super) type Means = Vec<Option<f64>>;

pub(super) struct Expectations<'a> {
    opponents: &'a [Entrant],
    /// The mean cost of each opponent against the reference entries.
    usual: Means,
    margin: f64,
}

impl<'a> Expectations<'a> {
    /// None if nobody has a team, or if the organiser's entries have not met yet.
    pub(super) fn new(
        entrants: &[Entrant],
        opponents: &'a [Entrant],
        means_of: impl Fn(usize) -> Means,
    ) -> Option<Self> {
        if entrants.iter().chain(opponents).all(|entrant| entrant.team.is_none()) {
            return None;
        }
        let mut references: Vec<_> =
            (0..entrants.len()).filter(|&index| entrants[index].team.is_none()).collect();
        // Marks have the size on which a Daedalus is ranked, and families do not.
        if references.iter().any(|&index| entrants[index].is_mark) {
            references.retain(|&index| entrants[index].is_mark);
        }
        let known: Vec<Means> = references.into_iter().take(REFERENCE_ENTRIES).map(means_of).collect();
        let usual: Means = (0..opponents.len())
            .map(|opponent| average(known.iter().filter_map(|means| means[opponent])))
            .collect();
        let of_the_organiser = opponents.iter().zip(&usual).filter(|(opponent, _)| opponent.team.is_none());
        let usual_game = average(of_the_organiser.filter_map(|(_, &cost)| cost))?;
        Some(Self { opponents, usual, margin: MARGIN * usual_game })
    }

    /// What each opponent counts as for an entry with these `means`. One whose usual cost is not known yet
    /// counts for nobody, so that all entries are ranked on the same opponents.
    /// None until the entry has met one of the organiser's.
    pub(super) fn counted(&self, means: &Means) -> Option<Means> {
        let trusted = (0..means.len()).filter(|&opponent| self.opponents[opponent].team.is_none());
        let gap_to_usual =
            average(trusted.filter_map(|opponent| Some(means[opponent]? - self.usual[opponent]?)))?;

        let mut counted = Means::new();
        for ((opponent, usual), &mean) in self.opponents.iter().zip(&self.usual).zip(means) {
            let expected = usual.map(|usual| usual + gap_to_usual);
            counted.push(match (expected, mean) {
                (Some(expected), Some(mean)) if opponent.team.is_some() => {
                    Some(mean.clamp(expected - self.margin, expected + self.margin))
                }
                (Some(_), Some(mean)) => Some(mean),
                (expected, _) => expected,
            });
        }
        Some(counted)
    }
}

pub(super) fn average(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
