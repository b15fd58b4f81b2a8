//! Reads a problem statement: its samples, its limits, how outputs are compared, and the spec of its input.

/// Compiles a regular expression once, on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
        &*REGEX
    }};
}

mod bounds;
mod clauses;
mod columns;
mod comparisons;
mod conditions;
mod document;
mod draft;
mod facts;
mod findings;
mod format_block;
mod formula;
mod graphs;
mod headings;
mod hints;
mod interpret;
mod layout;
mod lines;
mod lookup;
mod pairs;
mod phrases;
mod prose;
mod reading;
mod relations;
mod scope;
mod sections;
mod sentences;
mod shapes;
mod spelling;
mod strings;
mod subjects;
mod tagging;
#[cfg(test)]
mod tests;
mod tex;
mod topic;

use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

use crate::model::Result;
use crate::spec::{GUESS_MARK, Spec};
use crate::support::files;
use document::{Block, Format, plain};
use sections::Sections;

/// The input section and the constraints may have this much text together.
const MAX_INPUT_TEXT_BYTES: usize = 32 << 10;
/// The layout is found with the smallest samples, up to this size together. The others are checked afterwards.
const SEARCHED_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub samples: Vec<Sample>,
    pub time_limit: Option<Duration>,
    pub memory_limit_bytes: Option<u64>,
    pub tolerance: Option<f64>,
    /// The tolerance is not also a relative one.
    pub is_error_absolute: bool,
    /// The answers are decimals that may be off, but it was not understood by how much.
    pub lacks_tolerance: bool,
    pub ignores_case: bool,
    /// The statement says to print any of several answers.
    pub has_many_answers: bool,
    pub is_interactive: bool,
    pub judge: Option<Judge>,
    file: String,
    sections: Sections,
    /// It may have lost its powers and subscripts, as when it was copied from a page.
    is_flat: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    pub input: Vec<u8>,
    pub output: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judge {
    AtCoder,
    Codeforces,
    Baekjoon,
    Kattis,
}

/// Whether a file is a statement and not an input: by its extension, or else by having a section on the input.
pub fn is_statement(path: &Path) -> bool {
    let has_input_section = |text: String| {
        let mut titles = text.lines().filter_map(|line| headings::Title::of(line, false));
        titles.contains(&headings::Title::Input) && text.split_whitespace().count() > 8 || text.contains("</html>")
    };
    let may_be_one = path.is_file() && !files::has_any_extension(path, &["in", "zip", "spec"]);
    Format::of_extension(path).is_some() || may_be_one && files::read_text(path).is_ok_and(has_input_section)
}

impl Statement {
    /// Reads a statement as it was saved.
    pub fn read(file: &str, bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(b"%PDF") {
            bail!("{file}: a PDF cannot be read; save the problem's page, or copy its text into statement.txt");
        }
        Self::parse(file, &files::decode(bytes).map_err(|error| error.in_file(file))?)
    }

