//! A second build of a C or C++ program, under the sanitizers, for faults that its runs do not show.

use std::sync::Arc;
use std::time::Instant;

use super::build::{self, BuildOptions};
use super::language::Kind;
use super::{Executable, Job, Program, RunConfig};
use crate::budgets::DIAGNOSIS_TIME;
use crate::model::{Case, Ending, Mode};

pub struct Sanitized(Program);

impl Sanitized {
    /// Gives `None` if the language or this machine has no sanitizers, or the program was built with them already.
    pub fn of(program: &Program) -> Option<Self> {
        let built =
            program.executable.built().filter(|built| built.setup.language.kind == Kind::C && !built.is_sanitized)?;
        let options = BuildOptions { sanitize: true, unconfined: !built.setup.is_confined, ..BuildOptions::default() };
        let copy = build::build_source(built.source.clone(), built.setup.language, &options).ok()?.ok()?;
        let config = RunConfig { limits: program.config.limits.sanitized(2), ..program.config };
        let config = config.within(config.limits.time.min(DIAGNOSIS_TIME));
        Some(Self(program.with_code(Arc::new(Executable::Source(Box::new(copy))), config)))
    }

    /// Gives the sanitizers' first finding on these cases, with its source line. It gives up at an input that is too
    /// slow.
    pub fn finding(&self, cases: impl Iterator<Item = Case>) -> Option<String> {
        let began = Instant::now();
        for case in cases {
            let text = case.text();
            let job = Job::on(&case, &text);
            // The run is warm, since the sanitizers take far longer to start than a small case takes to run.
            if self.0.run(&job, Mode::PassOrFail).ok()?.ending != Ending::Finished {
                return self.read(&self.0.inspect(&job, &self.0.data).ok()?.process.stderr);
            } else if began.elapsed() > DIAGNOSIS_TIME {
                break;
            }
        }
        None
    }

    fn read(&self, stderr: &str) -> Option<String> {
        let source = &self.0.executable.built()?.source;
        let signs = [": runtime error: ", "ERROR: AddressSanitizer: "];
        let mut lines = stderr.lines().skip_while(|line| !signs.iter().any(|sign| line.contains(sign))).peekable();
        let first = *lines.peek()?;
        let fault = match first.split_once(": runtime error: ") {
            Some((_, fault)) => fault,
            // The summary names the kind in one word, where the first line may hold a sentence.
            None => match stderr
                .rsplit_once("SUMMARY: AddressSanitizer: ")
                .or(first.split_once("Sanitizer: "))?
                .1
                .split([' ', ':', '\n'])
                .next()?
            {
                "allocation-size-too-big" | "calloc-overflow" | "out-of-memory" => {
                    "it asks for more memory than any judge has"
                }
                // The sanitizers enlarge stack frames, so the program may have enough stack without them.
                "stack-overflow" => return None,
                fault => fault,
            },
        };
        let others = source.headers.keys().filter_map(|path| path.file_name()?.to_str());
        let names: Vec<&str> = others.chain([source.name.as_str()]).collect();
        let location = lines.flat_map(|line| line.split([' ', '/'])).find_map(|word| {
            let mut pieces = word.split(':');
            let (name, number) =
                (pieces.next().filter(|name| names.contains(name))?, pieces.next()?.parse::<u32>().ok()?);
            Some(format!("{}, line {number}", source.in_authors_terms(name)))
        });
        let fault = &fault[..fault.floor_char_boundary(200)];
        Some(format!("{}: {fault}", location.as_deref().unwrap_or("a library function that it calls")))
    }
}
