//! The half of loading that the JSON and binary readers share: interning placeholder names, resolving linked meshes,
//! and finding atlas regions.

use std::path::Path;
use std::sync::Arc;

use super::names::NameIndex;
use super::{
    Attachment, AttachmentContent, Constraint, ConstraintKind, ConstraintSettings, Frame, PlaceholderId, Sequence,
    SkeletonContent, Skin, Vertices, legacy, not_found,
};
use crate::base::{Error, ErrorKind, Result, Vec2};
use crate::io::Limits;
use crate::spine::atlas::Atlas;
use crate::spine::subtrees::Subtrees;
use crate::spine::version::{Rules, Version};

/// The longest chain of linked meshes whose parents are linked meshes too.
const MAX_LINK_DEPTH: usize = 16;

/// A concave clipping polygon is triangulated in every frame, in time that grows with the square of its vertex count.
const MAX_CLIPPING_VERTICES: usize = 4096;

/// The widest zero padding of a sequence's frame numbers, so that a damaged file cannot ask for a huge name.
const MAX_SEQUENCE_DIGITS: usize = 99;

pub(in crate::spine) struct Builder {
    pub(in crate::spine) data: SkeletonContent,
    limits: Limits,
    /// The total that `charge_bytes` has counted.
    expanded_bytes: u64,
    placeholder_count: u32,
    /// Sorted by attachment.
    unresolved_links: Vec<UnresolvedLink>,
}

/// A linked mesh that has yet to be given its parent's geometry.
struct UnresolvedLink {
    attachment: usize,
    link: MeshLink,
}

/// Names the parent mesh from which a linked mesh takes its vertices, UVs and triangles.
pub(in crate::spine) struct MeshLink {
    /// `None` for the default skin.
    pub(in crate::spine) skin: Option<usize>,
    pub(in crate::spine) slot: usize,
    pub(in crate::spine) placeholder: String,
    pub(in crate::spine) inherits_timelines: bool,
}

impl Builder {
    pub(in crate::spine) fn new(
        file: &Path,
        version: Version,
        editor_version: Option<&str>,
        atlas: Atlas,
        limits: Limits,
    ) -> Self {
        let data = SkeletonContent {
            file: file.to_owned(),
            version,
            editor_version: editor_version.map(str::to_owned),
            rules: Rules::of(version),
            atlas,
            reference_scale: 100.0,
            ..SkeletonContent::default()
        };
        Self { data, limits, expanded_bytes: 0, placeholder_count: 0, unresolved_links: Vec::new() }
    }

    /// Counts memory against the limit on unpacked bytes. Call it wherever a few bytes of a file expand into many.
    pub(in crate::spine) fn charge_bytes(&mut self, bytes: usize) -> Result<()> {
        self.expanded_bytes = self.expanded_bytes.saturating_add(bytes as u64);
        self.limits.check_unpacked_bytes(self.expanded_bytes)
    }

    /// The id of a slot's placeholder, which is created if the name is new.
    pub(in crate::spine) fn intern_placeholder(&mut self, slot: usize, name: &str) -> PlaceholderId {
        *self.data.slots[slot].placeholders.entry(name.to_owned()).or_insert_with(|| {
            self.placeholder_count += 1;
            PlaceholderId(self.placeholder_count)
        })
    }

    pub(in crate::spine) fn add_constraint(&mut self, constraint: Constraint) -> Result<()> {
        if matches!(constraint.settings, ConstraintSettings::Ik { .. }) && !(1..=2).contains(&constraint.bones.len()) {
            return Err(malformed(format!("the IK constraint {:?} must have one bone or two", constraint.name)));
        }
        self.data.constraints.push(constraint);
        Ok(())
    }

    pub(in crate::spine) fn add_skin(&mut self, skin: Skin) -> usize {
        if skin.name == "default" {
            self.data.default_skin = Some(self.data.skins.len());
        }
        self.data.skins.push(skin);
        self.data.skins.len() - 1
    }

