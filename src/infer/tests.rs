//! Inference recovers a known spec from a few of its inputs.

use super::{Validator, draft};
use crate::model::Result;
use crate::spec::InputSpec;
use crate::spec::tests::{COLOURED_TREES, inputs, spec};

impl Validator for InputSpec {
    fn accepts(&self, input: &str) -> Result<bool> {
        Ok(self.spec.accepts(input.as_bytes()))
    }

    fn complaint(&self, input: &str) -> Result<Option<String>> {
        Ok(self.spec.validate(input.as_bytes()).err().map(|error| error.message))
    }
}

fn drafted(samples: &[&str], truth: Option<&str>) -> String {
    let (samples, truth) =
        (Vec::from_iter(samples.iter().map(|sample| sample.replace('/', "\n").into_bytes())), truth.map(spec));
    draft(&samples, truth.as_ref().map(|truth| truth as &dyn Validator)).unwrap().text
}

#[test]
fn a_validator_gives_the_true_bounds_and_rules() {
    for (samples, truth) in [
        (&["3/1 2 3/", "4/1 5 7 9/"][..], "n\na[n]\n1 <= n <= 50\n1 <= a <= 1000"),
        (&["3 2/1 2 3/"], "n k\na[n]\n1 <= k <= n <= 3000\n-10^9 <= a <= 10^9"),
        (&["2/3 2/1 2 1/1 2/1 3/2 2/1 1/2 1/"], &COLOURED_TREES.replace("2*10^5", "2000").replace("10^4", "100")),
        (
            &["3 3/1 2 5/2 3 7/1 3 5/"],
            "n m\nm times:\n  u v w\n2 <= n <= 100\n1 <= m <= 500\n1 <= u, v <= n\n0 <= w < 2^31\nsimple(u, v)",
        ),
        (
            &["2 3/S.#/..E/"],
            "h w\nh times:\n  r\n2 <= h, w <= 50\nr matches [.#SE*]{w}\ncount(r, \"S\") == 1\ncount(r, \"E\") == 1",
        ),
        (
            &["4 3/5 1 4 2/1 2 9/2 3/1 4 4/"],
            "n q\na[n]\nq times:\n  either:\n    1 i x\n    2 i\n1 <= i <= n <= 500\n1 <= q <= 200\n1 <= a, x <= 1000",
        ),
        (
            &["abca/0.25 7/1.5 8/0 0/"],
            "s\nuntil \"0 0\":\n  x y\ns matches [a-z]{1,300}\ndecimals(x, 2)\n0 < x <= 100\n1 <= y <= 99",
        ),
        (&["2 3 4/", "3 5 15/"], "n m k\n1 <= n, m <= 300\n1 <= k <= n*m"),
        (&["2/to be/or not to be/", "1/so/"], "n\nn times:\n  s\n1 <= n <= 20\ns matches [a-z ]{1,80}"),
        (&["1 2/3 4/5 9/"], "until end:\n  a b\n1 <= a, b <= 100"),
        (&["6/1 1 2 4 3/", "4/1 2 1/"], "n\np[n-1]\n2 <= n <= 500\n1 <= p <= index(p)"),
        (&["2/1 5 2 7/", "1/4 4/"], "n\na[2^n]\n1 <= n <= 8\n1 <= a <= 100"),
    ] {
        let text = drafted(samples, Some(truth));
        let (ours, theirs) = (spec(&text), spec(truth));
        for (maker, reader) in [(&ours, &theirs), (&theirs, &ours)] {
            for input in [inputs(maker, Some(6), 70), inputs(maker, None, 14)].concat() {
                reader.spec.validate(input.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}\n{input:.300}"));
            }
        }
    }
}

#[test]
fn without_a_validator_every_rule_is_marked_as_a_guess() {
    let text = drafted(&["4\r/3 1 2 4 \r/", "3/2 3 1"], None);
    assert_eq!(text, "n\na[n]\npermutation(a)  # guess\n\n1 <= n <= 4  # guess\n");
    assert!(spec(&text).spec.require_no_guess().unwrap_err().to_string().contains("line 3"));
}

#[test]
fn digits_after_their_length_are_a_string_and_counts_may_be_smaller() {
    let tests = spec(&drafted(&["3/2/85/4/6100/5/20993/"], None));
    assert!(tests.spec.accepts(b"1\n3\n908\n"));
    assert!(!tests.spec.accepts(b"1\n2\n908\n"));
    assert!(spec(&drafted(&["3/9 8 7/6 5 4/3 2 1/"], None)).spec.accepts(b"2\n8 3\n6 2\n"));
}

#[test]
fn complaints_give_the_bounds_where_a_hidden_rule_refuses_every_edit() {
    let text = drafted(&["3 4 5/", "5 12 13/"], Some("a b c\n1 <= a, b, c <= 30000\na*a + b*b == c*c"));
    let ours = spec(&text);
    assert!(ours.spec.accepts(b"18000 24000 30000\n"), "{text}");
    assert!(!ours.spec.accepts(b"18003 24004 30005\n"), "{text}");
}
