//! Keeps inputs and answers in the cache, so that a later command need not make, check and answer them again.

use serde::{Deserialize, Serialize};

use crate::model::{Provenance, TestCase};
use crate::problem::Problem;
use crate::support::files::{Blob, Hash, hex};

pub struct KeptTests<'a> {
    problem: &'a Problem,
    /// All that decides the inputs and their validity, and all that decides the answers. It is `None` if nothing can be
    /// kept.
    pub fingerprints: Option<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct KeptInput {
    blob: String,
    subtask: Option<String>,
    provenance: Provenance,
}

impl<'a> KeptTests<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let of_inputs = problem.families.as_ref().filter(|_| problem.cache.is_kept()).and_then(|it| it.fingerprint());
        Self { problem, fingerprints: of_inputs.and_then(|inputs| Some((inputs, problem.answers.fingerprint()?))) }
    }

    /// Gives the test that `recipe` made when it was asked for in `subtask`. It has no name and no purpose.
    pub fn test(&self, recipe: &str, subtask: Option<&str>) -> Option<TestCase> {
        let kept: KeptInput = self.problem.cache.get(&(&self.fingerprints.as_ref()?.0, recipe, subtask))?;
        let input = self.problem.cache.blob(&kept.blob)?;
        let (answer, KeptInput { subtask, provenance, .. }) = (self.answer(&input.hash)?, kept);
        Some(TestCase {
            name: String::new(),
            is_sample: false,
            purpose: String::new(),
            subtask,
            provenance,
            input,
            answer,
        })
    }

    pub fn answer(&self, input: &Hash) -> Option<Blob> {
        let name: String = self.problem.cache.get(&(&self.fingerprints.as_ref()?.1, hex(input)))?;
        self.problem.cache.blob(&name)
    }

    /// Keeps the answer, and with a `recipe` the input too.
    pub fn keep(&self, recipe: Option<&str>, subtask: Option<&str>, test: &TestCase) {
        let (Some((inputs, answers)), cache) = (&self.fingerprints, &self.problem.cache) else { return };
        cache.put(&(answers, hex(&test.input.hash)), &cache.put_blob(&test.answer));
        if let Some(recipe) = recipe {
            let kept = KeptInput {
                blob: cache.put_blob(&test.input),
                subtask: test.subtask.clone(),
                provenance: test.provenance,
            };
            cache.put(&(inputs, recipe, subtask), &kept);
        }
    }
}
