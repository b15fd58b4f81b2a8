//! How a problem's judge runs a solution.

use std::path::{Path, PathBuf};
use std::time::Duration;

use itertools::Itertools;

use crate::budgets::{Budgets, PROVISIONAL_TIME_LIMIT};
use crate::model::{Limits, Result};
use crate::runner::{self, BuildOptions, Executable, Judge, Language, Options, Refusal, RunConfig, Table};
use crate::support::cache::Cache;
use crate::support::files;

/// What the flags ask of a whole command. It is made once, and never changes.
#[derive(Clone, Default)]
pub struct Settings {
    pub options: Options,
    pub budgets: Budgets,
    pub cache: Cache,
}

#[derive(Clone)]
pub struct Conditions {
    /// The limits that the problem states. The time is ignored while `derivation` is set.
    pub stated: Limits,
    /// A program that prints more gets OLE.
    pub output_bytes: u64,
    /// Whether the limits are the same for every language, with no allowance for slow ones.
    pub is_exact: bool,
    pub prefers_pypy: bool,
    /// The user's flags, merged with the input and output file names that the problem prescribes.
    pub options: Options,
    /// The judge whose macros, stack and heap a program gets, if the problem is a package.
    pub judge: Option<Judge>,
    /// The only languages that the judge takes. With none, it takes all.
    pub languages: Vec<String>,
    /// The size of the largest submission that the judge takes, if the problem states one.
    pub code_bytes: Option<u64>,
    /// The files and folders that the judge adds to each solution, each with the name of its language or `default`.
    pub included: Vec<(String, PathBuf)>,
    /// How to derive the time limit. It is set only while that has yet to be done.
    pub derivation: Option<Derivation>,
    pub is_time_derived: bool,
}

/// The rule for deriving a time limit: a multiple of the slowest right solution's time, rounded up to a step.
#[derive(Clone)]
pub struct Derivation {
    pub factor: f64,
    pub step_seconds: f64,
}

impl Derivation {
    pub fn seconds_after(&self, slowest_seconds: f64) -> f64 {
        let steps = (slowest_seconds * self.factor / self.step_seconds).ceil().max(1.0);
        (steps * self.step_seconds * 1e6).round() / 1e6
    }
}

impl Default for Conditions {
    fn default() -> Self {
        let (stated, options, included) = Default::default();
        Self {
            stated,
            output_bytes: 64 << 20,
            is_exact: false,
            prefers_pypy: false,
            judge: None,
            languages: Vec::new(),
            code_bytes: None,
            options,
            included,
            derivation: None,
            is_time_derived: false,
        }
    }
}

impl Conditions {
    /// Applies the user's flags. If they give a time limit, none is derived.
    pub fn with_options(self, user: &Options) -> Self {
        let merged = Self { options: user.clone().over(&self.options.settings), ..self };
        match merged.options.settings.time_limit_seconds.and_then(Limits::saved_time) {
            Some(time) if merged.derivation.is_some() => merged.with_time_limit(time),
            _ => merged,
        }
    }

    pub fn with_time_limit(self, time: Duration) -> Self {
        Self { stated: Limits { time, ..self.stated }, derivation: None, is_time_derived: true, ..self }
    }

    /// The problem's own limits, before any flag or allowance for a language.
    pub fn limits(&self) -> Limits {
        let time = if self.derivation.is_some() { PROVISIONAL_TIME_LIMIT } else { self.stated.time };
        Limits { time, ..self.stated }
    }

    /// The time limit, unless gridstress derived it or stands in for it.
    pub fn stated_time(&self) -> Option<Duration> {
        (self.derivation.is_none() && !self.is_time_derived).then_some(self.stated.time)
    }

    /// The problem's limits with the allowance for a language, if its judge gives one.
    pub fn limits_for(&self, language: Option<&Language>) -> Limits {
        match language {
            Some(language) if !self.is_exact => language.allow(self.limits()),
            _ => self.limits(),
        }
    }

    /// Gives the limits and settings that a solution runs under. A limit that the user gave gets no language allowance.
    pub fn config_for(&self, language: Option<&Language>, is_sanitized: bool) -> RunConfig {
        let (allowed, asked) = (self.limits_for(language), &self.options.settings);
        let allowed = if is_sanitized { allowed.sanitized(10) } else { allowed };
        let limits = Limits {
            time: asked.time_limit_seconds.map_or(allowed.time, Duration::from_secs_f64),
            memory_bytes: asked.memory_limit_bytes.unwrap_or(allowed.memory_bytes),
        };
        let config = RunConfig::new(limits, self.output_bytes, self.options.cold || is_sanitized);
        RunConfig { runs_on_past_output: self.judge == Some(Judge::Kattis), ..config }
    }

