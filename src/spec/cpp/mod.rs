//! Writes a spec as a self-contained C++ validator, which must accept exactly the inputs that `read.rs` accepts.

use itertools::Itertools;

use super::expr::{Expr, Int, Op, Part, Pick};
use super::model::{BlockId, GraphKind, Kind, NameId, Node, Piece, Property, Repeat, RuleId, Spec, Step, Test};

impl Spec {
    pub fn as_cpp(&self) -> String {
        let (names, blocks) = (self.names.len().max(1), self.blocks.len());
        let state = format!(
            "Cell latest[{names}];\nstd::vector<Cell> kept[{names}];\nsize_t run_index[{blocks}], run_count[{blocks}];\n\
             std::vector<size_t> rows[{names}];\nSubtrees subtrees[{names}];\n"
        );
        // Inner blocks have higher ids, so reverse order defines each function before it is called.
        let functions = (0..blocks).rev().map(|block| self.function(block)).join("\n");
        [include_str!("runtime.h"), &state, &functions].join("\n")
    }

    /// Writes a validator for one subtask. It checks the input only if it is run with these arguments, and otherwise
    /// accepts anything.
    pub fn as_cpp_for(&self, arguments: &[String]) -> String {
        let line = quoted(&arguments.iter().map(|word| format!(" {word}")).join(""));
        let opening = format!(
            "int main(int count, char **arguments) {{\n    std::string given;\n    \
             for (int place = 1; place < count; place++) given += std::string(\" \") + arguments[place];\n    \
             if (given != {line}) return 42;"
        );
        self.as_cpp().replacen("int main() {", &opening, 1)
    }

    fn function(&self, id: BlockId) -> String {
        let block = &self.blocks[id];
        let (count, is_closed) = match &block.repeat {
            Repeat::Once => ("1".to_owned(), None),
            Repeat::Times(count) | Repeat::If(count) => (self.expr(count), None),
            Repeat::Until(None) => ("LARGEST".to_owned(), Some("at == text.size()".to_owned())),
            Repeat::Until(Some(closing)) => ("LARGEST".to_owned(), Some(format!("is_next_line({})", quoted(closing)))),
        };
        let mut body = vec![format!("run_index[{id}] = index;"), "size_t start = at;".to_owned()];
        if let Some(is_closed) = &is_closed {
            body.push(require(&format!("index > 0 || !({is_closed})"), "expected one repetition before the end"));
            body.push(format!("if ({is_closed}) break;"));
        }
        body.extend(block.hidden.iter().map(|&hidden| match self.names[hidden].kind {
            Kind::Previous(name) => format!("if (index > 0) latest[{hidden}] = kept[{name}].back();"),
            Kind::Before(total) => format!("latest[{hidden}] = latest[{total}];"),
            Kind::Extreme { op: Op::Gcd, .. } => format!("latest[{hidden}].number = 0;"),
            Kind::Extreme { op, .. } => {
                format!("latest[{hidden}].number = {}LIMIT;", if op == Op::Max { "-" } else { "" })
            }
            _ => format!("latest[{hidden}].number = 0;"),
        }));
        body.extend(block.counters.iter().map(|counter| format!("latest[{counter}].number++;")));
        for &rule in &block.lists {
            let Test::List(_, names) = &self.rules[rule].test else { continue };
            let column =
                |&name: &NameId| format!("{{kept[{name}], kept[{name}].size(), {}}}", self.names[name].is_word());
            body.push(format!("std::vector<Column> list_{rule} = {{{}}};", names.iter().map(column).join(", ")));
        }
        body.extend(block.steps.iter().flat_map(|step| self.statements(step)));
        body.push(format!("if (at == start && {}) break;", !block.is_parallel));
        let mut lines = vec![
            format!("Int count = {count};"),
            require("count >= 0", "a count is negative"),
            format!("run_count[{id}] = size_t(std::min<Int>(count, 4294967295LL));"),
            format!("for (size_t index = 0; index < run_count[{id}]; index++) {{"),
        ];
        let outer = block.loc.block;
        let begin_row = |name: &NameId| format!("begin_row(rows[{name}], run_index[{outer}], kept[{name}].size());");
        lines.splice(0..0, block.picked.iter().map(begin_row));
        lines.extend(body.iter().map(|line| format!("    {line}")).chain(["}".to_owned()]));
        if let (Repeat::Until(Some(closing)), Some(is_closed)) = (&block.repeat, is_closed) {
            lines.push(require(&is_closed, &format!("expected `{closing}`")));
            lines.push(format!("at += {};", closing.len() + 1));
        }
        let lines = lines.iter().map(|line| format!("    {line}\n")).join("");
        format!("bool block_{id}() {{\n{lines}    return true;\n}}\n")
    }

