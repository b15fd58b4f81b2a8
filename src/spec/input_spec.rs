//! Parses a spec, checks that some input satisfies it, and keeps what is derived from it.

use std::path::Path;
use std::sync::OnceLock;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::boundaries::{Boundary, BoundaryTracker};
use super::bounds::Bounds;
use super::compile::compile;
use super::error::{Source, Span};
use super::expr::{Expr, Op};
use super::generate::analysis::Analysis;
use super::generate::hard::worst_cases::DesignSpace;
use super::model::{Kind, Spec};
use super::syntax::{ALL_TESTS_MARK, GUESS_MARK};
use crate::model::{Error, Result};
use crate::support::files;

const MAX_BYTES: u64 = 64 << 10;

/// Holds a spec in which every name has bounds, and which at least one input satisfies.
pub struct InputSpec {
    pub spec: Spec,
    /// This is six digits of the hash of `Spec::meaning`. It is part of every case id.
    pub version: u32,
    pub(super) bounds: Bounds,
    pub(super) analysis: Analysis,
    pub(super) design_space: OnceLock<DesignSpace>,
    pub(super) free_names: OnceLock<Vec<usize>>,
    pub(super) full_items: OnceLock<u64>,
    boundaries: OnceLock<Vec<Boundary>>,
}

impl Spec {
    /// Parses a spec that can read inputs, but that may lack the bounds needed to generate them. `file` is its name in
    /// messages.
    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let source = Source { file: file.to_owned(), text: text.to_owned() };
        let spec = compile(text).map_err(|error| source.render(error))?;
        Ok(Self { source, ..spec })
    }

    pub fn file(&self) -> &str {
        &self.source.file
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Fails if a line is still marked as a guess. Without a validator, such a spec could blame a program for an
    /// invalid input.
    pub fn require_no_guess(&self) -> Result<()> {
        let advice =
            format!("Check each such line against the statement and delete its `{GUESS_MARK}`, or add a validator.");
        self.guess.map_or(Ok(()), |at| {
            Err(self.source.render(at.error("this is only a guess, and no program is judged by one", advice)))
        })
    }
}

impl InputSpec {
    /// Reads and parses the spec at `path`. `file` is its name in messages.
    pub fn read(path: &Path, file: &str) -> Result<Self> {
        let text = files::decode(&files::read_up_to(MAX_BYTES, path)?).map_err(|error| error.in_file(file))?;
        let spec = Self::parse(file, &text)?;
        spec.require_rules_within_tests().map(|()| spec)
    }

    pub fn parse(file: &str, text: &str) -> Result<Self> {
        let bounded = Self::bounded(Spec::parse(file, text)?)?;
        bounded.require_satisfiable().map_err(|error| bounded.spec.source.render(error))?;
        Ok(bounded)
    }

    /// Returns this spec with more rules, such as those of a subtask. `file` names the result in messages.
    pub fn narrowed(&self, file: &str, rules: &str) -> Result<Self> {
        let narrowed = Self::parse(file, &format!("{}\n{rules}\n", self.spec.source.text))?;
        let steps = |own: &Self| own.spec.blocks.iter().map(|block| block.steps.len()).sum::<usize>();
        if steps(&narrowed) != steps(self) {
            let message = format!("{file}: these add a line to the input; write rules alone, such as `n <= 100`");
            return Err(Error::Usage(message));
        }
        Ok(narrowed)
    }

    pub fn bounded(spec: Spec) -> Result<Self, Error> {
        let bounds = Bounds::of(&spec).map_err(|error| spec.source.render(error))?;
        let digest = Sha256::digest(spec.meaning());
        let version = digest.iter().fold(0, |version, &byte| (version * 256 + u32::from(byte)) % 1_000_000);
        let analysis = Analysis::of(&spec, &bounds);
        let (design_space, free_names, full_items, boundaries) = Default::default();
        Ok(Self { version, analysis, bounds, spec, design_space, free_names, full_items, boundaries })
    }

    /// Refuses a rule such as `distinct(a)` that covers all tests together, unless it is marked as meant so. It is
    /// usually meant for each test.
    fn require_rules_within_tests(&self) -> Result<()> {
        let spec = &self.spec;
        let lists = spec
            .lists()
            .map(|(_, names, rule)| (spec.rules[rule].loc.block, spec.block_of(names[0]), spec.rules[rule].at));
        let counts = spec.names.iter().filter_map(|name| match name.kind {
            Kind::Total { term: Expr::Occurrences(..) | Expr::Binary(Op::Equal, ..), trigger } => {
                Some((name.loc.block, spec.block_of(trigger), name.at))
            }
            Kind::Lines(ref alternatives) => Some((name.loc.block, alternatives[0], name.at)),
            _ => None,
        });
        let wide = lists.chain(counts).filter(|&(scope, home, _)| {
            spec.between(scope, home).any(|block| self.analysis.repeats_tests(spec, block))
        });
        let is_marked = |at: &Span| {
            spec.source.text[at.end..].lines().next().is_some_and(|rest| rest.to_lowercase().contains(ALL_TESTS_MARK))
        };
        let advice =
            format!("For each test, indent it into their block. Otherwise, end its line with `{ALL_TESTS_MARK}`.");
        wide.map(|(.., at)| at)
            .find(|at| !is_marked(at))
            .map_or(Ok(()), |at| Err(spec.source.render(at.error("this rule covers all tests together", advice))))
    }

    /// Moves numbers that an edit has left out of range back into it, such as a `k` that now exceeds `n`.
    pub fn mended(&self, text: Vec<u8>) -> Vec<u8> {
        self.spec.mended(&self.bounds, &text).unwrap_or(text)
    }

    fn boundaries(&self) -> &[Boundary] {
        self.boundaries.get_or_init(|| self.spec.boundaries(&self.bounds))
    }

    pub fn bound_labels(&self) -> Vec<String> {
        self.boundaries().iter().map(|boundary| boundary.label.clone()).unique().collect()
    }

    pub fn extreme_bound_labels(&self) -> impl Iterator<Item = &String> {
        self.boundaries().iter().filter(|boundary| boundary.is_extreme).map(|boundary| &boundary.label)
    }

    /// Returns the labels of the boundaries that an input reaches, or none if it is not valid.
    pub fn bounds_reached(&self, text: &[u8]) -> Vec<String> {
        let Some(missed) = self.spec.tracked(text, BoundaryTracker { pending: self.boundaries().iter().collect() })
        else {
            return Vec::new();
        };
        let is_reached = |boundary: &&Boundary| !missed.pending.iter().any(|other| std::ptr::eq(*other, *boundary));
        self.boundaries().iter().filter(is_reached).map(|boundary| boundary.label.clone()).unique().collect()
    }
}
