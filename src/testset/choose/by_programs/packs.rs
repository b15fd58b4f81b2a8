//! Joins small candidates into tests that hold hundreds of them, where an input is a list of independent tests.

use itertools::Itertools;

use super::names::PACKED;
use crate::model::{Effort, Output, Result};
use crate::problem::Ask;
use crate::support::text::counted;
use crate::testset::pool::{Attempt, Candidate, PoolRequest, Tier};

const MAX_PART_BYTES: u64 = 4_000;
/// A pack joins at most this many inputs, so that a failure on one is still easy to look into.
const MAX_PARTS: usize = 400;
/// The first pack of a list that may not be one of tests is only this long.
const TRIAL_PARTS: usize = 12;
const MAX_FAILURES: usize = 5;

/// Makes up to `max` packs, each with the indices of its parts in the pool. `first` gives the most useful candidates.
pub fn make(
    request: &PoolRequest<'_>,
    pool: &[Candidate],
    first: impl FnOnce() -> Result<Vec<usize>>,
    max: usize,
) -> Result<Vec<(Candidate, Vec<usize>)>> {
    let Some(spec) = request.spec().filter(|spec| spec.is_one_list() && max > 0) else { return Ok(Vec::new()) };
    let order = first()?.into_iter().chain(0..pool.len()).unique();
    let order = order.filter(|&index| pool[index].test.input.length <= MAX_PART_BYTES).collect_vec();
    if !spec.holds_tests() && !are_answers_joined(request, pool, &order[..order.len().min(TRIAL_PARTS)])? {
        return Ok(Vec::new());
    }
    let (mut packs, mut waiting, mut most, mut failures) = (Vec::new(), &order[..], MAX_PARTS, 0);
    while packs.len() < max && failures < MAX_FAILURES && waiting.len() > 1 {
        match pack(request, pool, &waiting[..waiting.len().min(most)])? {
            Some((Attempt::Made(mut pack), count)) => {
                pack.test.purpose = format!("{PACKED} {}", counted(count as u64, "small input"));
                packs.push((*pack, waiting[..count].to_vec()));
                waiting = &waiting[count..];
            }
            // The validator has a limit that the spec lacks, or the reference is too slow for so many tests.
            Some((_, count)) => (most, failures) = ((count / 4).max(2), failures + 1),
            // The next input takes all the room that the rules give.
            None => waiting = &waiting[1..],
        }
    }
    Ok(packs)
}

fn pack(request: &PoolRequest<'_>, pool: &[Candidate], parts: &[usize]) -> Result<Option<(Attempt, usize)>> {
    let Some(inputs) = &request.inputs else { return Ok(None) };
    let texts: Vec<Vec<u8>> = parts.iter().map(|&index| pool[index].test.input.bytes().map(Vec::from)).try_collect()?;
    let Some((drawn, count)) = inputs.spec().packed(&texts) else { return Ok(None) };
    let Some(case) = inputs.case(drawn, Ask::Never)? else { return Ok(Some((Attempt::Invalid, count))) };
    let wait =
        request.problem.budgets.answers.time_for(Effort::JudgeData, 0).min(request.problem.conditions.limits().time);
    Ok(Some((request.candidate(None, Tier::Other, &case, Some(wait))?, count)))
}

/// Whether the answer to a pack is the answers to its parts, one after another.
fn are_answers_joined(request: &PoolRequest<'_>, pool: &[Candidate], parts: &[usize]) -> Result<bool> {
    let Some((Attempt::Made(pack), count)) = pack(request, pool, parts)? else { return Ok(false) };
    let answers: Vec<_> = parts[..count].iter().map(|&index| pool[index].test.answer.bytes()).try_collect()?;
    let is_joined =
        answers.iter().flat_map(|answer| Output::tokens(answer)).eq(Output::tokens(&pack.test.answer.bytes()?));
    Ok(is_joined && pack.test.answer.length > 0)
}
