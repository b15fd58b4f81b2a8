//! Finds what a statement says about judging: its judge, its limits, and how outputs are compared.

use std::time::Duration;

use super::Judge;

/// `source` is the file as it was saved, with its links and class names.
pub fn judge(source: &str) -> Option<Judge> {
    let signs = [
        (
            Judge::AtCoder,
            regex!(r"(?i)img\.atcoder\.jp|id=.task-statement|given from Standard Input in the following|配点"),
        ),
        (Judge::Codeforces, regex!(r"time limit per test|class=.input-specification|ограничение по времени на тест")),
        (Judge::Baekjoon, regex!(r"예제 입력|맞힌 사람|acmicpc\.net")),
        (Judge::Kattis, regex!(r"\\problemname|class=.problembody|\.kattis\.com")),
    ];
    signs.into_iter().find(|(_, sign)| sign.is_match(source)).map(|(judge, _)| judge)
}

pub fn time_limit(text: &str) -> Option<Duration> {
    let limit = regex!(
        r"(?isx)(?:time\ limit | 시간\ 제한 | 実行時間制限 | ограничение\ по\ времени) [^0-9]{0,120}
        ([0-9]+(?:\.[0-9]+)?) [\s$]* (ms | millisec | s\b | sec | 초 | сек)"
    );
    let found = limit.captures(text)?;
    let unit = if found[2].to_lowercase().starts_with('m') { 1e-3 } else { 1.0 };
    Duration::try_from_secs_f64(found[1].parse::<f64>().ok()? * unit).ok().filter(|limit| !limit.is_zero())
}

pub fn memory_limit_bytes(text: &str) -> Option<u64> {
    let limit = regex!(
        r"(?isx)(?:memory\ limit | 메모리\ 제한 | メモリ制限 | ограничение\ по\ памяти) .{0,120}?
        ([0-9]+(?:\.[0-9]+)?) [\s$]* ([kmg]i?b\b | (?:kilo|mega|mebi|giga)byte | мега)"
    );
    let found = limit.captures(text)?;
    let shift = match found[2].to_lowercase().chars().next()? {
        'k' => 10,
        'g' => 30,
        _ => 20,
    };
    Some((found[1].parse::<f64>().ok()? * f64::from(1 << shift)) as u64).filter(|&bytes| bytes > 0)
}

/// `output` is the plain text of the output section, here and below.
pub fn tolerance(output: &str) -> Option<f64> {
    let sentences = output.replace('$', "");
    let speaks_of_error = regex!(r"(?i)error|precision|accura|differ|toleran|오차|誤差|погрешност");
    let number = regex!(r"(?:10\^[{(]? *[-–] *|1[eE]-|\b10-)([0-9]{1,2})\b|\b(0\.0*1)\b");
    let mut relevant = regex!(r"\n|\. ").split(&sentences).filter(|sentence| speaks_of_error.is_match(sentence));
    let Some(found) = relevant.find_map(|sentence| number.captures(sentence)) else { return of_places(&sentences) };
    found.get(1).map_or_else(|| found[2].to_owned(), |power| format!("1e-{}", power.as_str())).parse().ok()
}

/// Reads "at least four digits after the decimal point", which lets a program print more.
fn of_places(output: &str) -> Option<f64> {
    let found = regex!(r"(?i)(?:at least|not? less than) (\w+) (?:decimal places|digits after)").captures(output)?;
    let words = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];
    let places = found[1].parse().ok().or(words.iter().position(|word| *word == &found[1]).map(|place| place + 1))?;
    format!("1e-{places}").parse().ok().filter(|_| places < 20)
}

pub fn ignores_case(output: &str) -> bool {
    let phrase = regex!(
        r"(?ix)in\ (any|either|arbitrary)\ (letter\ )?(case|register)(\ \(|[.,]|\ you|\ \w+\ or)
        | case[-\ ]insensitive | not\ case[-\ ]sensitive | 대소문자[를는]?\ 구[분별]하지\ 않
        | (upper|lower)[-\ ]?(case)?\ or\ (in\ )?(the\ )?(upper|lower)[-\ ]?case"
    );
    phrase.is_match(output)
}

pub fn has_many_answers(output: &str) -> bool {
    let phrase = regex!(
        r"(?ix)(print|output|find)\ any(\ one)?(\ (of|such|valid|possible|correct|solution|answer|one|optimal)|\.|$)
        | any\ (one\ )?of\ them | \(any\ such | any\ (valid|correct|such)\ \w+\ (will|is) | in\ (any|arbitrary)\ order
        | (multiple|several|many|more\ than\ one)\ [^.]{0,60}(print|output|accept)\w*\ any\b
        | 아무\ ?(거나|것이나) | 스페셜\ 저지 | どれを出力しても"
    );
    phrase.is_match(output)
}

pub fn is_interactive(text: &str) -> bool {
    regex!(r"(?i)this (problem|task) is interactive|this is an interactive (problem|task)|인터랙티브 문제")
        .is_match(text)
}
