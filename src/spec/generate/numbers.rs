//! Decides how the values of one name are drawn in one case: from which part of their range, and in what shape.
//!
//! A window is relative to the current range. So for `1 <= p <= index(p)`, the top of the range makes a path and the
//! bottom makes a star.

use super::family::Family;
use super::hash::mixed;
use super::string_shapes::StringShape;
use super::terrain::{Position, Terrain};
use super::tree_shapes::Tree;
use crate::spec::bounds::Interval;
use crate::spec::expr::{Int, Op, is_prime};
use crate::support::random::Random;

/// Fractions of a range are fixed-point numbers in which this stands for 1.
const WHOLE: u64 = 1 << 32;
pub const HIGHLY_COMPOSITE: [Int; 11] = [
    12,
    60,
    840,
    7_560,
    83_160,
    720_720,
    8_648_640,
    735_134_400,
    963_761_198_400,
    866_421_317_361_600,
    897_612_484_786_617_600,
];
const THRESHOLDS: [Int; 9] = [1 << 15, 1 << 16, 46_341, 1 << 31, 1 << 32, 1 << 53, 1 << 63, 998_244_353, 1_000_000_007];

#[derive(Clone, Copy)]
pub enum Window {
    Whole,
    /// This and the following windows each hold their width.
    Low(Int),
    High(Int),
    NearZero(Int),
    Anywhere(Int),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Uniform,
    Equal,
    Two,
    Ends,
    Rising,
    Falling,
    NearlySorted,
    OrganPipe,
    Zigzag,
    Runs,
    Progression,
    Outlier,
    /// Each order of magnitude is equally likely.
    Spread,
    Special,
    /// The value repeats an earlier one, or is the sum or the difference of two.
    Echo,
    Grid,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Size {
    Least,
    Few,
    Any,
    Spread,
    NearPowerOfTwo,
    Root,
    Half,
    #[default]
    Most,
}

#[derive(Clone)]
pub struct Distribution {
    pub window: Window,
    pub shape: Shape,
    /// This is used only if the name is a count or the length of a string.
    pub size: Size,
    pub terrain: Terrain,
    /// A design may set this for a string, and it then overrides the window and the shape.
    pub string_shape: Option<StringShape>,
    /// A design may set this for a parent array.
    pub tree: Option<Tree>,
    /// If this is true, values are uniformly random and get no special shape.
    pub is_plain: bool,
    /// This seeds the minor choices that must be the same for every value of the name.
    pub salt: u64,
}

pub fn within(range: Interval, random: &mut Random) -> Int {
    range.low + random.below_wide(range.width() as u128 + 1) as Int
}

/// Draws a number from 0 to `most` such that each bit length is equally likely.
pub fn spread(most: Int, random: &mut Random) -> Int {
    let bits = random.below(most.checked_ilog2().map_or(1, |top| top as usize + 2));
    within(Interval::new((1 << bits) >> 1, ((1 << bits) - 1).min(most)), random)
}

fn at(range: Interval, fraction: u64) -> Int {
    let (size, fraction) = (range.width() + 1, Int::from(fraction));
    range.nearest(range.low + (size >> 32) * fraction + (((size & 0xffff_ffff) * fraction) >> 32))
}

impl Window {
    pub fn draw(family: Family, random: &mut Random) -> Self {
        use Window::*;
        let narrow = random.pick(&[0, 1, 1, 2, 3, 5, 9, 20]);
        let any = if random.percent(60) { narrow } else { spread(1 << 40, random) };
        match family {
            Family::Uniform => Whole,
            Family::Tiny => NearZero(random.pick(&[1, 2, 3, 4, 6, 10, 20])),
            Family::Bounds => random.pick(&[High(0), High(0), High(narrow), Low(0), Low(narrow), Whole]),
            Family::Largest | Family::Lopsided if random.percent(35) => High(random.pick(&[0, narrow])),
            _ => {
                random.pick(&[Whole, Whole, Whole, NearZero(narrow), NearZero(any), Low(any), High(any), Anywhere(any)])
            }
        }
    }
}

impl Distribution {
    /// Draws a distribution. Half of the names take the `shared` window, so that their values often coincide.
    pub fn new(family: Family, shared: Window, random: &mut Random) -> Self {
        use Shape::*;
        let shape = match family {
            Family::Uniform => Uniform,
            Family::Bounds => random.pick(&[Uniform, Ends, Ends, Outlier]),
            Family::Special if random.percent(80) => random.pick(&[Special, Special, Echo]),
            Family::Tiny if random.percent(75) => Uniform,
            _ if random.percent(35) => Uniform,
            _ => random.pick(&[
                Equal,
                Two,
                Ends,
                Rising,
                Rising,
                Falling,
                Falling,
                NearlySorted,
                OrganPipe,
                Zigzag,
                Runs,
                Progression,
                Outlier,
                Spread,
                Special,
                Echo,
                Grid,
            ]),
        };
        let size = match family {
            Family::Uniform => Size::Any,
            Family::Largest => Size::Most,
            Family::Lopsided => random.pick(&[Size::Least, Size::Few]),
            Family::Bounds => random.pick(&[Size::Least, Size::Any, Size::Most, Size::Most]),
            Family::Special => random.pick(&[Size::NearPowerOfTwo, Size::Any]),
            Family::Tiny | Family::Mixed => {
                random.pick(&[Size::Any, Size::Any, Size::Any, Size::Most, Size::Most, Size::Spread])
            }
        };
        let window = match shape {
            Special | Echo if family != Family::Tiny => Window::Whole,
            _ if random.percent(50) => shared,
            _ => Window::draw(family, random),
        };
        let salt = random.below_wide(1 << 64) as u64;
        let (terrain, is_plain) = (Terrain::draw(random), family == Family::Uniform);
        Self { window, shape, size, terrain, string_shape: None, tree: None, is_plain, salt }
    }

