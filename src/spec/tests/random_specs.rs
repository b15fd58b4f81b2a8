//! Assembles random specs from every kind of line and rule. Each of them has valid inputs.

use crate::support::random::{Key, Random};

/// Each section has layout lines with their rules on lists, and then its other rules. `@` is replaced to make names
/// unique, and `n` is at least 2.
const SECTIONS: [(&str, &str); 24] = [
    ("a@[n]\nb@[n]", "LOW <= a@, b@ <= HIGH\nb@ != previous(b@)"),
    ("a@[n]\nsorted(a@)\nk@[n]\nn times:\n    k@ times:\n        x@", "LOW <= a@, x@ <= HIGH\n0 <= k@ <= 2"),
    ("a@[n]\nsorted(-a@)\ndistinct(a@)", "LOW <= a@ <= HIGH + 100"),
    ("a@[n]\npermutation(a@)\nx@\nx@ in a@", ""),
    ("a@[n]\nb@[n]", "LOW <= a@ <= b@ <= HIGH"),
    ("(x@ y@)[n]\ndistinct(x@, y@)", "0 <= x@, y@ <= 7"),
    ("p@[n-1]", "1 <= p@ <= index(p@)"),
    ("k@\na@[n]\nsum(a@) == k@", "1 <= k@ <= 1000\n0 <= a@ <= 1000"),
    ("a@[n]\ncount(a@, 0) == 1", "0 <= a@ <= 3"),
    ("n-1 times:\n    u@ v@ w@\ntree(u@, v@)", "1 <= u@, v@ <= n\nLOW <= w@ <= HIGH"),
    ("m@\nm@ times:\n    u@ v@\nsimple(u@, v@)\nconnected(u@, v@)", "0 <= m@ <= 2000\n0 <= u@ < v@ < n"),
    ("m@\nm@ times:\n    u@ v@\nacyclic(u@, v@)\ndistinct(u@, v@)", "0 <= m@ <= n\n1 <= u@, v@ <= n"),
    (
        "q@\nq@ times:\n    either:\n        1 i@ x@\n        \"ask\" i@ r@\n        3",
        "1 <= q@ <= 30\n1 <= i@ <= r@ <= n\n1 <= i@ <= n\nLOW <= x@ <= HIGH",
    ),
    (
        "w@\nn times:\n    row@\ncount(row@, \"S\") == 1\ncount(row@, \"E\") == 1",
        "1 <= w@ <= 9\nrow@ matches [.#SE]{w@}",
    ),
    ("s@ r@", "s@ matches [a-z]{1,20}\nr@ matches [a-c]+\nlen(r@) <= len(s@)\ns@ != r@"),
    ("s@", "s@ matches [()\\[\\]]{2*n}\nbalanced(s@)"),
    ("s@", "s@ matches [a-z \"?\\\\]{0,12}"),
    ("n times:\n    s@ x@\ndistinct(s@)", "s@ matches [A-Z][a-z]{1,5}\nx@ matches YES|NO|-[1-9]"),
    ("x@ y@", "decimals(x@, 3)\ndecimals(y@, 2, 2)\n-1.5 <= x@ < y@ <= 10^4"),
    ("until \"0 0\":\n    x@ y@", "0 <= x@, y@ <= 3\nx@ + y@ > 0"),
    (
        "k@\nif k@ == 1:\n    a@[n]\n    LOW <= a@ <= HIGH\nx@\nif k@ == 2:\n    x@ < 0",
        "k@ in {1, 2, 50}\n|x@| <= 10^30",
    ),
    ("x@ y@ p@", "1 <= x@, y@ <= 10^9\nx@ * y@ <= 10^9\nx@ % 2 == 1\ngcd(x@, y@) == 1\n2 <= p@ <= 10^18\nprime(p@)"),
    ("n times:\n    k@ a@[k@]\n    distinct(a@)", "0 <= k@ <= n\n1 <= a@ <= n\na@ == 1 or a@ >= min(n, 3)"),
    ("n times:\n    a@[n]", "0 <= a@ <= 2^n / 3\nif index(a@) == index(a@, 2):\n    a@ == 0"),
];

pub fn random_spec(seed: u64) -> String {
    let random = &mut Key::new("random specs").stream(seed);
    let mut layout = "n\n".to_owned();
    let mut rules = format!("2 <= n <= {}\n", random.pick(&[3, 10, 40]));
    for index in 0..random.between(1, 3) {
        // The seed picks the first section, so consecutive seeds cover all of them.
        let (lines, more) = if index == 0 { SECTIONS[seed as usize % SECTIONS.len()] } else { random.pick(&SECTIONS) };
        let (low, high) =
            random.pick(&[("0", "1"), ("1", "10^9"), ("-10^18", "10^18"), ("-7", "-3"), ("10^20", "2^70")]);
        let filled =
            |text: &str| text.replace('@', &index.to_string()).replace("LOW", low).replace("HIGH", high) + "\n";
        layout += &filled(lines);
        rules += &filled(more);
    }
    let indented: String = layout.lines().map(|line| format!("    {line}\n")).collect();
    match random.below(4) {
        0 => format!("t\nt times:\n{indented}1 <= t <= 20\nsum(n) <= 50\n{rules}"),
        1 => format!("until end:\n{indented}{rules}"),
        _ => layout + &rules,
    }
}

/// Makes one small random change to a text, which may or may not leave it valid.
pub fn damaged(text: &str, pieces: &[&str], random: &mut Random) -> String {
    let mut parts: Vec<&str> =
        text.split_inclusive([' ', '\n']).flat_map(|part| [part.trim_end(), &part[part.trim_end().len()..]]).collect();
    let (index, other) = (random.below(parts.len()), random.below(parts.len()));
    match random.below(5) {
        0 => _ = parts.remove(index),
        1 => parts[index] = parts[other],
        2 => parts.swap(index, other),
        3 => parts.insert(index, random.pick(pieces)),
        _ => parts[index] = random.pick(pieces),
    }
    parts.concat()
}
