use crate::common::Folder;

#[test]
fn both_problems_pass_by_default() {
    let folder = Folder::new();
    let report = folder.run("fuzz --cases 500 --json --out out").exits(0).json();
    assert_eq!(report["schema"], 1);
    assert!(report["seed"].as_u64().unwrap() < 1 << 53);
    for (result, problem) in report["results"].as_array().unwrap().iter().zip(["castle", "corridor"]) {
        assert_eq!(
            (&result["problem"], &result["verdict"], &result["cases"]),
            (&problem.into(), &"AC".into(), &500.into())
        );
    }
    assert_eq!(folder.report("out"), report);
}

#[test]
fn a_picked_seed_is_printed_and_repeats_the_run() {
    let folder = Folder::new();
    let first = folder.run("fuzz --solver shared-visited --out a").exits(1);
    let seed = first.stdout.lines().find_map(|line| line.split_once("--seed ")).unwrap().1;
    folder.run(&format!("fuzz --solver shared-visited --out b --seed {seed}")).exits(1);
    assert_eq!(folder.tree("a/castle"), folder.tree("b/castle"));
}

#[test]
fn a_failure_is_shrunk_drawn_and_saved() {
    let folder = Folder::new();
    folder
        .run("fuzz castle --solver strict-deadline --seed 1 --out out")
        .exits(1)
        .says("smallest possible size")
        .says("hero");
    let repro = "out/castle/strict-deadline-1";
    assert!(folder.read(&format!("{repro}/repro.in")).starts_with("3 3 4\n"));
    assert_eq!(folder.read(&format!("{repro}/expected.out")), "4\n");
    assert_eq!(folder.read(&format!("{repro}/actual.out")), "Fail\n");
    folder.run(&format!("validate castle {repro}")).exits(0).says("2 of 2 files");
}

#[test]
fn the_commands_in_a_note_replay_the_failure() {
    let folder = Folder::new();
    let report =
        folder.run("fuzz corridor --solver greedy-first --seed 3 --shrink-budget 500 --out out --json").exits(1).json();
    let repro = "out/corridor/greedy-first-1";
    let note = folder.read(&format!("{repro}/note.txt"));
    let commands: Vec<&str> = note.lines().filter_map(|line| line.trim().strip_prefix("gridstress ")).collect();
    assert_eq!(commands.len(), 2);
    for command in commands {
        assert_eq!(folder.command(command).current_dir(folder.join(repro)).output().unwrap().status.code(), Some(1));
    }
    let id = report["results"][0]["failures"][0]["case_id"].as_str().unwrap();
    assert_eq!(folder.run(&format!("replay {id}")).exits(0).stdout, folder.read(&format!("{repro}/original.in")));
    folder.run(&format!("replay {repro}/repro.in --solver optimized")).exits(0);
}

#[test]
fn a_panic_is_a_finding() {
    let outcome = Folder::new().run("fuzz corridor --solver crashes-when-unseen --seed 1 --json").exits(1);
    assert_eq!(outcome.json()["results"][0]["verdict"], "RE");
    assert_eq!(outcome.stderr, "");
}

#[test]
fn threads_change_no_case_and_no_repro() {
    let folder = Folder::new();
    for jobs in [1, 2, 5] {
        folder.run(&format!("gen castle --cases 200 --seed 4 --jobs {jobs} --out {jobs}/cases")).exits(0);
        let fuzz = format!(
            "fuzz --solver greedy-last --seed 4 --cases 1000 --keep-going --shrink-budget 500 --jobs {jobs} --out {jobs}/run"
        );
        folder.run(&fuzz).exits(1);
    }
    assert_eq!(folder.tree("1/cases").len(), 400);
    for part in ["cases", "run/corridor"] {
        assert_eq!(folder.tree(&format!("1/{part}")), folder.tree(&format!("2/{part}")));
        assert_eq!(folder.tree(&format!("1/{part}")), folder.tree(&format!("5/{part}")));
    }
}

#[test]
fn an_earlier_run_is_never_overwritten() {
    let folder = Folder::new();
    for _ in 0..3 {
        folder.run("fuzz castle --cases 1").exits(0);
    }
    assert_eq!(folder.join("reports").read_dir().unwrap().count(), 3);
    folder.write("mine/keep.txt", "mine");
    folder.run("fuzz --out mine").exits(2).says("nothing is overwritten");
    folder.run("gen castle --cases 1 --out mine").exits(2).says("nothing is overwritten");
    assert_eq!(folder.tree("mine").len(), 1);
}

#[test]
fn an_empty_folder_takes_the_cases() {
    let folder = Folder::new();
    folder.run("gen corridor --cases 3 --seed 1 --out .").exits(0);
    assert_eq!(folder.path().read_dir().unwrap().count(), 6);
}

#[test]
fn shrink_takes_a_users_input() {
    let folder = Folder::new();
    folder.write("big.in", folder.run("replay castle:longest.v1:max100:seed1:0").exits(0).stdout);
    let report = folder.run("shrink castle big.in --solver strict-deadline --json").exits(1).json();
    assert_eq!(report["results"][0]["failures"][0]["size"], "3×3");
    folder.run("shrink castle big.in --solver strict-deadline --shrink-budget 0").exits(1).says("cut short");
    folder.run("shrink castle big.in --solver optimized").exits(0).says("nothing to shrink");
}

#[test]
fn mistakes_in_a_request_get_a_suggestion_and_leave_no_folder() {
    let folder = Folder::new();
    folder.run("fuzz castel").exits(2).says("did you mean `castle`");
    folder.run("fuzz --solver greedy-frist").exits(2).says("did you mean `greedy-first`");
    folder.run("fuzz castle --family mase").exits(2).says("did you mean `maze`");
    folder.run("fuzz castle --max-size 2").exits(2).says("at least 3");
    folder.run("fuzz --cases 0").exits(2);
    folder.run("replay castle:maze:7").exits(2).says("not a case id");
    assert!(folder.run("fuzz nothing --json").exits(2).json()["error"].is_string());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn list_names_every_role() {
    let list = Folder::new().run("list --json").exits(0).json();
    for problem in list["problems"].as_array().unwrap() {
        let count = |role: &str| problem["solvers"].as_array().unwrap().iter().filter(|s| s["role"] == role).count();
        assert_eq!((count("reference"), count("optimized")), (1, 1));
        assert!(count("faulty") >= 20 && problem["families"][0]["name"].is_string());
    }
}

#[test]
fn junit_replaces_only_a_junit_report() {
    let folder = Folder::new();
    folder.write("pom.xml", "<?xml version='1.0'?><project/>").run("fuzz castle --cases 1 --junit pom.xml").exits(2);
    assert!(folder.read("pom.xml").ends_with("<project/>"));
    for _ in 0..2 {
        folder.run("fuzz castle --cases 1 --junit junit.xml").exits(0);
    }
}
