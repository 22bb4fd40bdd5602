//! Builds animators from their attributes, and connects them to the nodes that they refer to.

use std::collections::HashMap;
use std::rc::Rc;

use crate::animators::{CollisionResponse, MAX_COMBINATOR_DEPTH};
use crate::base::{Place, Result};
use crate::irr::built_in::{animator_savers, blends};
use crate::irr::factories::Created;
use crate::irr::format::source_file::SourceFile;
use crate::irr::metadata::SaveMetadata;
use crate::irr::{Attributes, LoadContext};
use crate::scene::{Animator, SceneNode};

pub(super) struct AnimatorBuilder {
    file: Rc<SourceFile>,
    pending_worlds: Vec<PendingWorld>,
    /// The animators that hold placeholders for the nodes that they refer to.
    pending_references: Vec<Animator>,
    /// The animators that are used more than once, by their `ml:Shared` key.
    shared: HashMap<Box<str>, Animator>,
}

/// A `CollisionResponse` animator that waits for its world, which may come later in the file.
struct PendingWorld {
    animator: Animator,
    /// The index of the world's record.
    world_index: usize,
}

impl AnimatorBuilder {
    pub(super) fn new(file: Rc<SourceFile>) -> Self {
        Self { file, pending_worlds: Vec::new(), pending_references: Vec::new(), shared: HashMap::new() }
    }

    pub(super) fn build_all(&mut self, context: &LoadContext<'_>, list: Vec<Attributes>) -> Result<Vec<Animator>> {
        let load = |attributes: Attributes| {
            let line = attributes.line;
            self.build_nested(context, attributes).map_err(|error| error.at(Place::Line(line)))
        };
        list.into_iter().map(load).collect()
    }

    /// Gives the animators the nodes that they refer to. `node_at` gives the node of a record.
    pub(super) fn connect(
        &self,
        context: &LoadContext<'_>,
        node_at: impl Fn(usize) -> Option<SceneNode>,
    ) -> Result<()> {
        for PendingWorld { animator, world_index } in &self.pending_worlds {
            match node_at(*world_index) {
                Some(world) => _ = animator.try_downcast_mut(|body: &mut CollisionResponse| body.set_world(&world))?,
                None => context.warn(format!("a body collides with node {world_index}, which is not in the file")),
            }
        }
        let map = context.node_references.resolve(node_at)?;
        self.pending_references.iter().try_for_each(|animator| animator.remap_nodes(&map))
    }

    /// Builds an animator and those inside it, from the innermost outwards.
    fn build_nested(&mut self, context: &LoadContext<'_>, attributes: Attributes) -> Result<Animator> {
        let mut inner = None;
        if blends::is_blend_type(attributes.text("Type").unwrap_or_default()) {
            for section in attributes.sections(blends::INNER, MAX_COMBINATOR_DEPTH as usize)?.into_iter().rev() {
                inner = Some(self.build(context, section, inner)?);
            }
        }
        self.build(context, attributes, inner)
    }

    fn build(
        &mut self,
        context: &LoadContext<'_>,
        attributes: Attributes,
        inner: Option<Animator>,
    ) -> Result<Animator> {
        if let Some(shared) = attributes.find("ml:Shared").and_then(|entry| self.shared.get(&entry.text)) {
            return Ok(shared.grab());
        }
        let type_name = attributes.text("Type").unwrap_or_default().to_owned();
        let earlier_paths = context.original_paths.borrow().len();
        let earlier_references = context.node_references.count();
        let Created { object: animator, is_built_in } = match inner {
            Some(inner) => Created { object: blends::wrap(inner, &attributes)?, is_built_in: true },
            None if blends::is_blend_type(&type_name) => {
                return Err(attributes.error(format!("an animator of type {type_name:?} needs another inside it")));
            }
            None => context.create_animator(&attributes)?,
        };
        let factory_attributes = if is_built_in { None } else { Some(attributes.used()) };
        attributes.apply("ml:Tag", |tag| animator.set_tag(tag))?;
        let warn_of_stage = |name: &str| context.warn(format!("the unknown stage {name:?} is read as main"));
        let saved_stage = attributes.choice_or_first("ml:Stage", animator_savers::STAGES, warn_of_stage);
        let stage = saved_stage.unwrap_or(animator.stage());
        let animator = animator.in_stage(stage);
        if context.node_references.count() > earlier_references {
            self.pending_references.push(animator.grab());
        }
        if let Some(number) = attributes.get::<f64>("ml:World")? {
            self.pending_worlds.push(PendingWorld { animator: animator.grab(), world_index: number as usize });
        }
        if let Some(key) = attributes.text("ml:Shared") {
            self.shared.insert(key.into(), animator.grab());
        }
        let unused = attributes.into_unused();
        // Attach metadata only if there is something to preserve: an animator without any runs a little faster.
        if factory_attributes.is_some() || !unused.is_empty() || !animator_savers::is_canonical_type_name(&type_name) {
            let original_paths = context.original_paths.borrow()[earlier_paths..].to_vec();
            let metadata =
                SaveMetadata { type_name, factory_attributes, unused, original_paths, ..SaveMetadata::default() };
            animator.set_metadata(Rc::new(with_source(context, &self.file, metadata)));
        }
        Ok(animator)
    }
}

/// Completes `metadata` with the file that is being loaded, and with the stored assets that it refers to.
pub(super) fn with_source(context: &LoadContext<'_>, file: &Rc<SourceFile>, metadata: SaveMetadata) -> SaveMetadata {
    let stored_assets = context.stored.referenced_by(metadata.attributes());
    SaveMetadata { file: Some(Rc::clone(file)), stored_assets, ..metadata }
}
