//! Finds the other files that a source text refers to. It scans the text and does not parse it, since a false match
//! only costs a needless copy.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::runner::language::{Language, Modules};
use crate::support::text::words;

/// The names of Python's standard modules. A solution saved as `heapq.py` must not replace `heapq` for the solutions
/// beside it.
const STANDARD_MODULES: &str = include_str!("python_modules.txt");

/// One reference in a source text, such as an `#include` or an `import`, to a file or to a folder of files.
pub struct Mention {
    /// The paths that it may mean, in the order in which they are tried.
    pub paths: Vec<PathBuf>,
    pub is_beside: bool,
    pub is_in_libraries: bool,
}

/// Finds the references to other files in `text`, which is the content of the file `own_name`.
pub fn of(modules: Modules, own_name: &Path, text: &str) -> Vec<Mention> {
    let anywhere = |paths: Vec<PathBuf>| Mention { paths, is_beside: true, is_in_libraries: true };
    match modules {
        Modules::C => text.lines().filter_map(include).collect(),
        Modules::Python => {
            let names = text.split(['\n', ';', ':']).flat_map(python_imports);
            let own = names.filter(|name| !STANDARD_MODULES.split_whitespace().any(|standard| standard == *name));
            own.map(|name| anywhere(vec![format!("{name}.py").into(), name.into()])).collect()
        }
        Modules::JavaScript => {
            let lines =
                text.lines().filter(|line| ["require", "import", "from"].iter().any(|word| line.contains(word)));
            let module = |name: &str| Mention {
                paths: ["", ".js", ".json", "/index.js"].map(|end| format!("{name}{end}").into()).to_vec(),
                is_beside: name.starts_with('.'),
                is_in_libraries: !name.starts_with('.'),
            };
            lines.flat_map(quoted).map(module).collect()
        }
        Modules::Rust => {
            let folders = [Path::new(own_name.file_stem().unwrap_or_default()), Path::new("")];
            let places = |name: &str| {
                folders.map(|folder| [format!("{name}.rs"), format!("{name}/mod.rs")].map(|file| folder.join(file)))
            };
            let declared = words_after(text, &["mod"]).into_iter().map(|name| places(name).concat());
            let by_path = quoted(text).filter(|name| name.ends_with(".rs")).map(|name| vec![name.into()]);
            declared.chain(by_path).map(anywhere).collect()
        }
        Modules::Go => vec![anywhere(vec![".".into()])],
        Modules::Classes => {
            let imported =
                text.lines().filter_map(|line| ["import ", "using "].iter().find_map(|word| line.strip_prefix(word)));
            let packages = imported.flat_map(|name| {
                let path = PathBuf::from_iter(words(name).filter(|word| *word != "static"));
                Vec::from_iter(path.ancestors().take(3).filter(|path| path.file_name().is_some()).map(Path::to_owned))
            });
            packages.chain([".".into()]).map(|folder| anywhere(vec![folder])).collect()
        }
    }
}

fn include(line: &str) -> Option<Mention> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let (name, _) = rest.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
    Some(Mention { paths: vec![name.into()], is_beside: rest.starts_with('"'), is_in_libraries: true })
}

/// Returns the top-level modules and packages that a Python statement imports.
fn python_imports(statement: &str) -> Vec<&str> {
    match statement.trim_start().split_once([' ', '\t']) {
        Some(("import", names)) => names.split(',').filter_map(|name| words(name).next()).collect(),
        Some(("from", name)) if !name.trim_start().starts_with('.') => Vec::from_iter(words(name).next()),
        _ => Vec::new(),
    }
}

pub fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split(['"', '\'', '`']).skip(1))
}

fn words_after<'a>(text: &'a str, keywords: &[&str]) -> Vec<&'a str> {
    words(text).zip(words(text).skip(1)).filter(|(word, _)| keywords.contains(word)).map(|(_, next)| next).collect()
}

