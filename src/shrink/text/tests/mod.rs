//! Each test gives a format as a parser and a fault as a predicate, and asserts the exact minimum.

use std::cell::Cell;
use std::collections::HashSet;
use std::time::Duration;

use crate::model::{Attempts, Case, Provenance, Result, Stop};
use crate::problem::Input;
use crate::support::random::{Key, Random};

/// Reads an input as strictly as testlib does. Every method returns `None` on an invalid text.
struct Reader<'a>(std::str::Lines<'a>);

impl<'a> Reader<'a> {
    fn word(&mut self) -> Option<&'a str> {
        self.0.next()
    }

    fn list(&mut self, length: i64, low: i64, high: i64) -> Option<Vec<i64>> {
        let parse =
            |token: &str| token.parse().ok().filter(|n: &i64| (low..=high).contains(n) && n.to_string() == token);
        let list: Vec<i64> = self.word()?.split(' ').map(parse).collect::<Option<_>>()?;
        (list.len() as i64 == length).then_some(list)
    }

    fn line<const N: usize>(&mut self, low: i64, high: i64) -> Option<[i64; N]> {
        self.list(N as i64, low, high)?.try_into().ok()
    }

    fn rows(&mut self, rows: i64, width: i64, low: i64, high: i64) -> Option<Vec<Vec<i64>>> {
        (0..rows).map(|_| self.list(width, low, high)).collect()
    }

    fn grid(&mut self, rows: i64, width: i64, alphabet: &str) -> Option<Vec<&'a [u8]>> {
        let is_row = |row: &&str| row.len() as i64 == width && row.chars().all(|cell| alphabet.contains(cell));
        (0..rows).map(|_| self.word().filter(is_row).map(str::as_bytes)).collect()
    }
}

/// Parses an input, and returns whether it shows the fault, or `None` if it is invalid.
type Format = fn(&mut Reader<'_>) -> Option<bool>;

fn fails(format: Format, bytes: &[u8]) -> Option<bool> {
    let mut reader = Reader(str::from_utf8(bytes).unwrap().lines());
    format(&mut reader).filter(|_| reader.word().is_none())
}

/// Stands in for the shrink loop. Its time runs out after `time_left` has been called `looks_left` times.
struct Loop<'a> {
    fails: &'a dyn Fn(&[u8]) -> Option<bool>,
    best: Case,
    calls: usize,
    looks_left: Cell<usize>,
}

impl<'a> Loop<'a> {
    fn new(input: &str, looks: usize, fails: &'a dyn Fn(&[u8]) -> Option<bool>) -> Self {
        Self {
            fails,
            best: Case::new(Input::new(input.into(), "", Provenance::Given)),
            calls: 0,
            looks_left: Cell::new(looks),
        }
    }
}

impl Attempts for Loop<'_> {
    fn best(&self) -> &Case {
        &self.best
    }

    fn attempt(&mut self, candidate: Case) -> Result<bool, Stop> {
        let [new, best] = [&candidate, &self.best].map(|case| (case.rank(), &case.data::<Input>().bytes));
        assert!(new < best);
        self.calls += 1;
        let fails = (self.fails)(new.1).expect("only valid inputs are attempted");
        if fails {
            self.best = candidate;
        }
        Ok(fails)
    }

    fn calls_left(&self) -> u64 {
        u64::MAX
    }

    fn time_left(&self) -> Duration {
        Duration::from_secs(self.looks_left.replace(self.looks_left.get().saturating_sub(1)) as u64)
    }
}

/// Shrinks the first five failing inputs. Each must reach one of `minima`, within both budgets.
#[track_caller]
fn check(
    generate: fn(&mut Random) -> String,
    format: Format,
    minima: &[&str],
    solver_calls: usize,
    validator_calls: usize,
) {
    let inputs = (0..10_000).map(|index| generate(&mut Key::new("shrink").stream(index)));
    let failing = inputs.filter(|input| fails(format, input.as_bytes()).expect("the generator is valid"));
    let failing: Vec<String> = failing.take(5).collect();
    assert_eq!(failing.len(), 5);
    for input in failing {
        let judge = |bytes: &[u8]| fails(format, bytes);
        let mut attempts = Loop::new(&input, usize::MAX, &judge);
        let validations = Cell::new(0);
        let is_valid = |input: &Input| {
            validations.set(validations.get() + 1);
            Ok(fails(format, &input.bytes).is_some())
        };
        super::simplify(&mut attempts, None, Provenance::Edited, &is_valid).unwrap();
        let (shrunk, calls) = (String::from_utf8(attempts.best.text()).unwrap(), (attempts.calls, validations.get()));
        println!("{shrunk:?} in {calls:?} calls");
        assert!(minima.contains(&shrunk.as_str()), "stopped at {shrunk:?}");
        assert!(calls.0 <= solver_calls && calls.1 <= validator_calls, "took {calls:?} calls");
    }
}

fn join(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ") + "\n"
}

fn list(random: &mut Random, length: usize, low: usize, high: usize) -> String {
    join((0..length).map(|_| random.between(low, high)))
}

fn rows(random: &mut Random, rows: usize, width: usize, low: usize, high: usize) -> String {
    (0..rows).map(|_| list(random, width, low, high)).collect()
}

fn word(random: &mut Random, length: usize, alphabet: &str) -> String {
    (0..length).map(|_| random.pick(alphabet.as_bytes()) as char).chain(['\n']).collect()
}

fn shuffled(random: &mut Random, length: usize) -> Vec<usize> {
    let mut items: Vec<usize> = (1..=length).collect();
    (1..length).for_each(|last| items.swap(last, random.between(0, last)));
    items
}

fn tree(random: &mut Random, size: usize) -> Vec<[usize; 2]> {
    let names = shuffled(random, size);
    (1..size).map(|vertex| [names[random.below(vertex)], names[vertex]]).collect()
}

fn is_connected(size: i64, edges: &[Vec<i64>]) -> bool {
    let mut seen = HashSet::from([1]);
    while let Some(edge) = edges.iter().find(|edge| seen.contains(&edge[0]) != seen.contains(&edge[1])) {
        seen.extend([edge[0], edge[1]]);
    }
    seen.len() as i64 == size
}

mod allocations;
mod graphs;
mod lists;
mod specs;
mod texts;
mod work;
