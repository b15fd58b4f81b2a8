//! Reads a package's YAML files, and fills in the `{{constants}}` that they and its programs may use.

use std::path::{Path, PathBuf};

use yaml_rust2::Yaml;

use crate::load::package::Root;
use crate::load::yaml::{self, scalar};
use crate::model::{Error, Result};
use crate::problem::ProgramFile;
use crate::support::files::{self, Staging};

const MAX_CONSTANT_LENGTH: usize = 200;

/// The contents of one YAML file. A missing file is read as having no keys.
#[derive(Default)]
pub struct YamlSettings {
    shown: String,
    text: String,
    pub entries: Vec<(String, Yaml)>,
}

impl YamlSettings {
    pub fn read(root: &Root, path: &Path, constants: &Constants) -> Result<Self> {
        let text = if path.is_file() { constants.fill(&root.text(path)?) } else { String::new() };
        let shown = root.shown(path);
        Ok(Self { entries: yaml::entries(&text).map_err(|error| error.in_file(&shown))?, shown, text })
    }

    /// Looks up a nested value, with one key for each level. A null counts as absent.
    pub fn get(&self, keys: &[&str]) -> Option<&Yaml> {
        let top = self.entries.iter().find(|(key, _)| key == keys[0]).map(|(_, value)| value)?;
        Some(keys[1..].iter().fold(top, |node, key| &node[*key])).filter(|node| !node.is_badvalue() && !node.is_null())
    }

    pub fn words(&self, key: &str) -> Vec<String> {
        self.get(&[key]).map(yaml::words).unwrap_or_default()
    }

    pub fn number(&self, keys: &[&str], min: f64, max: f64) -> Result<Option<f64>> {
        let Some(text) = self.get(keys).map(scalar) else { return Ok(None) };
        let (key, number) = (keys[keys.len() - 1], text.parse().ok().filter(|number| (min..=max).contains(number)));
        let message = format!("`{key}` takes a number from {min} to {max}, and not `{text}`");
        number.map(Some).ok_or_else(|| self.fault(key, message))
    }

    /// Gives a key's value, which must be one of these words if it is there.
    pub fn choice(&self, key: &str, words: &[&'static str]) -> Result<Option<&'static str>> {
        let Some(value) = self.get(&[key]).map(scalar) else { return Ok(None) };
        let known = words.iter().copied().find(|word| word.eq_ignore_ascii_case(&value));
        known
            .map(Some)
            .ok_or_else(|| self.fault(key, format!("`{key}` takes {}, and not `{value}`", words.join(" or "))))
    }

    /// Whether the settings come from a file. Only those of a group may not.
    pub fn exists(&self) -> bool {
        !self.shown.is_empty()
    }

    pub fn fault(&self, key: &str, message: impl Into<String>) -> Error {
        yaml::error_at(&self.text, key, message).in_file(&self.shown)
    }
}

#[derive(Default)]
pub struct Constants {
    /// The value of each constant, keyed by the name that stands between the double braces.
    values: std::collections::HashMap<String, String>,
    /// The temporary folders that hold copies of programs with their constants filled in.
    pub copies: Vec<Staging>,
}

impl Constants {
    pub fn of(problem: &YamlSettings) -> Result<Self> {
        let mut constants = Self::default();
        for (name, value) in problem.get(&["constants"]).and_then(Yaml::as_hash).into_iter().flatten() {
            let (name, plain) = (scalar(name), if value.is_hash() { &value["value"] } else { value });
            let variants = value.as_hash().into_iter().flatten();
            let variants = variants.map(|(variant, text)| (format!("{name}.{}", scalar(variant)), text));
            for (key, value) in variants.chain([(name.clone(), plain), (format!("{name}.value"), plain)]) {
                if scalar(value).len() > MAX_CONSTANT_LENGTH {
                    return Err(
                        problem.fault(&name, format!("a constant has at most {MAX_CONSTANT_LENGTH} characters"))
                    );
                }
                constants.values.insert(key, scalar(value));
            }
        }
        Ok(constants)
    }

    fn fill(&self, text: &str) -> String {
        let mut pieces = text.split("{{");
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |filled, piece| {
            // A third brace, as in `{{{n}}}`, belongs to the program.
            let (brace, inner) = piece.strip_prefix('{').map_or(("", piece), |inner| ("{", inner));
            match inner.split_once("}}").and_then(|(name, rest)| Some((self.values.get(name)?, rest))) {
                Some((value, rest)) => filled + brace + value + rest,
                None => filled + "{{" + piece,
            }
        })
    }

    /// If the program uses a constant, this returns a copy of it with the values filled in.
    pub fn fill_program(&mut self, program: ProgramFile) -> Result<ProgramFile> {
        if self.values.is_empty() {
            return Ok(program);
        }
        let paths = if program.path.is_dir() { files::files_under(&program.path)? } else { vec![program.path.clone()] };
        let filled = |path: &PathBuf| {
            let text = String::from_utf8(files::read(path).ok()?).ok()?;
            Some(self.fill(&text)).filter(|filled| *filled != text)
        };
        if paths.iter().all(|path| filled(path).is_none()) {
            return Ok(program);
        }
        let folder = files::staging_folder(&std::env::temp_dir().join("program"))?;
        for path in &paths {
            let copy = folder.path().join(path.strip_prefix(files::parent_of(&program.path)).unwrap_or(path));
            fs_err::create_dir_all(files::parent_of(&copy))?;
            fs_err::write(copy, filled(path).map_or_else(|| files::read(path), |text| Ok(text.into()))?)?;
        }
        let path = folder.path().join(files::name_of(&program.path));
        self.copies.push(folder);
        Ok(ProgramFile { path, ..program })
    }
}