    fn statements(&self, step: &Step) -> Vec<String> {
        let mut lines = match &step.node {
            Node::LineEnd => vec![require("skip('\\n')", "expected the end of the line")],
            Node::Literal(literal) => {
                vec![require(&format!("read_literal({})", quoted(literal)), &format!("expected `{literal}`"))]
            }
            Node::Block(block) => vec![format!("if (!block_{block}()) return false;")],
            Node::Value(name) => self.reading(*name),
            Node::Either(alternatives) => self.choice(alternatives),
        };
        let broken = |rule: RuleId| format!("this breaks `{}`", self.source.excerpt(self.rules[rule].at));
        for &rule in &step.rules {
            lines.push(require(&self.test(rule), &broken(rule)));
            lines.extend(self.measuring(rule));
        }
        lines
    }

    /// If some rule asks for the size of a subtree of this rule's tree, writes the statement that finds all sizes.
    fn measuring(&self, rule: RuleId) -> Option<String> {
        let Test::List(property, names) = &self.rules[rule].test else { return None };
        let call = match property {
            Property::Graph(GraphKind::Tree, low, _) => {
                format!("of_edges(list_{rule}[0], list_{rule}[1], {})", self.expr(low))
            }
            Property::Parents { first, is_forest: false } => format!("of_parents(list_{rule}[0], {first})"),
            _ => return None,
        };
        self.is_measured(names[0]).then(|| format!("subtrees[{}] = Subtrees::{call};", names[0]))
    }

    fn is_measured(&self, tree: NameId) -> bool {
        let terms = self.names.iter().flat_map(|name| match &name.kind {
            Kind::Total { term, .. } | Kind::Extreme { term, .. } | Kind::Derived { term, .. } => vec![term],
            Kind::Word(patterns) => patterns.iter().flatten().flat_map(|piece| [&piece.least, &piece.most]).collect(),
            _ => Vec::new(),
        });
        let headers = self.blocks.iter().filter_map(|block| match &block.repeat {
            Repeat::Times(header) | Repeat::If(header) => Some(header),
            _ => None,
        });
        let all = self.conditions().map(|(test, _)| test).chain(terms).chain(headers);
        all.flat_map(Expr::picks).any(|pick| pick.part == Part::Subtree && pick.name == tree)
    }

    fn reading(&self, id: NameId) -> Vec<String> {
        let name = &self.names[id];
        let piece = |piece: &Piece| {
            let letters = quoted(&String::from_utf8_lossy(&piece.letters));
            format!(
                "Piece{{{letters}, {}, {}, {}}}",
                self.expr(&piece.least),
                self.expr(&piece.most),
                piece.is_flexible()
            )
        };
        let call = match &name.kind {
            Kind::Number(places) => format!("read_number(latest[{id}], {}, {})", places.start(), places.end()),
            Kind::Word(alternatives) => {
                let alternatives =
                    alternatives.iter().map(|pieces| format!("{{{}}}", pieces.iter().map(piece).join(", "))).join(", ");
                let may_be_empty = !self.blocks[name.loc.block].is_array;
                format!("read_word(latest[{id}], {{{alternatives}}}, {}, {may_be_empty})", name.has_spaces())
            }
            _ => unreachable!("no step reads a hidden name"),
        };
        let totals = name.totals.iter().filter_map(|&total| match &self.names[total].kind {
            Kind::Total { term, .. } => {
                Some(format!("latest[{total}].number = add(latest[{total}].number, {});", self.expr(term)))
            }
            Kind::Derived { term, .. } => {
                Some(format!("kept[{total}].push_back(Cell{{{}, latest[{id}].start}});", self.expr(term)))
            }
            Kind::Extreme { op, term, .. } => {
                let better = Expr::Value(total).with(*op, term.clone());
                Some(format!("latest[{total}].number = {};", self.expr(&better)))
            }
            _ => None,
        });
        let keeping = name.is_kept.then(|| format!("kept[{id}].push_back(latest[{id}]);"));
        [require(&call, &format!("expected `{}`", name.text))].into_iter().chain(keeping).chain(totals).collect()
    }

