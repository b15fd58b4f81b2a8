//! Lists the large inputs that are worth making, and makes each at the greatest size that can be answered.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::LargeRequest;
use crate::inputs::HARD_FAMILY;
use crate::model::{CaseId, Design, Effort, Output, Result};
use crate::problem::Ask;
use crate::search::{AnswerKind, dictionary_of};
use crate::spec::{Breadth, Family, InputSpec};
use crate::support::random::Key;
use crate::testset::pool::{Attempt, Candidate, Tier};

/// The caps at which the reference is tried, on the way up to the full size.
const LADDER: [usize; 8] = [12, 20, 40, 100, 300, 1_000, 5_000, 30_000];
/// No one answer may take more than this part of the time for all large tests.
const MAX_WAIT_PART: u32 = 8;
/// Where only a validator knows a subtask's bounds, these caps are tried, since bounds are round numbers.
const ROUND_CAPS: [usize; 17] =
    [8, 10, 15, 20, 50, 100, 200, 300, 500, 1_000, 2_000, 3_000, 5_000, 10_000, 20_000, 50_000, 100_000];
/// A design that the validator refuses is tried again at a size this many times smaller, but not below `MIN_RETRIED`.
const STEP_DOWN: usize = 30;
const MIN_RETRIED: usize = 500;
const MAX_PARENT_BYTES: u64 = 500;
/// A small input is first stretched to this size, to see cheaply whether its answer lasts.
const STRETCH_PROBE: usize = 60;
const STRETCH_TRIES: usize = 12;
const MAX_STRETCHED_KINDS: usize = 4;
const DRAWN_FAMILIES: [Family; 5] =
    [Family::Largest, Family::Special, Family::Lopsided, Family::Largest, Family::Bounds];

#[derive(Clone)]
pub enum Recipe {
    /// A row of the covering array, and how often it has been drawn before.
    Row(usize, usize),
    Designed(Design, Option<usize>),
    Drawn(Family, u64),
    /// Small inputs, the first of which that keeps its kind of answer is scaled up. With no kind, any answer will do.
    Stretched(Vec<Vec<u8>>, Option<AnswerKind>),
}

pub struct Maker<'a> {
    asked: &'a LargeRequest<'a>,
    spec: &'a InputSpec,
    pub breadth: Breadth<'a>,
    /// The cap on counts, if the full size is out of reach.
    pub size: Option<usize>,
}

impl<'a> Maker<'a> {
    pub fn new(asked: &'a LargeRequest<'a>, spec: &'a InputSpec) -> Self {
        Self { asked, spec, breadth: spec.breadth(&mut asked.request.random("breadth")), size: None }
    }

    /// Goes down to the next cap, and says whether there was one.
    pub fn lower_size(&mut self) -> bool {
        let size = self.size.unwrap_or(self.spec.largest_size());
        let lower = LADDER.into_iter().rfind(|&cap| cap < size);
        self.size = lower.or(self.size);
        lower.is_some()
    }

    /// Asks for a row again at a size that a validator is likelier to accept.
    pub fn smaller(&self, row: usize) -> Option<Recipe> {
        let size = self.size.unwrap_or(self.spec.largest_size()) / STEP_DOWN;
        (size >= MIN_RETRIED).then(|| Recipe::Designed(self.breadth.row(row), Some(size)))
    }

    fn designed(&self, design: Design, size: Option<usize>, number: usize) -> Result<Attempt> {
        let request = self.asked.request;
        let id = CaseId { design, seed: request.seed.wrapping_add(number as u64), ..request.id(HARD_FAMILY, size) };
        request.attempt(&id, Tier::Other, Some(self.wait(size)))
    }

    /// How long the reference may take. If it answers inputs of a large size, it is no brute force and gets longer.
    fn wait(&self, size: Option<usize>) -> Duration {
        let budget = self.asked.request.problem.budgets.answers;
        let wait = budget.time_for(Effort::JudgeData, 4 * size.unwrap_or(self.spec.largest_size()));
        wait.min(self.asked.time / MAX_WAIT_PART).max(budget.search_time)
    }

