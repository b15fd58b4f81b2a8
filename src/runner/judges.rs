//! How the judge of a package builds and limits a program, where that differs from our table of languages.

use super::build::Memo;
use super::language::{Kind, Language};

/// The stack that problemtools, DOMjudge and Codeforces give a JVM.
const JVM_STACK: &str = "-Xss64m";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judge {
    /// Kattis and DOMjudge define no macro, and limit only the heap of a JVM.
    Kattis,
    /// Polygon defines `ONLINE_JUDGE` alone.
    Polygon,
}

impl Judge {
    /// Gives the language with this judge's macros, stack and memory rule.
    pub fn version_of(self, language: &'static Language) -> &'static Language {
        static VERSIONS: Memo<(Judge, &str), &Language> = Memo::new();
        VERSIONS.with((self, &language.name), |known| {
            *known.get_or_insert_with(|| Box::leak(self.changed(language).into()))
        })
    }

    fn changed(self, language: &Language) -> Language {
        let is_kattis = self == Self::Kattis;
        let word = |word: &String| match word.split('=').next().unwrap_or_default() {
            "-DBOJ" | "--stack-size" => None,
            "-DONLINE_JUDGE" | "-define:ONLINE_JUDGE" if is_kattis => None,
            "-Xss512m" => Some(JVM_STACK.to_owned()),
            // The command that builds C# is a script, in one word.
            _ if is_kattis => Some(word.replace(" -define:ONLINE_JUDGE", "")),
            _ => Some(word.clone()),
        };
        let mut changed = language.clone();
        [changed.build, changed.run] = [&language.build, &language.run].map(|it| it.iter().filter_map(word).collect());
        changed.limits_heap_only = is_kattis && matches!(language.kind, Kind::Java | Kind::Kotlin);
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::Table;

    #[test]
    fn each_judge_has_its_own_macros_and_stack() {
        let commands = |judge: Judge| {
            let languages = Table::get().unwrap().languages.values().map(|language| judge.changed(language));
            Vec::from_iter(languages.flat_map(|language| [language.build, language.run].concat())).join(" ")
        };
        let [kattis, polygon] = [Judge::Kattis, Judge::Polygon].map(commands);
        assert!(!kattis.contains("ONLINE_JUDGE") && polygon.contains("-DONLINE_JUDGE"));
        for words in [kattis, polygon] {
            assert!(!words.contains("BOJ") && !words.contains("512m") && words.contains(JVM_STACK));
        }
    }
}
