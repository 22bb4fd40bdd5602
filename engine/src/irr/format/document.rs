//! The records of an `.irr` file: a flat list, in which each node names its parent by index.

use super::attributes::Attributes;
use super::markup::{NodeMarkup, NodePosition};

/// A parsed `.irr` file.
#[derive(Default)]
pub(crate) struct Document {
    /// The scene's record, followed by one record for each node, in file order.
    pub(crate) records: Vec<Record>,
    pub(crate) stored_assets: Vec<Attributes>,
}

impl Document {
    /// Makes the nodes' sequence numbers follow `first_sequence`.
    pub(crate) fn renumber(&mut self, first_sequence: u64) {
        for record in self.records.iter_mut().skip(1) {
            record.sequence += first_sequence;
        }
        for markup in self.records.iter_mut().flat_map(|record| &mut record.markup) {
            if let NodePosition::BeforeChild(sequence) = &mut markup.position {
                *sequence += first_sequence;
            }
        }
    }
}

/// The content of one `<node>` element without its children, or of `<irr_scene>` itself.
#[derive(Default)]
pub(crate) struct Record {
    pub(crate) type_name: String,
    pub(crate) line: usize,
    /// The index of the parent's record, which always comes earlier.
    pub(crate) parent: usize,
    /// Numbers the nodes of all the files that a device loads, in order. A node that was created in code has 0. Saving
    /// uses it to put comments back between the right siblings.
    pub(crate) sequence: u64,
    pub(crate) attributes: Attributes,
    pub(crate) materials: Vec<Attributes>,
    pub(crate) animators: Vec<Attributes>,
    pub(crate) user_data: Attributes,
    pub(crate) markup: Vec<NodeMarkup>,
}