    /// Lowers the size to what the subtask allows, and to what the reference can answer. Says whether the reference is
    /// the cause, and gives a random input of that size.
    pub fn find_size(&mut self, deadline: Instant) -> Result<(bool, Option<Candidate>)> {
        let below_full = |cap: &usize| *cap < self.spec.largest_size();
        let (mut answered, mut plain) = (LADDER[0] / 2, None);
        for cap in LADDER.into_iter().filter(below_full).map(Some).chain([None]) {
            match self.designed(self.spec.plain_design(), cap, 0)? {
                // With no counts to lower, other values may still be answered.
                Attempt::Unanswered if cap.is_none() && self.spec.largest_size() <= answered => break,
                Attempt::Unanswered => {
                    self.size = Some(answered);
                    return Ok((true, plain));
                }
                Attempt::OutsideSubtask => {
                    self.size = Some(answered);
                    for round in ROUND_CAPS.into_iter().filter(|&round| round > answered).filter(below_full) {
                        let Some(made) = self.designed(self.spec.plain_design(), Some(round), 0)?.made() else { break };
                        (self.size, plain) = (Some(round), Some(made));
                    }
                    break;
                }
                attempt => (answered, plain) = (cap.unwrap_or(answered), attempt.made()),
            }
            if cap.is_some() && Instant::now() > deadline && self.asked.time > self.wait(cap) {
                self.size = cap;
                return Ok((true, plain));
            }
        }
        Ok((false, plain))
    }

    /// Lists what to make, so that any first part of the list is a broad set.
    pub fn recipes(&self, plain: Option<&Candidate>) -> Result<VecDeque<Recipe>> {
        let is_new = |design: &Design| !self.asked.known.contains(design);
        let rows = (0..self.breadth.rows()).filter(|&row| is_new(&self.breadth.row(row)));
        let mut rows = rows.map(|row| Recipe::Row(row, 0)).collect_vec();
        let later = rows.split_off(self.breadth.opening_rows().min(rows.len()));
        let mut worst =
            self.breadth.worst_cases().into_iter().filter(is_new).map(|design| Recipe::Designed(design, None));
        rows.extend(worst.next());
        let drawn = DRAWN_FAMILIES.into_iter().cycle().zip(0..self.asked.capacity.tests as u64);
        let others = self.stretches(plain)?.into_iter().interleave(worst).collect_vec();
        let (mut later, mut others) = (later.chunks(3), others.chunks(1));
        let (mut drawn, mut all) = (drawn.map(|(family, index)| Recipe::Drawn(family, index)), VecDeque::from(rows));
        for turn in 1.. {
            let (paired, before) = (later.next(), all.len());
            all.extend(paired.into_iter().chain(others.next()).flatten().cloned());
            all.extend((paired.is_none() && (turn % 3 == 0 || all.len() == before)).then(|| drawn.next()).flatten());
            if all.len() == before {
                break;
            }
        }
        Ok(all)
    }

    /// Random large inputs seldom have an answer such as `Yes` or `-1`, or the largest one possible, but small ones do.
    fn stretches(&self, plain: Option<&Candidate>) -> Result<Vec<Recipe>> {
        let small = self.asked.pool.iter().filter(|one| one.test.input.length <= MAX_PARENT_BYTES);
        let dictionary = dictionary_of(self.asked.request.problem);
        let mut parents = Vec::new();
        for Candidate { test, .. } in
            small.filter(|_| self.spec.largest_size() > LADDER[1] && self.asked.known.is_empty())
        {
            let answer = Output::Bytes(test.answer.bytes()?.into_owned());
            parents.push((
                AnswerKind::of(&answer.bytes(), &dictionary),
                answer.magnitude(),
                test.input.bytes()?.into_owned(),
            ));
        }
        self.asked.request.random("parents to stretch").shuffle(&mut parents);
        let greatest = parents.iter().sorted_by(|a, b| (b.1 / b.2.len() as f64).total_cmp(&(a.1 / a.2.len() as f64)));
        let greatest = greatest.filter(|parent| parent.1 > 0.0).take(3).map(|parent| parent.2.clone()).collect_vec();
        let usual = plain.map(|one| one.test.answer.bytes()).transpose()?.map(|it| AnswerKind::of(&it, &dictionary));
        let is_rare = |kind: &AnswerKind| match &usual {
            Some(usual) => kind != usual && (kind.is_special() || usual.is_special()),
            None => kind.is_special(),
        };
        let by_kind = parents.into_iter().filter(|(kind, ..)| is_rare(kind)).map(|(kind, _, text)| (kind, text));
        let by_kind = by_kind.into_group_map().into_iter().sorted().take(MAX_STRETCHED_KINDS).collect_vec();
        let of_kinds = [0, 1].into_iter().cartesian_product(&by_kind).filter_map(|(round, (kind, texts))| {
            Some(Recipe::Stretched(texts.chunks(STRETCH_TRIES).nth(round)?.to_vec(), Some(kind.clone())))
        });
        Ok(of_kinds.chain((!greatest.is_empty()).then_some(Recipe::Stretched(greatest, None))).collect())
    }

