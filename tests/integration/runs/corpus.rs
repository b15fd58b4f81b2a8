use super::assert_same_run;
use crate::common::{Folder, wait};

const FAULTY: &str = "fuzz castle --solver key-times-n --shrink-budget 500";

#[test]
fn a_saved_failure_is_tried_first_and_stored_once() {
    let folder = Folder::new();
    folder.run(&format!("{FAULTY} --seed 1 --cases 1")).exits(0);
    folder.run(&format!("{FAULTY} --seed 1 --corpus corpus --out first")).exits(1);
    let corpus = folder.tree("corpus");
    assert_eq!(Vec::from_iter(corpus.values()), [folder.read("first/castle/key-times-n-1/repro.in").as_bytes()]);
    assert!(corpus.keys().all(|path| path.starts_with("castle")));

    let again = folder.run(&format!("{FAULTY} --seed 2 --cases 1 --corpus corpus --json")).exits(1);
    let result = &again.says("From the corpus: castle/").json()["results"][0];
    assert_eq!((&result["cases"], &result["corpus_cases"]), (&1.into(), &1.into()));
    let results = &folder.run("fuzz --seed 1 --cases 10 --corpus corpus --json").exits(0).json()["results"];
    assert_eq!((&results[0]["cases"], &results[1]["cases"]), (&11.into(), &10.into()));
    let going = folder.run(&format!("{FAULTY} --seed 1 --cases 500 --keep-going --corpus corpus --json")).exits(1);
    assert_eq!(going.json()["results"][0]["failures"].as_array().unwrap().len(), 1);
    assert_eq!(folder.tree("corpus"), corpus);
}

#[test]
fn a_users_files_count_once_however_they_are_saved() {
    let folder = Folder::new();
    folder.write("corpus/castle/mine.in", "3 3 4\n0 0 0\n0 0 0\n0 2 0\n").write("corpus/castle/notes.txt", "mine");
    folder.write("corpus/castle/old/copy.in", "\u{feff}3 3 4\r\n0 0 0\r\n0 0 0\r\n0 2 0");
    let run = "fuzz castle --cases 1 --corpus corpus --json";
    assert_eq!(folder.run(run).exits(0).json()["results"][0]["corpus_cases"], 1);
    folder.write("corpus/castle/bad.in", "3 3\n").run(run).exits(2).says("corpus/castle/bad.in");
    folder.run("fuzz --corpus corpus/castle/notes.txt").exits(2).says("not a folder");
}

#[test]
fn runs_at_once_share_a_corpus() {
    let folder = Folder::new();
    let runs = ["strict-deadline", "skips-first-cell"].repeat(3).into_iter();
    let runs: Vec<_> = runs.map(|name| folder.spawn(&format!("fuzz --solver {name} --seed 1 --corpus c"))).collect();
    runs.into_iter().for_each(|run| _ = wait(run).exits(1));
    assert_eq!((folder.tree("c/castle").len(), folder.tree("c/corridor").len()), (1, 1));
    folder.run("validate castle c/castle").exits(0);
}

#[test]
fn shards_and_merge_keep_a_corpus_as_one_run_does() {
    for flag in ["", "--keep-going"] {
        let folder = Folder::new();
        for corpus in ["one", "shared"] {
            folder.write(&format!("{corpus}/castle/passes.in"), "3 3 4\n0 0 0\n0 0 0\n0 2 0\n");
        }
        for seed in [1, 2] {
            let search = format!("{FAULTY} --seed {seed} --cases 600 {flag}");
            folder.run(&format!("{search} --corpus one --out whole-{seed}")).exits(1);
            // The first shard starts last, when the others have added to the corpus.
            for number in [3, 2, 1] {
                folder.run(&format!("{search} --corpus shared --shard {number}/3 --out {seed}-{number}"));
            }
            let merge = format!("merge {seed}-1 {seed}-2 {seed}-3 --corpus far --out merged-{seed}");
            folder.run(&merge).exits(1);
            assert_same_run(&folder, &format!("merged-{seed}"), &format!("whole-{seed}"));
            assert!(folder.tree("shared").len() > 1);
            // The next night starts from what `merge` kept.
            folder.write("far/castle/passes.in", folder.read("one/castle/passes.in"));
            assert_eq!(folder.tree("far"), folder.tree("one"));
            std::fs::remove_dir_all(folder.join("shared")).unwrap();
            for (path, bytes) in folder.tree("far") {
                folder.write(&format!("shared/{}", path.display()), bytes);
            }
        }
    }
}

#[test]
fn another_run_meets_what_shards_added() {
    let folder = Folder::new();
    folder.run(&format!("{FAULTY} --seed 1 --shard 2/2 --corpus corpus")).exits(1);
    folder.run(&format!("{FAULTY} --seed 1 --shard 1/2 --cases 2 --corpus corpus")).exits(1).says("From the corpus");
}