    /// Returns a number below `options` that depends only on the salt and `question`, so it is the same for every
    /// value.
    pub fn fixed_choice(&self, question: usize, options: usize) -> usize {
        ((mixed(self.salt, question) * options as u64) >> 32) as usize
    }

    /// Returns the part of the range to draw from. It is widened to a width of `least` if the range allows.
    #[inline]
    pub fn window(&self, range: Interval, least: Int) -> Interval {
        let (centre, width) = match self.window {
            Window::Whole => return range,
            Window::Low(width) => (range.low, width),
            Window::High(width) => (range.high, width),
            Window::NearZero(width) => (0, if range.low < 0 && range.high > 0 { 2 * width } else { width }),
            Window::Anywhere(width) => (at(range, mixed(self.salt, 0)), width),
        };
        let width = width.max(least).min(range.width());
        let low = Interval::new(range.low, range.high - width).nearest(centre - width / 2);
        Interval::new(low, low + width)
    }

    #[inline]
    pub fn draw(&self, range: Interval, position: Position, earlier: &[Int], random: &mut Random) -> Int {
        let (window, Position { index, count, .. }) = (self.window(range, 0), position);
        let kept = |which: usize| at(window, mixed(self.salt, 1 + which));
        let end = |is_high: bool| if is_high { window.high } else { window.low };
        let mut rising =
            |step: usize| at(window, (step as u64 * WHOLE + random.below_wide(WHOLE.into()) as u64) / count as u64);
        match self.shape {
            Shape::Equal => kept(0),
            Shape::Rising => rising(index),
            Shape::Falling => rising(count - 1 - index),
            Shape::NearlySorted if mixed(self.salt, index) > WHOLE / 8 => rising(index),
            Shape::OrganPipe if self.fixed_choice(1, 2) == 0 => rising(2 * index.min(count - 1 - index)),
            Shape::OrganPipe => rising((2 * index).abs_diff(count - 1)),
            Shape::Zigzag => rising(if index % 2 == 0 { index / 2 } else { count - 1 - index / 2 }),
            Shape::Two => kept(random.below(2)),
            Shape::Ends => end(random.percent(50)),
            Shape::Runs => kept(index / (1 + self.fixed_choice(1, count.isqrt() + 1))),
            Shape::Progression => {
                let step = (window.width() / count.max(2) as Int).clamp(1, [1, 2, Int::MAX][self.fixed_choice(1, 3)]);
                let offset = step * index as Int;
                window.nearest(if self.fixed_choice(2, 2) == 0 { window.low + offset } else { window.high - offset })
            }
            Shape::Outlier if index == [0, count - 1][self.fixed_choice(1, 2)] => {
                [range.high, range.low][self.fixed_choice(2, 2)]
            }
            Shape::Outlier => end(self.fixed_choice(2, 2) != 0),
            Shape::Grid if position.rows > 1 => end(self.terrain.is_wall(position, self.salt, random)),
            Shape::Spread => {
                let (start, sign) = (window.nearest(0), random.pick(&[-1, 1]));
                let sign = if window.contains(start + sign) { sign } else { -sign };
                start + sign * spread((end(sign > 0) - start).abs(), random)
            }
            Shape::Special => {
                (0..6).map(|_| special(window, random)).find(|&value| window.contains(value)).unwrap_or(window.high)
            }
            Shape::Echo if !earlier.is_empty() && random.percent(70) => {
                let (a, b, all) =
                    (random.pick(earlier), random.pick(earlier), earlier.iter().map(|value| value / 16).sum::<Int>());
                let all = if all.abs() < 1 << 100 { earlier.iter().sum() } else { a };
                let echo = random.pick(&[a, a, a, -a, a + b, a - b, all, a / 2, a + 1, a - 1]);
                if range.contains(echo) { echo } else { within(window, random) }
            }
            _ => within(window, random),
        }
    }

