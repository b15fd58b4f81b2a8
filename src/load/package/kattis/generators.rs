//! Compares a package's secret tests with those that BAPCtools' `generators.yaml` lists.

use yaml_rust2::Yaml;

use super::Reader;
use super::data::Data;
use super::settings::YamlSettings;
use crate::load::package::links::GENERATORS_LIST;
use crate::load::yaml::scalar;

/// An entry with one of these keys is a test. Any other mapping is a group.
const KEYS_OF_A_TEST: [&str; 7] = ["copy", "generate", "input", "count", "in", "ans", "interaction"];

/// Says how many tests are missing, if only some were generated. BAPCtools would make the others before it judges.
///
/// The fault of a list that cannot be read is given in the same way, so that it stops only the commands that need all
/// the tests.
pub fn ungenerated(reader: &Reader<'_>, data: &Data) -> Option<String> {
    let path = reader.root.real.join(GENERATORS_LIST);
    let settings = match YamlSettings::read(reader.root, &path, &reader.constants) {
        Ok(settings) => settings,
        Err(fault) => return Some(fault.to_string()),
    };
    let groups = settings.get(&["data"]).into_iter().flat_map(children);
    let listed: u64 = groups.filter(|(name, _)| scalar(name) == "secret").map(|(_, group)| tests_in(group)).sum();
    let found = data.tests.iter().filter(|test| test.name.starts_with("secret/")).count() as u64;
    let shown = reader.root.shown(&path);
    (1..listed).contains(&found).then(|| {
        format!("{shown} lists {listed} secret tests, but data/ has {found}; run `bt generate`, or shorten that list")
    })
}

/// The children of a group stand in a mapping, or in a list of mappings if they are numbered.
fn children(data: &Yaml) -> impl Iterator<Item = (&Yaml, &Yaml)> {
    data.as_vec().map_or(std::slice::from_ref(data), Vec::as_slice).iter().filter_map(Yaml::as_hash).flatten()
}

fn tests_in(group: &Yaml) -> u64 {
    let of_entry = |entry: &Yaml| match &entry["count"] {
        _ if entry.is_hash() && KEYS_OF_A_TEST.iter().all(|key| entry[*key].is_badvalue()) => tests_in(entry),
        Yaml::Integer(count) => count.unsigned_abs(),
        Yaml::Array(values) => values.len() as u64,
        Yaml::String(range) => length_of(range).unwrap_or(1),
        _ => 1,
    };
    children(&group["data"]).map(|(_, entry)| of_entry(entry)).fold(0, u64::saturating_add)
}

/// Counts the numbers in a range such as `-4..=5`.
fn length_of(range: &str) -> Option<u64> {
    let (first, last) = range.split_once("..=")?;
    Some(u64::from(first.parse::<i32>().ok()?.abs_diff(last.parse().ok()?)) + 1)
}

#[cfg(test)]
mod tests {
    use yaml_rust2::YamlLoader;

    use super::*;

    #[test]
    fn tests_are_counted_in_every_group_and_spelling() {
        for (text, count) in [
            ("data: {a: gen 1, b: null, c: {in: '1'}}", 3),
            ("data: [{a: gen 1}, {a: {generate: gen, count: 4}}, {empty: {include: [a]}}]", 5),
            ("data: {group: {data: [{a: {count: [2, 9]}}, {b: {count: -1..=1}}]}}", 5),
            ("data: null", 0),
        ] {
            assert_eq!(tests_in(&YamlLoader::load_from_str(text).unwrap()[0]), count, "{text}");
        }
    }
}
