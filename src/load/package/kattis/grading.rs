//! Reads the rules by which a package's groups add up the results of their tests.

use std::sync::Arc;

use yaml_rust2::Yaml;

use super::Reader;
use super::data::Group;
use super::settings::YamlSettings;
use crate::load::yaml::{self, scalar};
use crate::model::Verdict::Accepted;
use crate::model::{Aggregation, CheckerScores, Grading, GroupMember, Result, TestGroup, VerdictMode};
use crate::problem::FixedTest;

pub const SECRET: &str = "secret";
const MAX_POINTS: f64 = 1e15;

pub struct Builder<'a> {
    reader: &'a Reader<'a>,
    groups: &'a [Group],
    has_legacy_rules: bool,
    has_scores: bool,
    has_grader: bool,
    /// Whether fewer points are better.
    is_minimised: bool,
}

fn of_problem<'a>(reader: &'a Reader<'_>, key: &str) -> Option<&'a Yaml> {
    ["grading", "scoring"].iter().find_map(|parent| reader.problem.get(&[parent, key]))
}

/// Finds the settings of the innermost group that states `key`.
fn stating<'a>(lineage: &[&'a Group], key: &str) -> Option<&'a YamlSettings> {
    lineage.iter().rev().map(|group| &group.settings).find(|settings| settings.get(&[key]).is_some())
}

impl<'a> Builder<'a> {
    pub fn new(reader: &'a Reader<'a>, groups: &'a [Group], has_legacy_rules: bool, has_grader: bool) -> Result<Self> {
        let is_minimised = match of_problem(reader, "objective").map(scalar).unwrap_or_default().to_lowercase().as_str()
        {
            "" | "max" => false,
            "min" => true,
            other => {
                return Err(reader
                    .problem
                    .fault("objective", format!("`objective` takes min or max, and not `{other}`")));
            }
        };
        Ok(Self { reader, groups, has_legacy_rules, has_scores: reader.is("scoring"), has_grader, is_minimised })
    }

    /// Gives the tree of the groups that have tests, and tells each test what it is worth.
    pub fn grading(&self, tests: &mut [FixedTest]) -> Result<Grading> {
        Ok(Grading { root: self.group(&[&self.groups[0]], tests)?, has_scores: self.has_scores })
    }

    /// `lineage` runs from the outermost group to the one whose `tests` these are.
    fn group(&self, lineage: &[&Group], tests: &mut [FixedTest]) -> Result<TestGroup> {
        let name = &lineage[lineage.len() - 1].name;
        let inner = |test: &FixedTest| self.inner_group(name, &test.name);
        let mut members = Vec::new();
        for part in tests.chunk_by_mut(|a, b| inner(a).map(|it| &it.name) == inner(b).map(|it| &it.name)) {
            match inner(&part[0]) {
                Some(group) => members.push(GroupMember::Group(self.group(&[lineage, &[group]].concat(), part)?)),
                None => members.extend(part.iter().map(|test| GroupMember::Test(test.name.clone()))),
            }
        }
        let group = self.rules(lineage, members)?;
        let worth = match group.checker_scores {
            CheckerScores::UpToAcceptScore => group.accept_score,
            CheckerScores::Any if group.aggregation == Aggregation::Min && !self.is_minimised => group.best,
            _ => None,
        };
        for test in tests.iter_mut().filter(|test| worth.is_some() && inner(test).is_none()) {
            Arc::make_mut(&mut test.arguments).worth = worth;
        }
        Ok(group)
    }

    /// Makes the last group of `lineage`, with these members.
    pub fn rules(&self, lineage: &[&Group], members: Vec<GroupMember>) -> Result<TestGroup> {
        let Group { name, settings, .. } = lineage[lineage.len() - 1];
        let bare = TestGroup { name: name.clone(), members, ..TestGroup::default() };
        if self.has_legacy_rules { self.legacy(bare, lineage) } else { self.current(bare, settings) }
    }

    /// In the newer format, a folder within `sample` or `secret` is a group only if it has settings.
    pub fn is_graded(&self, group: &Group) -> bool {
        self.has_legacy_rules || !group.name.contains('/') || group.settings.exists()
    }