    /// Draws the value of a count.
    pub fn size(&self, range: Interval, random: &mut Random) -> Int {
        match self.size {
            Size::Least => range.low,
            Size::Few => within(range.capped(range.low + 2), random),
            Size::Any => within(range, random),
            Size::Spread => range.low + spread(range.width(), random),
            Size::NearPowerOfTwo => {
                let bits = range.high.max(1).ilog2().saturating_sub(random.pick(&[0, 0, 1, 2]));
                range.nearest((1 << bits) + random.pick(&[-1, 0, 1]))
            }
            Size::Root => range.nearest(range.high.max(0).isqrt()),
            Size::Half => range.nearest(range.high / 2),
            Size::Most => range.high,
        }
    }
}

/// Draws a number that often exposes bugs, such as a power of two, a square or a prime. It may be outside the range.
fn special(range: Interval, random: &mut Random) -> Int {
    let (most, nudge) = (range.high.abs().max(range.low.abs()).max(1), random.pick(&[0, 0, -1, 1]));
    let large = if random.percent(50) { most - spread(most / 2, random) } else { spread(most, random).max(1) };
    let magnitude = match random.below(9) {
        0 => return random.pick(&[range.low, range.low + 1, range.high - 1, range.high]),
        1 => nudge,
        2 => (1 << large.ilog2()) + nudge,
        3 => Int::pow(10, large.ilog10()) + nudge,
        4 => large.isqrt().pow(2) + nudge,
        5 => random.pick(&THRESHOLDS) + nudge,
        6 => HIGHLY_COMPOSITE.into_iter().rfind(|&number| number <= large).unwrap_or(6),
        7 => (0..large.min(1 << 62)).rev().take(200).find(|&number| is_prime(number)).unwrap_or(2),
        _ => (0..=large.isqrt().min(1 << 62)).rev().take(200).find(|&number| is_prime(number)).unwrap_or(2).pow(2),
    };
    if range.low < 0 && random.percent(50) { -magnitude } else { magnitude }
}

/// Draws distinct values in increasing order. Returns `None` if the range has fewer than `count`.
pub fn distinct_rising(range: Interval, count: usize, random: &mut Random) -> Option<Vec<Int>> {
    let starts = Some(Interval::new(range.low, range.high - (count as Int - 1))).filter(|starts| !starts.is_empty())?;
    let mut values = Vec::from_iter((0..count).map(|_| starts.only().unwrap_or_else(|| within(starts, random))));
    values.sort_unstable();
    values.iter_mut().zip(0..).for_each(|(value, index)| *value += index);
    Some(values)
}

/// Draws a rising list in which each number of the range occurs as often as `times` allows.
pub fn with_frequencies(
    range: Interval,
    times: Interval,
    count: usize,
    dist: &Distribution,
    random: &mut Random,
) -> Option<Vec<Int>> {
    let others = usize::try_from(count as Int - Op::Multiply.apply(times.low, range.width() + 1))
        .ok()
        .filter(|_| !times.is_empty())?;
    let mut values = Vec::from_iter((0..(count - others) as Int).map(|index| range.low + index / times.low));
    // Each number has a slot for every further time that it may occur, and distinct slots are drawn.
    let slots = Some(times.width()).filter(|&slots| slots > 0 || others == 0)?.max(1);
    let window = dist.window(range, (others as Int - 1) / slots);
    let taken = distinct_rising(Interval::new(0, Op::Multiply.apply(window.width() + 1, slots) - 1), others, random)?;
    values.extend(taken.into_iter().map(|slot| window.low + slot / slots));
    values.sort_unstable();
    Some(values)
}

/// Reorders sorted values into the shape of the distribution.
pub fn arrange(values: &mut [Int], dist: &Distribution, random: &mut Random) {
    let count = values.len();
    let mut reorder = |source: &dyn Fn(usize) -> usize| {
        let old = values.to_vec();
        values.iter_mut().enumerate().for_each(|(index, value)| *value = old[source(index)]);
    };
    match dist.shape {
        Shape::Rising | Shape::Progression => {}
        Shape::Falling => values.reverse(),
        Shape::OrganPipe => reorder(&|index| (2 * index).min(2 * (count - index) - 1)),
        Shape::Zigzag => reorder(&|index| if index % 2 == 0 { index / 2 } else { count - 1 - index / 2 }),
        Shape::Outlier | Shape::Runs => values.rotate_left(random.pick(&[1, count / 2, count - 1]) % count),
        Shape::NearlySorted => values.swap(random.below(count), random.below(count)),
        _ => random.shuffle(values),
    }
}
