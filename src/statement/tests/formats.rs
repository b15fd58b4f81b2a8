use std::time::Duration;

use super::spec_of;
use crate::statement::{Judge, Sample, Statement};

const SPEC: &str = "k / h[k] / 1 <= k <= 2*10^5 / 0 <= h <= 10^9";

fn sample() -> Sample {
    Sample { input: b"2\n5 6\n".to_vec(), output: b"11\n".to_vec() }
}

#[test]
fn a_page_in_two_languages_is_read_in_english() {
    let page = r#"<html><p>Time Limit: 3 sec / Memory Limit: 512 MiB</p><div id="task-statement">
        <span class="lang-ja"><h3>入力</h3><pre><var>Z</var></pre><h3>入力例 1</h3><pre>9</pre><h3>出力例 1</h3><pre>9</pre></span>
        <span class="lang-en"><h3>Constraints</h3><ul><li><var>1 \le k \le 2\times10^5</var></li>
        <li><span class="katex"><math><annotation>0 \le h_i \le 10^9</annotation></math><span>0≤hi≤109</span></span></li></ul>
        <h3>Input</h3><pre><var>k</var>
<var>h_1</var> <var>\ldots</var> <var>h_k</var></pre><h3>Output</h3><p>An error of up to <var>10^{-7}</var> is allowed.</p>
        <h3>Sample Input 1 <span class="btn-copy">Copy</span></h3><pre>2
5 6</pre><h3>Sample Output 1</h3><pre>11</pre></span></div></html>"#;
    let statement = Statement::parse("a.html", page).unwrap();
    assert_eq!((statement.judge, statement.tolerance), (Some(Judge::AtCoder), Some(1e-7)));
    assert_eq!((statement.time_limit, statement.memory_limit_bytes), (Some(Duration::from_secs(3)), Some(512 << 20)));
    assert_eq!(statement.samples, [sample()]);
    assert_eq!(spec_of("a.html", page, &[]), SPEC);
}

#[test]
fn formulas_are_read_as_source_or_as_rendered() {
    let page = r#"<div>time limit per test</div><div>0.5 seconds</div><div>input</div><div>standard input</div>
        <div class="input-specification"><div>Input</div><p>The first line holds $$$k$$$ (<span class="MathJax">1≤k≤2⋅105</span><script type="math/tex">1 \le k \le 2 \cdot 10^5</script>).</p>
        <p>The next line holds <span class="tex-span"><i>k</i></span> integers <span class="tex-span"><i>h</i><sub><i>i</i></sub></span> (<span class="tex-span">0 ≤ <i>h</i><sub><i>i</i></sub> ≤ 10<sup>9</sup></span>).</p></div>
        <div>Output</div><p>Write the words in any case. If several fences fit, print any of them.</p><div>Example</div>
        <div>Input</div><pre><div class="test-example-line">2</div><div class="test-example-line">5 6</div></pre><div>Output</div><pre>11<br></pre>"#;
    let statement = Statement::parse("page", page).unwrap();
    assert_eq!((statement.judge, statement.time_limit), (Some(Judge::Codeforces), Some(Duration::from_millis(500))));
    assert!(statement.ignores_case && statement.has_many_answers && !statement.is_interactive);
    assert_eq!(statement.samples, [sample()]);
    assert_eq!(spec_of("page", page, &[]), SPEC);
}

#[test]
fn a_number_of_places_is_a_tolerance_only_if_more_are_allowed() {
    let tolerance = |output: &str| Statement::parse("a.md", &format!("## Output\n\n{output}")).unwrap().tolerance;
    assert_eq!(tolerance("Give the area to at least three decimal places."), Some(1e-3));
    assert_eq!(tolerance("Give the area to exactly three decimal places."), None);
}

#[test]
fn a_table_may_have_both_titles_of_a_sample_before_its_texts() {
    let page = "<table><tr><th>Sample Input 1</th><th>Sample Output 1</th></tr><tr><td><pre>2\n5 6\n</pre></td><td><pre>11</pre></td></tr></table>";
    assert_eq!(Statement::parse("a.html", page).unwrap().samples, [sample()]);
}

#[test]
fn latex_takes_the_limits_of_its_last_group() {
    let text = r"\problemname{Fence}
        \section*{Input} % The old limit was $k \le 5$.
        One line with $k$. The second line holds $k$ integers~$h_i$ -- the heights ($0 \le h_i \le 10^9$).
        \section*{Scoring}
        \begin{tabular}{lll}
        1 & 40 & $1 \le k \le 10$ \\
        2 & 60 & $1 \le k \le 2 \cdot 10^5$ \\
        \end{tabular}";
    assert_eq!(Statement::parse("problem.tex", text).unwrap().judge, Some(Judge::Kattis));
    assert_eq!(spec_of("problem.tex", text, &["2/5 6"]), "k / h[k] / 0 <= h <= 10^9 / 1 <= k <= 2*10^5");
}

#[test]
fn a_paste_gets_back_its_subscripts_and_its_lines() {
    let flat = "Input\r\nThe first line holds 𝑘\r\n (1≤𝑘≤2⋅105\r\n).\r\n\r\nThe second line holds ℎ1,ℎ2,…,ℎ𝑘\r\n (0≤ℎ𝑖≤109\r\n).\r\n\
                Example\r\ninputCopy\r\n2\r\n5 6\r\noutputCopy\r\n11\r\n";
    assert_eq!(Statement::parse("-", flat).unwrap().samples, [sample()]);
    assert_eq!(spec_of("-", flat, &[]), SPEC);
    let spread = "Constraints\n1≤k≤2×10 \n5\n \n0≤h \ni\n\u{200b}\n ≤10 \n9\n \nInput\nk\nh \n1\n\u{200b}\n  … h \nk\n\u{200b}\n \n";
    assert_eq!(spec_of("-", spread, &["2/5 6"]), SPEC);
}

#[test]
fn a_text_file_is_a_statement_only_if_it_has_an_input_section() {
    let folder = tempfile::tempdir().unwrap();
    let is_statement = |name: &str, text: &str| {
        fs_err::write(folder.path().join(name), text).unwrap();
        crate::statement::is_statement(&folder.path().join(name))
    };
    assert!(is_statement("task.txt", "Paint the fence.\nInput\nThe only line holds its length.\n"));
    assert!(!is_statement("words.txt", "2\ninput\noutput\n"));
    assert!(is_statement("empty.MD", ""));
}
