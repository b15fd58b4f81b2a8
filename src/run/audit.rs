//! How strong a set of tests is, and what would make it stronger. Here a solution that fails is good news.

use std::path::PathBuf;

use rayon::ThreadPool;

use super::judge::run_tests;
use super::recorder::Recorder;
use super::{Contender, Entrants, Finished, Places};
use crate::engine::{Patience, Subject};
use crate::files;
use crate::model::{Audit, Report, Result, Role, Survivor};
use crate::problem::Problem;
use crate::report::progress::Progress;
use crate::testset::audit::OfferSearch;
use crate::testset::{self, TestCase};

pub struct Job {
    /// In place of the problem's judge data.
    pub tests: Option<PathBuf>,
    /// Of the search for cases to offer.
    pub seed: u64,
    pub cases: Option<u64>,
    pub threads: ThreadPool,
}

struct Examination<'a> {
    audit: Audit,
    tests: &'a [TestCase],
    threads: &'a ThreadPool,
    offers: OfferSearch<'a>,
    progress: Progress,
}

pub fn run(problem: &Problem, entrants: &Entrants, job: &Job, places: &Places) -> Result<Finished> {
    let mut audit = Audit::default();
    let tests = job.tests.as_ref().map_or_else(|| testset::default_tests(problem), |at| audit.inspect(problem, at))?;
    audit.tests = tests.len();
    // Each with the description of its fault, if that is known.
    let mut suspects = Vec::new();
    for entry in problem.solvers.iter().filter(|entry| entry.role == Role::Faulty) {
        suspects.push((Contender::named(problem, &entry.name)?, entry.description.as_str()));
    }
    suspects.extend(entrants.build_all(problem, &job.threads)?.into_iter().map(|program| (program, "")));
    audit.count_situations(problem, &tests, job.seed)?;
    let has_own_cases = job.tests.is_some() && !problem.families().is_empty();
    let strong = if has_own_cases { testset::default_tests(problem)? } else { Vec::new() };
    let offers = OfferSearch::new(problem, job.seed, job.cases, strong);
    let progress = Progress::new("audit", (suspects.len() * tests.len()) as u64, None);
    let mut examination = Examination { audit, tests: &tests, threads: &job.threads, offers, progress };
    let report = Report { notes: entrants.notes(), ..Report::new("audit", Some(job.seed)) };
    let mut recorder = Recorder::begin(report, places)?;
    for (contender, fault) in &suspects {
        recorder
            .examine(contender, |recorder, subject| job.threads.install(|| examination.run(recorder, subject, fault)));
    }
    recorder.report.audit = Some(examination.audit);
    recorder.take_notes(problem);
    Ok(recorder.finish())
}

impl Examination<'_> {
    /// Records the first test that rejects the solution, or else offers one.
    fn run(&mut self, recorder: &mut Recorder, subject: Subject<'_>, description: &str) -> Result<()> {
        let patience = if subject.solver.is_program() { Patience::FEW_TIME_OUTS } else { Patience::ENDLESS };
        let (judged, error) = run_tests(subject, self.tests, patience, self.threads, recorder.result(), &self.progress);
        error.map_or(Ok(()), Err)?;
        let first =
            judged.iter().zip(self.tests).find_map(|(judged, test)| Some((judged, judged.fault.as_ref()?, test)));
        if let Some((judged, fault, test)) = first {
            let mut finding = subject.finding(&judged.trial(test.load(subject.problem)?)?, fault);
            finding.failure.notes.insert(0, format!("This is test {}.", test.name));
            recorder.record(&mut finding);
            return Ok(());
        }
        // Listed first, so that an interrupted search still leaves it in the report.
        let solution = recorder.result().solution.clone();
        self.audit.survivors.push(Survivor { solution, description: description.to_owned(), offer: None });
        let found = self.offers.offer(subject, self.threads)?;
        if let (Some((offer, trial)), Some(survivor), Some(folder)) =
            (found, self.audit.survivors.last_mut(), &recorder.folder)
        {
            let input = folder.join(&offer.input);
            fs_err::create_dir_all(files::parent_of(&input))?;
            fs_err::write(input.with_extension("out"), trial.expected.bytes())?;
            fs_err::write(input, trial.case.text())?;
            survivor.offer = Some(offer);
        }
        Ok(())
    }
}
