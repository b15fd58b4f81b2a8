//! The shipped workflows: they pass actionlint, and their own steps are run here.

use std::fs;

use crate::common::{BINARY, Folder, Outcome, have, project};

/// The script of the first step with this name, in a workflow that is laid out as ours are.
fn step(workflow: &str, name: &str) -> String {
    let text = fs::read_to_string(project(&format!(".github/workflows/{workflow}.yml"))).unwrap();
    let step = text.split_once(&format!("- name: {name}\n")).unwrap().1;
    let mut lines = step.split_once("run: ").unwrap().1.lines();
    match lines.next().unwrap() {
        "|" => lines.map_while(|line| line.strip_prefix("          ")).collect::<Vec<_>>().join("\n"),
        line => line.to_owned(),
    }
}

fn run_step(folder: &Folder, script: &str, variables: &[(&str, &str)]) -> Outcome {
    folder.shell(script).envs(variables.iter().copied()).env("GITHUB_STEP_SUMMARY", "summary").output().unwrap().into()
}

#[test]
fn actionlint_passes_the_workflows() {
    if have(&["actionlint"]) {
        Folder::new()
            .run_shell(&format!("cd '{}'; actionlint .github/workflows/*.yml ci-examples/*.yml", project("").display()))
            .exits(0);
    }
}

#[test]
fn the_workflow_for_pushes_runs() {
    let folder = Folder::new();
    run_step(&folder, &step("push", "Search"), &[("CASES", "300")]).exits(0);
    run_step(&folder, &step("push", "Summarise"), &[]).exits(0);
    assert!(folder.read("summary").contains("Nothing failed in 600 cases"));
    run_step(&folder, &step("push", "Reproduce"), &[]).exits(0).says("matching its lock");
}

#[test]
fn the_release_workflow_packs_the_binary_with_its_manual() {
    let folder = Folder::new();
    folder.write("README.md", "").write("docs/programs.md", "");
    let script = format!("mkdir -p installed/bin; ln -s '{BINARY}' installed/bin\n{}", step("release", "Pack"));
    run_step(&folder, &script, &[("NAME", "packed")]).exits(0);
    folder.run_shell("tar -tf packed.tar.gz").says("packed/gridstress").says("packed/docs/programs.md");
}

/// Each job has a machine of its own, and gets the corpus from the cache. Returns the merge job's.
fn night(seed: &str, fault: &str, cache: Option<&Folder>, shards: &[&str], code: i32) -> Folder {
    let machine = || {
        let folder = Folder::new();
        for (path, bytes) in cache.map(|cache| cache.tree("corpus")).unwrap_or_default() {
            folder.write(&format!("corpus/{}", path.display()), bytes);
        }
        folder
    };
    let (merger, search) = (machine(), step("nightly", "Search"));
    let search = search.replace("gridstress fuzz", &format!("gridstress fuzz {fault}"));
    fs::create_dir(merger.join("shards")).unwrap();
    for shard in shards {
        let (runner, artifact) = (machine(), format!("shard-{shard}"));
        run_step(&runner, &search, &[("SEED", seed), ("TIME", "200ms"), ("SHARD", shard), ("SHARDS", "4")]).exits(0);
        fs::rename(runner.join(&artifact), merger.join("shards").join(artifact)).unwrap();
    }
    run_step(&merger, &step("nightly", "Merge"), &[]).exits(code);
    merger
}

#[test]
#[ignore = "runs nine timed shards"]
fn the_nightly_workflow_keeps_a_failure_for_the_next_night() {
    let all = ["1", "2", "3", "4"];
    let red = night("17000000001", "--solver negative-index", None, &all, 1);
    run_step(&red, &step("nightly", "Summarise"), &[]).exits(0);
    assert!(red.read("summary").contains("gridstress replay castle/negative-index-1"));
    red.run("replay report").exits(1);
    let green = night("17000000002", "", Some(&red), &all, 0);
    assert_eq!(green.report("report")["results"][0]["corpus_cases"], 1);
    night("17000000003", "", None, &all[..1], 2);
}

#[test]
fn a_shard_in_trouble_fails_its_job() {
    let variables = [("SEED", "1"), ("TIME", "soon"), ("SHARD", "1"), ("SHARDS", "4")];
    assert_ne!(run_step(&Folder::new(), &step("nightly", "Search"), &variables).code, 0);
}
