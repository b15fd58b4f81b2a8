//! Changes single positions of a list that was drawn whole, so that rules such as `a[1] == 0` hold.

use super::numbers::within;
use super::writer::Cursor;
use crate::spec::bounds::{Interval, View};
use crate::spec::expr::{Expr, Int, NameId, Op};
use crate::spec::model::Kind;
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
