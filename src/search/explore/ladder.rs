//! Raises a magnitude one rung at a time, for as long as the reference keeps up.

use crate::support::random::Random;

pub struct Ladder {
    /// How many rungs there are, or how many were climbed if the next proved too slow.
    rungs: usize,
    climbed: usize,
}

impl Ladder {
    pub fn new(rungs: usize) -> Self {
        Self { rungs, climbed: 0 }
    }

    pub fn is_climbing(&self) -> bool {
        self.climbed < self.rungs
    }

    /// Whether it has a rung that is not known to be too slow.
    pub fn is_open(&self) -> bool {
        self.rungs > 0
    }

    fn top(&self) -> Option<usize> {
        self.climbed.checked_sub(1)
    }

    /// Gives the next rung up. Once the climb is over, half of the draws are of the top one.
    pub fn next(&self, random: &mut Random) -> Option<usize> {
        match self.is_climbing() {
            true => Some(self.climbed),
            false => self.top().map(|top| if random.percent(50) { top } else { random.below(top + 1) }),
        }
    }

    pub fn note(&mut self, rung: usize, has_kept_up: bool) {
        match (self.is_climbing() && rung == self.climbed, has_kept_up) {
            (true, true) => self.climbed += 1,
            (true, false) => self.rungs = self.climbed,
            (false, _) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Key;

    #[test]
    fn no_rung_is_tried_above_one_that_was_too_slow() {
        let (mut ladder, random) = (Ladder::new(9), &mut Key::new("tests").stream(0));
        let rungs =
            Vec::from_iter((0..40).map(|_| ladder.next(random).inspect(|&rung| ladder.note(rung, rung < 3)).unwrap()));
        assert_eq!(rungs[..4], [0, 1, 2, 3]);
        assert!(rungs[4..].iter().all(|&rung| rung < 3) && rungs[4..].contains(&0));
    }
}
