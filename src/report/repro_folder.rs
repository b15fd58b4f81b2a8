//! Reads and writes a repro's folder, which holds a failing input and all that is needed to replay it.

use std::borrow::Cow;
use std::io;
use std::path::Path;

use super::json::{json, read_record};
use super::note;
use crate::model::{Finding, Origin, Repro, Result, SolutionResult};
use crate::support::files;

pub const RECORD: &str = "repro.json";
pub const INPUT: &str = "repro.in";
pub const EXPECTED: &str = "expected.out";
/// The subfolder of a repro that holds a copy of the program's source as it was when it failed.
pub const SOURCE_COPY: &str = "source";
const DIALOGUE: &str = "dialogue.txt";
const BESIDE_INPUT: [&str; 4] = [EXPECTED, "actual.out", "original.in", "note.txt"];

pub struct ReproFolder<'a> {
    pub record: Repro,
    pub input: Cow<'a, [u8]>,
    /// The contents of the repro's other files, by their paths within its folder.
    others: Vec<(String, Cow<'a, [u8]>)>,
}

impl<'a> ReproFolder<'a> {
    pub fn new(result: &SolutionResult, finding: &'a Finding) -> Self {
        let Finding { failure, input, original, expected, actual, dialogue } = finding;
        let record = Repro::of(result, failure);
        let note = note::render(&record, result.label(), input).into_bytes();
        let contents = [expected.into(), actual.into(), original.into(), note.into()];
        let mut others: Vec<(String, Cow<'a, [u8]>)> =
            BESIDE_INPUT.map(String::from).into_iter().zip(contents).collect();
        others.extend(dialogue.as_ref().map(|text| (DIALOGUE.to_owned(), text.into())));
        if let Origin::Source { path, .. } = &record.origin
            && let (Some(name), Ok(source)) = (path.file_name(), files::read(path))
        {
            others.push((format!("{SOURCE_COPY}/{}", name.to_string_lossy()), source.into()));
        }
        Self { record, input: input.into(), others }
    }

    /// Reads the repro in the subfolder `name` of a report. No file outside the report's folder is read.
    pub fn read(report_folder: &Path, name: &str) -> Result<Self> {
        let within = |file: &str| files::file_within(report_folder, &format!("{name}/{file}"));
        let record: Repro = read_record(&within(RECORD)?)?;
        let dialogue = record.failure.dialogue.as_ref().map(|_| DIALOGUE.to_owned());
        let sources = report_folder.join(name).join(SOURCE_COPY).read_dir().into_iter().flatten().flatten();
        let sources = sources.map(|entry| format!("{SOURCE_COPY}/{}", entry.file_name().to_string_lossy()));
        let mut others = Vec::new();
        for file in BESIDE_INPUT.map(String::from).into_iter().chain(dialogue).chain(sources) {
            let bytes = files::read_large(&within(&file)?)?;
            others.push((file, bytes.into()));
        }
        Ok(Self { record, input: files::read_large(&within(INPUT)?)?.into(), others })
    }

    /// Writes the folder atomically, and replaces any earlier version of it.
    pub(super) fn write(&self, destination: &Path) -> io::Result<()> {
        let write = || {
            let staged = files::staging_folder(destination)?;
            let record = json(&self.record)?.into();
            let others = self.others.iter().map(|(name, bytes)| (name.as_str(), bytes));
            for (name, bytes) in [(INPUT, &self.input), (RECORD, &record)].into_iter().chain(others) {
                let path = staged.path().join(name);
                std::fs::create_dir_all(files::parent_of(&path))?;
                std::fs::write(path, bytes)?;
            }
            files::replace_folder(staged, destination)
        };
        write().map_err(|error| files::cannot_write(destination, &error))
    }
}
