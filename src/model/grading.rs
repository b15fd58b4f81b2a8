//! A package's tree of test groups, and its rules for adding their results up to a verdict and a score.

use std::collections::HashMap;

use super::score::SCORE_TOLERANCE;
use super::{Culprit, Error, Grade, Result, SAMPLE_FAMILY, Score, SubtaskResult, Verdict};

/// The default grader's order of verdicts, the worst first.
const SEVERITY: [Verdict; 5] =
    [Verdict::RuntimeError, Verdict::MemoryLimit, Verdict::TimeLimit, Verdict::OutputLimit, Verdict::WrongAnswer];

/// The verdict and the points of a test or a group.
pub type Outcome = (Verdict, f64);

/// Gives the verdict and the score of a test by its name, if it has been run.
type Results<'a> = dyn Fn(&str) -> Option<(Verdict, Option<Score>)> + 'a;

#[derive(Clone, Debug, Default)]
pub struct TestGroup {
    /// Its path within `data`, which is empty for the outermost group.
    pub name: String,
    /// There is at least one.
    pub members: Vec<GroupMember>,
    pub aggregation: Aggregation,
    pub verdict_mode: VerdictMode,
    /// One accepted member is enough for the group to be accepted.
    pub accepts_any: bool,
    /// Only the last member counts, which leaves the samples out.
    pub ignores_sample: bool,
    pub stops_at_failure: bool,
    /// The group is run only if these earlier ones are accepted.
    pub requires: Vec<String>,
    /// The points of an accepted test that the checker gives no score. With `None`, it must give one.
    pub accept_score: Option<f64>,
    pub reject_score: f64,
    pub checker_scores: CheckerScores,
    /// The best score, if it is known. It is `None` in a problem without scores too.
    pub best: Option<f64>,
    /// The least and the greatest score that the package allows for, if it states them.
    pub range: Option<(f64, f64)>,
}

#[derive(Clone, Debug)]
pub enum GroupMember {
    Test(String),
    Group(TestGroup),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    /// These points if every member is accepted, and otherwise none.
    PassFail(f64),
    /// The package's grader decides the verdict and the points. It gets these arguments.
    Grader(Vec<String>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictMode {
    #[default]
    WorstError,
    FirstError,
    AlwaysAccept,
}

/// What a group makes of a score from the checker.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CheckerScores {
    #[default]
    Ignored,
    Forbidden,
    UpToAcceptScore,
    NotNegative,
    Any,
}

pub trait Grader: Send + Sync {
    fn grade(&self, arguments: &[String], outcomes: &[Outcome]) -> Result<Outcome>;
}

#[derive(Clone, Debug)]
pub struct Grading {
    pub root: TestGroup,
    pub has_scores: bool,
}

/// How far the results so far go.
pub enum Graded<'a> {
    Whole(Grade, Vec<SubtaskResult>),
    /// The judge would run these tests next. The flag says that it stops at the first that fails.
    Needs(Vec<&'a str>, bool),
}

struct Walk<'a, 'b> {
    results: &'b Results<'b>,
    grader: Option<&'b dyn Grader>,
    outcomes: HashMap<&'a str, Outcome>,
}

impl Aggregation {
    /// Adds points up. It gives `None` where only the grader can.
    pub fn of(&self, outcomes: &[Outcome]) -> Option<f64> {
        let points = outcomes.iter().map(|&(_, points)| points);
        match self {
            Self::Sum => Some(points.sum()),
            Self::Average => Some(points.sum::<f64>() / outcomes.len() as f64),
            Self::Min => points.reduce(f64::min),
            Self::Max => points.reduce(f64::max),
            Self::PassFail(all) => Some(if outcomes.iter().any(|(it, _)| it.is_failure()) { 0.0 } else { *all }),
            Self::Grader(_) => None,
        }
    }
}

impl TestGroup {
    pub fn groups(&self) -> impl Iterator<Item = &Self> {
        self.members.iter().filter_map(|member| if let GroupMember::Group(group) = member { Some(group) } else { None })
    }

