//! Lists every key of a Kattis package's settings, with its shape and what gridstress does with it.

use yaml_rust2::Yaml;

use super::settings::YamlSettings;
use crate::load::yaml::scalar;
use crate::model::Result;
use Shape::*;
use Treatment::*;

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Value,
    /// A text, or a list of values.
    Words,
    Mapping,
    Any,
}

#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    Honoured,
    /// It says nothing of how a program that was built is judged.
    WithoutBearing,
    /// The text says what the package would need.
    Refused(&'static str),
}

/// The keys of one file, or those under one of its keys.
pub struct Keys {
    parents: &'static [&'static str],
    rows: &'static [(&'static str, Shape, Treatment)],
}

pub const OF_PROBLEM: [Keys; 4] = [
    Keys {
        parents: &[],
        rows: &[
            ("problem_format_version uuid license rights_owner", Value, Honoured),
            ("type validation validator_flags", Words, Honoured),
            ("limits constants grading scoring", Mapping, Honoured),
            ("name author credits source", Any, Honoured),
            ("version source_url embargo_until keywords languages libraries allow_file_writing", Any, WithoutBearing),
        ],
    },
    Keys {
        parents: &["limits"],
        rows: &[
            ("time_limit time_multiplier time_resolution memory output", Value, Honoured),
            ("time_multipliers", Mapping, Honoured),
            ("time_safety_margin code compilation_time compilation_memory", Value, WithoutBearing),
            ("validation_time validation_memory validation_output validation_passes", Value, WithoutBearing),
        ],
    },
    Keys {
        parents: &["limits", "time_multipliers"],
        rows: &[("ac_to_time_limit", Value, Honoured), ("time_limit_to_tle", Value, WithoutBearing)],
    },
    Keys {
        parents: &["grading"],
        rows: &[
            ("objective show_test_data_groups range", Value, WithoutBearing),
            ("accept_score reject_score on_reject", Any, Refused("the scoring is stated in an outdated place")),
        ],
    },
];

pub const OF_TESTS: [Keys; 1] = [Keys {
    parents: &[],
    rows: &[
        ("on_reject grading accept_score reject_score max_score score_aggregation", Value, Honoured),
        ("grader_flags require_pass output_validator_flags output_validator_args", Words, Honoured),
        ("input_validator_flags input_validator_args", Any, Honoured),
        ("range full_feedback hint description input_visualizer_args output_visualizer_args", Any, WithoutBearing),
        ("args", Any, Refused("the submission gets arguments")),
        ("static_validation_score static_validator_args", Any, Refused("the group has a static validator")),
    ],
}];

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
        for (key, node) in entries {
            let is_empty = node.is_null() || node.as_vec().is_some_and(Vec::is_empty) || node.as_str() == Some("");
            let fault = match self.all().find(|(known, ..)| *known == key) {
                None => Some(self.unknown(&key)),
                Some((_, _, Refused(need))) => {
                    (!is_empty).then(|| format!("{need}, which gridstress cannot judge yet"))
                }
                Some((_, shape, _)) => shape.unmet_by(node).map(|wanted| format!("`{key}` takes {wanted}")),
            };
            fault.map_or(Ok(()), |message| Err(settings.fault(&key, message)))?;
        }
        Ok(())
    }

    fn unknown(&self, key: &str) -> String {
        let likeness = |other: &&str| strsim::jaro_winkler(&key.to_lowercase(), other);
        let nearest = self.all().map(|(known, ..)| known).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        match nearest.filter(|nearest| likeness(nearest) > 0.95) {
            Some(meant) => format!("there is no key `{key}`; did you mean `{meant}`?"),
            None => format!("`{key}` is no key here; move it, or turn it into a comment if no judge needs it"),
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn the_manual_has_this_table() {
        let row = |(file, keys): (&str, &Keys)| {
            let listed = |is_meant: fn(Treatment) -> bool| {
                keys.all().filter(|&(.., treatment)| is_meant(treatment)).map(|(key, ..)| format!("`{key}`")).join(", ")
            };
            let place = keys.parents.last().map_or(file.to_owned(), |parent| format!("`{parent}`"));
            let refused = listed(|it| matches!(it, Refused(_)));
            format!(
                "| {place} | {} | {} | {refused} |\n",
                listed(|it| it == Honoured),
                listed(|it| it == WithoutBearing)
            )
        };
        let of_problem = OF_PROBLEM.iter().map(|keys| ("`problem.yaml`", keys));
        let table = of_problem.chain([("A group or a test", &OF_TESTS[0])]).map(row).join("");
        let page = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/packages.md"));
        assert!(page.contains(&table), "docs/packages.md needs these rows:\n{table}");
    }
}
