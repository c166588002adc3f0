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

/// For each pairing of one entry that counts: the opponent's index, and the mean cost.
pub(super) type Means = Vec<(usize, f64)>;

/// How one entry's plain mean is changed.
#[derive(Default)]
pub(super) struct Adjustment {
    pub(super) shift: f64,
    /// The places in its [`Means`] of the pairings that lie outside the margin.
    pub(super) capped: Vec<usize>,
}

pub(super) struct Expectations<'a> {
    opponents: &'a [Entrant],
    /// For each opponent that counts, its mean cost against the reference entries.
    usual: Vec<Option<f64>>,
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
        let references = (0..entrants.len()).filter(|&index| entrants[index].team.is_none());
        let mut costs = vec![Vec::new(); opponents.len()];
        for (opponent, mean) in references.take(REFERENCE_ENTRIES).flat_map(means_of) {
            costs[opponent].push(mean);
        }
        let usual: Vec<_> = costs.into_iter().map(average).collect();
        let of_the_organiser = opponents.iter().zip(&usual).filter(|(opponent, _)| opponent.team.is_none());
        let usual_game = average(of_the_organiser.filter_map(|(_, &cost)| cost))?;
        Some(Self { opponents, usual, margin: MARGIN * usual_game })
    }

    /// None until the entry has met one of the organiser's.
    pub(super) fn adjustment(&self, means: &Means) -> Option<Adjustment> {
        let has_team = |opponent: usize| self.opponents[opponent].team.is_some();
        let trusted = means.iter().filter(|&&(opponent, _)| !has_team(opponent));
        let gap_to_usual =
            average(trusted.filter_map(|&(opponent, mean)| Some(mean - self.usual[opponent]?)))?;

        let mut costs: Vec<_> = self.usual.iter().map(|&usual| Some(usual? + gap_to_usual)).collect();
        let mut capped = Vec::new();
        for (place, &(opponent, mean)) in means.iter().enumerate() {
            costs[opponent] = Some(match costs[opponent] {
                Some(expected) if has_team(opponent) && (mean - expected).abs() > self.margin => {
                    capped.push(place);
                    expected + self.margin.copysign(mean - expected)
                }
                _ => mean,
            });
        }
        let shift = average(costs.into_iter().flatten())? - average(means.iter().map(|&(_, mean)| mean))?;
        Some(Adjustment { shift, capped })
    }
}

fn average(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The adjusted mean of a bot that costs 90 where a built-in costs 100. The fourth opponent is a
    /// team's, costs the built-in `usual`, and costs the bot `own`.
    fn adjusted_mean(usual: f64, own: Option<f64>) -> f64 {
        let entrant = |team: Option<&str>| Entrant { team: team.map(str::to_owned), ..Entrant::default() };
        let opponents = [None, None, None, Some("puppet")].map(entrant);
        let of_builtin = |_| vec![(0, 100.0), (1, 100.0), (2, 100.0), (3, usual)];
        let expectations = Expectations::new(&[entrant(None)], &opponents, of_builtin).unwrap();
        let means: Means = (0..).zip([90.0; 3].into_iter().chain(own)).collect();
        average(means.iter().map(|&(_, mean)| mean)).unwrap() + expectations.adjustment(&means).unwrap().shift
    }

    #[test]
    fn one_opponent_moves_a_mean_by_at_most_the_margin_over_the_number_of_opponents() {
        assert_eq!(
            [1.0, 82.0, 90.0, 500.0].map(|own| adjusted_mean(100.0, Some(own))),
            [85.0, 88.0, 90.0, 95.0]
        );
        assert_eq!(adjusted_mean(500.0, Some(1.0)), adjusted_mean(500.0, Some(490.0)) - 5.0);
    }

    #[test]
    fn missing_a_hard_opponent_gains_nothing() {
        assert_eq!(adjusted_mean(300.0, None), adjusted_mean(300.0, Some(290.0)));
    }
}
