//! Reads, edits and writes the YAML files of an export.

use yaml_rust2::yaml::Hash;
use yaml_rust2::{Yaml, YamlEmitter, YamlLoader};

use super::Tree;
use crate::model::Result;

pub fn mapping(tree: &Tree, path: &str) -> Result<Hash> {
    let documents = YamlLoader::load_from_str(&tree.text(path)?).map_err(|error| usage!("{path}: {error}"))?;
    Ok(documents.into_iter().filter_map(Yaml::into_hash).flatten().collect())
}

pub fn emitted(mapping: Hash) -> String {
    let mut text = String::new();
    YamlEmitter::new(&mut text).dump(&Yaml::Hash(mapping)).expect("a string takes all that is written");
    format!("{}\n", text.trim_start_matches("---\n"))
}

pub fn text(text: &str) -> Yaml {
    Yaml::String(text.to_owned())
}

/// Quotes a text for YAML. It uses JSON's quoting, since a JSON string is a YAML string too.
pub fn yaml_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Replaces a top-level key of a YAML text, and keeps all its other lines.
pub fn with_key(yaml: &str, key: &str, value: Option<&str>) -> String {
    let mut is_within = false;
    let others = yaml.lines().filter(|line| {
        // A blank line or a comment does not end a key's value.
        if line.is_empty() || line.starts_with('#') {
            return true;
        }
        is_within =
            line.split(':').next().map(str::trim_end) == Some(key) || is_within && line.starts_with([' ', '\t']);
        !is_within
    });
    others.map(|line| format!("{line}\n")).chain(value.map(|value| format!("{key}: {value}\n"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_replaced_with_all_its_lines() {
        let yaml = "# A comment\nrights_owner: >\n  A club\nlimits:\n  rights_owner: 1";
        assert_eq!(
            with_key(yaml, "rights_owner", Some("B")),
            "# A comment\nlimits:\n  rights_owner: 1\nrights_owner: B\n"
        );
        assert_eq!(with_key("limits:\n  code: 1\n\n# Why\n  memory: 2\na: 1", "limits", None), "\n# Why\na: 1\n");
        assert_eq!(with_key("license: cc0\r\n", "license", None), "");
    }
}
