//! Measures how fast a spec generates and validates a large tree. If `TESTLIB` names the folder of testlib.h, it also
//! compares with testlib.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use gridstress::internals::{Family, InputSpec, Key};

const SIZES: [usize; 3] = [20_000, 200_000, 2_000_000];
const ROUNDS: usize = 9;

/// Returns the time of the fastest round, since other work on the machine can only slow a round down.
fn seconds(mut work: impl FnMut()) -> f64 {
    let round = |_| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64()
    };
    (0..ROUNDS).map(round).fold(f64::MAX, f64::min)
}

/// Returns the seconds taken to generate a random tree with shuffled labels, and to validate it.
fn ours(vertices: usize) -> [f64; 2] {
    let text = format!("n\nn-1 times:\n    u v\ntree(u, v)\nn == {vertices}\n1 <= u, v <= n");
    let own = InputSpec::parse("tree.spec", &text).expect("the spec is valid");
    let make = || own.generate(Family::Uniform, None, &mut Key::new("tree").stream(1)).expect("there is a tree").text;
    let tree = make();
    [seconds(|| drop(make())), seconds(|| assert!(own.spec.accepts(&tree)))]
}

/// Returns testlib's times for the same two jobs, at each of the `SIZES`.
fn testlib(headers: &Path) -> [[f64; 2]; 3] {
    let folder = tempfile::tempdir().expect("there is a place for files");
    let succeeds = |command: &mut Command| assert!(command.status().expect("it starts").success());
    let [generator, validator] = ["tree_generator", "tree_validator"].map(|name| {
        let (source, program) = (format!("benches/spec_speed/{name}.cpp"), folder.path().join(name));
        succeeds(Command::new("g++").args(["-O2", &source, "-I"]).arg(headers).arg("-o").arg(&program));
        program
    });
    let tree = folder.path().join("tree.in");
    SIZES.map(|vertices| {
        let make = |output: Stdio| succeeds(Command::new(&generator).arg(vertices.to_string()).stdout(output));
        make(File::create(&tree).expect("it can be written").into());
        let check = || succeeds(Command::new(&validator).stdin(File::open(&tree).expect("it was written")));
        [seconds(|| make(Stdio::null())), seconds(check)]
    })
}

fn main() {
    let own = SIZES.map(ours);
    let theirs = std::env::var_os("TESTLIB").map(|headers| testlib(Path::new(&headers)));
    for (index, job) in ["generating", "validating"].into_iter().enumerate() {
        for (step, vertices) in SIZES.into_iter().enumerate() {
            let time = own[step][index];
            let growth =
                step.checked_sub(1).map(|less| format!(", {:.1}x the time of a tenth", time / own[less][index]));
            let speed = theirs.map(|theirs| format!(", {:.1}x as fast as testlib", theirs[step][index] / time));
            println!(
                "{job} {vertices} vertices: {:.1} ms{}{}",
                time * 1e3,
                growth.unwrap_or_default(),
                speed.unwrap_or_default()
            );
        }
    }
}
