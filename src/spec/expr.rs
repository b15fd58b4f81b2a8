//! Defines arithmetic and conditions on the values of an input. A condition evaluates to 0 or 1.

pub type NameId = usize;
pub type BlockId = usize;

/// Every value is held as an integer. A decimal is scaled, so 1.25 with two places is 125.
pub type Int = i128;

/// No value or constant may have a greater magnitude than this.
pub const MAX_VALUE: Int = Int::pow(10, 36);
/// Results of arithmetic are clamped to this magnitude, so they cannot overflow.
pub const HUGE: Int = 10 * MAX_VALUE;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(Int),
    /// This is the latest value of a name, or its length if it is a string.
    Value(NameId),
    /// This is the element of an earlier array whose index is the current repetition of the block.
    Parallel(NameId, BlockId),
    /// This is the number of the block's current repetition, counted from 1.
    Index(BlockId),
    Abs(Box<Expr>),
    Prime(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    /// This is the number of times that a character occurs in a string.
    Occurrences(NameId, u8),
    Spelled(NameId, String),
    Same(NameId, NameId),
    /// The first string is a subsequence of the second, or a substring if the flag is set.
    Inside(NameId, NameId, bool),
    Balanced(NameId),
    Pick(Box<Pick>),
}

/// Looks at one position of an array, a matrix, a string or a grid, or at one vertex of a tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    pub name: NameId,
    /// Positions are counted from 1, the outermost first. For a string, the last is that of a character.
    pub at: Vec<Expr>,
    pub part: Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// This is the number or the character's code, or 0 if there is none.
    Value,
    /// This tells whether the position has been read.
    Exists,
    /// This is the size of the vertex's subtree. The name is the first of the tree's rule.
    Subtree,
    /// This tells whether the latest row of a grid agrees with its column so far. It takes no position.
    Mirrors,
    /// This tells whether no character occurs twice in a string. It takes no position.
    Unique,
    /// This tells whether each prefix of a string holds the first character at least as often as the second. It takes
    /// no position.
    Leads(u8, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Less,
    AtMost,
    Equal,
    Differ,
    And,
    Or,
    /// The second operand must hold where the first does. Unlike `Or`, it offers a generator no choice.
    When,
}

impl Op {
    #[inline]
    pub fn apply(self, a: Int, b: Int) -> Int {
        match self {
            Self::AtMost => (a <= b).into(),
            Self::Less => (a < b).into(),
            Self::Equal => (a == b).into(),
            Self::Differ => (a != b).into(),
            Self::And => (a != 0 && b != 0).into(),
            Self::Or => (a != 0 || b != 0).into(),
            Self::When => (a == 0 || b != 0).into(),
            Self::Add => (a + b).clamp(-HUGE, HUGE),
            Self::Subtract => (a - b).clamp(-HUGE, HUGE),
            Self::Multiply => a.saturating_mul(b).clamp(-HUGE, HUGE),
            Self::Divide => divide_down(a, b),
            Self::Remainder => a - b * divide_down(a, b),
            Self::Power if b < 0 => 0,
            // An exponent above 128 saturates for any base but 0, 1 and -1, so only its parity matters.
            Self::Power => a.saturating_pow(b.min(128 + b % 2) as u32).clamp(-HUGE, HUGE),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Gcd => gcd(a.abs(), b.abs()),
        }
    }

    /// Returns the `max`, the `min` or the `gcd` of no values.
    pub fn of_nothing(self) -> Int {
        match self {
            Self::Max => -HUGE,
            Self::Min => HUGE,
            _ => 0,
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Equal | Self::Differ)
    }
}

/// Divides and rounds toward negative infinity. Division by zero gives zero.
pub fn divide_down(a: Int, b: Int) -> Int {
    if b < 0 { (-a).div_euclid(-b) } else { a.checked_div_euclid(b).unwrap_or(0) }
}

