//! The speed of the built-in solvers and generators. Prints the target ratios, and then criterion's
//! timings; `-- ratios` prints the ratios alone.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use criterion::{Criterion, Throughput};
use gridstress::internals::{Case, CaseId, Mode, Problem, Selection, Solver, Subject, built_in, open};

const SEED: u64 = 1;
const ROUNDS: usize = 15;
/// Each side of a round repeats its work for at least this much CPU time.
const ROUND_TIME: Duration = Duration::from_millis(20);
/// One whole cycle of the mix.
const MIX_CASES: u64 = 10_007;

/// Square cases of some families, and how many times faster the optimized solver should be.
struct Workload {
    problem: &'static str,
    families: &'static [&'static str],
    side: usize,
    /// Too many for the branch predictor to learn.
    count: usize,
    target: f64,
}

const WORKLOADS: &[Workload] = &[
    Workload { problem: "castle", families: &["open", "random", "maze"], side: 6, count: 3_000, target: 50.0 },
    Workload { problem: "castle", families: &["open"], side: 100, count: 30, target: 10.0 },
    Workload { problem: "castle", families: &["random"], side: 100, count: 60, target: 10.0 },
    Workload { problem: "castle", families: &["maze"], side: 100, count: 30, target: 3.0 },
    Workload { problem: "corridor", families: &["needs-3", "needs-4"], side: 6, count: 2_000, target: 200.0 },
];

impl Workload {
    fn name(&self) -> String {
        format!("{} {1}x{1} {2}", self.problem, self.side, self.families.join("+"))
    }

    fn cases(&self, problem: &Problem) -> Vec<Case> {
        let id = |index: usize| CaseId {
            problem: self.problem.to_owned(),
            family: self.families[index % self.families.len()].to_owned(),
            version: 1,
            design: <_>::default(),
            max_size: self.side,
            seed: SEED,
            index: index as u64,
        };
        let cases = (0..).map(|index| problem.case(&id(index)).unwrap());
        cases.filter(|case| case.rank().size == (self.side * self.side) as u64).take(self.count).collect()
    }
}

fn solve_all(solver: &dyn Solver, cases: &[Case]) {
    for case in cases {
        black_box(&solver.run(black_box(case), Mode::Warm));
    }
}

fn cpu_seconds(work: &dyn Fn()) -> f64 {
    let (start, mut repeats) = (ThreadTime::now(), 0_u32);
    while start.elapsed() < ROUND_TIME {
        work();
        repeats += 1;
    }
    start.elapsed().as_secs_f64() / f64::from(repeats)
}

fn print_ratio(name: &str, target: &str, cases: usize, numerator: &dyn Fn(), denominator: &dyn Fn()) {
    let mut rounds: Vec<(f64, f64)> = (0..ROUNDS).map(|_| (cpu_seconds(numerator), cpu_seconds(denominator))).collect();
    rounds.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|round| rounds[round].0 / rounds[round].1);
    let (above, below) = rounds[ROUNDS / 2];
    let [above, below] = [above, below].map(|seconds| seconds * 1e6 / cases as f64);
    println!("{name:30} {median:8.2}x ({least:.2} to {most:.2}), target {target}; {above:.3} / {below:.3} µs a case");
}

fn print_ratios() {
    println!("CPU time, reference / optimized: the median and range of {ROUNDS} interleaved rounds");
    for workload in WORKLOADS {
        let problem = open(workload.problem).unwrap();
        let cases = workload.cases(&problem);
        let [reference, optimized] =
            ["reference", "optimized"].map(|name| problem.solver(name).unwrap().solver.clone());
        let (naive, fast) = (|| solve_all(&*reference, &cases), || solve_all(&*optimized, &cases));
        print_ratio(&workload.name(), &format!("at least {}", workload.target), cases.len(), &naive, &fast);
    }
    println!("CPU time, generating and judging a case / the reference alone");
    for problem in built_in() {
        let stream = problem.stream(&Selection { seed: SEED, ..Selection::default() }).unwrap();
        let generate = || (0..MIX_CASES).map(|index| stream.case(index).unwrap().unwrap());
        let cases: Vec<Case> = generate().collect();
        let [reference, optimized] =
            ["reference", "optimized"].map(|name| problem.solver(name).unwrap().solver.clone());
        let subject = Subject { problem: &problem, solver: &*optimized };
        let fuzz = || generate().for_each(|case| assert!(subject.trial(case).unwrap().fault.is_none()));
        let name = format!("{} default mix", problem.label.as_str());
        print_ratio(&name, "at most 1.5", cases.len(), &fuzz, &|| solve_all(&*reference, &cases));
    }
}

fn time_solvers(criterion: &mut Criterion) {
    for workload in WORKLOADS {
        let problem = open(workload.problem).unwrap();
        let cases = workload.cases(&problem);
        let mut group = criterion.benchmark_group(format!("solve {}", workload.name()));
        group.throughput(Throughput::Elements(cases.len() as u64));
        for name in ["reference", "optimized"] {
            let solver = problem.solver(name).unwrap().solver.clone();
            group.bench_function(name, |bencher| bencher.iter(|| solve_all(&*solver, &cases)));
        }
    }
}

/// Each family under the mix's size caps.
fn time_generators(criterion: &mut Criterion) {
    for problem in built_in() {
        let mut group = criterion.benchmark_group(format!("generate {}", problem.label.as_str()));
        for family in problem.families() {
            let selection = Selection { seed: SEED, family: Some(family.name.clone()), ..Selection::default() };
            let stream = problem.stream(&selection).unwrap();
            let mut indices = 0..u64::MAX;
            group
                .bench_function(family.name, |bencher| bencher.iter(|| indices.next().map(|index| stream.case(index))));
        }
    }
}

fn main() {
    print_ratios();
    let brief = Criterion::default().warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    let mut criterion = brief.sample_size(10).configure_from_args();
    time_solvers(&mut criterion);
    time_generators(&mut criterion);
    criterion.final_summary();
}
