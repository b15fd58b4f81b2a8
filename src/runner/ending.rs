//! Reads how a process ended: which limit it broke, or why it crashed.

use super::RunConfig;
use super::build::Built;
use super::sys::{self, LimitExceeded, ProcessResult, Status};
use crate::model::{Ending, Output, Run, Usage};

const SHOWN_LINES: usize = 10;
const SHOWN_COLUMNS: usize = 200;

pub fn read(outcome: &ProcessResult, output: Vec<u8>, config: RunConfig, built: Option<&Built>) -> Run {
    let RunConfig { limits, output_bytes, success, .. } = config;
    let stderr = built.map_or_else(|| outcome.stderr.clone(), |built| built.in_authors_terms(&outcome.stderr));
    let is_clean = outcome.status == Status::Exited(success) && outcome.breach.is_none();
    let markers = built.map_or(&[][..], |built| &built.setup.language.out_of_memory);
    let complaint = stderr.lines().rev().find_map(|line| Some((line, complaint_in(line)?)));
    // If there is an exception, only its name is compared, since a traceback may quote a marker in a source line or a
    // message.
    let is_shown = |marker: &String| match complaint {
        Some((_, name)) => marker.rsplit('.').next() == Some(name),
        None => stderr.contains(marker),
    };
    let was_refused_memory = !is_clean && outcome.breach.is_none() && markers.iter().any(is_shown);
    let memory_bytes = built.map_or(limits.memory_bytes, |it| it.setup.language.process_memory(limits.memory_bytes));
    let ending = match outcome.breach {
        _ if output.len() as u64 > output_bytes => Ending::TooMuchOutput,
        Some(LimitExceeded::Output) => Ending::TooMuchOutput,
        Some(LimitExceeded::Tasks | LimitExceeded::Containment) => {
            Ending::Crashed("starts too many processes or threads".to_owned())
        }
        _ if outcome.memory_bytes > memory_bytes || was_refused_memory => Ending::OutOfMemory,
        _ if outcome.cpu_time > limits.time => Ending::OutOfTime,
        Some(_) => Ending::Stalled,
        None if is_clean => Ending::Finished,
        None => Ending::Crashed(cause(outcome.status, complaint.map(|(_, complaint)| complaint))),
    };
    let is_borderline = is_clean && matches!(ending, Ending::OutOfTime | Ending::OutOfMemory);
    let usage = Usage { cpu_time: outcome.cpu_time, memory_bytes: outcome.memory_bytes, is_warm: false, is_borderline };
    let stderr = excerpt(&stderr, complaint.map(|(line, _)| line));
    Run { stderr, ending, exit_code: outcome.status.code(), usage: Some(usage), ..Run::answered(Output::Bytes(output)) }
}

/// Describes a crash. The exception is named too, so that shrinking does not drift from one kind of crash to another.
fn cause(status: Status, complaint: Option<&str>) -> String {
    let status = match status {
        Status::Exited(code) => format!("exit code {code}"),
        Status::Signalled(signal) => sys::signal_name(signal),
    };
    match complaint {
        Some(complaint) => format!("crashes with {complaint} ({status})"),
        None if status.starts_with("exit") => format!("ends with {status}"),
        None => format!("crashes with {status}"),
    }
}

/// Returns the name of the exception or the sanitizer's finding that a line of standard error reports, if any.
fn complaint_in(line: &str) -> Option<&str> {
    let after = |opening: &str| line.split_once(opening).map(|(_, rest)| rest);
    if let Some(rest) = after("SUMMARY: AddressSanitizer: ").or_else(|| after("after throwing an instance of '")) {
        return rest.split([' ', '\'']).next();
    }
    if line.contains(": runtime error: ") && !line.starts_with("panic") {
        return Some("undefined behaviour");
    }
    let rest = after("Exception in thread \"").and_then(|rest| Some(rest.split_once("\" ")?.1)).unwrap_or(line);
    let rest = rest.strip_prefix("Unhandled exception. ").unwrap_or(rest);
    let name = rest.split([':', ' ']).next()?.rsplit('.').next()?;
    let is_exception =
        (name.ends_with("Error") || name.ends_with("Exception")) && name.chars().all(char::is_alphanumeric);
    is_exception.then_some(name)
}

/// Returns the last lines of standard error. The line that names the exception is put first if a long trace has pushed
/// it out.
fn excerpt(stderr: &str, complaint_line: Option<&str>) -> String {
    let lines: Vec<&str> = stderr.trim_end().lines().filter(|line| !is_node_internal(line)).collect();
    let last = &lines[lines.len().saturating_sub(SHOWN_LINES)..];
    let earlier = complaint_line.filter(|line| !last.contains(line)).into_iter().flat_map(|line| [line, "…"]);
    let end_of = |line: &str| match line.len().saturating_sub(SHOWN_COLUMNS) {
        0 => line.to_owned(),
        cut => format!("…{}", &line[line.ceil_char_boundary(cut)..]),
    };
    earlier.chain(last.iter().copied()).map(end_of).collect::<Vec<String>>().join("\n")
}

fn is_node_internal(line: &str) -> bool {
    line.starts_with("    at ") && (line.contains("(node:") || line.contains("at node:"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn complaints_are_named_without_what_varies() {
        let lines = [
            ("IndexError: list index out of range", Some("IndexError")),
            ("Exception in thread \"main\" java.lang.NullPointerException: at 5", Some("NullPointerException")),
            ("SUMMARY: AddressSanitizer: heap-buffer-overflow a.cpp:3 in main", Some("heap-buffer-overflow")),
            ("terminate called after throwing an instance of 'std::out_of_range'", Some("std::out_of_range")),
            ("a.cpp:3:5: runtime error: index 9 out of bounds", Some("undefined behaviour")),
            ("\tat Main.main(Main.java:3)", None),
        ];
        for (line, complaint) in lines {
            assert_eq!(complaint_in(line), complaint);
        }
    }
}