    pub fn attempt(&self, recipe: &Recipe) -> Result<Attempt> {
        let request = self.asked.request;
        match recipe {
            Recipe::Row(row, draws) => {
                let random = &mut request.random(&format!("row {row} {draws}"));
                let design = if *draws == 0 { self.breadth.row(*row) } else { self.breadth.varied_row(*row, random) };
                // Some counts fall just short of their bounds, so that they are not all round numbers.
                let full = self.size.unwrap_or(self.spec.largest_size());
                let size =
                    if row % 4 == 3 && full > 20 { Some(full - 1 - random.below(full / 100) * 2) } else { self.size };
                if *draws > 0 && !self.breadth.is_followed(&design) {
                    Ok(Attempt::Invalid)
                } else {
                    self.designed(design, size, *row)
                }
            }
            Recipe::Designed(design, size) => self.designed(design.clone(), size.or(self.size), 0),
            Recipe::Drawn(family, index) => request.attempt(
                &CaseId { index: *index, ..request.id(&family.name(), self.size) },
                Tier::Other,
                Some(self.wait(self.size)),
            ),
            Recipe::Stretched(parents, kind) => self.stretched(parents, kind.as_ref()),
        }
    }

    fn stretched(&self, parents: &[Vec<u8>], kind: Option<&AnswerKind>) -> Result<Attempt> {
        let request = self.asked.request;
        let Some(inputs) = &request.inputs else { return Ok(Attempt::Invalid) };
        let dictionary = dictionary_of(request.problem);
        let at = |parent: &[u8], size: Option<usize>, wait: Option<Duration>| -> Result<Option<Candidate>> {
            let random = &mut Key::new("a stretch").stream(request.seed.wrapping_add(parent.len() as u64));
            let drawn = self.spec.spec.tree_of(parent).and_then(|tree| self.spec.stretched(&tree, size, random));
            let Some(case) = drawn
                .map(|drawn| inputs.case(drawn, if wait.is_some() { Ask::Never } else { Ask::IfFeasible }))
                .transpose()?
                .flatten()
            else {
                return Ok(None);
            };
            let Some(made) = request.candidate(None, Tier::Other, &case, wait)?.made() else { return Ok(None) };
            let found = AnswerKind::of(&made.test.answer.bytes()?, &dictionary);
            Ok(kind.is_none_or(|kind| kind.outcome() == found.outcome()).then_some(made))
        };
        let probe = Some(STRETCH_PROBE.min(self.size.unwrap_or(usize::MAX)));
        for parent in parents {
            if at(parent, probe, None)?.is_none() {
                continue;
            }
            let Some(mut made) = at(parent, self.size, Some(self.wait(self.size)))? else { break };
            let answer =
                if kind.is_some() { "an answer that large random inputs seldom have" } else { "a large answer" };
            made.test.purpose = format!("a small input with {answer}, scaled up");
            return Ok(Attempt::Made(Box::new(made)));
        }
        Ok(Attempt::Invalid)
    }
}
