//! Sorts the blocks of a statement into its sections, and takes out the samples.

use std::collections::VecDeque;

use itertools::Itertools;

use super::document::Block;
use super::headings::Title;
use super::{Sample, tex};
use crate::support::files;

/// All text here is plain, as `tex::plain` makes it.
#[derive(Clone, Debug, Default)]
pub struct Sections {
    /// The story, and each section whose title is unknown.
    pub legend: Vec<Block>,
    pub input: Vec<Block>,
    pub constraints: Vec<Block>,
    pub output: Vec<Block>,
    pub has_interaction: bool,
}

impl Sections {
    pub fn of(blocks: &[Block]) -> (Self, Vec<Sample>) {
        let (mut sections, mut current, mut has_examples) = (Self::default(), Title::Legend, false);
        // A table has the titles of both halves of a sample before either text.
        let (mut awaited, mut inputs, mut outputs) = (VecDeque::new(), Vec::new(), Vec::new());
        let mut is_fresh = false;
        // If one group of tests has no limits of its own, those of the others do not hold for every input.
        let is_open = regex!(r"(?i)no (further|additional|other|extra) (constraints|limits|restrictions)");
        let has_open_group = blocks.iter().any(|block| is_open.is_match(block.text()));
        for block in blocks {
            let title = match block {
                Block::Heading(text) => Title::of(text, has_examples).or(Some(Title::Legend)),
                // The cells of a table of subtasks are paragraphs, and one of them may say "Constraints".
                Block::Paragraph(text)
                    if has_open_group && regex!(r"(?i)^(group|subtask)s?$").is_match(text.trim()) =>
                {
                    Some(Title::Aside)
                }
                Block::Paragraph(text) if !text.trim_end().ends_with('.') => Title::of(text, has_examples)
                    .filter(|title| (current, *title) != (Title::Aside, Title::Constraints)),
                _ => None,
            };
            if let Some(title) = title {
                // An example within the story does not start the samples.
                has_examples |= title == Title::Examples && !sections.input.is_empty();
                sections.has_interaction |= title == Title::Interaction;
                if matches!(title, Title::SampleInput | Title::SampleOutput) && awaited.back() != Some(&title) {
                    awaited.push_back(title);
                }
                (current, is_fresh) = (title, true);
                continue;
            }
            if let Block::Preformatted(text) = block
                && let Some(half) = awaited.pop_front()
            {
                if half == Title::SampleInput {
                    inputs.push(sample_bytes(text));
                } else if outputs.len() < inputs.len() {
                    outputs.push(sample_bytes(text));
                }
                continue;
            }
            // Codeforces heads its page with "input: standard input", and the story follows that.
            if is_fresh
                && regex!(r"(?i)^\s*(standard (in|out)put|std(in|out)|стандартный \w+|\w+\.(txt|in|out))\s*$")
                    .is_match(block.text())
            {
                current = Title::Legend;
                continue;
            }
            let section = match current {
                Title::Legend => &mut sections.legend,
                Title::Input => &mut sections.input,
                Title::Constraints => &mut sections.constraints,
                Title::Output => &mut sections.output,
                _ => continue,
            };
            // A page may have a section twice.
            if std::mem::take(&mut is_fresh) && matches!(current, Title::Input | Title::Output) {
                section.clear();
            }
            if has_open_group && regex!(r"(?i)^\W*(subtask|group) *[0-9]+\b").is_match(block.text()) {
                continue;
            }
            section.push(match block {
                Block::Preformatted(text) => Block::Preformatted(text.lines().map(tex::plain).join("\n")),
                _ => Block::Paragraph(without_subtasks(&tex::plain(block.text()))),
            });
        }
        (sections, inputs.into_iter().zip(outputs).map(|(input, output)| Sample { input, output }).collect())
    }

    /// Returns these sections with the text of the input and the constraints changed.
    pub fn rewritten(&self, change: impl Fn(&str) -> String) -> Self {
        let changed = |block: &Block| match block {
            Block::Preformatted(text) => Block::Preformatted(change(text)),
            _ => Block::Paragraph(change(block.text())),
        };
        let [input, constraints] = [&self.input, &self.constraints].map(|blocks| blocks.iter().map(changed).collect());
        Self { input, constraints, ..self.clone() }
    }

    /// Gives a name to each value whose own was lost from a bound, as it is where a formula could not be copied.
    pub fn with_lost_names(&self) -> Self {
        let count = std::cell::Cell::new(0);
        let named = |found: &regex::Captures<'_>| {
            format!("{} value_{{{}}} {}", &found[1], count.replace(count.get() + 1) + 1, &found[2])
        };
        self.rewritten(|text| regex!(r"([0-9] *[≤<]) +([≤<] *-?[0-9])").replace_all(text, named).into_owned())
    }

    /// Returns the characters that are quoted, and the digits and capitals that stand alone.
    pub fn symbols(&self) -> Vec<char> {
        let text = self.legend.iter().chain(&self.input).chain(&self.constraints).map(Block::text).join("\n");
        let symbols = regex!(r#"[‹"'(]\$?(\S)\$?[›"')]|(?-u:\b)([01A-Z])(?-u:\b)"#).captures_iter(&text);
        symbols.filter_map(|found| found.iter().skip(1).flatten().next()?.as_str().chars().next()).unique().collect()
    }

    pub fn text_about_input(&self) -> String {
        self.input.iter().chain(&self.constraints).map(Block::text).join("\n")
    }
}

/// Leaves out each sentence whose limits hold only for some of the tests.
fn without_subtasks(text: &str) -> String {
    let scope = regex!(
        r"(?i)\b(for|in) (at least )?[0-9]{1,2} ?\\?% of|\b(tests?|cases|data ?sets?) worth|\bfor [0-9]{1,2} points"
    );
    if !scope.is_match(text) {
        return text.to_owned();
    }
    text.split_inclusive(". ").filter(|sentence| !scope.is_match(sentence)).collect()
}

fn sample_bytes(text: &str) -> Vec<u8> {
    let lines = text.trim_start_matches('\n').trim_end().lines();
    files::decode_test(lines.flat_map(|line| [line.trim_end(), "\n"]).collect::<String>().into())
}
