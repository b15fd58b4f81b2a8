//! What the user asked of every program in a run.

use super::job::{DataFiles, can_supply};
use crate::model::{Limits, RunSettings};

#[derive(Clone, Default)]
pub struct Options {
    /// The choices that can change a verdict, which a report keeps.
    pub settings: RunSettings,
    /// Command lines to test, in addition to the source files.
    pub commands: Vec<String>,
    /// The language of the sources, if it is not to be taken from their extensions.
    pub language: Option<String>,
    /// Whether every run gets a new process, with no warm runner.
    pub cold: bool,
    pub unconfined: bool,
}

impl Options {
    /// Takes a saved run's settings wherever the user gave none. They are checked, since a report may come from anyone.
    pub fn over(mut self, saved: &RunSettings) -> Self {
        let (ours, saved) = (&mut self.settings, saved.clone());
        let time = saved.time_limit_seconds.and_then(Limits::saved_time);
        ours.time_limit_seconds = ours.time_limit_seconds.or(time.map(|time| time.as_secs_f64()));
        ours.memory_limit_bytes = ours.memory_limit_bytes.or(saved.memory_limit_bytes);
        ours.sanitize |= saved.sanitize;
        let given = ours.input_files.clone();
        ours.input_files.extend(saved.input_files.into_iter().filter(|name| can_supply(name) && !given.contains(name)));
        ours.output_file = ours.output_file.take().or(saved.output_file.filter(|name| can_supply(name)));
        ours.needs_output_file |= saved.needs_output_file;
        ours.include.extend(saved.include.into_iter().filter(|folder| folder.is_dir()));
        self
    }

    pub fn data_files(&self) -> DataFiles {
        let RunSettings { input_files, output_file, needs_output_file, .. } = self.settings.clone();
        DataFiles { inputs: input_files, output: output_file, needs_output: needs_output_file, collected: None }
    }
}