    fn choice(&self, alternatives: &[BlockId]) -> Vec<String> {
        let (mut saving, mut restoring) = ("size_t line = at;".to_owned(), "at = line;".to_owned());
        for (id, name) in self.names.iter().enumerate() {
            if name.is_total() {
                saving += &format!(" Cell total_{id} = latest[{id}];");
                restoring += &format!(" latest[{id}] = total_{id};");
            } else if name.is_kept {
                saving += &format!(" size_t kept_{id} = kept[{id}].size();");
                restoring += &format!(" kept[{id}].resize(kept_{id});");
            }
        }
        let failures = alternatives.iter().map(|block| format!("!block_{block}()")).join(" && restore() && ");
        let lines = [
            saving,
            format!("auto restore = [&] {{ {restoring} return true; }};"),
            format!("if (restore() && {failures}) return false;"),
        ];
        ["{".to_owned()].into_iter().chain(lines.map(|line| format!("    {line}"))).chain(["}".to_owned()]).collect()
    }

    fn test(&self, rule: RuleId) -> String {
        let (first, both) = (format!("list_{rule}[0]"), format!("list_{rule}[0], list_{rule}[1]"));
        match &self.rules[rule].test {
            Test::Holds(test) => self.expr(test),
            Test::List(Property::Distinct, _) => format!("is_distinct(list_{rule})"),
            Test::List(Property::Sorted { is_falling }, _) => {
                format!("is_sorted({first}, {})", if *is_falling { -1 } else { 1 })
            }
            Test::List(Property::Permutation, _) => format!("is_permutation({first})"),
            Test::List(Property::Among, _) => format!("is_among({both})"),
            Test::List(Property::Graph(GraphKind::Simple, ..), _) => format!("is_simple({both}, false)"),
            Test::List(Property::Graph(GraphKind::Unrepeated, ..), _) => format!("is_simple({both}, true)"),
            Test::List(Property::Noncollinear, _) => format!("is_noncollinear({both})"),
            Test::List(Property::Region(letters), _) => {
                format!("is_one_region({first}, {})", quoted(&String::from_utf8_lossy(letters)))
            }
            Test::List(Property::Reachable { vertices: (low, high), start, goal }, _) => {
                let (low, high) = goal.as_ref().map_or((low, high), |goal| (goal, goal));
                format!("reaches_all({both}, {})", [start, low, high].map(|vertex| self.expr(vertex)).join(", "))
            }
            Test::List(Property::Graph(GraphKind::Acyclic, ..), _) => format!("is_acyclic({both})"),
            Test::List(Property::Graph(kind @ (GraphKind::Forest | GraphKind::Bipartite), ..), _) => {
                format!("has_no_cycle({both}, {})", *kind == GraphKind::Bipartite)
            }
            Test::List(Property::Held { width, is_absent, exempt }, _) => {
                format!("is_legal(list_{rule}, {width}, {is_absent}, {})", exempt.map_or("LIMIT".to_owned(), number))
            }

            Test::List(Property::Parents { first: vertex, is_forest }, _) => {
                format!("are_parents({first}, {vertex}, {is_forest})")
            }
            Test::List(Property::Degree { vertices: (low, high), times: (least, most), .. }, _) => {
                format!("has_degrees(list_{rule}, {})", [low, high, least, most].map(|end| self.expr(end)).join(", "))
            }
            Test::List(Property::Disjoint { may_touch }, _) => format!("are_disjoint({both}, {may_touch})"),
            Test::List(Property::Convex, _) => format!("is_convex({both})"),
            Test::List(Property::Graph(kind, low, high), _) => {
                format!("is_connected({both}, {}, {}, {})", self.expr(low), self.expr(high), *kind == GraphKind::Tree)
            }
        }
    }
}

fn require(test: &str, complaint: &str) -> String {
    format!("if (!({test})) return refuse({});", quoted(complaint))
}