pub fn gcd(a: Int, b: Int) -> Int {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Runs the Miller–Rabin test with bases that make it exact below 2^64. No larger number counts as a prime.
pub fn is_prime(number: Int) -> bool {
    const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let Some(n) = u64::try_from(number).ok().map(u128::from).filter(|&n| n > 1) else { return false };
    if let Some(&factor) = BASES.iter().find(|&&base| n % base == 0) {
        return n == factor;
    }
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    BASES.iter().all(|&base| {
        let step = |power: u128, bit: u32| power * power % n * if odd >> bit & 1 == 1 { base } else { 1 } % n;
        let power = (0..=odd.ilog2()).rev().fold(1, step);
        power == 1 || std::iter::successors(Some(power), |x| Some(x * x % n)).take(twos as usize).any(|x| x == n - 1)
    })
}

impl From<Pick> for Expr {
    fn from(pick: Pick) -> Self {
        Self::Pick(pick.into())
    }
}

impl Expr {
    pub fn with(self, op: Op, other: Self) -> Self {
        match (op, self, other) {
            (_, Self::Number(a), Self::Number(b)) => Self::Number(op.apply(a, b)),
            (Op::Add | Op::Subtract, kept, Self::Number(0)) | (Op::Add, Self::Number(0), kept) => kept,
            (Op::Multiply, kept, Self::Number(1)) | (Op::Multiply, Self::Number(1), kept) => kept,
            (Op::Min | Op::Max, a, b) if a == b => a,
            (_, a, b) => Self::Binary(op, a.into(), b.into()),
        }
    }

    pub fn plus(self, amount: Int) -> Self {
        self.with(Op::Add, Self::Number(amount))
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Binary(Op::Less, a, b) => b.with(Op::AtMost, *a),
            Self::Binary(Op::AtMost, a, b) => b.with(Op::Less, *a),
            Self::Binary(Op::Equal, a, b) => a.with(Op::Differ, *b),
            Self::Binary(Op::Differ, a, b) => a.with(Op::Equal, *b),
            Self::Binary(Op::And, a, b) => a.negated().with(Op::Or, b.negated()),
            Self::Binary(Op::Or, a, b) => a.negated().with(Op::And, b.negated()),
            other => other.with(Op::Equal, Self::Number(0)),
        }
    }

    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Abs(inner) | Self::Prime(inner) => inner.leaves(),
            Self::Binary(_, a, b) => [a.leaves(), b.leaves()].concat(),
            Self::Pick(pick) => std::iter::once(self).chain(pick.at.iter().flat_map(Self::leaves)).collect(),
            leaf => vec![leaf],
        }
    }

    pub fn names(&self) -> Vec<NameId> {
        let named = |leaf: &Self| match *leaf {
            Self::Value(name) | Self::Parallel(name, _) | Self::Occurrences(name, _) => vec![name],
            Self::Spelled(name, _) | Self::Balanced(name) => vec![name],
            Self::Pick(ref pick) => vec![pick.name],
            Self::Same(a, b) | Self::Inside(a, b, _) => vec![a, b],
            _ => Vec::new(),
        };
        self.leaves().into_iter().flat_map(named).collect()
    }

    pub fn picks(&self) -> impl Iterator<Item = &Pick> {
        self.leaves().into_iter().filter_map(|leaf| if let Self::Pick(pick) = leaf { Some(&**pick) } else { None })
    }

    pub fn replacing(&self, name: NameId, by: &Self) -> Self {
        self.mapped(&|leaf| (*leaf == Self::Value(name)).then(|| by.clone()))
    }

    /// Replaces each part for which `change` gives another.
    pub fn mapped(&self, change: &dyn Fn(&Self) -> Option<Self>) -> Self {
        change(self).unwrap_or_else(|| match self {
            Self::Abs(inner) => Self::Abs(inner.mapped(change).into()),
            Self::Prime(inner) => Self::Prime(inner.mapped(change).into()),
            Self::Binary(op, a, b) => a.mapped(change).with(*op, b.mapped(change)),
            Self::Pick(pick) => Pick { at: pick.at.iter().map(|at| at.mapped(change)).collect(), ..**pick }.into(),
            leaf => leaf.clone(),
        })
    }

    /// If this is a rule for certain repetitions only, returns the condition that selects them and the rule itself.
    pub fn as_pin(&self) -> Option<(&Self, &Self)> {
        let Self::Binary(Op::When, place, test) = self else { return None };
        let is_on_index = |one: &&Self| matches!(one, Self::Binary(_, index, _) if matches!(**index, Self::Index(_)));
        place.operands(Op::And).iter().any(is_on_index).then_some((place, test))
    }

    /// Splits a chain of `op` into its operands, so `a or b or c` gives three.
    pub fn operands(&self, op: Op) -> Vec<&Self> {
        match self {
            Self::Binary(found, a, b) if *found == op => [a.operands(op), b.operands(op)].concat(),
            whole => vec![whole],
        }
    }
}
