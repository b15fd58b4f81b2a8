//! Chooses tests for a problem that consists of programs. Breadth comes first: each subtask gets large tests by design,
//! and varied small ones. Then come the tests that mutants of the reference and known wrong solutions call for.

mod breadth;
mod goals;
mod mutants;
mod names;
mod packs;
mod room;
mod small;
mod wrong;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Capacity;
use crate::budgets::{Clock, LARGE_SHARE, LAST_MUTANT_SHARE, MUTANT_SHARE, POOL_SHARE, SURVIVOR_SHARE};
use crate::model::{Dispute, Provenance, Result, Role, SolverEntry, Strength};
use crate::support::files::hex;
use crate::support::text::counted;
use crate::testset::plan::Kind;
use crate::testset::pool::{Candidate, PoolRequest};
use crate::testset::set::{Item, Member};
use crate::testset::{Purpose, SelectionOptions, Set};
use mutants::Mutants;
use room::Room;

/// What was learned in choosing a set. A later command that starts from the same set need not learn it again.
#[derive(Default, Serialize, Deserialize)]
struct Findings {
    strength: Strength,
    notes: Vec<String>,
    /// The searches that found nothing.
    searched: Vec<wrong::SearchKey>,
}

struct Chooser<'a, 'b> {
    set: &'b mut Set<'a>,
    options: &'b SelectionOptions,
    clock: &'b Clock,
    room: Room,
    gaps: Vec<String>,
}

/// Adds to the set what it lacks.
pub fn by_programs(
    set: &mut Set<'_>,
    options: &SelectionOptions,
    clock: &Clock,
    notes: &mut Vec<String>,
) -> Result<Strength> {
    let (problem, room) = (set.problem, Room::new(options.limits(set.problem)));
    set.measure_inputs()?;
    let mut chooser = Chooser { set, options, clock, room, gaps: Vec::new() };
    if chooser.room.is_taken_by_fixed_tests(chooser.set) {
        notes.push("the fixed tests leave no room for others; see --max-tests and --max-bytes".to_owned());
        return Ok(Strength::default());
    }
    let mut findings: Findings = match chooser.key().and_then(|key| problem.cache.get(&key)) {
        Some(findings) => {
            clock.take(POOL_SHARE + LARGE_SHARE + MUTANT_SHARE + LAST_MUTANT_SHARE);
            findings
        }
        None => {
            let known = problem.notes.all().len();
            let strength = chooser.broaden()?;
            Findings { strength, notes: problem.notes.all().split_off(known), searched: Vec::new() }
        }
    };
    problem.notes.extend(findings.notes.clone());
    chooser.sort();
    if !options.budget.is_minimal() {
        let found = chooser.reject_wrong_solutions(clock.take(SURVIVOR_SHARE), &mut findings.searched)?;
        mutants::try_again(problem, &found, &mut findings.strength)?;
        chooser.sort();
    }
    clock.take(0.0);
    chooser.key().iter().for_each(|key| problem.cache.put(key, &findings));
    if chooser.room.evicted > 0 {
        let tests = counted(chooser.room.evicted as u64, "spare test");
        notes.push(format!("{tests} made room for more useful ones; see --max-tests and --max-bytes"));
    }
    names::give_true_names(chooser.set);
    chooser.set.measure_inputs()?;
    Ok(findings.strength)
}

