//! Where this Daedalus likes to hide the treasure.

use super::clues::{Clue, DEPTH_PARTS};
use super::examples::Examples;
use super::levels::BINS;
use super::sketch::Sketch;

/// The log Bayes factors that a clue needs to be the first, to be a further one, and to be kept.
/// Chasing luck in a fair game costs steps, so the first bar is high.
const EVIDENCE_OF_BIAS: f64 = 5.0;
const EVIDENCE_TO_JOIN: f64 = 3.0;
const EVIDENCE_TO_STAY: f64 = 2.0;
/// The share of the deepest room's odds that each lower bin of remoteness keeps.
const BLUR: f32 = 0.7;

/// A room's odds are a product, with one factor for each clue that has proved to matter.
#[derive(Clone, Debug, Default)]
pub(super) struct Habits {
    factors: [Option<[f32; BINS]>; Clue::ALL.len()],
}

impl Habits {
    pub fn is_even(&self) -> bool {
        self.factors.iter().all(Option::is_none)
    }

    /// Fills `odds` with those of the sketch's unvisited rooms.
    pub fn weigh(&self, sketch: &Sketch, odds: &mut Vec<f32>) {
        odds.clear();
        odds.resize(sketch.unvisited.len(), 1.0);
        for (clue, &factor) in self.proven() {
            let factor = if clue == Clue::Remoteness { blurred(factor) } else { factor };
            clue.sort(sketch.unvisited, sketch.frame, sketch.deepest, |room, bin| odds[room] *= factor[bin]);
        }
    }

    /// Takes in, one by one, the clues that explain what the earlier ones leave unexplained.
    /// Then fits each again beside the later ones, which may have made it needless.
    pub fn fit(&mut self, mut examples: Examples) {
        let last_review = std::mem::take(self);
        for clue in Clue::ALL {
            let old = last_review.factors[clue as usize];
            let bar = match old {
                Some(_) => EVIDENCE_TO_STAY,
                None if last_review.is_even() && self.is_even() => EVIDENCE_OF_BIAS,
                None => EVIDENCE_TO_JOIN,
            };
            // The greatest depth comes from a sketch, so remoteness can't vouch for itself.
            if examples.evidence(clue) > bar
                && (clue != Clue::Remoteness || examples.evidence(Clue::Depth) > bar)
            {
                self.fit_factor(&mut examples, clue, old.unwrap_or([1.0; BINS]));
            }
        }
        for clue in Clue::ALL {
            let Some(old) = self.factors[clue as usize].take() else { continue };
            examples.scale(clue, old.map(f32::recip));
            if examples.evidence(clue) > EVIDENCE_TO_STAY {
                self.fit_factor(&mut examples, clue, old);
            }
        }
    }

    /// `guess` decides how much each sketch counts.
    fn fit_factor(&mut self, examples: &mut Examples, clue: Clue, guess: [f32; BINS]) {
        let factor = examples.tally(clue, &guess).levels().odds;
        examples.scale(clue, factor);
        self.factors[clue as usize] = Some(factor);
    }

    fn proven(&self) -> impl Iterator<Item = (Clue, &[f32; BINS])> {
        Clue::ALL.into_iter().zip(&self.factors).filter_map(|(clue, factor)| Some((clue, factor.as_ref()?)))
    }
}

/// The deepest room of a sketch is seldom the true one, so those nearly as deep share its odds.
fn blurred(mut factor: [f32; BINS]) -> [f32; BINS] {
    let mut share = factor[BINS - 1] * BLUR;
    for odds in factor[..DEPTH_PARTS].iter_mut().rev() {
        *odds = odds.max(share);
        share *= BLUR;
    }
    factor
}
