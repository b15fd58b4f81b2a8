//! The scores that a checker gives to one output, and the grade that a judge gives to a whole solution.

use serde::{Deserialize, Serialize};

use super::Verdict;

/// Two scores that differ by less than this are the same, since programs print them rounded.
pub const SCORE_TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    Points(f64),
    /// A part of what the test is worth, from 0 to 1.
    Share(f64),
}

/// What a checker, an interactor or a comparison makes of one run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Judgement {
    /// The kind of mistake, or `None` if the output is accepted.
    pub mistake: Option<&'static str>,
    /// Without a score, an accepted output earns all that its test is worth, and any other earns nothing.
    pub score: Option<Score>,
}

/// What the judge of a package would tell the author of a solution.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// It may be `Accepted` although tests fail, as when one group is enough.
    pub verdict: Verdict,
    /// A problem that is only passed or failed has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// The best score that the package allows for, if it names one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<f64>,
}

impl Score {
    /// Gives the points on a test that is `worth` so many.
    pub fn of(self, worth: f64) -> f64 {
        match self {
            Self::Points(points) => points,
            Self::Share(share) => share * worth,
        }
    }

    /// Whether it is known to be less than the test could give.
    pub fn is_short_of(self, worth: Option<f64>) -> bool {
        match self {
            Self::Points(points) => worth.is_some_and(|worth| points < worth - SCORE_TOLERANCE),
            Self::Share(share) => share < 1.0 - SCORE_TOLERANCE,
        }
    }
}

impl Grade {
    pub fn loses_points(&self) -> bool {
        self.score.is_some_and(|score| misses(score, self.best))
    }
}

/// Whether points are known not to be the best. They may lie above those, in a problem where fewer are better.
pub(super) fn misses(points: f64, best: Option<f64>) -> bool {
    best.is_some_and(|best| (points - best).abs() > SCORE_TOLERANCE)
}
