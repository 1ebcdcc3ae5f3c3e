//! One case of the search: the trees in which some nodes are settled to be in, and some to be out.

use crate::bound::relaxation::{Relaxation, Usage};
use crate::bound::{Dual, Proof, check};
use crate::effort::{Effort, Stopped};
use crate::graph::Graph;
use crate::graph::reduce::Reduction;

#[derive(Clone)]
pub(super) struct Branch {
    pub(super) graph: Graph,
    pub(super) relaxation: Option<Relaxation>,
    pub(super) bound: u32,
}

/// What a round of the relaxation has found.
pub(super) struct Round {
    pub(super) dual: Dual,
    pub(super) proof: Proof,
    pub(super) usage: Vec<Usage>,
}

impl Round {
    /// What the flows cost.
    pub(super) fn doors_used(&self, graph: &Graph) -> f64 {
        let cost = |node: usize| f64::from(graph.cost(node)) * f64::from(self.usage[node].inflow);
        graph.opened.len() as f64 + (0..graph.nodes()).map(cost).sum::<f64>()
    }
}

impl Branch {
    /// Makes a `change` to the graph, and then reduces it.
    pub(super) fn reduce(
        &mut self,
        effort: &mut Effort,
        change: impl FnOnce(&mut Reduction),
    ) -> Result<(), Stopped> {
        let mut reduction = Reduction::new(&self.graph);
        change(&mut reduction);
        let (graph, numbers) = reduction.finish(effort)?;
        if let Some(relaxation) = &mut self.relaxation {
            relaxation.renumber(&graph, &numbers);
        }
        self.graph = graph;
        Ok(())
    }

    /// Takes so many `steps` of the relaxation. There is no result if a place is cut off.
    pub(super) fn relax(
        &mut self,
        steps: u32,
        effort: &mut Effort,
    ) -> Result<Option<Round>, Stopped> {
        let relaxation = self.relaxation.as_mut().expect("an open branch has a relaxation");
        let Some((dual, usage)) = relaxation.round(&self.graph, steps, effort)? else {
            self.bound = u32::MAX;
            return Ok(None);
        };
        let proof = check(&self.graph, &dual, effort)?;
        self.bound = self.bound.max(proof.bound());
        Ok(Some(Round { dual, proof, usage }))
    }
}