    /// Leaves out the outcomes that do not count.
    pub fn counted<'a, T>(&self, outcomes: &'a [T]) -> &'a [T] {
        if self.ignores_sample { &outcomes[outcomes.len().saturating_sub(1)..] } else { outcomes }
    }

    fn verdict(&self, outcomes: &[Outcome]) -> Verdict {
        let has = |wanted: &Verdict| outcomes.iter().any(|(verdict, _)| verdict == wanted);
        let failure = match self.verdict_mode {
            _ if self.accepts_any && has(&Verdict::Accepted) => None,
            VerdictMode::WorstError => SEVERITY.into_iter().find(has),
            VerdictMode::FirstError => outcomes.iter().map(|&(verdict, _)| verdict).find(|it| it.is_failure()),
            VerdictMode::AlwaysAccept => None,
        };
        failure.unwrap_or(Verdict::Accepted)
    }

    fn points(&self, test: &str, verdict: Verdict, score: Option<Score>) -> Result<f64> {
        let fault = match (score.filter(|_| self.checker_scores != CheckerScores::Ignored), self.accept_score) {
            _ if verdict != Verdict::Accepted => return Ok(self.reject_score),
            (None, Some(points)) => return Ok(points),
            (Some(_), _) if self.checker_scores == CheckerScores::Forbidden => {
                "gives a score, but the package's settings allow for none".to_owned()
            }
            (None | Some(Score::Share(_)), None) => "writes no score.txt, but the package's settings need one".into(),
            (Some(Score::Points(points)), Some(most))
                if self.checker_scores == CheckerScores::UpToAcceptScore
                    && !(0.0..=most + SCORE_TOLERANCE).contains(&points) =>
            {
                format!("gives {points} points, but the test is worth from 0 to {most}")
            }
            (Some(Score::Points(points)), _) if self.checker_scores == CheckerScores::NotNegative && points < 0.0 => {
                format!("gives {points} points, but no score is negative")
            }
            (Some(score), worth) => return Ok(score.of(worth.unwrap_or_default())),
        };
        Err(Error::broken(Culprit::Checker, format!("on test {test}, the output validator {fault}")))
    }

    fn require_in_range(&self, (verdict, points): Outcome) -> Result<()> {
        match self.range.filter(|_| verdict == Verdict::Accepted) {
            Some((min, max)) if !(min - SCORE_TOLERANCE..=max + SCORE_TOLERANCE).contains(&points) => {
                let message = format!("data/{} gives {points} points, but its `range` is {min} to {max}", self.name);
                Err(Error::broken(Culprit::Checker, message))
            }
            _ => Ok(()),
        }
    }
}

impl Grading {
    /// Whether a solution's results on the samples can change its score.
    pub fn minds_samples(&self) -> bool {
        let Some(samples) = self.root.groups().find(|group| group.name == SAMPLE_FAMILY) else { return false };
        let is_required = self.root.groups().any(|group| !group.requires.is_empty());
        is_required || self.root.stops_at_failure || !self.root.ignores_sample && samples.best != Some(0.0)
    }

    /// Grades a solution by the `results` of its tests, or says which tests must be run first.
    pub fn grade<'a>(&'a self, results: &Results<'_>, grader: Option<&dyn Grader>) -> Result<Graded<'a>> {
        let mut walk = Walk { results, grader, outcomes: HashMap::new() };
        let (verdict, score) = match walk.group(&self.root)? {
            Ok(outcome) => outcome,
            Err(needs) => return Ok(needs),
        };
        let result = |group: &TestGroup| {
            let (verdict, earned) = walk.outcomes.get(&*group.name).copied().unwrap_or((Verdict::Skipped, 0.0));
            let name = group.name.rsplit('/').next().unwrap_or_default().to_owned();
            SubtaskResult { name, points: group.best, earned, verdict }
        };
        let secret = self.root.groups().filter(|group| self.has_scores && group.name == "secret");
        let shown = secret.flat_map(|secret| secret.groups().chain(secret.groups().next().is_none().then_some(secret)));
        let grade = Grade { verdict, score: self.has_scores.then_some(score), best: self.root.best };
        Ok(Graded::Whole(grade, shown.map(result).collect()))
    }
}

