//! Long searches: their corpus, their shards, and what is left when they are stopped.

mod corpus;
mod exhaustive;
mod long;
mod merge;
mod nothing_lost;

use crate::common::Folder;

/// Wrong in three ways, each on its own cases, and right on the first few.
const THREE_FAULTS: &str = r#"
import collections, sys
n, m, t, *cells = map(int, sys.stdin.read().split())
hours, queue, best = {0: 0}, collections.deque([0]), 10**9
while queue:
    at = queue.popleft()
    r, c = divmod(at, m)
    if cells[at] == 2 or at == n * m - 1:
        best = min(best, hours[at] + n - 1 - r + m - 1 - c)
    for y, x in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
        if 0 <= y < n and 0 <= x < m and cells[y * m + x] != 1 and y * m + x not in hours:
            hours[y * m + x] = hours[at] + 1
            queue.append(y * m + x)
assert (n, m) != (4, 5)
print("Fail" if best > t or (n, m) == (5, 3) else best - ((n, m) == (3, 5)))
"#;

/// The two reports agree in all but their timings, and their repros agree to the byte.
#[track_caller]
fn assert_same_run(folder: &Folder, merged: &str, whole: &str) {
    let [merged_results, whole_results] = [merged, whole].map(|name| {
        let mut results = folder.report(name)["results"].take();
        for result in results.as_array_mut().unwrap() {
            result.as_object_mut().unwrap().retain(|key, _| !["seconds", "slowest", "notes"].contains(&key.as_str()));
        }
        results
    });
    assert_eq!(merged_results, whole_results);
    let [merged, whole] = [merged, whole].map(|name| {
        let repros = folder.tree(name).into_iter().filter(|(path, _)| path.components().count() > 2);
        repros.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect::<Vec<_>>()
    });
    assert_eq!(merged, whole);
}
