//! Changes single characters of a string that was drawn whole, so that rules such as `s[1] != "0"` hold.

use itertools::Itertools;

use crate::spec::expr::{Expr, NameId, Op, Part};
use crate::spec::model::{Kind, Step, Test};
use crate::spec::state::State;

/// Returns the string that was just recorded, with the characters changed that break a rule on their position. Returns
/// `None` if there is no such rule. `salt` varies the choice of letters.
pub fn mended_word(state: &mut State<'_>, name: NameId, step: &Step, salt: usize) -> Option<Vec<u8>> {
    let (spec, cell) = (state.spec, state.latest[name]);
    let Kind::Word(patterns) = &spec.names[name].kind else { return None };
    let tests = step.rules.iter().filter_map(|&rule| match &spec.rules[rule].test {
        Test::Holds(test @ (Expr::Pick(_) | Expr::Binary(Op::When, ..))) => Some(test),
        _ => None,
    });
    let picks = tests.flat_map(|test| test.picks().map(move |pick| (test, pick)));
    let picks =
        picks.filter(|(_, pick)| pick.name == name && pick.at.len() < 2 && pick.part != Part::Exists).collect_vec();
    if picks.is_empty() {
        return None;
    }
    let (old, span) = (state.word(cell).to_vec(), cell.start..cell.start + cell.number as usize);
    let alphabets = patterns.iter().find_map(|pieces| {
        let lengths = state.piece_lengths(pieces, old.len())?;
        Some(
            pieces
                .iter()
                .zip(lengths)
                .flat_map(|(piece, length)| std::iter::repeat_n(&piece.letters, length))
                .collect_vec(),
        )
    })?;
    for (test, pick) in picks {
        if pick.part == Part::Mirrors {
            let column = state.column_above(name).unwrap_or_default();
            state.text.to_mut()[span.clone()].iter_mut().zip(column).for_each(|(own, above)| *own = above);
        } else if let Part::Leads(ahead, behind) = pick.part {
            keep_ahead(&mut state.text.to_mut()[span.clone()], ahead, behind);
        } else if pick.part == Part::Unique {
            let mut used = Vec::new();
            for (own, letters) in state.text.to_mut()[span.clone()].iter_mut().zip(&alphabets) {
                let others = letters.iter().cycle().skip(salt * (used.len() + 1) % letters.len()).take(letters.len());
                let Some(&free) = [&*own].into_iter().chain(others).find(|letter| !used.contains(*letter)) else {
                    break;
                };
                used.push(free);
                *own = free;
            }
        } else if let Some(index) = usize::try_from(state.eval(&pick.at[0]) - 1).ok().filter(|&index| index < old.len())
        {
            // If no letter helps, the last to be tried is the one that stood there.
            let (letters, before) = (alphabets[index], state.text[cell.start + index]);
            for &letter in letters.iter().cycle().skip(salt % letters.len()).take(letters.len()).chain([&before]) {
                if state.eval(test) == 0 {
                    state.text.to_mut()[cell.start + index] = letter;
                }
            }
        }
    }
    let new = state.word(cell).to_vec();
    state.text.to_mut()[span].copy_from_slice(&old);
    Some(new).filter(|new| *new != old)
}

/// Wherever `behind` would overtake `ahead`, swaps it with the last `ahead`, which keeps both counts, or else replaces it.
fn keep_ahead(word: &mut [u8], ahead: u8, behind: u8) {
    let (mut spare, mut lead) = (word.iter().positions(|&letter| letter == ahead).collect_vec(), 0);
    for index in 0..word.len() {
        if word[index] == behind && lead == 0 {
            word[spare.pop_if(|last| *last > index).unwrap_or(index)] = behind;
            word[index] = ahead;
        }
        lead += isize::from(word[index] == ahead) - isize::from(word[index] == behind);
    }
}
