//! Changes single positions of a list or a string that was drawn whole, so that rules such as `a[1] == 0` hold.

use itertools::Itertools;

use super::numbers::within;
use super::writer::Cursor;
use crate::spec::bounds::{Interval, View};
use crate::spec::expr::{Expr, Int, NameId, Op, Part};
use crate::spec::model::{Kind, Step, Test};
use crate::spec::state::State;
use crate::support::random::Random;

/// Moves the ends of a rising list to the `max` and the `min` that the rules ask for.
pub fn reach_extremes(values: &mut [Int], cursor: &Cursor<'_>, name: NameId, range: Interval, random: &mut Random) {
    for &extreme in &cursor.narrower.bounds.extremes[name] {
        let is_max = matches!(cursor.state.spec.names[extreme].kind, Kind::Extreme { op: Op::Max, .. });
        let end = if is_max { values.last_mut() } else { values.first_mut() };
        if let Some((end, wanted)) = end.zip(cursor.narrower.reaching(&cursor.state, name, extreme))
            && !wanted.contains(*end)
            && !(wanted & range).is_empty()
        {
            *end = within(wanted & range, random);
        }
    }
}

/// Makes the pinned positions of a list hold. In a sorted list, `step` is the least change from one value to the next,
/// and whether the values fall.
pub fn fit_list(values: &mut [Int], cursor: &Cursor<'_>, name: NameId, range: Interval, step: Option<(Int, bool)>) {
    let (view, mut pinned) = (cursor.narrower.view(&cursor.state, name), Vec::new());
    let own = Expr::Index(cursor.state.spec.block_of(name));
    for (place, test) in cursor.narrower.bounds.pins[name].iter().filter_map(Expr::as_pin) {
        let position = place.operands(Op::And).into_iter().find_map(|part| match part {
            Expr::Binary(Op::Equal, index, position) if **index == own => {
                usize::try_from(view.of(position).only()? - 1).ok()
            }
            _ => None,
        });
        let Some(index) = position.filter(|&index| index < values.len()) else { continue };
        let holds = |value: Int| View { assumed: Some(value), ..view }.of(test).high > 0;
        pinned.push(index);
        let nearest = (range & view.allowed_by(test)).nearest(values[index]);
        match step {
            _ if holds(values[index]) => {}
            Some((gap, is_falling)) => {
                let sign = if is_falling { -1 } else { 1 };
                values[index] = nearest;
                (index + 1..values.len())
                    .for_each(|at| values[at] = sign * (sign * values[at]).max(sign * values[at - 1] + gap));
                (0..index)
                    .rev()
                    .for_each(|at| values[at] = sign * (sign * values[at]).min(sign * values[at + 1] - gap));
            }
            None => match (0..values.len()).find(|other| !pinned.contains(other) && holds(values[*other])) {
                Some(other) => values.swap(index, other),
                None => values[index] = nearest,
            },
        }
    }
}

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
