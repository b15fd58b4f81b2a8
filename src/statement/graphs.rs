//! Finds the edges that a promise about a graph is about.

use itertools::Itertools;

use super::findings::{Findings, Source};
use super::formula::{Chain, Term};
use super::layout::Layout;

pub const FACTS: [&str; 11] = [
    "reachable",
    "tree",
    "giventree",
    "forest",
    "simple",
    "connected",
    "acyclic",
    "bipartite",
    "noloops",
    "nomulti",
    "degree",
];

pub struct Edges {
    pub ends: [usize; 2],
    /// The number of vertices, if there is one edge fewer.
    pub tree_size: Option<Term>,
}

/// Returns each two fields that stand side by side on repeated lines, and may be the ends of edges.
pub fn edges(layout: &Layout, findings: &Findings) -> Vec<Edges> {
    let is_end = |&id: &usize| {
        let field = &layout.fields[id];
        field.dimensions.len() == 1 && field.kind.is_none() && !findings.patterns.contains_key(&id)
    };
    let pairs = layout
        .ids()
        .filter(is_end)
        .tuple_windows()
        .filter(|&(from, to)| layout.fields[from].line == layout.fields[to].line);
    // The ends are bounded by the number of vertices, or by each other.
    let has_constant_bound = |field: usize| {
        findings.orderings().any(|(lesser, greater)| lesser.field() == Some(field) && greater.constant().is_some())
    };
    let pairs = pairs.filter(|&(from, to)| !has_constant_bound(from) && !has_constant_bound(to));
    let of_pair = |(from, to): (usize, usize)| Edges { ends: [from, to], tree_size: tree_size(layout, from) };
    pairs.unique_by(|&(from, _)| layout.fields[from].line).map(of_pair).collect()
}

fn tree_size(layout: &Layout, field: usize) -> Option<Term> {
    match &layout.fields[field].dimensions[0].count {
        Term::Binary('-', size, one) if **one == Term::Number(1) => Some((**size).clone()),
        _ => None,
    }
}

/// `clause` is the clause of the prose that makes the promise. Returns `None` if no edges fit it.
pub fn read(
    fact: &str,
    arguments: &[Term],
    clause: Option<usize>,
    layout: &Layout,
    is_directed: bool,
    source: &Source,
    findings: &mut Findings,
) -> Option<()> {
    let all = edges(layout, findings);
    let trees = all.iter().filter(|edges| edges.tree_size.is_some()).collect_vec();
    if fact.ends_with("tree") || fact == "connected" && !trees.is_empty() && !is_directed {
        if trees.is_empty() {
            let is_mention = fact == "tree" && matches!(source, Source::Hint(_));
            return if is_mention { None } else { parents(layout, source, findings) };
        }
        for Edges { ends, tree_size } in trees {
            let ends = ends.map(Term::Field);
            if !findings.orderings().any(|(lesser, _)| ends.contains(lesser)) {
                let lists = vec![vec![Term::Number(1)], ends.to_vec(), vec![tree_size.clone()?]];
                findings.add(Chain { lists, signs: vec!['≤', '≤'] }, source);
            }
            findings.add_call("tree", ends, source);
        }
        return Some(());
    }
    // Queries on a graph come after its edges, and look the same.
    let is_here = |edges: &&Edges| Some(layout.fields[edges.ends[0]].clause) == clause;
    let ends = all
        .iter()
        .find(is_here)
        .filter(|_| fact != "connected" && fact != "simple")
        .or(all.first())?
        .ends
        .map(Term::Field);
    match fact {
        "noloops" => findings.add(Chain::of(ends, &['≠']), source),
        "simple" | "nomulti" if is_directed => {
            findings.add_call("distinct", ends.clone(), source);
            if fact == "simple" {
                findings.add(Chain::of(ends, &['≠']), source);
            }
        }
        "nomulti" => findings.add_call("simple", ends, source),
        "connected" if is_directed => return None,
        "reachable" if is_directed => {
            let vertices: Vec<Term> = arguments.iter().map(|vertex| layout.count(vertex)).collect::<Option<_>>()?;
            findings.add_call(fact, [&ends[..], &vertices].concat(), source);
        }
        "reachable" => findings.add_call("connected", Some(ends).filter(|_| arguments.len() == 1)?, source),
        "acyclic" if !is_directed => findings.add_call("forest", ends, source),
        "degree" => findings
            .add(Chain::of([Term::call(fact, ends), Term::Number(arguments.first()?.constant()?)], &['≤']), source),
        _ => findings.add_call(fact, ends, source),
    }
    Some(())
}

/// Reads a tree that is given by the parent of each vertex.
fn parents(layout: &Layout, source: &Source, findings: &mut Findings) -> Option<()> {
    let lists = layout
        .ids()
        .filter(|&id| layout.fields[id].dimensions.len() == 1 && layout.fields[id].kind.is_none())
        .collect_vec();
    if lists.iter().any(|&list| findings.has_call(&["index"], list)) {
        return Some(());
    }
    let is_vertex = |list: usize, size: &Term| {
        findings.orderings().any(|(lesser, greater)| lesser.field() == Some(list) && greater == size)
    };
    let without_root = lists.iter().filter(|&&list| tree_size(layout, list).is_some_and(|size| is_vertex(list, &size)));
    let with_root = lists.iter().filter(|&&list| is_vertex(list, &layout.fields[list].dimensions[0].count));
    let (list, shift) = without_root
        .exactly_one()
        .map(|&list| (list, 1))
        .ok()
        .or(with_root.exactly_one().map(|&list| (list, 0)).ok())?;
    findings.add_call("tree", [Term::Field(list), Term::call("index", [Term::Field(list)]).plus(shift)], source);
    Some(())
}

/// Bounds the first values of a line that is said to hold vertices, if nothing else does. They are numbered from 1 to
/// the first value of the test.
pub fn number_vertices(clause: usize, layout: &Layout, source: &Source, findings: &mut Findings) -> Option<()> {
    let size =
        layout.ids().find(|&id| layout.fields[id].is_in_test == layout.tests.is_some() && !layout.is_repeated(id))?;
    let is_free = |&id: &usize| {
        let is_bounded = findings.orderings().any(|(lesser, _)| lesser.field() == Some(id));
        layout.fields[id].clause == clause
            && id > size
            && !layout.is_count(id)
            && !findings.patterns.contains_key(&id)
            && !is_bounded
    };
    let vertices = layout.ids().filter(is_free).map(Term::Field).collect_vec();
    (1..=2).contains(&vertices.len()).then_some(())?;
    findings.add(
        Chain { lists: vec![vec![Term::Number(1)], vertices, vec![Term::Field(size)]], signs: vec!['≤', '≤'] },
        source,
    );
    Some(())
}
