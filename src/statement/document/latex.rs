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

fn paragraph(text: &str) -> Option<Block> {
    let text = regex!(r"(?m)(^|[^\\])%.*$").replace_all(text, "$1").split_whitespace().join(" ");
    let text = regex!(r"(``|<<)(.*?)(''|>>)").replace_all(&text, "\"$2\"");
    let text = regex!(r"`(.*?)'").replace_all(&text, "\"$1\"").replace("---", "—").replace("--", "–");
    (!text.is_empty()).then_some(Block::Paragraph(text))
}
