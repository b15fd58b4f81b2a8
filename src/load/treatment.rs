//! What gridstress does with each key, element and file of the formats that it reads.

#[derive(Clone, Copy, PartialEq)]
pub enum Treatment {
    Honoured,
    /// It says nothing of how a program is judged.
    WithoutBearing,
    /// The text says what the package would need.
    Refused(&'static str),
}

/// Each row holds names, with blanks between them, and their treatment.
pub type Rows = &'static [(&'static str, Treatment)];

pub fn names(rows: Rows) -> impl Iterator<Item = (&'static str, Treatment)> {
    rows.iter().flat_map(|&(names, treatment)| names.split(' ').map(move |name| (name, treatment)))
}

pub fn of(rows: Rows, name: &str) -> Option<Treatment> {
    names(rows).find(|&(known, _)| known == name).map(|(_, treatment)| treatment)
}

pub fn refusal(need: &str) -> String {
    format!("{need}, which gridstress cannot judge yet")
}

/// Says that there is no such key, and which of the `known` ones may be meant.
pub fn unknown_key<'a>(key: &str, known: impl Iterator<Item = &'a str>) -> String {
    let likeness = |other: &&str| strsim::jaro_winkler(&key.to_lowercase(), other);
    match known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|nearest| likeness(nearest) > 0.95) {
        Some(meant) => format!("there is no key `{key}`; did you mean `{meant}`?"),
        None => format!("`{key}` is no key here; move it, or turn it into a comment if no judge needs it"),
    }
}

/// Fails unless the manual's page on the formats has a row for this place that lists these names.
#[cfg(test)]
pub fn require_in_manual(place: &str, all: impl Iterator<Item = (&'static str, Treatment)>) {
    use itertools::Itertools;

    let all = all.collect_vec();
    let listed = |is_meant: fn(Treatment) -> bool| {
        all.iter().filter(|&&(_, treatment)| is_meant(treatment)).map(|(name, _)| format!("`{name}`")).join(", ")
    };
    let cells = [
        listed(|it| it == Treatment::Honoured),
        listed(|it| it == Treatment::WithoutBearing),
        listed(|it| matches!(it, Treatment::Refused(_))),
    ];
    let row = format!("| {place} | {} |\n", cells.join(" | "));
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/formats.md")).unwrap();
    assert!(page.contains(&row), "docs/formats.md needs this row:\n{row}");
}
