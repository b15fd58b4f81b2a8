//! Reads a source file as its author saved it, and prepares a copy of it for the compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::encoding::{as_script, text_of, to_utf8};
use super::parts::{Parts, SearchPaths, is_header};
use super::{folder, mentions};
use crate::model::Result;
use crate::runner::language::{Kind, Language};
use crate::runner::libraries::Libraries;
use crate::support::files;

#[derive(Clone, Default)]
pub struct Source {
    /// The file name of the copy that the compiler sees, such as `Main.cpp`.
    pub name: String,
    pub authors_name: String,
    pub bytes: Vec<u8>,
    /// The program's other files, such as headers or modules, by their paths relative to the main file's copy.
    pub headers: BTreeMap<PathBuf, Vec<u8>>,
    /// The paths in `headers` that are passed to the compiler as further translation units.
    pub(super) units: Vec<PathBuf>,
    /// The program was given as a folder, so `units` is certain and was not guessed from the source's references.
    pub(super) is_folder: bool,
    /// Whether the program finds those of `headers` that are no code in its working folder.
    pub has_data_files: bool,
    /// The canonical paths of the originals of `headers`.
    pub origins: BTreeSet<PathBuf>,
    pub(super) libraries: Libraries,
    /// If this is set, no other dialect of the language is tried.
    pub dialect: Option<String>,
    pub notes: Vec<String>,
}

impl Source {
    /// Reads the source file at `path`, or the program that the folder at `path` holds.
    pub fn read(path: &Path, language: &Language, include: &[PathBuf]) -> Result<Self> {
        Self::read_within(path, language, SearchPaths { include, ..SearchPaths::default() })
    }

    pub fn read_within(path: &Path, language: &Language, reach: SearchPaths<'_>) -> Result<Self> {
        Self::read_from(path, None, language, reach)
    }

    /// Acts as `read_within`. A folder's program starts at `main`, if that is given.
    pub fn read_from(path: &Path, main: Option<&Path>, language: &Language, reach: SearchPaths<'_>) -> Result<Self> {
        let kept_name = main.filter(|_| path.is_dir() && folder::keeps_layout(main, language));
        let (main, given) =
            if path.is_dir() { folder::read(path, main, language)? } else { (path.to_owned(), Parts::default()) };
        let read = files::read(&main)?;
        let (bytes, encoding) = if language.kind == Kind::Scripts { (as_script(read), None) } else { to_utf8(read) };
        let extension = main.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let mut source = Self::of_text(bytes, language, extension);
        source.authors_name = main.file_name().unwrap_or_default().to_string_lossy().into_owned();
        source.notes.extend(encoding.map(|encoding| format!("is saved as {encoding}; a judge may take only UTF-8")));
        source.libraries =
            Libraries::of(language, path, reach.hidden.iter().map(PathBuf::as_path).chain(reach.problem));
        source.is_folder = path.is_dir();
        if let Some(name) = kept_name.map(|name| name.to_string_lossy().into_owned()) {
            return Ok(Self {
                authors_name: name.clone(),
                name,
                headers: given.files,
                origins: given.origins,
                ..source
            });
        }
        let include = [reach.include, &source.libraries.searched].concat();
        let parts =
            given.with_those_named(&main, &source.bytes, language, SearchPaths { include: &include, ..reach })?;
        Parts { files: source.headers, units: source.units, origins: source.origins } = parts;
        if language.kind == Kind::Scripts {
            source.name = source.authors_name.clone();
        }
        while source.headers.keys().any(|other| other.as_os_str().eq_ignore_ascii_case(&source.name)) {
            source.name.insert(source.stem().len(), '_');
        }
        Ok(source)
    }

    /// Reads a source file in whatever encoding it was saved.
    pub fn text_of(path: &Path) -> Option<String> {
        text_of(path)
    }

    /// Whether the file could be a program by itself.
    pub fn can_start(path: &Path, language: &Language) -> bool {
        folder::can_start(path, language)
    }

    /// Whether the file does something by itself, and is more than a library.
    pub fn acts_alone(path: &Path, language: &Language) -> bool {
        text_of(path)
            .is_none_or(|text| mentions::has_entry(language, &text).unwrap_or_else(|| mentions::is_script(&text)))
    }

    pub fn of_text(bytes: Vec<u8>, language: &Language, extension: Option<String>) -> Self {
        let known = extension.filter(|extension| language.extensions.contains(extension));
        let extension = known.or_else(|| language.extensions.first().cloned()).unwrap_or_else(|| "txt".to_owned());
        // The copy is called `Main`, since the author's name could hide a standard module. Java is the exception, as
        // javac needs the public class's name.
        let class = (language.kind == Kind::Java).then(|| public_class(&String::from_utf8_lossy(&bytes))).flatten();
        let name = format!("{}.{extension}", class.as_deref().unwrap_or("Main"));
        Self { authors_name: name.clone(), name, bytes, ..Self::default() }
    }

    /// Gives the files that the program finds in its working folder, by their paths there.
    pub fn data_files(&self, language: &Language) -> Vec<(String, Vec<u8>)> {
        let is_data = |path: &Path| !language.has_extension_of(path) && !is_header(path) && !path.starts_with("..");
        let data = self.headers.iter().filter(|(path, _)| self.has_data_files && is_data(path));
        data.map(|(path, bytes)| (path.to_string_lossy().into_owned(), bytes.clone())).collect()
    }

    pub fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem)
    }

    pub fn in_authors_terms(&self, words: &str) -> String {
        words.replace(&self.name, &self.authors_name)
    }

    /// Returns a superset of the source's string literals: it also holds the text that follows a closing quotation
    /// mark.
    pub fn quoted(&self) -> BTreeSet<String> {
        let text = String::from_utf8_lossy(&self.bytes);
        mentions::quoted(&text).map(|piece| piece.replace("\\\\", "\\")).collect()
    }
}

/// Returns the name of the public top-level type of a Java text. Comments and literals are skipped.
fn public_class(text: &str) -> Option<String> {
    let is_name = |character: char| {
        character.is_alphanumeric() || "_$".contains(character) || !character.is_ascii() && !character.is_whitespace()
    };
    let code = mentions::bare_code(text);
    let (mut rest, mut depth): (&str, usize) = (&code, 0);
    let (mut is_public, mut names_type) = (false, false);
    while let Some(first) = rest.chars().next() {
        // A token is a whole name, or else a single character.
        let length = rest.find(|character| !is_name(character)).unwrap_or(rest.len()).max(first.len_utf8());
        let token: &str;
        (token, rest) = rest.split_at(length);
        match token {
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            _ if depth > 0 || !is_name(first) => {}
            _ if names_type => return Some(token.to_owned()),
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record" => names_type = is_public,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_is_found_past_comments_literals_and_helpers() {
        let text = r#"// public class A
            /* public class B */ class Helper { char c = '}'; String s = "\"} public class C"; public class D {} }
            @SuppressWarnings({"all"}) public final class 공주_1<T> {}"#;
        assert_eq!(public_class(text).as_deref(), Some("공주_1"));
        let text_block = "class A { String s = \"\"\"\n\\\"\"\"\n} public class B {\n\"\"\"; } public class C {}";
        assert_eq!(public_class(text_block).as_deref(), Some("C"));
        assert_eq!(public_class("class Main { public static class Inner {} }"), None);
    }
}
