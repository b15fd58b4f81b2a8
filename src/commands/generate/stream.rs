//! Writes the cases of `gen --cases`, which are those that `fuzz` would try, including any repeats.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::Exporter;
use crate::export::PLAIN;
use crate::model::{Result, Selection, Shard, TestCase};
use crate::problem::Problem;
use crate::support::progress::Progress;
use crate::support::text::counted;
use crate::support::{files, interrupt};
use crate::testset::{MAX_TESTS, Results};

/// Writes the shard's cases whose index is below `end`, and returns their number with notes for the user.
pub fn write(
    problem: &Problem,
    selection: &Selection,
    shard: Shard,
    end: u64,
    output: &Exporter,
) -> Result<(u64, Vec<String>)> {
    let stream = problem.stream(selection)?;
    let (count, digits) = (shard.share_of(end), (end - 1).to_string().len().max(4));
    let (progress, made) = (Progress::new(&problem.label, count, None), AtomicU64::new(0));
    let test_at = |position: u64| -> Result<Option<TestCase>> {
        interrupt::check()?;
        progress.advance();
        let index = shard.index_at(position);
        let Some(case) = stream.case(index)? else { return Ok(None) };
        made.fetch_add(1, Relaxed);
        let id = stream.id(index);
        let name = format!("{index:0digits$}-{}", id.family);
        let answer = problem.answers.confirmed_answer(&case, &name)?;
        let test = TestCase::for_export(name, &case, answer)?;
        Ok(Some(TestCase { is_sample: id.family == "sample", purpose: id.to_string(), ..test }))
    };
    let tests = (0..count).into_par_iter().filter_map(|position| test_at(position).transpose());
    let require_sound = || {
        if made.load(Relaxed) == 0 {
            bail!("none of the {} is both valid and answered: {}", counted(count, "case"), stream.notes().join("; "));
        }
        stream.require_sound().and_then(|()| problem.answers.require_proven())
    };
    let mut notes = Vec::new();
    if output.format.name == PLAIN.name && !output.destination.is_archive() {
        write_one_by_one(tests, output.destination.path(), require_sound)?;
    } else if count <= MAX_TESTS {
        let tests = tests.collect::<Result<_>>()?;
        require_sound()?;
        (_, notes) = output.write(problem, &output.judged_package(problem, &Results::new(problem), tests)?)?;
    } else {
        bail!("only a plain folder takes more than {MAX_TESTS} cases");
    }
    let made = made.load(Relaxed);
    if made < count {
        notes
            .push(format!("{} of the {count} cases are left out, as they are invalid or have no answer", count - made));
    }
    Ok((made, [notes, problem.notes.all()].concat()))
}

/// Writes each case as soon as it is made, so that memory does not limit their number.
fn write_one_by_one(
    tests: impl ParallelIterator<Item = Result<TestCase>>,
    out: &Path,
    require_sound: impl Fn() -> Result<()>,
) -> Result<()> {
    files::require_vacant(out)?;
    let staged = files::staging_folder(out)?;
    tests.try_for_each(|test| -> Result<()> {
        let TestCase { name, input, answer, .. } = test?;
        fs_err::write(staged.path().join(format!("{name}.in")), input.bytes()?)?;
        Ok(fs_err::write(staged.path().join(format!("{name}.out")), answer.bytes()?)?)
    })?;
    require_sound()?;
    files::fill_vacancy(staged, out)
}