    pub(in crate::spine) fn add_attachment(
        &mut self,
        skin: usize,
        slot: usize,
        placeholder: &str,
        name: &str,
        content: AttachmentContent,
        link: Option<MeshLink>,
    ) -> Result<()> {
        validate(&content).map_err(|cause| malformed(format!("the attachment {name:?} {cause}")))?;
        let index = self.data.attachments.len();
        let placeholder = self.intern_placeholder(slot, placeholder);
        self.data.skins[skin].attachments.insert(placeholder, index);
        self.data.attachments.push(Attachment {
            name: name.to_owned(),
            slot,
            content,
            timeline_source: index,
            timeline_slots: vec![slot],
        });
        if let Some(link) = link {
            self.unresolved_links.push(UnresolvedLink { attachment: index, link });
        }
        Ok(())
    }

    /// The index of the attachment that `skin` has under a slot's placeholder. `None` stands for the default skin.
    pub(in crate::spine) fn find_attachment(
        &self,
        skin: Option<usize>,
        slot: usize,
        placeholder: &str,
    ) -> Result<usize> {
        let skin = skin.or(self.data.default_skin).and_then(|skin| self.data.skins.get(skin));
        let slot = &self.data.slots[slot];
        if let Some(skin) = skin
            && let Some(id) = slot.placeholders.get(placeholder)
            && let Some(&attachment) = skin.attachments.get(id)
        {
            return Ok(attachment);
        }
        let skin_name = skin.map_or("default", |skin| &skin.name);
        Err(not_found(&format!("attachment of the slot {:?} in the skin {skin_name:?}", slot.name), placeholder))
    }

    /// Resolves linked meshes and finds every attachment's atlas regions. Call it once all the skins have been read.
    pub(in crate::spine) fn finish_attachments(&mut self) -> Result<()> {
        self.resolve_links()?;
        for attachment in 0..self.data.attachments.len() {
            self.find_regions(attachment)?;
        }
        Ok(())
    }

    fn resolve_links(&mut self) -> Result<()> {
        let links = std::mem::take(&mut self.unresolved_links);
        let parent_of = |link: &MeshLink| self.find_attachment(link.skin, link.slot, &link.placeholder);
        let parents: Vec<_> = links.iter().map(|unresolved| parent_of(&unresolved.link)).collect::<Result<_>>()?;
        let link_index_of = |attachment: usize| links.binary_search_by_key(&attachment, |link| link.attachment).ok();
        for (UnresolvedLink { attachment, link }, &parent) in links.iter().zip(&parents) {
            // The source is the first mesh up the chain of parents that is not linked itself.
            let chain = std::iter::successors(Some(parent), |&mesh| link_index_of(mesh).map(|index| parents[index]));
            let source = chain.take(MAX_LINK_DEPTH).find(|&mesh| link_index_of(mesh).is_none());
            let source_content = source.map(|source| &self.data.attachments[source].content);
            let (Some(source), Some(AttachmentContent::Mesh(source_mesh, _))) = (source, source_content) else {
                return Err(malformed(format!(
                    "a linked mesh has the parent {:?}, which is no mesh",
                    link.placeholder
                )));
            };
            let source_mesh = Arc::clone(source_mesh);
            let attachment = &mut self.data.attachments[*attachment];
            if let AttachmentContent::Mesh(mesh, _) = &mut attachment.content {
                *mesh = source_mesh;
            }
            if link.inherits_timelines {
                attachment.timeline_source = source;
                let slot = attachment.slot;
                self.data.attachments[source].timeline_slots.push(slot);
            }
        }
        for attachment in &mut self.data.attachments {
            attachment.timeline_slots.sort_unstable();
            attachment.timeline_slots.dedup();
        }
        Ok(())
    }

