//! The moves of a record with their variations. Nothing here recurses, so any depth is safe.

use std::{
    iter::successors,
    ops::{Index, IndexMut},
};

use super::annotation::Annotation;
use crate::rules::{Move, Side};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(u32);

pub(super) const ROOT: NodeId = NodeId(0);

impl NodeId {
    /// The root is nobody's child or sibling, so a link to it is no link.
    fn link(self) -> Option<NodeId> {
        (self != ROOT).then_some(self)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    /// `None` in the root, and in a node that only comments or sets up.
    pub played: Option<Move>,
    /// Known for every move once the record is replayed.
    pub mover: Option<Side>,
    /// Whether our rules reach this node. The others are kept as they were written.
    pub is_legal: bool,
    pub annotation: Option<Box<Annotation>>,
    parent: NodeId,
    first_child: NodeId,
    last_child: NodeId,
    next_sibling: NodeId,
}

static NO_ANNOTATION: Annotation = Annotation {
    comment: String::new(),
    mark: None,
    properties: Vec::new(),
    edit: None,
};

impl Node {
    pub fn annotation(&self) -> &Annotation {
        self.annotation.as_deref().unwrap_or(&NO_ANNOTATION)
    }

    pub fn annotate(&mut self) -> &mut Annotation {
        self.annotation.get_or_insert_default()
    }

    pub fn sets_up(&self) -> bool {
        self.annotation().edit.is_some()
    }

    /// Whether the position after this node is the one before it.
    pub fn is_silent(&self) -> bool {
        self.played.is_none() && !self.sets_up()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Enter(NodeId),
    Leave(NodeId),
}

/// A node's first child goes on with its line, and the others are variations.
#[derive(Clone, Debug)]
pub(super) struct Tree(Vec<Node>);

impl Default for Tree {
    fn default() -> Tree {
        Tree(vec![Node::default()])
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.0[id.0 as usize]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.0[id.0 as usize]
    }
}

impl Tree {
    pub fn nodes(&self) -> &[Node] {
        &self.0
    }

    pub fn nodes_mut(&mut self) -> &mut [Node] {
        &mut self.0
    }

    /// The id that the next new node gets. Ids only rise.
    pub fn next_id(&self) -> NodeId {
        NodeId(self.0.len() as u32)
    }

    /// Adds a last child.
    pub fn add(&mut self, parent: NodeId, mover: Option<Side>, played: Option<Move>) -> NodeId {
        let id = self.next_id();
        self.0.push(Node {
            played,
            mover,
            parent,
            ..Node::default()
        });
        match self[parent].last_child.link() {
            Some(last) => self[last].next_sibling = id,
            None => self[parent].first_child = id,
        }
        self[parent].last_child = id;
        id
    }

    /// Puts a move between a node and all its children.
    pub fn interpose(&mut self, parent: NodeId, played: Move) {
        let first = std::mem::take(&mut self[parent].first_child);
        let last = std::mem::take(&mut self[parent].last_child);
        let id = self.add(parent, None, Some(played));
        (self[id].first_child, self[id].last_child) = (first, last);
        let mut child = first.link();
        while let Some(it) = child {
            self[it].parent = id;
            child = self.next_sibling(it);
        }
    }

    /// Leads the main line through a node, and says whether that changed it.
    pub fn promote(&mut self, mut id: NodeId) -> bool {
        let mut has_changed = false;
        while let Some(parent) = self.parent(id) {
            let elder = (self.children(parent)).find(|&it| self[it].next_sibling == id);
            if let Some(elder) = elder {
                self[elder].next_sibling = self[id].next_sibling;
                if self[parent].last_child == id {
                    self[parent].last_child = elder;
                }
                self[id].next_sibling = std::mem::replace(&mut self[parent].first_child, id);
                has_changed = true;
            }
            id = parent;
        }
        has_changed
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        id.link().map(|id| self[id].parent)
    }

    pub fn first_child(&self, id: NodeId) -> Option<NodeId> {
        self[id].first_child.link()
    }

    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        self[id].next_sibling.link()
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.first_child(id), |&it| self.next_sibling(it))
    }

    pub fn has_siblings(&self, id: NodeId) -> bool {
        let forks = |parent: NodeId| self[parent].first_child != self[parent].last_child;
        self.parent(id).is_some_and(forks)
    }

    /// The line that follows a node.
    pub fn line_after(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.first_child(id), |&it| self.first_child(it))
    }

    pub fn moves_after(&self, id: NodeId) -> impl Iterator<Item = Move> {
        self.line_after(id).filter_map(|it| self[it].played)
    }

    /// A node, and those above it up to the root.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(id), |&it| self.parent(it))
    }

    /// Goes through `top` and all below it, depth first and each line before its variations.
    pub fn tour(&self, top: NodeId) -> impl Iterator<Item = Step> {
        successors(Some(Step::Enter(top)), move |&step| match step {
            Step::Enter(id) => Some(self.first_child(id).map_or(Step::Leave(id), Step::Enter)),
            Step::Leave(id) if id == top => None,
            Step::Leave(id) => {
                let up = Step::Leave(self[id].parent);
                Some(self.next_sibling(id).map_or(up, Step::Enter))
            }
        })
    }

    /// The nodes in the order of [`Tree::tour`].
    pub fn subtree(&self, top: NodeId) -> impl Iterator<Item = NodeId> {
        self.tour(top).filter_map(|step| match step {
            Step::Enter(id) => Some(id),
            Step::Leave(_) => None,
        })
    }
}
