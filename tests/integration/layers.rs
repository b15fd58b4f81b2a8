//! The source's modules form layers, and no file is part of an import circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::common::Folder;

/// A module may import only those before it.
const LAYERS: &str = "support model budgets spec infer statement runner export problem programs inputs oracle stream \
                      judging mutants climb shrink findings search testset packaging builtin load report commands cli";

/// The code of each module by its path, such as `spec::syntax`, without tests and comments.
fn modules() -> BTreeMap<String, String> {
    let files = Folder::new().tree(concat!(env!("CARGO_MANIFEST_DIR"), "/src"));
    let is_product = |path: &Path| path.iter().count() > 1 && !path.to_str().unwrap().contains("tests.rs");
    let module = |(path, bytes): (std::path::PathBuf, Vec<u8>)| {
        let name = path.to_str()?.strip_suffix(".rs")?.trim_end_matches("/mod").replace('/', "::");
        let text = String::from_utf8(bytes).unwrap();
        let code =
            text.split("#[cfg(test)]\nmod tests {").next()?.lines().filter(|line| !line.trim().starts_with("//"));
        (is_product(&path) && !name.contains("::tests")).then(|| (name, Vec::from_iter(code).join("\n")))
    };
    files.into_iter().filter_map(module).collect()
}

/// The full path of each item that a module names through `crate::` or `super::`, or takes from its own children.
fn imports(module: &str, code: &str) -> Vec<String> {
    let parent = module.rsplit_once("::").map_or("", |(parent, _)| parent);
    let mut paths = Vec::new();
    for (opening, base) in
        [("crate::", String::new()), ("super::", format!("{parent}::")), ("\nuse ", format!("{module}::"))]
    {
        for rest in code.split(opening).skip(1) {
            let end = rest.find(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter)).unwrap();
            let items = rest[end..].strip_prefix('{').map_or("", |list| list.split('}').next().unwrap());
            paths.extend(items.split(',').map(|item| format!("{base}{}{}", &rest[..end], item.trim())));
        }
    }
    paths
}

#[test]
fn each_module_imports_only_from_lower_layers() {
    let layer = |path: &str| {
        let top = path.split("::").next().unwrap();
        LAYERS.split(' ').position(|name| name == top).unwrap_or_else(|| panic!("`{top}` is in no layer"))
    };
    for (module, code) in modules() {
        for path in imports(&module, &code) {
            assert!(layer(&path) <= layer(&module), "{module} imports {path}");
        }
    }
}

/// A folder's `mod.rs` is its public face and the home of what its files share, so only the other files are compared.
#[test]
fn no_files_import_each_other_in_a_circle() {
    let modules = modules();
    let is_folder = |name: &str| modules.keys().any(|other| other.starts_with(&format!("{name}::")));
    // An item that a folder re-exports is traced to the file that defines it.
    let home = |path: &str| {
        let (place, item) = path.rsplit_once("::")?;
        let kinds = ["struct", "enum", "trait", "type", "const", "fn"];
        let starts = kinds.map(|kind| format!("\npub {kind} {item}"));
        let defines = |code: &str| {
            starts
                .iter()
                .flat_map(|start| code.split(start).skip(1))
                .any(|rest| rest.starts_with([' ', '<', '(', ':', ';']))
        };
        let named = modules.get_key_value(path);
        let mut within = modules.iter().filter(|(name, _)| *name == place || name.starts_with(&format!("{place}::")));
        let definer = named.or_else(|| within.find(|(name, code)| *name == place && !is_folder(name) || defines(code)));
        definer.map(|(name, _)| name.as_str())
    };
    let mut left: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (module, code) in modules.iter().filter(|(name, _)| !is_folder(name)) {
        left.insert(
            module,
            imports(module, code).iter().filter_map(|path| home(path)).filter(|it| it != module).collect(),
        );
    }
    assert!(left["oracle::answers"].contains("programs::program"), "re-exports are not traced");
    // A file that imports none of the others, or that none of them imports, is in no circle.
    while let Some(&free) = left.keys().find(|&file| {
        left[file].iter().all(|other| !left.contains_key(other))
            || left.values().all(|imported| !imported.contains(file))
    }) {
        left.remove(free);
    }
    assert!(left.is_empty(), "these files lie on or between import circles: {:?}", left.keys());
}