    /// Finds the group directly within `outer` that holds a test.
    fn inner_group(&self, outer: &str, test: &str) -> Option<&Group> {
        let mut folders = test.match_indices('/').map(|(end, _)| &test[..end]).filter(|it| it.len() > outer.len());
        folders.find_map(|folder| self.groups.iter().find(|group| group.name == folder && self.is_graded(group)))
    }

    fn legacy(&self, mut group: TestGroup, lineage: &[&Group]) -> Result<TestGroup> {
        let choice = |key: &str, words| stating(lineage, key).map_or(Ok(None), |settings| settings.choice(key, words));
        let number =
            |key: &str| stating(lineage, key).map_or(Ok(None), |it| it.number(&[key], -MAX_POINTS, MAX_POINTS));
        group.stops_at_failure = choice("on_reject", &["break", "continue"])? != Some("continue");
        (group.accept_score, group.reject_score) =
            (number("accept_score")?.or(Some(1.0)), number("reject_score")?.unwrap_or(0.0));
        group.checker_scores = match (self.has_scores, self.reader.is("score")) {
            (false, true) => CheckerScores::Ignored,
            (false, false) => CheckerScores::Forbidden,
            (true, false) if self.reader.is_legacy => CheckerScores::Forbidden,
            (true, _) => CheckerScores::Any,
        };
        if self.has_scores && self.reader.is("score") {
            group.accept_score = None;
        }
        let flags = stating(lineage, "grader_flags");
        if choice("grading", &["default", "custom"])? == Some("custom") {
            if let Some(settings) = stating(lineage, "grading").filter(|_| !self.has_grader) {
                return Err(
                    settings.fault("grading", "grading is custom, but graders/ holds no program that runs here")
                );
            }
            group.aggregation = Aggregation::Grader(flags.map(|it| it.words("grader_flags")).unwrap_or_default());
        } else if let Some(settings) = flags {
            set_default_grader(&mut group, settings)?;
        }
        if self.has_scores {
            group.best = best_of_members(&group);
            group.range = self.range(&lineage[lineage.len() - 1].settings, &group.name)?;
            let end = group.range.map(|(min, max)| if self.is_minimised { min } else { max });
            group.best = group.best.or(end.filter(|best| best.is_finite()));
        }
        Ok(group)
    }

    /// Gives the `range` that a group states itself. One that it inherits says little about its best score.
    fn range(&self, settings: &YamlSettings, name: &str) -> Result<Option<(f64, f64)>> {
        let of_problem = of_problem(self.reader, "range").filter(|_| name.is_empty());
        let own = settings.get(&["range"]).map(|range| (range, settings));
        let Some((range, settings)) = own.or(of_problem.map(|range| (range, &self.reader.problem))) else {
            return Ok(None);
        };
        match yaml::words(range).iter().map(|word| word.parse()).collect::<Result<Vec<f64>, _>>().as_deref() {
            Ok(&[min, max]) if min <= max => Ok(Some((min, max))),
            _ => Err(settings.fault("range", "`range` takes two numbers, such as `0 100`")),
        }
    }

