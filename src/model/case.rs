//! One input of a problem, with its type erased.

use std::any::Any;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Blueprint, Secrets};

/// The greatest magnitude that one of a spec's names had, or that any number of the input had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Magnitude {
    pub name: String,
    pub max: u64,
}

/// How large and complex a case is. Shrinking looks for a lower rank, and orders cases of equal rank by their text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// The number of cells of a grid, or of tokens of a text.
    pub size: u64,
    /// How much there is to look at: the walls and people in a grid, or the bytes of a text.
    pub clutter: u64,
    /// How large the numbers are.
    pub magnitude: u64,
}

/// Where an input came from, which decides how far it is trusted to be valid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Provenance {
    /// A test with an answer file, from a package or a folder of tests. A judge takes it and its answer as they stand.
    JudgeTest,
    /// A file that a person supplied.
    #[default]
    Given,
    /// The output of a generator, built in or the user's.
    Generator,
    /// Made or accepted by a spec that a person wrote.
    Spec,
    /// Made under a drafted spec, so that only a validator vouches for it. Validators are often too lax.
    InferredSpec,
    /// Made by the shrinker from another input.
    Edited,
}

pub trait CaseData: Any + Send + Sync {
    /// The exact bytes that a program reads.
    fn text(&self) -> Vec<u8>;
    fn rank(&self) -> Rank;
    /// The size as a person says it, such as `3×4`.
    fn size_label(&self) -> String;
    /// Describes the case in one line, if it was made from a design.
    fn summary(&self) -> Option<&str> {
        None
    }
    /// Says how large the values of the case are, where its size does not.
    fn magnitudes(&self) -> Vec<Magnitude> {
        Vec::new()
    }
    fn secrets(&self) -> Secrets<'_> {
        Secrets::default()
    }
    fn provenance(&self) -> Provenance {
        Provenance::Generator
    }
}

#[derive(Clone)]
pub struct Case {
    data: Arc<dyn CaseData>,
    is_unchecked: bool,
    blueprint: Option<Arc<Blueprint>>,
}

impl Case {
    pub fn new(data: impl CaseData) -> Self {
        Self { data: Arc::new(data), is_unchecked: false, blueprint: None }
    }

    pub fn made_to(self, blueprint: Blueprint) -> Self {
        Self { blueprint: Some(Arc::new(blueprint)), ..self }
    }

    pub fn blueprint(&self) -> Option<&Blueprint> {
        self.blueprint.as_deref()
    }

    /// An unchecked case gets no answer, so only a crash or a broken limit fails it.
    pub fn unchecked_if(self, is_unchecked: bool) -> Self {
        Self { is_unchecked, ..self }
    }

    pub fn is_unchecked(&self) -> bool {
        self.is_unchecked
    }

    /// Gives the case as its concrete type. It panics unless the caller is the problem that made the case.
    pub fn data<T: CaseData>(&self) -> &T {
        let data: &dyn Any = &*self.data;
        data.downcast_ref().expect("a case stays with its problem")
    }
}

impl Deref for Case {
    type Target = dyn CaseData;

    fn deref(&self) -> &Self::Target {
        &*self.data
    }
}

/// A fact that a case's answer depends on: its kind, and up to three numbers that distinguish it from others of that
/// kind.
pub type Detail = (&'static str, [usize; 3]);
