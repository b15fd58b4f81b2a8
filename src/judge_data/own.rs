//! The judge data of a problem that a user brings.

use std::collections::HashMap;

use super::TestCase;
use crate::files::{self, Hash};
use crate::interrupt;
use crate::model::{Problem, Result, SAMPLE_FAMILY, Selection};

/// The seed of the set that `judge` and `audit` use, and that `gen` writes by default.
pub const DEFAULT_SEED: u64 = 1;
/// The most that some judges take. A folder with more fixed inputs keeps them all.
const SET_SIZE: usize = 100;
/// A generator with few inputs to give repeats itself.
const MOST_REPEATS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Tests keep their own names, and may repeat.
    Judging,
    /// Names sort in the tests' order, nothing repeats, and every answer is confirmed.
    Export,
}

/// The fixed inputs, then distinct generated ones. Also gives a note for each fixed input that is left out.
pub fn tests(problem: &dyn Problem, seed: u64, purpose: Purpose) -> Result<(Vec<TestCase>, Vec<String>)> {
    let (mut tests, mut notes): (Vec<TestCase>, Vec<String>) = Default::default();
    let mut seen: HashMap<Hash, String> = HashMap::new();
    let stream_of = |family: Option<String>| problem.stream(&Selection { seed, family, ..Selection::default() });
    let mut streams =
        problem.families().into_iter().map(|info| stream_of(Some(info.name))).collect::<Result<Vec<_>>>()?;
    streams.retain(|stream| stream.end().is_some());
    streams.extend(Some(stream_of(None)?).filter(|stream| stream.end().is_none()));
    for stream in streams {
        let mut repeats: usize = 0;
        for index in 0..stream.end().unwrap_or(u64::MAX) {
            interrupt::check()?;
            let (id, own_name) = (stream.id(index), stream.test_name(index));
            if stream.end().is_none() && (tests.len() >= SET_SIZE || repeats > MOST_REPEATS) {
                break;
            } else if stream.end().is_none() && own_name.is_some() {
                continue;
            }
            let Some(case) = stream.case(index)? else { continue };
            let label = own_name.as_ref().unwrap_or(&id.family);
            match (seen.insert(files::hash(&case.text()), label.clone()), &own_name) {
                (Some(_), None) => {
                    repeats += 1;
                    continue;
                }
                (Some(earlier), Some(name)) if purpose == Purpose::Export => {
                    notes.push(format!("test {name} is left out, since it repeats {earlier}"));
                    continue;
                }
                _ => {}
            }
            let safe = label.replace(|character: char| !character.is_ascii_alphanumeric() && character != '_', "-");
            let numbered =
                format!("{:03}-{}", tests.len() + 1, safe.trim_matches('-')).trim_end_matches('-').to_owned();
            let (answer, name) = match purpose {
                Purpose::Judging => (problem.answer(&case)?, own_name.unwrap_or(numbered)),
                Purpose::Export => (problem.confirmed_answer(&case, &numbered)?, numbered),
            };
            tests.push(TestCase { is_sample: id.family == SAMPLE_FAMILY, ..TestCase::new(name, &case, answer)? });
        }
    }
    Ok((tests, notes))
}
