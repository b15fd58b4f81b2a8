//! `description.md` in each markup that an export writes.

use crate::common::{Folder, Outcome, have};
use crate::folders::{doubling, doubling_with_python};

const PNG: &[u8] = b"\x89PNG and so on";

/// Writes the folder `d`, which has the statement in all three markups.
fn export(folder: &Folder) -> (Outcome, [String; 3]) {
    let outcome = folder.run("gen p --cases 3 --seed 1 --format domjudge --out d").exits(0);
    (outcome, ["d/problem_statement/problem.en.tex", "d/problem.html", "d/problem.md"].map(|name| folder.read(name)))
}

#[track_caller]
fn holds(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in\n{text}"));
}

#[test]
fn commonmark_reaches_latex_and_html() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        let text = "# Twice $n$\nUnder the title, **bold** 50% of `a_b  --c` costs $5 or $6.\n\n$$x^2 \\lt 5%$$\n\n### Deeper\n\n\
                    - [one]\n\n  3. three\n\n| n | $2n$ |\n|--:|:-:|\n| 1 | a & b |\n\n```\n\\end{verbatim}\n  x\n```\n\n\
                    [site](https://example.org/a_b#c)\n\n# Notes\n";
        folder.write("p/Description.MD", format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let (outcome, [latex, html, markdown]) = export(&folder);
        assert!(!outcome.stdout.contains("statement"), "{}", outcome.stdout);
        holds(
            &latex,
            &[
                "%% plainproblemname: Twice n\n\\problemname{Twice $n$}\n",
                "Under the title, \\textbf{bold} 50\\% of \\texttt{a\\_b\\ \\ -{}-c} costs \\$5 or \\$6.",
                "\\[x^2 < 5\\%\\]",
                "\\subsection*{Deeper}",
                "\\begin{itemize}\n\\item \n{[}one]\n\n\\begin{enumerate}\n\\item[3.] three",
                "{|r|c|}\n\\hline\n{}n & $2n$ \\\\ \\hline\n{}1 & a \\& b \\\\ \\hline\n",
                "\\mbox{\\textbackslash{}end\\{verbatim\\}}\\\\\n\\mbox{\\ \\ x}\n",
                "\\href{https://example.org/a_b\\#c}{site}",
                "\\section*{Notes}",
            ],
        );
        holds(
            &html,
            &["<p>Under the title, <strong>bold</strong>", "<msup><mi>x</mi><mn>2</mn></msup>", "<table>", "<li>"],
        );
        assert!(markdown.starts_with(text), "{markdown}");
    }
}

#[test]
fn images_travel_and_what_cannot_gets_a_note() {
    if have(&["gcc", "python3"]) {
        let folder = doubling();
        folder.write("p/art/my map.png", PNG).write("p/plan.svg", "<svg/>").write(
            "p/description.md",
            "![a map][map] ![lost](lost.png) ![](plan.svg) ![far](https://example.org/far.png) [notes](notes.pdf) 공주 \
             $\\unheard$\n\n- - - - - deep\n\n[map]: art/my%20map.png\n",
        );
        let (outcome, [latex, html, markdown]) = export(&folder);
        holds(
            &outcome.stdout,
            &[
                "`lost.png` is left out",
                "`plan.svg` is left out",
                "far.png becomes a link",
                "link to `notes.pdf`",
                "`\\unheard`",
            ],
        );
        let (name, _) = folder.tree("d/problem_statement").into_iter().find(|(_, bytes)| bytes == PNG).unwrap();
        let name = name.to_str().unwrap();
        holds(&latex, &[&format!("{{{name}}} lost plan.svg \\href{{https://example.org/far.png}}{{far}} notes")]);
        holds(&html, &["<img src=\"data:image/png;base64,iVBORyBhbmQgc28gb24=\" alt=\"a map\""]);
        holds(&markdown, &[&format!("![a map](file://{name})")]);
        folder.write("p/metadata.yaml", "title: 'Map #1'\n");
        let typeset = folder.run("gen p --cases 1 --format icpc --out i").exits(0);
        holds(&typeset.stdout, &["`공주`", "only 4 deep", "title has `#`"]);
        for (format, place) in [("icpc", "icpc/statement"), ("dmoj", "dmoj")] {
            folder.run(&format!("gen p --cases 3 --format {format} --out {format}")).exits(0).says("`lost.png`");
            assert_eq!(folder.tree(place)[std::path::Path::new(name)], PNG);
        }
    }
}

#[test]
fn text_stays_text() {
    if have(&["gcc", "python3"]) {
        let folder = doubling_with_python(&["correct"]);
        folder.write("p/metadata.yaml", "title: \"<script>a</script> *b* \\\\input{c}\\n# d\"\n");
        folder.write("p/sample_1.in", "1\n").write("p/correct.py", "print('```\\n<script>')").write(
            "p/description.md",
            "<script>\ne\n</script>\n\n<b title='<script>'>f</b> [g](javascript:h) $\\text{<script>}$\n\n~~~~\nopen",
        );
        let (outcome, [latex, html, markdown]) = export(&folder);
        holds(&outcome.stdout, &["is shown as text"]);
        holds(&folder.read("d/problem.yaml"), &["name: \"<script>a</script> *b* \\\\input{c} # d\""]);
        holds(&latex, &["{$<$script$>$a$<$/script$>$ *b* \\textbackslash{}input\\{c\\} \\# d}", "$<$script$>$\ne"]);
        let mut shown = String::new();
        pulldown_cmark::html::push_html(&mut shown, pulldown_cmark::Parser::new(&markdown));
        for page in [&html, &shown] {
            holds(page, &["<h1>&lt;script&gt;a&lt;/script&gt; *b* \\input{c} # d</h1>", "```\n&lt;script&gt;\n</"]);
            assert!(!["<script", "<b ", "javascript:"].iter().any(|part| page.contains(part)), "{page}");
        }
        holds(&shown, &["<h2>Limits</h2>"]);
    }
}

#[test]
fn a_missing_statement_gets_a_note_where_one_is_written() {
    for format in ["kattis", "icpc", "domjudge", "dmoj", "plain"].into_iter().filter(|_| have(&["gcc", "python3"])) {
        let outcome = doubling().run(&format!("gen p --cases 2 --format {format} --out out.zip")).exits(0);
        assert_eq!(outcome.stdout.contains("description.md"), format != "plain", "{format}");
    }
}
