//! Reads a versioned TOML file, and reports its mistakes with their line and a suggestion.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::model::{Error, InputError, Result};
use crate::problem::Problem;
use crate::support::files;

#[derive(Clone, Debug)]
pub struct TomlFile {
    pub name: String,
    pub text: String,
}

/// A table of a TOML file, with the byte offset at which it starts.
pub struct Table<'a> {
    file: &'a TomlFile,
    pub start: usize,
    entries: DeTable<'a>,
}

impl TomlFile {
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let text = files::decode(bytes).map_err(|error| error.in_file(name))?;
        Ok(Self { name: name.to_owned(), text })
    }

    /// Parses a file about `problem`. Its version comes first, so that a newer file is never blamed for its other keys.
    pub fn parse(&self, newest: u64, problem: &Problem) -> Result<Table<'_>> {
        let entries = DeTable::parse(&self.text).map_err(|error| self.syntax_error(&error))?.into_inner();
        let top = Table { file: self, start: 0, entries };
        let missing = |line: String| self.error_at(0, format!("add `{line}` at the top of the file"));
        let version = top.number("version")?.ok_or_else(|| missing(format!("version = {newest}")))?;
        if !(1..=newest).contains(version.get_ref()) {
            let message = format!(
                "this release reads format version {newest}, not {}; a later version needs a later gridstress",
                version.get_ref()
            );
            return Err(self.error_at(version.span().start, message));
        }
        let named = top.text("problem")?.ok_or_else(|| missing(format!("problem = {}", quoted(&problem.label))))?;
        if !problem.is_called(named.get_ref()) {
            let message = format!("this file is for `{}`, but the command names `{}`", named.get_ref(), problem.label);
            return Err(self.error_at(named.span().start, message));
        }
        Ok(top)
    }

    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> Error {
        self.locate(offset, message).in_file(&self.name)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.locate(offset, "").line
    }

    fn locate(&self, offset: usize, message: impl Into<String>) -> InputError {
        InputError::after(&self.text[..self.text.floor_char_boundary(offset)], message)
    }

    pub fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        let line = self.text.lines().nth(self.line_at(offset) - 1).unwrap_or_default();
        let advice = if line.contains(['“', '”', '‘', '’']) {
            "; replace the curly quotes with straight ones"
        } else if line.contains(|character: char| character.is_whitespace() && !character.is_ascii()) {
            "; replace the line's special spaces with ordinary ones"
        } else {
            ""
        };
        self.error_at(offset, format!("{}{advice}", error.message()))
    }
}

impl<'a> Table<'a> {
    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        let Some(key) = self.entries.keys().find(|key| !known.contains(&&**key.get_ref())) else { return Ok(()) };
        Err(self.file.error_at(key.span().start, Error::unknown("key", key.get_ref(), known.to_vec()).to_string()))
    }

    pub fn text(&self, key: &str) -> Result<Option<Spanned<String>>> {
        self.get(key, "text in quotes", |value| Some(value.as_str()?.to_owned()))
    }

    pub fn number(&self, key: &str) -> Result<Option<Spanned<u64>>> {
        let read =
            |value: &DeValue<'_>| value.as_integer().and_then(|it| u64::from_str_radix(it.as_str(), it.radix()).ok());
        self.get(key, "a whole number from 0, without quotes", read)
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        Ok(self.get(key, "true or false, without quotes", DeValue::as_bool)?.is_some_and(Spanned::into_inner))
    }

    pub fn texts(&self, key: &str) -> Result<Vec<Spanned<String>>> {
        let read = |item: &Spanned<DeValue<'_>>| Some(Spanned::new(item.span(), item.get_ref().as_str()?.to_owned()));
        let list =
            self.get(key, "a list of texts, in square brackets", |value| value.as_array()?.iter().map(read).collect());
        Ok(list?.map(Spanned::into_inner).unwrap_or_default())
    }

    pub fn tables(&self, key: &str) -> Result<Vec<Self>> {
        let read = |item: &Spanned<DeValue<'a>>| {
            Some(Self { file: self.file, start: item.span().start, entries: item.get_ref().as_table()?.clone() })
        };
        let form = format!("tables that open with `[[{key}]]`, in double brackets");
        let list = self.get(key, &form, |value| value.as_array()?.iter().map(read).collect());
        Ok(list?.map(Spanned::into_inner).unwrap_or_default())
    }

    fn get<T>(&self, key: &str, form: &str, read: impl Fn(&DeValue<'a>) -> Option<T>) -> Result<Option<Spanned<T>>> {
        let Some(value) = self.entries.get(key) else { return Ok(None) };
        let found = read(value.get_ref()).map(|found| Some(Spanned::new(value.span(), found)));
        found.ok_or_else(|| self.file.error_at(value.span().start, format!("`{key}` takes {form}")))
    }
}

pub fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}
