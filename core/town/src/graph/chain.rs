//! Following edges through the nodes that are mere bends, in a graph that is finished or still being drawn.

/// Edges from one junction or end to the next.
pub struct Chain {
    /// One more than its edges.
    pub nodes: Vec<usize>,
    pub edges: Vec<usize>,
}

impl Chain {
    /// From a node along its edge `first`, unless that `is_taken`. It takes each edge that it follows. `onward` gives the
    /// edges of a node if that is a mere bend, and otherwise none.
    pub fn follow<I: Iterator<Item = usize>>(
        start: usize,
        first: usize,
        is_taken: &mut [bool],
        ends_of: impl Fn(usize) -> [usize; 2],
        onward: impl Fn(usize) -> I,
    ) -> Option<Self> {
        let mut chain = Self { nodes: vec![start], edges: Vec::new() };
        let mut node = start;
        let mut next = Some(first).filter(|&edge| !is_taken[edge]);
        while let Some(edge) = next {
            let ends = ends_of(edge);
            node = ends[usize::from(ends[0] == node)];
            is_taken[edge] = true;
            chain.nodes.push(node);
            chain.edges.push(edge);
            next = onward(node).find(|&edge| !is_taken[edge]);
        }
        (!chain.edges.is_empty()).then_some(chain)
    }

    /// Its first node and its last.
    pub fn ends(&self) -> [usize; 2] {
        [self.nodes[0], self.nodes[self.nodes.len() - 1]]
    }
}
