//! An export holds every branch of a chat that edits and retries made. One of them is read.

use crate::record::Time;

pub(super) struct Node {
    /// A position among the nodes.
    pub parent: Option<usize>,
    pub at: Option<Time>,
}

/// The positions that lead to `leaf`, or else to the newest leaf, in order. Of two as new, the later counts.
pub(super) fn shown(nodes: &[Node], leaf: Option<usize>) -> Vec<usize> {
    let mut is_leaf = vec![true; nodes.len()];
    nodes.iter().filter_map(|node| node.parent).for_each(|parent| is_leaf[parent] = false);
    let newest = || (0..nodes.len()).filter(|&position| is_leaf[position]).max_by_key(|&position| nodes[position].at);
    let Some(leaf) = leaf.or_else(newest) else { return Vec::from_iter(0..nodes.len()) };
    let mut seen = vec![false; nodes.len()];
    let mut path: Vec<usize> = std::iter::successors(Some(leaf), |&position| nodes[position].parent)
        .take_while(|&position| !std::mem::replace(&mut seen[position], true))
        .collect();
    path.reverse();
    path
}

/// Takes the items on the `path`, in its order, and gives the others apart.
pub(super) fn split<T>(items: Vec<T>, path: &[usize]) -> (Vec<T>, Vec<T>) {
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    let shown = path.iter().filter_map(|&position| items[position].take()).collect();
    (shown, items.into_iter().flatten().collect())
}
