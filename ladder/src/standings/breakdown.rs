//! How an entry's mean comes from its pairings.

use labyrinth_rules::Role;

use super::{Meeting, Row, Scores, Standings};

/// An entry's opponents. Its mean is the plain average of all that `house` and `entrants` count as.
#[derive(Default)]
pub(crate) struct Breakdown<'a> {
    pub house: Vec<Line<'a>>,
    pub entrants: Vec<Line<'a>>,
    /// The opponents whose games count for nobody.
    pub left_out: Vec<Line<'a>>,
}

pub(crate) struct Line<'a> {
    pub opponent: &'a Row,
    /// None until it is played.
    pub meeting: Option<Meeting>,
    /// What it counts as in the mean. None if it is no part of the mean.
    pub counted: Option<f64>,
}

impl Line<'_> {
    pub fn played(&self) -> Option<f64> {
        self.meeting.as_ref()?.mean
    }

    /// Why it counts as something else than what was played.
    pub fn remark(&self) -> Option<&'static str> {
        match (self.played(), self.counted) {
            (None, Some(_)) => Some("not played: counts as expected"),
            (None, None) => Some("not played"),
            (Some(_), None) if self.opponent.left_out.is_none() => Some("counts for nobody yet"),
            (Some(played), Some(counted)) if played != counted => Some("capped"),
            _ => None,
        }
    }
}

impl<'a> Breakdown<'a> {
    pub fn new(standings: &'a Standings, scores: &Scores, role: Role, row: &Row) -> Self {
        let mut breakdown = Self::default();
        for opponent in &standings.rows[role.other()] {
            let meeting = scores.meeting(role, row.entry, opponent.entry);
            let counted = match row.adjustments.iter().find(|adjusted| *adjusted.opponent == opponent.name) {
                _ if opponent.left_out.is_some() || row.mean.is_none() => None,
                Some(adjusted) => adjusted.counted,
                None => meeting.as_ref().and_then(|meeting| meeting.mean),
            };
            let lines = match opponent {
                _ if opponent.left_out.is_some() => &mut breakdown.left_out,
                _ if opponent.builtin => &mut breakdown.house,
                _ => &mut breakdown.entrants,
            };
            lines.push(Line { opponent, meeting, counted });
        }
        breakdown
    }

    /// Each part that has a line, with its title.
    pub fn parts(&self) -> Vec<(&'static str, &[Line<'a>])> {
        let parts =
            [("House", &self.house), ("Entrants", &self.entrants), ("Not in the mean", &self.left_out)];
        parts
            .into_iter()
            .filter(|(_, lines)| !lines.is_empty())
            .map(|(title, lines)| (title, &lines[..]))
            .collect()
    }

    /// The number of opponents in the mean.
    pub fn counted(&self) -> usize {
        self.house.iter().chain(&self.entrants).filter(|line| line.counted.is_some()).count()
    }
}