impl<'a> Walk<'a, '_> {
    fn group(&mut self, group: &'a TestGroup) -> Result<Result<Outcome, Graded<'a>>> {
        let mut required = group.requires.iter().filter_map(|name| self.outcomes.get(&**name));
        if let Some(&(verdict, _)) = required.find(|(verdict, _)| verdict.is_failure()) {
            self.outcomes.insert(&group.name, (verdict, 0.0));
            return Ok(Ok((verdict, 0.0)));
        }
        let mut outcomes: Vec<Outcome> = Vec::new();
        for (index, member) in group.members.iter().enumerate() {
            let outcome = match member {
                GroupMember::Group(inner) => match self.group(inner)? {
                    Ok(outcome) => outcome,
                    needs => return Ok(needs),
                },
                GroupMember::Test(name) => match (self.results)(name) {
                    Some((verdict, score)) => (verdict, group.points(name, verdict, score)?),
                    None => return Ok(Err(self.needs(group, index))),
                },
            };
            outcomes.push(outcome);
            if outcome.0.is_failure() && group.stops_at_failure {
                break;
            }
        }
        let counted = group.counted(&outcomes);
        let outcome = match (&group.aggregation, self.grader) {
            (Aggregation::Grader(arguments), Some(grader)) => grader.grade(arguments, &outcomes)?,
            (aggregation, _) => (group.verdict(counted), aggregation.of(counted).unwrap_or_default()),
        };
        group.require_in_range(outcome)?;
        self.outcomes.insert(&group.name, outcome);
        Ok(Ok(outcome))
    }

    /// Lists the group's tests from `start` on, up to the next inner group or the first that is known to stop it.
    fn needs(&self, group: &'a TestGroup, start: usize) -> Graded<'a> {
        let test = |member: &'a GroupMember| if let GroupMember::Test(name) = member { Some(&**name) } else { None };
        let stops = |name: &&str| group.stops_at_failure && (self.results)(name).is_some_and(|it| it.0.is_failure());
        let tests = group.members[start..].iter().map_while(test).take_while(|name| !stops(name));
        Graded::Needs(tests.collect(), group.stops_at_failure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    /// A test's name is its verdict, and a share after it.
    fn group(name: &str, tests: &str, rules: TestGroup) -> TestGroup {
        let members = tests.split(' ').map(|test| GroupMember::Test(test.into())).collect();
        TestGroup { name: name.into(), members, accept_score: rules.accept_score.or(Some(10.0)), ..rules }
    }

    fn outer(name: &str, groups: Vec<TestGroup>, rules: TestGroup) -> TestGroup {
        TestGroup { name: name.into(), members: groups.into_iter().map(GroupMember::Group).collect(), ..rules }
    }

    fn graded(root: TestGroup) -> Result<String> {
        let results = |name: &str| {
            let verdict =
                [Accepted, WrongAnswer, TimeLimit].into_iter().find(|it| name.starts_with(&it.to_string()))?;
            let number = |mark: char| name.split_once(mark).map(|(_, number)| number.parse().unwrap());
            Some((verdict, number('*').map(Score::Share).or(number('=').map(Score::Points))))
        };
        Ok(match (Grading { root, has_scores: true }).grade(&results, None)? {
            Graded::Whole(grade, _) => format!("{} {}", grade.verdict, grade.score.unwrap()),
            Graded::Needs(tests, _) => tests.join(" "),
        })
    }

    #[test]
    fn a_group_follows_its_rules() {
        let usual = TestGroup::default;
        let scored = || TestGroup { checker_scores: CheckerScores::UpToAcceptScore, ..usual() };
        for (tests, rules, expected) in [
            ("AC WA TLE AC", usual(), "TLE 20"),
            ("AC WA TLE AC", TestGroup { verdict_mode: VerdictMode::FirstError, ..usual() }, "WA 20"),
            ("AC WA TLE AC", TestGroup { stops_at_failure: true, ..usual() }, "WA 10"),
            ("WA AC", TestGroup { accepts_any: true, aggregation: Aggregation::Average, ..usual() }, "AC 5"),
            ("WA WA", TestGroup { verdict_mode: VerdictMode::AlwaysAccept, reject_score: -1.0, ..usual() }, "AC -2"),
            ("WA AC", TestGroup { ignores_sample: true, ..usual() }, "AC 10"),
            ("AC WA", TestGroup { aggregation: Aggregation::PassFail(7.0), ..usual() }, "WA 0"),
            ("AC*0.5 AC=3 AC", scored(), "AC 18"),
            ("AC*0.5 AC=3 AC", TestGroup { aggregation: Aggregation::Min, ..scored() }, "AC 3"),
            ("AC*0.5", usual(), "AC 10"),
            ("AC new AC newer WA last", TestGroup { stops_at_failure: true, ..usual() }, "new AC newer"),
            ("WA new", TestGroup { stops_at_failure: true, ..usual() }, "WA 0"),
        ] {
            assert_eq!(graded(group("", tests, rules)).unwrap(), expected, "{tests}");
        }
    }

    #[test]
    fn a_group_that_requires_a_failed_one_is_not_run() {
        let after = |name: &str| TestGroup { requires: vec![name.into()], ..TestGroup::default() };
        let groups =
            vec![group("a", "AC WA", <_>::default()), group("b", "new", after("a")), group("c", "new", after("b"))];
        assert_eq!(graded(outer("", groups, TestGroup::default())).unwrap(), "WA 10");
    }

    #[test]
    fn a_score_that_the_group_has_no_place_for_is_the_checkers_fault() {
        let with = |checker_scores, accept_score, tests| {
            let rules = TestGroup { checker_scores, ..TestGroup::default() };
            graded(TestGroup { accept_score, ..group("", tests, rules) }).unwrap_err().to_string()
        };
        assert!(with(CheckerScores::Forbidden, Some(1.0), "AC=1").contains("allow for none"));
        assert!(with(CheckerScores::UpToAcceptScore, Some(1.0), "AC=2").contains("from 0 to 1"));
        assert!(with(CheckerScores::Any, None, "AC").contains("writes no score.txt"));
        assert!(with(CheckerScores::NotNegative, None, "AC=-1").contains("no score is negative"));
        let bounded = TestGroup { range: Some((0.0, 15.0)), ..TestGroup::default() };
        assert!(graded(group("a", "AC AC", bounded)).unwrap_err().to_string().contains("its `range` is 0 to 15"));
    }
}