    /// Fills in `Appearance::frames` of a region or mesh attachment.
    fn find_regions(&mut self, attachment: usize) -> Result<()> {
        /// About what a `Frame` takes without its texture coordinates.
        const FRAME_BYTES: usize = 64;

        let content = &self.data.attachments[attachment].content;
        let Some(appearance) = content.appearance() else { return Ok(()) };
        let path = appearance.path.clone();
        let sequence = appearance.sequence;
        let frame_count = sequence.map_or(1, |sequence| sequence.count.max(1));
        let vertex_count = content.vertices().map_or(4, Vertices::len);
        self.charge_bytes(frame_count.saturating_mul(vertex_count * size_of::<Vec2>() + FRAME_BYTES))?;

        let atlas = &self.data.atlas;
        let content = &mut self.data.attachments[attachment].content;
        let ignores_trimming = self.data.rules.meshes_ignore_trimming && matches!(content, AttachmentContent::Mesh(..));
        let frames = (0..frame_count).map(|frame| {
            let name = match sequence {
                Some(Sequence { start, digits, .. }) => {
                    format!("{path}{:01$}", start + frame, digits.min(MAX_SEQUENCE_DIGITS))
                }
                None => path.clone(),
            };
            let region = atlas.find(&name)?;
            let packing = atlas.regions[region].packing;
            let packing = if ignores_trimming { packing.untrimmed() } else { packing };
            Ok(Frame { region, mapping: content.map_to_region(packing) })
        });
        let frames = frames.collect::<Result<_>>()?;
        if let AttachmentContent::Region(_, appearance) | AttachmentContent::Mesh(_, appearance) = content {
            appearance.frames = frames;
        }
        Ok(())
    }

    /// Gives each slider the bones that its animation keys, and adapts a 3.4 export. Call it after the animations.
    pub(in crate::spine) fn finish(mut self) -> Result<SkeletonContent> {
        for index in 0..self.data.constraints.len() {
            if let ConstraintSettings::Slider(slider) = &self.data.constraints[index].settings {
                let timelines = &self.data.animations[slider.animation].timelines;
                let mut bones: Vec<_> = timelines.iter().filter_map(|timeline| timeline.bone()).collect();
                bones.dedup();
                // Each slider applies all of its animation's timelines in every frame.
                self.charge_bytes(timelines.len() * size_of::<usize>())?;
                self.data.constraints[index].bones = bones;
            }
        }
        // A constraint may add a step to the update order for every bone below those that it moves.
        let subtrees = Subtrees::of(&self.data.bones);
        for index in 0..self.data.constraints.len() {
            let sizes = self.data.constraints[index].bones.iter().map(|&bone| subtrees.span(bone).len());
            self.charge_bytes(sizes.fold(0, usize::saturating_add).min(self.data.bones.len()) * size_of::<u64>())?;
        }
        self.data.typical_vertex_count = typical_vertex_count(&self.data);
        self.data.has_physics =
            self.data.constraints.iter().any(|constraint| constraint.kind() == ConstraintKind::Physics);
        self.data.names = NameIndex::of(&self.data);
        if self.data.version == Version::V3_4 {
            legacy::order_constraints(&mut self.data);
            legacy::warn_of_partial_inheritance(&self.data);
        }
        Ok(self.data)
    }
}

fn typical_vertex_count(data: &SkeletonContent) -> usize {
    let mut largest = vec![0; data.slots.len()];
    for Attachment { slot, content, .. } in &data.attachments {
        largest[*slot] = content.vertices().map_or(4, Vertices::len).max(largest[*slot]);
    }
    largest.into_iter().sum()
}

/// Checks what drawing relies on. The error completes a sentence that starts with the attachment's name.
fn validate(content: &AttachmentContent) -> Result<(), &'static str> {
    match content {
        AttachmentContent::Mesh(mesh, _) if mesh.vertices.len() != mesh.uvs.len() => Err("has other vertices than uvs"),
        AttachmentContent::Mesh(mesh, _)
            if mesh.triangles.len() % 3 != 0
                || mesh.triangles.iter().any(|&index| index as usize >= mesh.uvs.len()) =>
        {
            Err("has a triangle that is not three of its vertices")
        }
        AttachmentContent::Path { vertices, lengths, .. }
            if vertices.len() % 3 != 0 || lengths.len() < vertices.len() / 3 =>
        {
            Err("does not have three vertices and a length for each of its points")
        }
        AttachmentContent::Clipping { vertices, .. } if vertices.len() > MAX_CLIPPING_VERTICES => {
            Err("has more than the 4096 vertices that a clipping polygon may have")
        }
        _ => Ok(()),
    }
}

pub(super) fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, cause)
}