/// Returns the names of the types, and of the top-level functions and values, that a Java, Kotlin, C# or Go text
/// declares.
pub fn declared(text: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    let mut is_in_group = false;
    let is_function_keyword = |word: &str| ["fun", "func"].contains(&word);
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or(line);
        names.extend(words_after(code, &["class", "interface", "enum", "record", "struct", "object"]));
        let is_indented = line.starts_with(char::is_whitespace);
        if is_indented && is_in_group {
            names.extend(words(code).next());
        } else if !is_indented && !line.is_empty() {
            is_in_group = ["const (", "var (", "type ("].contains(&code.trim_end());
            names.extend(words_after(code, &["type", "typealias", "val", "var", "const", "fun", "func"]));
            // A function's name is found by its bracket, since Go and Kotlin may put a receiver between the keyword and
            // the name.
            let signature = code.split(['{', '=']).next().filter(|start| words(start).any(is_function_keyword));
            let functions = words_before_brackets(signature.unwrap_or_default());
            names.extend(functions.filter(|name| !is_function_keyword(name)));
        }
    }
    // C# extension methods are called without naming their class, so their own names count too.
    let extensions = text.lines().filter_map(|line| line.split_once("(this ")?.0.split('<').next());
    names.extend(extensions.filter_map(|opening| words(opening).last()));
    names
}

/// Whether a text defines a `main` function. Returns `None` for a language in which any file can be run.
pub fn has_entry(language: &Language, text: &str) -> Option<bool> {
    language.modules().filter(|modules| !matches!(modules, Modules::Python | Modules::JavaScript))?;
    Some(words_before_brackets(&bare_code(text)).any(|name| ["main", "Main"].contains(&name)))
}

/// Blanks out the comments and literals of a language that writes them as C does. A quotation mark that is not closed
/// as a literal's would be, such as that of `1'000` or of a Rust lifetime, stays.
pub fn bare_code(text: &str) -> Cow<'_, str> {
    static SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
        let kinds = [
            r"//.*",
            r"(?s:/\*.*?(\*/|\z))",
            // Java's text block opens with a line end and has escapes, which the raw strings of Kotlin and C# lack.
            r#"(?s:"""[ \t\r]*\n(\\.|[^\\])*?""")"#,
            r#"(?s:""".*?""")"#,
            r#""(\\.|[^"\\\n])*""#,
            r"'(\\.\w*|[^'\\\n])'",
        ];
        Regex::new(&kinds.join("|")).expect("it is valid")
    });
    SKIPPED.replace_all(text, " ")
}

/// Whether a Python or JavaScript text looks like a script: it has a main guard, a loop or a call at its top level.
pub fn is_script(text: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let openings = ["if __name__", "if (require.main", "for ", "while ", "console.log(", "sys.stdout."];
    let is_call = |line: &str| line.split_once('(').is_some_and(|(name, _)| is_name(name));
    text.lines().any(|line| openings.iter().any(|opening| line.starts_with(opening)) || is_call(line))
}

fn words_before_brackets(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('(').filter(|piece| piece.ends_with('(')).filter_map(|piece| words(piece).last())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runner::Table;

    #[test]
    fn only_a_main_in_the_code_is_an_entry() {
        let cpp = Table::get().unwrap().named("cpp").unwrap();
        for (text, is_entry) in [
            ("// It runs before main().\nvoid f() {}", false),
            ("/* int main() {\n} */ void f() { puts(\"\\\" main()\"); }", false),
            ("int n = 1'000; char q = '\"'; int main() { puts(\"//\"); return 'a'; }", true),
            ("val s = \"\"\"C:\\\"\"\"\nfun main() { print(\"\"\"a\"\"\") }", true),
            ("auto s = \"/*\"; // don't\nint main /* no arguments */ () {}", true),
        ] {
            assert_eq!(has_entry(cpp, text), Some(is_entry), "{text}");
        }
    }
}
