//! Released cases keep their bytes for ever. If a hash here changes, undo the change: new output
//! needs a new version of its family, or of the mix.

use std::fmt::Write;

use sha2::{Digest, Sha256};

use super::id;
use crate::load::built_in;
use crate::model::{Blueprint, CaseId, Selection};
use crate::problem::Problem;

fn short_hash(parts: impl Iterator<Item = Vec<u8>>) -> String {
    let digest = parts.fold(Sha256::new(), Sha256::chain_update).finalize();
    digest[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn stream_hash(problem: &Problem, selection: &Selection, indices: impl Iterator<Item = u64>) -> String {
    let stream = problem.stream(selection).unwrap();
    short_hash(indices.flat_map(|index| {
        let text = stream.case(index).unwrap().map(|case| case.text());
        [stream.id(index).to_string().into_bytes(), text.unwrap_or_default()]
    }))
}

/// Hashes the worst cases that a search for slow inputs starts with. Each has the id of a case of an ordinary family.
fn designs_hash(problem: &Problem) -> String {
    let designs = problem.designs.as_ref().unwrap();
    let space = designs.space().unwrap();
    let sizes = [4, 20, space.largest_size].into_iter().cycle();
    short_hash((0..4 * space.worst_cases).zip(sizes).flat_map(|(ordinal, size)| {
        let size = size.min(space.largest_size);
        let made = designs.make(&Blueprint { design: designs.opening(ordinal), size, seed: 7 }).unwrap().unwrap();
        [made.id.to_string().into_bytes(), made.case.text()]
    }))
}

#[test]
fn cases_keep_their_bytes() {
    let mut hashes = String::new();
    for problem in built_in() {
        let name = problem.label.as_str();
        for family in problem.families() {
            let ids = [3, 4, 5, 6, 8, 9, 12, 20, 40, 100].into_iter().flat_map(|cap| {
                let indices = (0..if cap < 40 { 200 } else { 16 }).chain([u64::MAX]);
                let of_family = CaseId { version: family.version, ..id(name, &family.name, cap, 7, 0) };
                indices.map(move |index| CaseId { index, ..of_family.clone() })
            });
            // A cap outside the family's range names no case.
            let hash = short_hash(ids.filter_map(|id| problem.case(&id).ok()).map(|case| case.text()));
            writeln!(hashes, "{name} {}.v{} {hash}", family.name, family.version).unwrap();
        }
        let mix = Selection { seed: 7, ..Selection::default() };
        let version = problem.stream(&mix).unwrap().mix_version();
        writeln!(hashes, "{name} mix.v{version} {}", stream_hash(&problem, &mix, 0..10_100)).unwrap();
        let every = Selection { exhaustive: Some("4".into()), ..Selection::default() };
        writeln!(hashes, "{name} every.v1 {}", stream_hash(&problem, &every, (0..250_000).step_by(97))).unwrap();
        writeln!(hashes, "{name} hard {}", designs_hash(&problem)).unwrap();
    }
    assert!(hashes == include_str!("golden.txt").replace('\r', ""), "the hashes are now:\n{hashes}");
}
