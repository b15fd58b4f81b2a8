//! Says how a program's time or memory grew with the size of its input.

use crate::model::{Failure, Growth, GrowthPoint, Resources, Verdict};
use crate::support::text::{duration, memory, printable, thousands};

/// A run's cost counts as growth only if it exceeds that of the smallest input by this fraction of the limit.
const NOISE_FLOOR: f64 = 0.004;
/// A measured exponent within this distance of a whole number is reported as that number.
const EXPONENT_TOLERANCE: f64 = 0.3;

/// The growth of whichever resource broke its limit, time or memory.
pub struct Curve<'a> {
    pub growth: &'a Growth,
    pub is_memory: bool,
}

impl<'a> Curve<'a> {
    pub fn of(failure: &'a Failure) -> Option<Self> {
        let growth = failure.growth.as_ref().filter(|growth| growth.points.len() > 1)?;
        Some(Self { growth, is_memory: failure.verdict == Verdict::MemoryLimit })
    }

    pub fn cost(&self, usage: Resources) -> f64 {
        if self.is_memory { usage.memory_bytes as f64 } else { usage.cpu_seconds }
    }

    pub fn spelled(&self, cost: f64) -> String {
        if self.is_memory { memory(cost as u64) } else { duration(cost) }
    }

    /// Describes the growth, as in `Time grows about as n²: 300 ms at n = 20,000, and past the limit at n = 100,000.`
    pub fn sentence(&self) -> String {
        let (name, points) = (printable(&self.growth.name), &self.growth.points);
        let at = |point: &GrowthPoint| format!("at {name} = {}", thousands(point.size));
        let (passing, failing) = (&points[points.len() - 2], &points[points.len() - 1]);
        let rate = self.power().map_or_else(String::new, |power| match power.round() {
            5.0.. => format!(" grows faster than {name}⁴"),
            whole @ 1.0.. if (power - whole).abs() <= EXPONENT_TOLERANCE => {
                format!(" grows about as {name}{}", ["", "²", "³", "⁴"][whole as usize - 1])
            }
            _ => format!(" grows about as {name}^{power:.1}"),
        });
        let (subject, cost) = (if self.is_memory { "Memory" } else { "Time" }, self.spelled(self.cost(passing.usage)));
        format!("{subject}{rate}: {cost} {}, and past the limit {}.", at(passing), at(failing))
    }

    /// Estimates the exponent from the last three passing runs that are above the noise. The failing run is left out,
    /// since it may have been stopped early.
    fn power(&self) -> Option<f64> {
        let points = &self.growth.points[..self.growth.points.len() - 1];
        let excess = |point: &GrowthPoint| self.cost(point.usage) - self.cost(points[0].usage);
        let is_above_noise = |point: &&GrowthPoint| excess(point) > NOISE_FLOOR * self.cost(self.growth.limits);
        let mut significant = points.iter().rev().take(3).take_while(is_above_noise);
        let (last, first) = (significant.next()?, significant.last()?);
        Some((excess(last) / excess(first)).log(last.size as f64 / first.size as f64))
            .filter(|power| *power > 0.5 && power.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sentence(cost: fn(f64) -> f64) -> String {
        let point = |size: u64| GrowthPoint {
            size,
            usage: Resources { cpu_seconds: (0.02 + cost(size as f64)).min(3.0), memory_bytes: 1 },
        };
        let points = [1, 100, 5_000, 10_000, 20_000, 50_000].map(point).to_vec();
        let growth = Growth { name: "n".to_owned(), points, limits: Resources { cpu_seconds: 2.0, memory_bytes: 9 } };
        Curve { growth: &growth, is_memory: false }.sentence()
    }

    #[test]
    fn growth_is_named_from_the_passes_without_the_start_up() {
        assert_eq!(
            sentence(|n| n * n * 2e-9),
            "Time grows about as n²: 820 ms at n = 20,000, and past the limit at n = 50,000."
        );
        assert!(sentence(|n| n * n.sqrt() * 4e-7).starts_with("Time grows about as n^1.5:"));
        assert!(sentence(|n| n * 9e-5).starts_with("Time grows about as n:"));
        assert!(sentence(|n| if n > 3e4 { 9.0 } else { 0.0 }).starts_with("Time: 20 ms at n = 20,000"));
    }
}
