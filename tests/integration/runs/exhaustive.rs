use serde_json::json;

use super::THREE_FAULTS;
use crate::common::{Folder, have};

#[test]
fn every_case_of_a_size_is_judged() {
    let outcome = Folder::new().run("fuzz corridor --exhaustive 3 --json").exits(0);
    let choose = |n: u64, k: u64| (0..k).fold(1, |ways, i| ways * (n - i) / (i + 1));
    let corridors: u64 = (1..=5).flat_map(|t| (1..=6 - t).map(move |s| choose(9, t) * choose(9 - t, s))).sum();
    let result = &outcome.json()["results"][0];
    assert_eq!(result["cases"], corridors);
    assert_eq!(result["coverage"]["families"], json!({ "every-3x3": corridors }));
    assert_eq!(outcome.stderr, "");
}

#[test]
fn a_failure_of_an_enumeration_has_an_id_that_replays() {
    let folder = Folder::new();
    let report = folder.run("fuzz castle --solver strict-deadline --exhaustive 4x5 --json").exits(1).json();
    let id = report["results"][0]["failures"][0]["case_id"].as_str().unwrap();
    folder.run(&format!("replay {id} --solver strict-deadline")).exits(1);
}

#[test]
#[ignore = "runs Python on every castle of a size"]
fn a_program_meets_every_case_too() {
    if have(&["python3"]) {
        let folder = Folder::new();
        let solver = folder.run("fuzz castle --exhaustive 3 --json").exits(0).json();
        let program = folder.write("sol.py", THREE_FAULTS).run("stress castle sol.py --exhaustive 3 --json").exits(0);
        assert_eq!(program.json()["results"][0]["cases"], solver["results"][0]["cases"]);
        folder.run("stress castle sol.py --exhaustive 5x6").exits(2).says("cannot finish");
    }
}

#[test]
fn a_size_that_cannot_finish_is_refused() {
    let folder = Folder::new();
    folder.run("fuzz corridor --exhaustive 6").exits(2).says("cannot finish").says("days");
    folder.run("fuzz corridor --exhaustive 4 --time 10ms").exits(2).says("cannot finish within 10 ms");
    folder.run("fuzz castle --exhaustive 100").exits(2).says("too many cases");
    folder.run("fuzz --exhaustive 2").exits(2).says("smallest");
    folder.run("fuzz --exhaustive big").exits(2).says("4x5");
    folder.run("fuzz --exhaustive 3 --cases 5").exits(2).says("cannot be used with");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
