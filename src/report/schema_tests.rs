//! Checks that the published JSON schema names every field and value of the record, and no other.

use std::collections::BTreeSet;

use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Visitor};
use serde_json::{Value, json};

use crate::model::*;

/// A deserializer that only records the field or variant names that serde derives for a type. It also sees fields that
/// are left out when empty.
struct Names<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for Names<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("only the names are wanted"))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, names: &'static [&str], to: V) -> Result<V::Value, Error> {
        *self.0 = names;
        self.deserialize_any(to)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, names: &'static [&str], to: V) -> Result<V::Value, Error> {
        self.deserialize_struct("", names, to)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map identifier ignored_any
    }
}

fn derived<T: DeserializeOwned>() -> BTreeSet<&'static str> {
    let mut names: &[&str] = &[];
    assert!(T::deserialize(Names(&mut names)).is_err());
    names.iter().copied().collect()
}

fn published(definition: &Value) -> BTreeSet<&str> {
    match definition["enum"].as_array() {
        Some(values) => values.iter().map(|value| value.as_str().unwrap()).collect(),
        None => definition["properties"].as_object().unwrap().keys().map(String::as_str).collect(),
    }
}

fn schema() -> Value {
    serde_json::from_str(include_str!("../../docs/report.schema.json")).unwrap()
}

#[test]
fn the_schema_and_the_record_have_the_same_names() {
    let schema = schema();
    assert_eq!(published(&schema), derived::<Report>());
    assert_eq!(schema["properties"]["schema"]["const"], SCHEMA);
    for (name, names) in [
        ("verdict", derived::<Verdict>()),
        ("sketch", derived::<Sketch>()),
        ("sketched_edge", derived::<SketchedEdge>()),
        ("search", derived::<SearchSettings>()),
        ("result", derived::<SolutionResult>()),
        ("site", derived::<Site>()),
        ("student", derived::<Student>()),
        ("resources", derived::<Resources>()),
        ("test", derived::<TestResult>()),
        ("subtask", derived::<SubtaskResult>()),
        ("grade", derived::<Grade>()),
        ("score", derived::<Score>()),
        ("compared", derived::<Compared>()),
        ("magnitude", derived::<Magnitude>()),
        ("coverage", derived::<Coverage>()),
        ("failure", derived::<Failure>()),
        ("growth", derived::<Growth>()),
        ("growth_point", derived::<GrowthPoint>()),
        ("minimality", derived::<Minimality>()),
        ("comparison", derived::<Comparison>()),
        ("difference", derived::<Difference>()),
        ("drawing", derived::<Drawing>()),
        ("tone", derived::<Tone>()),
        ("problem_origin", derived::<ProblemOrigin>()),
        ("repro", derived::<Repro>()),
    ] {
        assert_eq!(published(&schema["$defs"][name]), names, "{name}");
    }
}

/// Serde lists no names for a tagged enum, and a legend's type is private, so these are checked through sample values.
#[test]
fn the_schema_has_the_names_of_an_origin_and_a_legend() {
    let schema = schema();
    let settings = RunSettings { needs_output_file: true, ..RunSettings::default() };
    let source = Origin::Source { path: "a".into(), language: "c".into(), settings };
    let drawing = Drawing::new(&[vec!['#']], &[("#", "wall", Tone::Solid)], String::new());
    for (name, sample) in [("origin", json!(source)), ("legend_entry", json!(drawing.legend[0]))] {
        let names: BTreeSet<&str> = sample.as_object().unwrap().keys().map(String::as_str).collect();
        assert_eq!(published(&schema["$defs"][name]), names, "{name}");
    }
    let origins = [Origin::Solver, source, Origin::Command { settings: RunSettings::default() }];
    let kinds = origins.map(|origin| json!(origin)["kind"].clone());
    assert_eq!(schema["$defs"]["origin"]["properties"]["kind"]["enum"], json!(kinds));
}
