//! Collects what the sources of programs say about the inputs that matter to them.

use itertools::Itertools;

use crate::spec::{Dictionary, Int};

const MAX_ENTRIES: usize = 200;
const MAX_WORD_BYTES: usize = 24;
/// The bucket counts from which `reserve` chooses in libstdc++, within the sizes that contests use.
const BUCKET_COUNTS: [Int; 58] = [
    49_201, 53_201, 57_557, 62_233, 67_307, 72_817, 78_779, 85_229, 92_203, 99_733, 107_897, 116_731, 126_271, 136_607,
    147_793, 159_871, 172_933, 187_091, 202_409, 218_971, 236_897, 256_279, 277_261, 299_951, 324_503, 351_061,
    379_787, 410_857, 444_487, 480_881, 520_241, 562_841, 608_903, 658_753, 712_697, 771_049, 834_181, 902_483,
    976_369, 1_056_323, 1_142_821, 1_236_397, 1_337_629, 1_447_153, 1_565_659, 1_693_859, 1_832_561, 1_982_627,
    2_144_977, 2_320_627, 2_510_653, 2_716_249, 2_938_679, 3_179_303, 3_439_651, 3_721_303, 4_026_031, 4_355_707,
];

/// Gives the literals of the sources. Those that only one of them has are listed twice, since a bug often lies there.
pub fn of(sources: &[String]) -> Dictionary {
    let weighted = |each: &dyn Fn(&str) -> Vec<String>| {
        let all = sources.iter().flat_map(|source| each(source).into_iter().unique().take(MAX_ENTRIES)).collect_vec();
        let counts = all.iter().counts();
        all.iter().unique().flat_map(|one| vec![one.clone(); if counts[one] == 1 { 2 } else { 1 }]).collect_vec()
    };
    let numbers = weighted(&|source| numbers(source).map(|number| number.to_string()).collect());
    let quoted = |source: &str| {
        let pieces = source.lines().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        pieces.filter(|piece| (1..=MAX_WORD_BYTES).contains(&piece.len())).map(str::to_owned).collect()
    };
    let words = weighted(&quoted).into_iter().map(String::into_bytes).collect();
    Dictionary { numbers: numbers.iter().flat_map(|number| number.parse()).collect(), words }
}

/// Reads whole numbers, including `2e5`, `10**9` and `1<<30`.
fn numbers(source: &str) -> impl Iterator<Item = Int> {
    let words = source.replace(' ', "").replace("**", "p").replace("<<", "s");
    let words = words.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(str::to_owned).collect_vec();
    let spaced =
        source.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(str::to_owned).collect_vec();
    words.into_iter().chain(spaced).filter_map(|word| {
        let word = word.replace(['_', 'l', 'L'], "");
        let Some((left, right)) = word.split_once(['p', 's', 'e']) else {
            return word.parse::<i64>().ok().map(Int::from);
        };
        let (left, right) =
            (Int::from(left.parse::<i32>().ok()?), right.parse::<u32>().ok().filter(|&power| power < 64)?);
        let (factor, base) =
            if word.contains('p') { (1, left) } else { (left, if word.contains('s') { 2 } else { 10 }) };
        base.checked_pow(right)?.checked_mul(factor).filter(|&number| number <= 1 << 64)
    })
}

/// Gives the bucket counts of the hash tables that a C++ source reserves. A size that is not a literal is taken to be
/// `usual_size`.
pub fn reserved_buckets(source: &str, usual_size: Int) -> Vec<Int> {
    let calls = source.split(".reserve(").skip(1).filter(|_| source.contains("unordered_"));
    let sizes = calls.map(|rest| numbers(rest.split(')').next().unwrap_or_default()).max().filter(|&size| size > 100));
    let stretches = if source.contains("max_load_factor") { &[1, 4][..] } else { &[1] };
    let sizes = sizes.cartesian_product(stretches).map(|(size, stretch)| size.unwrap_or(usual_size) * stretch);
    let buckets =
        sizes.filter(|&size| size > 45_481).filter_map(|size| BUCKET_COUNTS.into_iter().find(|&count| count >= size));
    buckets.unique().take(4).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_read_in_each_spelling() {
        let found =
            of(&["if x2 > 10 ** 9: print('No', 1<<4)".into(), "long m = 998_244_353L + 2e5; f(\"No\");".into()]);
        assert!([1_000_000_000, 16, 998_244_353, 200_000].iter().all(|number| found.numbers.contains(number)));
        assert!(!found.numbers.contains(&2));
        assert_eq!(found.words, [b"No"]);
    }

    #[test]
    fn a_reserved_table_has_the_next_bucket_count() {
        assert_eq!(
            reserved_buckets("unordered_set<int> a, b; a.reserve(1 << 18); b.reserve(n);", 100_000),
            [277_261, 107_897]
        );
        assert_eq!(reserved_buckets("vector<int> a; a.reserve(200000);", 1), []);
    }
}