/// Writes a C++ string literal. Quotes, backslashes and question marks get octal escapes, the last to avoid trigraphs.
fn quoted(text: &str) -> String {
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && !b"\"\\?".contains(&byte);
    let spelled = |byte: u8| if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
    format!("\"{}\"", text.bytes().map(spelled).join(""))
}

fn number(value: Int) -> String {
    const E18: Int = Int::pow(10, 18);
    if value.abs() < E18 {
        format!("Int({value}LL)")
    } else {
        format!("({} * E18 + {})", number(value / E18), number(value % E18))
    }
}

impl Spec {
    fn expr(&self, whole: &Expr) -> String {
        match whole {
            Expr::Number(value) => number(*value),
            Expr::Value(name) => format!("latest[{name}].number"),
            Expr::Parallel(name, block) => format!("beside(kept[{name}], run_index[{block}], run_count[{block}])"),
            Expr::Index(block) => format!("Int(run_index[{block}] + 1)"),
            Expr::Abs(inner) => format!("absolute({})", self.expr(inner)),
            Expr::Prime(inner) => format!("is_prime({})", self.expr(inner)),
            Expr::Occurrences(name, letter) => format!("occurrences(latest[{name}], {letter})"),
            Expr::Spelled(name, text) => format!("(word(latest[{name}]) == {})", quoted(text)),
            Expr::Same(a, b) => format!("(word(latest[{a}]) == word(latest[{b}]))"),
            Expr::Inside(part, whole, is_unbroken) => {
                let function = if *is_unbroken { "is_substring" } else { "is_subsequence" };
                format!("{function}(word(latest[{part}]), word(latest[{whole}]))")
            }
            Expr::Balanced(name) => format!("is_balanced(latest[{name}])"),
            Expr::Pick(pick) => self.pick(pick),
            Expr::Binary(op, a, b) => {
                let (a, b) = (self.expr(a), self.expr(b));
                let (call, infix) =
                    (|function: &str| format!("{function}({a}, {b})"), |sign: &str| format!("({a} {sign} {b})"));
                match op {
                    Op::Add => call("add"),
                    Op::Subtract => format!("add({a}, -{b})"),
                    Op::Multiply => call("multiply"),
                    Op::Divide => call("divide"),
                    Op::Remainder => call("modulo"),
                    Op::Power => call("power"),
                    Op::Min => call("std::min<Int>"),
                    Op::Max => call("std::max<Int>"),
                    Op::Gcd => call("common_divisor"),
                    Op::Less => infix("<"),
                    Op::AtMost => infix("<="),
                    Op::Equal => infix("=="),
                    Op::Differ => infix("!="),
                    Op::And => infix("&&"),
                    Op::Or => infix("||"),
                    Op::When => format!("(({a}) == 0 || {b})"),
                }
            }
        }
    }

    fn pick(&self, Pick { name, at, part }: &Pick) -> String {
        let (home, at) = (self.block_of(*name), at.iter().map(|at| self.expr(at)).collect_vec());
        let table = format!("kept[{name}], rows[{name}]");
        let found = match (part, self.names[*name].is_word(), &at[..]) {
            (Part::Subtree, ..) => return format!("subtrees[{name}].size_of({})", at[0]),
            (Part::Unique, ..) => return format!("has_unique_letters(latest[{name}])"),
            (Part::Leads(ahead, behind), ..) => return format!("leads(latest[{name}], {ahead}, {behind})"),
            (Part::Mirrors, ..) => return format!("mirrors(kept[{name}], run_index[{home}])"),
            (_, false, [index]) => format!("cell_at({table}, rows[{name}].size(), {index})"),
            (_, false, _) => {
                let rows = format!("run_count[{}]", self.blocks[home].loc.block);
                format!("cell_at({table}, at_most({}, {rows}), {})", at[0], at[1])
            }
            (_, true, [index]) => format!("letter_at(Found{{true, latest[{name}]}}, {index})"),
            (_, true, _) => format!("letter_at(cell_at({table}, rows[{name}].size(), {}), {})", at[0], at[1]),
        };
        if *part == Part::Exists { format!("{found}.exists") } else { format!("{found}.cell.number") }
    }
}
