//! Draws the values of each kind of batch.

use itertools::Itertools;

use super::{Batch, BatchKind, range_in};
use crate::spec::bounds::Interval;
use crate::spec::column::Numbers;
use crate::spec::expr::{Int, Op};
use crate::spec::generate::limited_graphs::{self, Limits};
use crate::spec::generate::numbers::{Distribution, arrange, distinct_rising, with_frequencies, within};
use crate::spec::generate::terrain::Position;
use crate::spec::generate::writer::Cursor;
use crate::spec::generate::{graphs, pins, points, polygons, routes};
use crate::support::random::Random;

impl Batch {
    /// Draws all values, row by row. `range` is the range of the first name. Returns `None` if the rules cannot be met.
    pub fn draw(
        &self,
        cursor: &Cursor<'_>,
        range: Interval,
        distributions: &[Distribution],
        random: &mut Random,
    ) -> Option<Numbers> {
        let (state, name) = (&cursor.state, self.names[0]);
        let (count, dist) = (self.count(state) as usize, &distributions[name]);
        let pairs = |rows: Vec<[Int; 2]>, is_turned: bool| {
            rows.into_iter().flat_map(|[a, b]| if is_turned { [b, a] } else { [a, b] }).collect()
        };
        // This takes a rising list, and gives it its order.
        let finished = |mut values: Vec<Int>, is_falling: Option<bool>, gap: Int, random: &mut Random| {
            pins::reach_extremes(&mut values, cursor, name, range, random);
            match is_falling {
                Some(true) => values.reverse(),
                Some(false) => {}
                None => arrange(&mut values, dist, random),
            }
            pins::fit_list(&mut values, cursor, name, range, is_falling.map(|falls| (gap, falls)));
            Some(Numbers::from_iter(values))
        };
        match &self.kind {
            BatchKind::LimitedGraph { required, vertices, is_forest, is_bipartite, degrees } => {
                let limits =
                    Limits { is_forest: *is_forest, is_bipartite: *is_bipartite, degrees: range_in(state, degrees)? };
                limited_graphs::edges(*required, limits, range_in(state, vertices)?, count, dist.is_plain, random)
            }
            BatchKind::Points([across, up]) => {
                let ranges = [range_in(state, across)?, range_in(state, up)?];
                points::draw(ranges, count, dist, random).map(|rows| pairs(rows, false))
            }
            BatchKind::Routes { required, vertices, start, goal, is_turned } => {
                let ends = (state.eval(start), goal.as_ref().map(|goal| state.eval(goal)));
                let edges = routes::edges(*required, range_in(state, vertices)?, ends, count, dist.is_plain, random);
                edges.map(|rows| pairs(rows, *is_turned))
            }
            BatchKind::Frequencies { numbers, times, has_others: true, is_falling } => {
                let (numbers, all) = (range_in(state, numbers)?, cursor.narrower.by_own_rules(state, name));
                let times = range_in(state, times)? & Interval::new(0, count as Int);
                let room = (times * Interval::point(numbers.width() + 1)) & Interval::new(0, count as Int);
                let anywhere = within(Some(room).filter(|room| !room.is_empty())?, random);
                let others = [all.low, all.high].into_iter().filter(|&end| !numbers.contains(end)).collect_vec();
                let own = if others.is_empty() {
                    count
                } else {
                    random.pick(&[room.low, room.high, anywhere, anywhere]) as usize
                };
                let mut values =
                    if own == 0 { Vec::new() } else { with_frequencies(numbers, times, own, dist, random)? };
                values.resize_with(count, || random.pick(&others));
                values.sort_unstable();
                finished(values, *is_falling, 0, random)
            }
            BatchKind::Frequencies { numbers, times, is_falling, .. } => {
                let (numbers, times) =
                    (range_in(state, numbers)?, range_in(state, times)? & Interval::new(0, count as Int));
                finished(
                    with_frequencies(if times.low > 0 { numbers } else { range }, times, count, dist, random)?,
                    *is_falling,
                    0,
                    random,
                )
            }
            BatchKind::Parents(array, children) => {
                array.draw(cursor, count, state.eval(&children.1), dist, random).map(Numbers::from_iter)
            }
            BatchKind::Intervals(intervals, ends, is_turned) => {
                intervals.draw(range_in(state, ends)?, count, dist, random).map(|rows| pairs(rows, *is_turned))
            }
            BatchKind::Polygon([across, up], is_turned) => {
                let ranges = [range_in(state, across)?, range_in(state, up)?];
                polygons::draw(ranges, count, dist, random).map(|rows| pairs(rows, *is_turned))
            }
            BatchKind::Graph(required, vertices) => {
                graphs::edges(*required, range_in(state, vertices)?, count, dist.is_plain, random)
            }
            BatchKind::List { is_distinct, is_falling } => {
                let values = match is_distinct {
                    true => distinct_rising(dist.window(range, count as Int - 1), count, random)?,
                    false => (0..count)
                        .map(|index| dist.draw(range, Position { index, count, row: 0, rows: 1 }, &[], random))
                        .sorted_unstable()
                        .collect(),
                };
                finished(values, *is_falling, (*is_distinct).into(), random)
            }
            BatchKind::Tuples(ranges) => {
                let ranges: Vec<Interval> = ranges.iter().map(|range| range_in(state, range)).collect::<Option<_>>()?;
                let size = |windows: &[Interval]| {
                    windows.iter().fold(1, |size, one| Op::Multiply.apply(size, one.width() + 1))
                };
                let widened = |least: Int| {
                    let names = self.names.iter().zip(&ranges);
                    names.map(|(&name, &range)| distributions[name].window(range, least)).collect_vec()
                };
                let windows =
                    (0..40).map(|bits| widened((1 << bits) - 1)).find(|windows| size(windows) >= count as Int)?;
                let mut cells = distinct_rising(Interval::new(0, size(&windows) - 1), count, random)?;
                arrange(&mut cells, dist, random);
                let mut rows: Vec<Int> = Vec::with_capacity(count * windows.len());
                for mut cell in cells {
                    for window in &windows {
                        rows.push(window.low + cell % (window.width() + 1));
                        cell /= window.width() + 1;
                    }
                }
                Some(Numbers::from_iter(rows))
            }
        }
    }
}