    /// Builds a solution, with the files that the judge adds to it.
    pub fn build(
        &self,
        path: &Path,
        language: &'static Language,
        options: &BuildOptions,
    ) -> Result<Result<Executable, Refusal>> {
        if !self.languages.is_empty() && !self.languages.iter().any(|code| is_language(plain(code), language)) {
            return Ok(Err(Refusal::Rejected(format!("the problem takes only {}", self.languages.join(", ")))));
        } else if let Some(limit) = self.code_bytes
            && sources_of(path)?.iter().flat_map(|(source, _)| source.metadata()).map(|it| it.len()).sum::<u64>()
                > limit
        {
            return Ok(Err(Refusal::Rejected(format!("the problem takes at most {} KiB of code", limit >> 10))));
        }
        let mut options = BuildOptions { judge: self.judge, ..options.clone() };
        let added: Vec<(PathBuf, PathBuf)> = self.included_in(language).map(sources_of).flatten_ok().try_collect()?;
        if added.is_empty() {
            return runner::build(path, language, &options);
        }
        let is_driver = |name: &&PathBuf| files::is_main(name) && language.has_extension_of(name);
        options.main = added.iter().map(|(_, name)| name).rfind(is_driver).cloned().or(options.main);
        let together = tempfile::tempdir()?;
        let mut own = sources_of(path)?;
        // Polygon's graders import a solution by this name.
        if let ([(_, name)], Some(Judge::Polygon)) = (&mut own[..], self.judge)
            && files::has_extension(name, "py")
        {
            *name = "solution.py".into();
        }
        for (source, name) in own.into_iter().chain(added) {
            let copy = together.path().join(name);
            fs_err::create_dir_all(files::parent_of(&copy))?;
            fs_err::write(copy, files::read_large(&source)?)?;
        }
        runner::build(together.path(), language, &options)
    }

    /// Lists what the judge adds to a program. A variant's files count only if the plain language has none.
    fn included_in(&self, language: &Language) -> impl Iterator<Item = &Path> {
        let has_own = self.included.iter().any(|(code, _)| is_language(code, language));
        let is_meant =
            move |code: &str| code == "default" || is_language(if has_own { code } else { plain(code) }, language);
        self.included.iter().filter(move |(code, _)| is_meant(code)).map(|(_, path)| &**path)
    }

    /// Gives PyPy in place of Python if the judge uses it. If PyPy is not installed, it gives a warning instead.
    pub fn language_for(&self, language: &'static Language) -> (&'static Language, Option<&'static str>) {
        let pypy = Table::get().ok().and_then(|table| table.languages.get("pypy"));
        let warning = "warning: Python ran on CPython, which is slower than the judge's PyPy; install pypy3";
        match pypy.filter(|_| self.prefers_pypy && language.name == "python") {
            Some(pypy) if runner::missing_tool(pypy).is_none() => (pypy, None),
            Some(_) => (language, Some(warning)),
            None => (language, None),
        }
    }
}

/// Drops the library from the code of a language's variant, such as `python3numpy`.
fn plain(code: &str) -> &str {
    code.trim_end_matches("numpy").trim_end_matches("gmp").trim_end_matches("algs4")
}

/// Whether a judge's code such as `cpp` means this language.
fn is_language(code: &str, language: &Language) -> bool {
    Table::get().and_then(|table| table.named(code)).is_ok_and(|named| named.extensions == language.extensions)
}

/// Lists the files of a program, each with its name within it.
fn sources_of(path: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    if !path.is_dir() {
        return Ok(vec![(path.to_owned(), files::name_of(path).into())]);
    }
    let named = |source: PathBuf| (source.clone(), source.strip_prefix(path).unwrap_or(&source).to_owned());
    Ok(files::files_under(path)?.into_iter().map(named).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn asking(seconds: Option<f64>) -> Options {
        let mut options = Options::default();
        options.settings.time_limit_seconds = seconds;
        options
    }

    #[test]
    fn a_language_gets_its_allowance_unless_the_judge_or_the_user_is_exact() {
        let python = Table::get().unwrap().named("python").ok();
        let time =
            |conditions: Conditions, flag| conditions.with_options(&asking(flag)).config_for(python, false).limits.time;
        assert!(time(Conditions::default(), None) > 2 * SECOND);
        assert_eq!(time(Conditions { is_exact: true, ..Conditions::default() }, None), 2 * SECOND);
        assert_eq!(time(Conditions::default(), Some(1.0)), SECOND);
    }

    #[test]
    fn the_files_of_a_variant_give_way_to_those_of_the_plain_language() {
        let included = ["default", "cppgmp", "python2", "python3", "python3numpy"].map(|it| (it.into(), it.into()));
        let conditions = Conditions { included: included.into(), ..<_>::default() };
        let of = |name| conditions.included_in(Table::get().unwrap().named(name).unwrap()).map(Path::display).join(" ");
        assert_eq!(["pypy", "cpp", "c"].map(of), ["default python3", "default cppgmp", "default"]);
    }

    #[test]
    fn a_derived_limit_is_rounded_up_to_at_least_one_step() {
        let derivation = Derivation { factor: 2.0, step_seconds: 0.1 };
        assert_eq!([0.0, 0.11, 1.5].map(|slowest| derivation.seconds_after(slowest)), [0.1, 0.3, 3.0]);
    }

    #[test]
    fn a_time_limit_flag_takes_the_place_of_a_derivation() {
        let derived = Conditions { derivation: Some(Derivation { factor: 2.0, step_seconds: 1.0 }), ..<_>::default() };
        let [pending, asked] = [None, Some(3.0)].map(|flag| derived.clone().with_options(&asking(flag)));
        assert_eq!((pending.derivation.is_some(), pending.limits().time), (true, PROVISIONAL_TIME_LIMIT));
        assert_eq!((asked.derivation.is_some(), asked.limits().time), (false, 3 * SECOND));
    }
}
