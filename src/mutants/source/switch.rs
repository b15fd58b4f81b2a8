//! Puts many mutations into one program, so that one build serves them all. Its command-line argument selects a
//! mutation by number.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Grammar, Mutations};

const CPP_SWITCH: &str = "gridstress_mutant";
const JAVA_SWITCH: &str = "GridstressMutant.number";
/// This constructor reads the mutation's number. Its priority makes it run after a warm server's fork, and before the
/// program's own initialisers.
const CPP_OPENING: &str = "static int gridstress_mutant;
__attribute__((constructor(102))) static void gridstress_select(int count, char **arguments) {
    for (char *digit = arguments[count - 1]; *digit; digit++) gridstress_mutant = 10 * gridstress_mutant + *digit - '0';
}
";

pub struct Switched {
    pub text: String,
    /// Ranges of lines in `text`, each with the mutations that may be to blame for a compile error there.
    suspects: Vec<(RangeInclusive<usize>, Vec<usize>)>,
    lines: usize,
}

impl Mutations {
    /// Returns the numbers of the mutations that a run-time switch can select.
    pub fn switchable(&self) -> Vec<usize> {
        let has_switch = self.grammar == Grammar::Cpp || self.entry.is_some();
        self.all.iter().positions(|one| has_switch && one.switch_point.is_some()).collect()
    }

    /// Writes one program that holds the mutations in `numbers`. Run with any other number, it behaves as the original
    /// does.
    pub fn switched(&self, numbers: &[usize]) -> Switched {
        let (opening, switch) =
            if self.grammar == Grammar::Java { ("", JAVA_SWITCH) } else { (CPP_OPENING, CPP_SWITCH) };
        let mut switched = Switched { text: String::new(), suspects: Vec::new(), lines: 1 };
        switched.write(opening, &[]);
        let switchable = numbers.iter().filter_map(|&number| Some((self.all[number].switch_point.as_ref()?, number)));
        let switchable = switchable.sorted_by_key(|(switch_point, _)| switch_point.range.start).collect_vec();
        let mut copied = 0;
        for sharers in switchable.chunk_by(|a, b| a.0 == b.0) {
            let (switch_point, numbers) = (sharers[0].0, sharers.iter().map(|&(_, number)| number).collect_vec());
            // A switch point that is nested in the previous one, as can happen in an unparsed macro, is skipped.
            if switch_point.range.start < copied {
                continue;
            }
            switched.write(&self.untouched(copied, switch_point.range.start), &[]);
            switched.write(if switch_point.is_statement { "{\n" } else { "(\n" }, &[]);
            for &number in &numbers {
                let code = self.all[number].within(&self.text, switch_point.range.clone());
                let branch = match switch_point.is_statement {
                    true => format!("if ({switch} == {number}) {{ {code} }} else"),
                    false => format!("{switch} == {number} ? ({code}) :"),
                };
                switched.write(&branch, &[number]);
                switched.write("\n", &[]);
            }
            let code = &self.text[switch_point.range.clone()];
            let last = if switch_point.is_statement { format!("{{ {code} }} }}") } else { format!("({code}))") };
            switched.write(&last, &numbers);
            switched.write("\n", &[]);
            copied = switch_point.range.end;
        }
        switched.write(&self.untouched(copied, self.text.len()), &[]);
        if self.entry.is_some() {
            switched.write("\nclass GridstressMutant { static int number = -1; }\n", &[]);
        }
        switched
    }

    fn untouched(&self, start: usize, end: usize) -> String {
        match self.entry.as_ref().filter(|(entry, _)| (start..=end).contains(entry)) {
            Some((entry, arguments)) => {
                let (before, after) = (&self.text[start..*entry], &self.text[*entry..end]);
                format!("{before} {JAVA_SWITCH} = Integer.parseInt({arguments}[0]); {after}")
            }
            None => self.text[start..end].to_owned(),
        }
    }
}

impl Switched {
    fn write(&mut self, code: &str, suspects: &[usize]) {
        let first = self.lines;
        self.text += code;
        self.lines += code.matches('\n').count();
        if !suspects.is_empty() {
            self.suspects.push((first..=self.lines, suspects.to_vec()));
        }
    }

    /// Returns the mutations on those lines of `file` at which the compiler reported errors.
    pub fn blamed(&self, file: &str, complaints: &str) -> Vec<usize> {
        let errors = complaints.lines().filter(|line| line.contains("error") || line.contains("required from here"));
        let lines = errors.filter_map(|line| line.split_once(&format!("{file}:"))?.1.split(':').next()?.parse().ok());
        let on = |line: usize| self.suspects.iter().filter(move |(lines, _)| lines.contains(&line));
        lines.flat_map(on).flat_map(|(_, numbers)| numbers.clone()).collect()
    }
}
