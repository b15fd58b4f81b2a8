//! Implements interval arithmetic on integers.

use std::ops::{Add, BitAnd, Mul, Neg, Sub};

use crate::spec::expr::{HUGE, Int, MAX_VALUE, Op, divide_down};

/// Both ends are included. An end far beyond `MAX_VALUE` stands for infinity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: Int,
    pub high: Int,
}

fn is_open(end: Int) -> bool {
    end.abs() > 2 * MAX_VALUE
}

impl Interval {
    pub const ALL: Self = Self::new(-HUGE, HUGE);
    pub const NONE: Self = Self::new(HUGE, -HUGE);

    pub const fn new(low: Int, high: Int) -> Self {
        Self { low, high }
    }

    pub const fn point(value: Int) -> Self {
        Self::new(value, value)
    }

    pub fn from(low: Int) -> Self {
        Self::new(low, HUGE)
    }

    pub fn up_to(high: Int) -> Self {
        Self::new(-HUGE, high)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: Int) -> bool {
        self.low <= value && value <= self.high
    }

    /// Returns `high - low`, which is one less than the number of values.
    pub fn width(self) -> Int {
        self.high - self.low
    }

    pub fn only(self) -> Option<Int> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn nearest(self, value: Int) -> Int {
        value.min(self.high).max(self.low)
    }

    /// Lowers the upper end to `cap`, but never below the lower end.
    pub fn capped(self, cap: Int) -> Self {
        Self::new(self.low, self.nearest(cap))
    }

    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.low.min(other.low), self.high.max(other.high)),
        }
    }

    /// Applies `op` to two intervals. It is correct only if the extremes of `op` occur at their ends.
    pub fn corners(self, other: Self, op: impl Fn(Int, Int) -> Int) -> Self {
        let all =
            [op(self.low, other.low), op(self.low, other.high), op(self.high, other.low), op(self.high, other.high)];
        all.into_iter().map(Self::point).fold(Self::NONE, Self::hull)
    }

    /// Divides by an interval of positive numbers, rounding down.
    pub fn divided(self, by: Self) -> Self {
        self.corners(by, |a, b| if is_open(a) { a } else { divide_down(a, b) })
    }

    /// Returns the numbers whose product with some value of `factor` may lie in this interval.
    pub fn over(self, factor: Self) -> Self {
        match factor {
            _ if factor.high < 0 => (-self).over(-factor),
            _ if factor.low <= 0 => Self::ALL,
            _ => Self::new(-(-self).divided(factor).high, self.divided(factor).high),
        }
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |a: Int, b: Int, open: Int| {
            let stays_open = |end: Int| is_open(end) && end.signum() == open.signum();
            if stays_open(a) || stays_open(b) { open } else { Op::Add.apply(a, b) }
        };
        Self::new(sum(self.low, other.low, -HUGE), sum(self.high, other.high, HUGE))
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.high, -self.low)
    }
}

impl Sub for Interval {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.corners(other, |a, b| Op::Multiply.apply(a, b))
    }
}

impl BitAnd for Interval {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }
}