    /// Sets the rules of the 2025-09 format.
    fn current(&self, group: TestGroup, settings: &YamlSettings) -> Result<TestGroup> {
        let group = TestGroup { verdict_mode: VerdictMode::FirstError, accept_score: Some(0.0), ..group };
        let mut stated = ["max_score", "score_aggregation", "require_pass"].into_iter();
        if !self.has_scores || !group.name.starts_with(SECRET) {
            if let Some(key) = stated.find(|key| settings.get(&[key]).is_some()) {
                return Err(settings.fault(key, format!("`{key}` is for the secret groups of a scoring problem")));
            }
            let group = TestGroup {
                stops_at_failure: !self.has_scores,
                checker_scores: if self.has_scores { CheckerScores::Ignored } else { CheckerScores::Forbidden },
                ignores_sample: self.has_scores && group.name.is_empty(),
                ..group
            };
            return Ok(TestGroup { best: best_of_members(&group).filter(|_| self.has_scores), ..group });
        }
        let max = match settings.get(&["max_score"]).map(scalar).as_deref() {
            Some("unbounded") => None,
            _ => settings.number(&["max_score"], 0.0, MAX_POINTS)?.or((group.name == SECRET).then_some(100.0)),
        };
        let usual = if group.name == SECRET { "sum" } else { "pass-fail" };
        let (aggregation, accept_score) =
            match (settings.choice("score_aggregation", &["pass-fail", "sum", "min"])?.unwrap_or(usual), max) {
                ("sum", _) => (Aggregation::Sum, max.map(|max| max / group.members.len() as f64)),
                ("min", _) => (Aggregation::Min, max),
                (_, Some(max)) => (Aggregation::PassFail(max), Some(max)),
                (_, None) => {
                    return Err(settings.fault("max_score", "a group that is passed or failed needs a `max_score`"));
                }
            };
        let checker_scores = match (&aggregation, max) {
            (Aggregation::PassFail(_), _) => CheckerScores::Forbidden,
            (_, Some(_)) => CheckerScores::UpToAcceptScore,
            (_, None) => CheckerScores::NotNegative,
        };
        let requires = self.required(&group.name, settings)?;
        let stops_at_failure = aggregation != Aggregation::Sum && group.groups().next().is_none();
        let mut group = TestGroup { aggregation, accept_score, checker_scores, requires, stops_at_failure, ..group };
        group.best = best_of_members(&group);
        let has_both = group.groups().next().is_some() && group.groups().count() < group.members.len();
        match max {
            _ if has_both => Err(self.reader.root.fault(
                &self.reader.root.real.join("data").join(&group.name),
                "holds both groups and tests, so their points are unclear; move the tests into a group",
            )),
            Some(max) if group.best.is_none_or(|best| best > max + 1e-6) => Err(self.reader.root.fault(
                &self.reader.root.real.join("data").join(&group.name),
                format!("has a `max_score` of {max}, but its groups can give more"),
            )),
            _ => Ok(group),
        }
    }

    fn required(&self, name: &str, settings: &YamlSettings) -> Result<Vec<String>> {
        let earlier = self
            .groups
            .iter()
            .filter(|group| self.is_graded(group))
            .map(|group| &group.name)
            .take_while(|other| *other != name);
        let find = |word: String| {
            let is_meant = |other: &&String| **other == word || **other == format!("{SECRET}/{word}");
            let found = earlier.clone().filter(|other| !name.starts_with(&format!("{other}/"))).find(is_meant);
            found.cloned().ok_or_else(|| settings.fault("require_pass", format!("`{word}` is no earlier group")))
        };
        settings.words("require_pass").into_iter().map(find).collect()
    }
}

fn set_default_grader(group: &mut TestGroup, settings: &YamlSettings) -> Result<()> {
    for flag in settings.words("grader_flags") {
        match flag.as_str() {
            "sum" => group.aggregation = Aggregation::Sum,
            "avg" => group.aggregation = Aggregation::Average,
            "min" => group.aggregation = Aggregation::Min,
            "max" => group.aggregation = Aggregation::Max,
            "worst_error" | "no_errors" => group.verdict_mode = VerdictMode::WorstError,
            "first_error" => group.verdict_mode = VerdictMode::FirstError,
            "always_accept" => group.verdict_mode = VerdictMode::AlwaysAccept,
            "accept_if_any_accepted" => group.accepts_any = true,
            "ignore_sample" if group.name.starts_with(SECRET) && group.members.len() > 1 => {
                let advice = format!("give data/{} `grader_flags` of its own", group.name);
                return Err(
                    settings.fault("grader_flags", format!("`ignore_sample` is only for `data` itself; {advice}"))
                );
            }
            "ignore_sample" => group.ignores_sample = group.name.is_empty(),
            // An inner group may inherit the arguments that were meant for the package's own grader.
            _ if settings.words("grading") == ["custom"] => {}
            _ => return Err(settings.fault("grader_flags", format!("the default grader has no flag `{flag}`"))),
        }
    }
    Ok(())
}

/// Gives the score of a group whose members all get their best, unless a program decides one of those.
fn best_of_members(group: &TestGroup) -> Option<f64> {
    let best = |member: &GroupMember| match member {
        GroupMember::Test(_) => Some((Accepted, group.accept_score?)),
        GroupMember::Group(inner) => Some((Accepted, inner.best?)),
    };
    group.aggregation.of(&group.counted(&group.members).iter().map(best).collect::<Option<Vec<_>>>()?)
}