impl<'a> Chooser<'a, '_> {
    fn key(&self) -> Option<impl Serialize + use<>> {
        let inputs = self.set.members().iter().map(|member| hex(&member.test.input.hash)).sorted().collect_vec();
        let SelectionOptions { max_tests, max_bytes, budget, .. } = self.options;
        // The findings name files by the path that the user typed.
        let options = format!("{} {max_tests:?} {max_bytes:?} {budget:?}", self.set.problem.recipe);
        Some((self.set.kept.fingerprints.clone()?, options, inputs))
    }

    fn request(&self, subtask: Option<&'a str>) -> Result<PoolRequest<'a>> {
        PoolRequest::new(self.set.problem, self.options.seed, subtask, self.options.budget)
    }

    /// New tests follow the others, the smaller ones first, so that a judge shows a small failure if it can.
    fn sort(&mut self) {
        let is_new = |member: &Member| member.kind.is_some() && member.place.is_none();
        self.set.edit(|members| members.sort_by_key(|member| is_new(member).then_some(member.test.input.length)));
    }

    fn broaden(&mut self) -> Result<Strength> {
        let problem = self.set.problem;
        let is_run = |entry: &&SolverEntry| entry.role != Role::Reference && self.set.purpose == Purpose::Export;
        let prepare = || problem.solvers.iter().filter(is_run).par_bridge().for_each(|entry| entry.solver.prepare());
        let mut mutants = rayon::join(|| Mutants::new(problem, self.clock, self.options.budget.mutants), prepare).0?;
        let subtasks = problem.subtask_names().collect_vec();
        for (done, &subtask) in subtasks.iter().enumerate() {
            let (share, known) = (room::share_of(done, subtasks.len()), self.gaps.len());
            let capacity = self.room.for_subtask(self.set, done, &subtasks);
            self.broaden_subtask(&self.request(subtask)?, share, capacity, &mut mutants)?;
            if let Some(name) = subtask {
                self.gaps[known..].iter_mut().for_each(|gap| *gap = format!("in {name}, {gap}"));
            }
        }
        self.gaps.extend(problem.inputs.refusals()?);
        let strength = mutants.finish(self.set, self.clock.take(LAST_MUTANT_SHARE))?;
        Ok(Strength { gaps: std::mem::take(&mut self.gaps), ..strength })
    }

    /// `share` is the subtask's part of each stage's time, and `capacity` is all that its chosen tests may take.
    fn broaden_subtask(
        &mut self,
        request: &PoolRequest<'a>,
        share: f64,
        capacity: Capacity,
        mutants: &mut Mutants<'_>,
    ) -> Result<()> {
        let (problem, subtask) = (request.problem, request.subtask);
        let has_generators = problem.families().iter().any(|family| !family.is_fixed && !family.is_sized);
        let printing_share = if request.spec().is_none() { 0.5 } else { 0.25 * f64::from(has_generators) };
        let time = self.clock.take(share * (POOL_SHARE + printing_share * LARGE_SHARE));
        let pool_time = time.mul_f64(POOL_SHARE / (POOL_SHARE + printing_share * LARGE_SHARE));
        let mut pool = request.gather(pool_time, time.saturating_sub(pool_time))?;
        let time = self.clock.take(share * (1.0 - printing_share) * LARGE_SHARE);
        self.add_large_tests(request, capacity, has_generators, &pool, time)?;
        if pool.is_empty() && self.set.members_in(subtask).all(|member| member.kind.is_none()) {
            let scope = subtask.map(|name| format!(" for subtask `{name}`")).unwrap_or_default();
            let lack = format!("no generated input{scope} is both valid and answered");
            if self.set.members_in(subtask).all(|member| member.test.is_sample) {
                bail!("{lack}, so there would be no test but the samples; check the validator and the reference");
            }
            problem.notes.add(format!("warning: {lack}"));
        }
        pool.retain(|candidate| self.set.index_of(candidate.test.input.hash, subtask).is_none());
        request.random("the order of the pool").shuffle(&mut pool);
        let kills = mutants.run(self.set, subtask, &pool, self.clock.take(share * MUTANT_SHARE))?;
        let own = self.set.members().iter().filter(|one| one.kind.is_some() && one.test.subtask.as_deref() == subtask);
        let left = capacity.without(own.clone().count(), own.map(Member::bytes).sum());
        self.add_small_tests(request, left, &pool, kills, mutants)
    }

    /// Adds a candidate to the set if there is room for it, or if room can be made.
    fn add(&mut self, candidate: Candidate, subtask: Option<&str>, kind: Kind) -> Result<bool> {
        let Candidate { id, mut test, profile, .. } = candidate;
        let bytes = test.input.length + test.answer.length;
        if self.set.index_of(test.input.hash, subtask).is_some() || !self.room.make(self.set, bytes, kind) {
            return Ok(false);
        }
        let (item, is_export) = (id.map_or(Item::Text, Item::Id), self.set.purpose == Purpose::Export);
        test.subtask = subtask.map(str::to_owned);
        let mut member = Member {
            test,
            given_name: None,
            item,
            kind: Some(kind),
            place: None,
            profile: Some(profile),
            needs_agreement: is_export,
        };
        if is_export {
            member.test.end_answer_with_line_break()?;
            self.set.kept.keep(member.item.recipe(|| Some(member.test.input.hash)).as_deref(), subtask, &member.test);
        }
        self.set.push(member);
        Ok(true)
    }

    /// Whether the right solutions agree on the candidate. They may not if the validator or spec allows more than the
    /// statement does.
    fn is_agreed(&self, candidate: &Candidate) -> Result<bool> {
        let (problem, mut test) = (self.set.problem, candidate.test.clone());
        // A setter's own inputs are not dropped. A dispute on one is an error when its answer is confirmed.
        if !problem.drops_disputed_inputs && test.provenance != Provenance::InferredSpec {
            return Ok(true);
        }
        test.end_answer_with_line_break()?;
        if self.set.purpose == Purpose::Export && self.set.results.is_agreed(&test)? {
            return Ok(true);
        }
        let (case, expected) = problem.load(&test)?;
        let Some(Dispute { reason, .. }) = problem.answers.dispute(&case, &expected, None)? else { return Ok(true) };
        const DISPUTES: &str = "warning: disputed inputs are left out";
        if !problem.notes.all().iter().any(|note| note.starts_with(DISPUTES)) {
            problem.notes.add(format!("{DISPUTES}; on one of them, {reason}"));
        }
        Ok(false)
    }
}