    /// `file` is the statement's name in messages. Its extension may tell the format.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        if text.len() as u64 > files::MAX_INPUT_BYTES {
            bail!("{file}: larger than the limit of {} MiB", files::MAX_INPUT_BYTES >> 20);
        }
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let format = Format::of(file, &text);
        let blocks = format.blocks(&text).map_err(|cause| usage!("{file}: {cause}"))?;
        let (sections, samples) = Sections::of(&blocks);
        let whole = blocks.iter().map(Block::text).join("\n");
        let output = sections.output.iter().map(Block::text).join("\n");
        let (story, tolerance) = (sections.legend.iter().map(Block::text).join("\n"), conditions::tolerance(&output));
        let has_decimals = |sample: &Sample| regex!(r"[0-9]\.[0-9]").is_match(&String::from_utf8_lossy(&sample.output));
        Ok(Self {
            lacks_tolerance: tolerance.is_none()
                && conditions::speaks_of_error(&output)
                && samples.iter().any(has_decimals),
            is_error_absolute: conditions::is_error_absolute(&output),
            samples,
            time_limit: conditions::time_limit(&whole),
            memory_limit_bytes: conditions::memory_limit_bytes(&whole),
            tolerance,
            ignores_case: conditions::ignores_case(&output),
            has_many_answers: conditions::has_many_answers(&output) || conditions::story_allows_many_answers(&story),
            is_interactive: sections.has_interaction || conditions::is_interactive(&whole),
            judge: conditions::judge(&text),
            file: file.to_owned(),
            is_flat: format == Format::Plain && !sections.text_about_input().contains('$'),
            sections,
        })
    }

    /// Writes a spec that accepts the statement's samples and `more_samples`. What is in doubt is marked as a guess.
    pub fn spec(&self, more_samples: &[&[u8]]) -> Result<String> {
        let (file, about_input) = (&self.file, self.sections.text_about_input());
        if self.is_interactive {
            bail!(
                "{file}: the problem is interactive, so its statement does not describe the test files; write the spec by hand"
            );
        } else if self.sections.input.is_empty() {
            bail!("{file}: no input section was found; it needs a heading such as `Input` on a line of its own");
        } else if about_input.len() > MAX_INPUT_TEXT_BYTES {
            bail!(
                "{file}: the input section and the constraints exceed the limit of {} KiB",
                MAX_INPUT_TEXT_BYTES >> 10
            );
        } else if sentences::are_too_many(&self.sections) {
            bail!(
                "{file}: more than {} sentences and formulas bear on the input; is this one problem?",
                sentences::MAX_SENTENCES
            );
        }
        let all = self.samples.iter().map(|sample| &sample.input[..]).chain(more_samples.iter().copied());
        let all = all
            .map(|input| String::from_utf8_lossy(input).into_owned())
            .sorted_by_key(String::len)
            .unique()
            .collect_vec();
        let sizes = all.iter().scan(0, |total, sample| Some(*total + sample.len()).inspect(|sum| *total = *sum));
        let small = sizes.take_while(|&total| total <= SEARCHED_BYTES).count().max(1).min(all.len());
        let accepts_rest = |text: &String| {
            let tidy = |sample: &String| columns::lines(sample).iter().map(|line| line.join(" ") + "\n").join("");
            Spec::parse("", text)
                .is_ok_and(|spec| all[small..].iter().all(|sample| spec.accepts(tidy(sample).as_bytes())))
        };
        let spec = self
            .spec_for(&all[..small])
            .filter(accepts_rest)
            .or_else(|| self.spec_for(Some(&all).filter(|_| small < all.len())?));
        spec.map(|spec| self.with_asked_tree_marked(spec)).ok_or_else(|| match all.is_empty() {
            true => usage!(
                "{file}: the layout of the input was not understood; add a sample input, or write the spec by hand"
            ),
            false => usage!("{file}: no layout was found that reads every sample; write the spec by hand"),
        })
    }

    /// Edges that form a tree in every sample are taken for one, which would leave out half of such a task's inputs.
    fn with_asked_tree_marked(&self, spec: String) -> String {
        let asks = |block: &Block| {
            regex!(r"(?i)\b(whether|(determine|check|decide) if)\b[^.]{0,60}\b(is|forms?) a tree")
                .is_match(block.text())
        };
        if !self.sections.legend.iter().chain(&self.sections.output).any(asks) {
            return spec;
        }
        regex!(r"(?m)^ *tree\([^#\n]*$")
            .replace_all(&spec, format!("$0  {GUESS_MARK}: every sample is like this"))
            .into_owned()
    }

    fn spec_for(&self, samples: &[String]) -> Option<String> {
        if !self.is_flat {
            return reading::spec(&self.sections, samples, None);
        }
        let literal = self.sections.rewritten(plain::with_subscripts);
        let powers = literal.rewritten(|text| plain::with_powers(text).into_owned());
        let spec = reading::spec(&powers, samples, None)?;
        // One number that must be a power shows that the text has lost them all.
        let marks = |spec: &str| spec.matches(GUESS_MARK).count();
        let is_settled = literal.text_about_input() == powers.text_about_input()
            || plain::has_lost_powers(&literal.text_about_input())
            || reading::spec(&literal, samples, None).is_none_or(|other| other == spec || marks(&other) > marks(&spec));
        let doubt = "a copy loses the ^ of a power, so numbers such as 105 were read as 10^5";
        if is_settled { Some(spec) } else { reading::spec(&powers, samples, Some(doubt)) }
    }
}
