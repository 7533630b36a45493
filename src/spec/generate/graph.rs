//! Draws the edges of a random tree or graph.

use super::request::{DrawRequest, STEPS_BETWEEN_STOP_CHECKS};
use crate::base::random::Random;
use crate::spec::model::{Graph, Model, VarId};
use std::collections::HashSet;

/// The two ends of an edge. Vertices are numbered from 0.
pub type Edge = (i64, i64);

/// The variable of each end of an edge, with its values in `edges` as the input numbers the vertices.
pub fn end_columns(model: &Model, graph: &Graph, edges: &[Edge]) -> [(VarId, Vec<i64>); 2] {
    let [from, to] = graph.ends;
    let first_vertex = model.vars[from].range.low.clamp(0, 1);
    [
        (
            from,
            edges.iter().map(|edge| edge.0 + first_vertex).collect(),
        ),
        (to, edges.iter().map(|edge| edge.1 + first_vertex).collect()),
    ]
}

/// The shape of the spanning tree that a graph is built around.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TreeShape {
    /// Each vertex hangs from any earlier one, which gives a shallow tree.
    Random,
    Path,
    Star,
    Binary,
    /// A path with a leaf on each of its vertices.
    Caterpillar,
    /// Each vertex hangs from one of the three before it, which gives a tree of linear depth.
    Deep,
    /// A path through half of the vertices, with the others as leaves at its end.
    Broom,
}

impl TreeShape {
    /// A random shape, for a request that names none.
    pub fn choose(random: &mut Random) -> Self {
        random.weighted([
            (TreeShape::Random, 10),
            (TreeShape::Path, 3),
            (TreeShape::Star, 2),
            (TreeShape::Binary, 1),
            (TreeShape::Caterpillar, 1),
            (TreeShape::Deep, 2),
        ])
    }

    /// The parent of `vertex`, which is at least 1. It is always an earlier vertex.
    fn parent_of(self, vertex: i64, vertex_count: i64, random: &mut Random) -> i64 {
        match self {
            TreeShape::Random => random.between(0, vertex - 1),
            TreeShape::Path => vertex - 1,
            TreeShape::Star => 0,
            TreeShape::Broom => (vertex - 1).min(vertex_count / 2),
            TreeShape::Binary => (vertex - 1) / 2,
            TreeShape::Caterpillar => (vertex - 1) / 2 * 2,
            TreeShape::Deep => random.between((vertex - 3).max(0), vertex - 1),
        }
    }
}

/// A graph to be drawn: its kind according to the spec, and its size in this input.
pub struct GraphGenerator<'a> {
    pub graph: &'a Graph,
    pub vertex_count: i64,
    pub edge_count: usize,
    pub request: &'a DrawRequest<'a>,
}

impl GraphGenerator<'_> {
    /// A spanning tree of this shape, followed by random edges. There are fewer than `edge_count`
    /// if the graph has no room for that many, or the request says to stop.
    pub fn draw_edges(&self, tree: TreeShape, random: &mut Random) -> Vec<Edge> {
        let mut edges = Vec::new();
        if self.graph.is_connected || tree != TreeShape::Random {
            for vertex in (1..self.vertex_count).take(self.edge_count) {
                edges.push((tree.parent_of(vertex, self.vertex_count, random), vertex));
            }
        }
        if edges.len() < self.edge_count && self.vertex_count > 0 {
            self.add_random_edges(&mut edges, random);
        }
        edges
    }

    /// Fills `edges` up by rejection sampling. An edge goes from the smaller vertex to the larger
    /// unless the graph allows both directions, which is what keeps an acyclic graph acyclic.
    fn add_random_edges(&self, edges: &mut Vec<Edge>, random: &mut Random) {
        let graph = self.graph;
        let forbids_self_loops = graph.is_simple
            || graph.is_acyclic
            || (graph.is_smaller_end_first && self.vertex_count > 1);
        let mut existing: HashSet<Edge> = HashSet::new();
        if graph.is_simple {
            existing.extend(edges.iter());
        }
        // Even a complete graph takes only about `edge_count * ln(edge_count)` tries.
        let max_tries = self.edge_count * 40 + 100;
        for tries in 1..=max_tries {
            if tries.is_multiple_of(STEPS_BETWEEN_STOP_CHECKS) && self.request.must_stop() {
                return;
            }
            let from = random.between(0, self.vertex_count - 1);
            let to = random.between(0, self.vertex_count - 1);
            if from == to && forbids_self_loops {
                continue;
            }
            let edge = if graph.allows_opposite_edges() {
                (from, to)
            } else {
                (from.min(to), from.max(to))
            };
            if graph.is_simple && !existing.insert(edge) {
                continue;
            }
            edges.push(edge);
            if edges.len() == self.edge_count {
                break;
            }
        }
    }

    /// Hides how the graph was built: relabels the vertices, reorders the edges, and flips the
    /// undirected ones at random.
    pub fn shuffle(&self, edges: &mut [Edge], random: &mut Random) {
        // With far more vertices than edges, only the first are relabelled, to bound the memory.
        let relabelled = self.vertex_count.min(self.edge_count as i64 * 2 + 16);
        let mut labels: Vec<i64> = (0..relabelled).collect();
        random.shuffle(&mut labels);
        random.shuffle(edges);
        let label_of = |vertex: i64| labels.get(vertex as usize).copied().unwrap_or(vertex);
        for edge in edges {
            let from = label_of(edge.0);
            let to = label_of(edge.1);
            let is_flipped = if self.graph.is_smaller_end_first {
                from > to
            } else {
                !self.graph.is_directed && random.percent(50)
            };
            *edge = if is_flipped { (to, from) } else { (from, to) };
        }
    }
}
