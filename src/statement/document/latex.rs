//! Reads a statement in LaTeX, as Kattis packages and Polygon have it.

use itertools::Itertools;

use super::Block;

pub fn blocks(text: &str) -> Vec<Block> {
    let structure = regex!(
        r"(?xs)
          \\(?:sub)*section\*?\{(?<heading>[^}]*)\}
        | \\(?<command>InputFile|OutputFile|Interaction|Examples?|Notes?|Scoring|Constraints)\b
        | \\begin\{(?<environment>Input|Output|Interaction)\}
        | \\begin\{(?:verbatim|lstlisting)\}(?<verbatim>.*?)\\end\{(?:verbatim|lstlisting)\}
        | \\exmp\{%?\n?(?<input>[^}]*)\}%?\s*\{%?\n?(?<output>[^}]*)\}
        | \\begin\{problem\}(?:\{[^}]*\}){3}\{(?<time>[^}]*)\}\{(?<memory>[^}]*)\}
        | \\(?:begin|end)\{[A-Za-z*]+\}(?:\{[|lcrp\ ]*\})?
        | \\(?:item|par|hline)\b | \\\\ | \n[\ \t]*\n"
    );
    let text = regex!(r"(?m)^[ \t]*%.*\n").replace_all(text, "");
    let text = with_last_group(&text);
    let (mut blocks, mut start) = (Vec::new(), 0);
    for found in structure.captures_iter(&text) {
        let (whole, part) = (found.get_match(), |name: &str| Some(found.name(name)?.as_str().to_owned()));
        blocks.extend(paragraph(&text[start..whole.start()]));
        start = whole.end();
        let heading = part("heading").or(part("command")).or(part("environment"));
        blocks.extend(heading.map(|heading| Block::Heading(heading.replace("File", ""))));
        blocks.extend(part("verbatim").map(Block::Preformatted));
        for (name, title) in [("input", "Sample input"), ("output", "Sample output")] {
            let sample = part(name).map(|text| [Block::Heading(title.to_owned()), Block::Preformatted(text)]);
            blocks.extend(sample.into_iter().flatten());
        }
        let limits = part("time").zip(part("memory"));
        blocks
            .extend(limits.map(|(time, memory)| Block::Paragraph(format!("Time limit {time}, memory limit {memory}"))));
    }
    blocks.extend(paragraph(&text[start..]));
    blocks
}

/// Replaces a table of test groups by the limits of its last group, which is the widest by custom. An input within them
/// is valid in any case.
fn with_last_group(text: &str) -> std::borrow::Cow<'_, str> {
    regex!(r"(?s)\\begin\{tabular\}.*?\\end\{tabular\}").replace_all(text, |table: &regex::Captures<'_>| {
        let groups = regex!(r"(?m)^[^&\n]*[0-9][ $]*&[^&\n]*&([^&\n]*\\le[^\n]*?)(\\\\|$)").captures_iter(&table[0]);
        groups.last().map_or_else(
            || table[0].to_owned(),
            |last| format!("\\section{{Constraints}}{}\\section{{Scoring}}", last[1].replace('&', "\n\n")),
        )
    })
}

fn paragraph(text: &str) -> Option<Block> {
    let text = regex!(r"(?m)(^|[^\\])%.*$").replace_all(text, "$1").split_whitespace().join(" ");
    let text = regex!(r"(``|<<)(.*?)(''|>>)").replace_all(&text, "\"$2\"");
    let text = regex!(r"`(.*?)'").replace_all(&text, "\"$1\"").replace("---", "—").replace("--", "–");
    // A lone command is a macro of the contest's, for text that all of its problems have.
    (!regex!(r"^(\\[A-Za-z]+ ?)*$").is_match(&text)).then_some(Block::Paragraph(text))
}
