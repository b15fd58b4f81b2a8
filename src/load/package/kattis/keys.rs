//! Lists every key of a Kattis package's settings, with its shape and what gridstress does with it.

use yaml_rust2::Yaml;

use super::settings::YamlSettings;
use crate::load::treatment::Treatment::{self, *};
use crate::load::treatment::{refusal, unknown_key};
use crate::load::yaml::scalar;
use crate::model::Result;
use Shape::*;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Value,
    /// A text, or a list of values.
    Words,
    Mapping,
    Any,
}

/// The keys of one file, or those under one of its keys.
pub struct Keys {
    parents: &'static [&'static str],
    rows: &'static [(&'static str, Shape, Treatment)],
}

pub const OF_PROBLEM: [Keys; 5] = [
    Keys {
        parents: &[],
        rows: &[
            ("problem_format_version uuid license rights_owner", Value, Honoured),
            ("type validation validator_flags languages", Words, Honoured),
            ("limits constants grading scoring", Mapping, Honoured),
            ("name author credits source", Any, Honoured),
            ("version source_url embargo_until keywords libraries allow_file_writing", Any, WithoutBearing),
        ],
    },
    Keys {
        parents: &["limits"],
        rows: &[
            (
                "time_limit time_multiplier time_resolution memory output code validation_time validation_passes",
                Value,
                Honoured,
            ),
            ("time_multipliers", Mapping, Honoured),
            (
                "time_safety_margin compilation_time compilation_memory validation_memory validation_output",
                Value,
                WithoutBearing,
            ),
        ],
    },
    Keys {
        parents: &["limits", "time_multipliers"],
        rows: &[("ac_to_time_limit", Value, Honoured), ("time_limit_to_tle", Value, WithoutBearing)],
    },
    Keys { parents: &["grading"], rows: OF_GRADING },
    Keys { parents: &["scoring"], rows: OF_GRADING },
];

const OF_GRADING: &[(&str, Shape, Treatment)] = &[
    ("objective range", Value, Honoured),
    ("show_test_data_groups", Value, WithoutBearing),
    ("accept_score reject_score on_reject", Any, Refused("the scoring is stated in an outdated place")),
];

pub const OF_A_SUBMISSION: Keys = Keys {
    parents: &[],
    rows: &[
        ("language entrypoint use_for_time_limit", Value, Honoured),
        ("permitted required score", Words, Honoured),
        ("authors model_solution message", Any, WithoutBearing),
    ],
};

pub const OF_TESTS: Keys = Keys {
    parents: &[],
    rows: &[
        ("on_reject grading accept_score reject_score max_score score_aggregation", Value, Honoured),
        ("range grader_flags require_pass output_validator_args", Words, Honoured),
        ("output_validator_flags input_validator_flags input_validator_args", Any, Honoured),
        ("full_feedback hint description input_visualizer_args output_visualizer_args", Any, WithoutBearing),
        ("args", Any, Refused("the submission gets arguments")),
        ("static_validation_score static_validator_args", Any, Refused("the group has a static validator")),
    ],
};

impl Shape {
    /// Says what a value of this shape is, unless `node` is one.
    fn unmet_by(self, node: &Yaml) -> Option<&'static str> {
        let is_value = |node: &Yaml| !node.is_hash() && !node.is_array();
        match self {
            _ if node.is_null() => None,
            Value if !is_value(node) => Some("one value"),
            Words if !is_value(node) && !node.as_vec().is_some_and(|all| all.iter().all(is_value)) => {
                Some("words, or a list of them")
            }
            Mapping if !node.is_hash() => Some("indented lines of the form `key: value`, with a space after the colon"),
            _ => None,
        }
    }
}

impl Keys {
    fn all(&self) -> impl Iterator<Item = (&'static str, Shape, Treatment)> {
        self.rows.iter().flat_map(|&(keys, shape, treatment)| keys.split(' ').map(move |key| (key, shape, treatment)))
    }

    /// Fails on a key that is unknown, refused or of the wrong shape, since it may bear on a verdict.
    pub fn check(&self, settings: &YamlSettings) -> Result<()> {
        let entries: Vec<(String, &Yaml)> = match self.parents {
            [] => settings.entries.iter().map(|(key, node)| (key.clone(), node)).collect(),
            parents => {
                let mapping = settings.get(parents).and_then(Yaml::as_hash).into_iter().flatten();
                mapping.map(|(key, node)| (scalar(key), node)).collect()
            }
        };
        entries.into_iter().try_for_each(|(key, node)| self.check_one(settings, &key, node))
    }

    pub fn has(&self, key: &str) -> bool {
        self.all().any(|(known, ..)| known == key)
    }

    pub fn check_one(&self, settings: &YamlSettings, key: &str, node: &Yaml) -> Result<()> {
        let is_empty = node.is_null() || node.as_vec().is_some_and(Vec::is_empty) || node.as_str() == Some("");
        let fault = match self.all().find(|(known, ..)| *known == key) {
            None => Some(unknown_key(key, self.all().map(|(known, ..)| known))),
            Some((_, _, Refused(need))) => (!is_empty).then(|| refusal(need)),
            Some((_, shape, _)) => shape.unmet_by(node).map(|wanted| format!("`{key}` takes {wanted}")),
        };
        fault.map_or(Ok(()), |message| Err(settings.fault(key, message)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::treatment::require_in_manual;

    #[test]
    fn the_manual_has_this_table() {
        let of_problem = OF_PROBLEM.iter().map(|keys| ("`problem.yaml`", keys));
        for (file, keys) in of_problem.chain([("A group or a test", &OF_TESTS), ("A submission", &OF_A_SUBMISSION)]) {
            let place = keys.parents.last().map_or(file.to_owned(), |parent| format!("`{parent}`"));
            require_in_manual(&place, keys.all().map(|(key, _, treatment)| (key, treatment)));
        }
    }
}
