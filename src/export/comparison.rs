//! Decides how a judge is to check outputs: with its built-in comparison, or with a checker that we supply.

use super::{Package, ProgramFiles, adapt};
use crate::model::{Comparison, PackageFlags, Result};

impl Package {
    /// Returns the comparison to export. `SpacedLines` is simplified to `Tokens` if it makes no difference on any test.
    pub(super) fn comparison_in_effect(&self) -> Result<Comparison> {
        if self.comparison != Comparison::SpacedLines {
            return Ok(self.comparison);
        }
        let is_spaced = self.tolerance.is_none() && self.has_answer(Comparison::is_spaced)?;
        Ok(if is_spaced { Comparison::SpacedLines } else { Comparison::Tokens })
    }

    pub(super) fn has_answer(&self, fits: impl Fn(&[u8]) -> bool) -> Result<bool> {
        for test in self.tests() {
            if fits(&test.answer.bytes()?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Returns the flags for the default output validator of a problem package.
    pub(super) fn validator_flags(&self) -> Vec<String> {
        let PackageFlags { minds_spacing, absolute, relative } = self.flags;
        let mut words = Vec::new();
        if self.comparison != Comparison::IgnoreCase {
            words.push("case_sensitive".to_owned());
        }
        if minds_spacing {
            words.push("space_change_sensitive".to_owned());
        }
        for (kind, tolerance) in [("absolute", absolute), ("relative", relative)] {
            if let Some(error) = tolerance {
                words.extend([format!("float_{kind}_tolerance"), format!("{error:e}")]);
            }
        }
        words
    }

    /// Returns the checker that a problem package needs, or `None` if the default one will do. Its flags cannot express
    /// our tolerance or spacing rules, since they also apply between integers and at the ends of lines.
    pub(super) fn output_validator(&self) -> Result<Option<ProgramFiles>> {
        if self.checker.is_some() {
            return Ok(self.checker.clone());
        }
        match self.comparison_in_effect()? {
            Comparison::Tokens | Comparison::IgnoreCase if self.tolerance.is_none() => Ok(None),
            comparison => adapt::checker(ProgramFiles::new("checker.py", script(comparison, self.tolerance))).map(Some),
        }
    }
}

/// Returns a Python checker that compares outputs as `Comparison::agree` does.
pub fn script(comparison: Comparison, tolerance: Option<f64>) -> String {
    let script = include_str!("compare.py");
    let switch_on = |switch: &str| script.replace(&format!("{switch} = False"), &format!("{switch} = True"));
    let script = match comparison {
        Comparison::Tokens => script.to_owned(),
        Comparison::IgnoreCase => switch_on("IGNORES_CASE"),
        Comparison::Lines => switch_on("BY_LINES"),
        Comparison::SpacedLines => switch_on("BY_LINES_IF_SPACED"),
    };
    script.replace("TOLERANCE = -1.0", &format!("TOLERANCE = {:e}", tolerance.unwrap_or(-1.0)))
}
