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
        ([0-9]+(?:,[0-9]{3})*(?:[.,][0-9]+)?) [\s$]* (ms | millisec | s\b | sec | 초 | сек)"
    );
    let found = limit.captures(text)?;
    let unit = if found[2].to_lowercase().starts_with('m') { 1e-3 } else { 1.0 };
    Duration::try_from_secs_f64(amount(&found[1])? * unit).ok().filter(|limit| !limit.is_zero())
}

pub fn memory_limit_bytes(text: &str) -> Option<u64> {
    let limit = regex!(
        r"(?isx)(?:memory\ limit | 메모리\ 제한 | メモリ制限 | ограничение\ по\ памяти) .{0,120}?
        ([0-9]+(?:,[0-9]{3})*(?:[.,][0-9]+)?) [\s$]* ([kmg]i?b\b | (?:kilo|mega|mebi|giga)byte | мега)"
    );
    let found = limit.captures(text)?;
    let shift = match found[2].to_lowercase().chars().next()? {
        'k' => 10,
        'g' => 30,
        _ => 20,
    };
    Some((amount(&found[1])? * f64::from(1 << shift)) as u64).filter(|&bytes| bytes > 0)
}

/// A comma before three digits groups them, and any other is a decimal point.
fn amount(text: &str) -> Option<f64> {
    regex!(r",([0-9]{3})").replace_all(text, "$1").replace(',', ".").parse().ok()
}

/// `output` is the plain text of the output section, here and below.
pub fn speaks_of_error(output: &str) -> bool {
    regex!(r"(?i)error|precision|accura|differ|toleran|within|오차|誤差|погрешност").is_match(output)
}

pub fn tolerance(output: &str) -> Option<f64> {
    let text = output.replace('$', "");
    let number = regex!(
        r"(?:([1-9](?:\.[0-9]+)?) *(?:\* *|[eE]-))?(?:10\^[{(]? *[-–] *|\b10-)([0-9]{1,2})\b|\b([1-9](?:\.[0-9]+)?[eE]-[0-9]{1,2}|0\.0*[15])\b"
    );
    // The number may stand in a formula after the sentence that speaks of the error.
    let relevant = regex!(r"\n|\. ").split(&text).skip_while(|sentence| !speaks_of_error(sentence));
    let is_about_it =
        |(nth, sentence): &(usize, &str)| *nth < 3 && sentence.contains(['≤', '<']) || speaks_of_error(sentence);
    let Some(found) = relevant.enumerate().filter(is_about_it).find_map(|(_, sentence)| number.captures(sentence))
    else {
        return of_places(&text);
    };
    let power = |power: regex::Match<'_>| format!("{}e-{}", found.get(1).map_or("1", |it| it.as_str()), power.as_str());
    found.get(2).map_or_else(|| found[3].to_owned(), power).parse().ok().filter(|error| *error < 1.0)
}

/// Whether the error is said to be absolute, and nothing suggests that a relative one will do.
pub fn is_error_absolute(output: &str) -> bool {
    regex!(r"(?i)absolute (error|precision|difference)|절대 ?오차").is_match(output)
        && !regex!(r"(?i)relative|상대|max").is_match(output)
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
        r"(?ix)in\ (any|either|arbitrary)\ (letter\ )?(case|register)(\ \(|[.,]|\s*$|\n|\ you|\ \w+\ or)
        | case[-\ ]insensitive | not\ case[-\ ]sensitive | 대소문자[를는]?\ 구[분별]하지\ 않
        | \b(may|can|allowed)\b[^.]*(upper|lower)[-\ ]?(case)?\ or\ (in\ )?(the\ )?(upper|lower)[-\ ]?case"
    );
    phrase.is_match(output)
}

/// A story has many sentences that only sound like those of `has_many_answers`, so this asks for more.
pub fn story_allows_many_answers(story: &str) -> bool {
    regex!(r"(?i)(multiple|several|many|more than one) [^.]{0,60}(print|output) any\b").is_match(story)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tolerance_is_read_in_each_wording() {
        for (text, expected) in [
            ("Its error must be small. Namely, |a-b|/max(1,|b|) ≤ 10^{-6}.", Some(1e-6)),
            ("It must be within 10^{-4} of the true value.", Some(1e-4)),
            ("The error may be 5 * 10^{-3}.", Some(5e-3)),
            ("The error may be 1e-9.", Some(1e-9)),
            ("Print 0.01 if there is none.", None),
        ] {
            assert_eq!(tolerance(text), expected, "{text}");
        }
    }

    #[test]
    fn a_comma_groups_the_digits_of_a_limit_or_is_its_point() {
        assert_eq!(memory_limit_bytes("Memory limit: 1,024 MB"), Some(1 << 30));
        assert_eq!(time_limit("Time limit: 1,5 s"), Some(Duration::from_millis(1_500)));
    }

    #[test]
    fn letter_case_is_free_only_where_the_statement_allows_it() {
        assert!(ignores_case("You may print it in any case") && ignores_case("You can use upper or lower case."));
        assert!(!ignores_case("Print it in uppercase or lowercase according to the parity."));
    }
}
