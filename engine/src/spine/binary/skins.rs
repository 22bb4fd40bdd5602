//! The skins and attachments of a `.skel` file.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::input::{Flags, Input};
use super::layout::Layout;
use crate::base::{Color, Result, vec2};
use crate::spine::data::{
    Appearance, AttachmentContent, Builder, Influence, Mesh, MeshLink, Quad, Sequence, SkeletonContent, Skin, Vertices,
};
use crate::spine::version::Version::{V3_8, V4_1, V4_3};

/// An attachment that has been read but not added, because a linked mesh may name a skin that comes later.
struct PendingAttachment<'a> {
    skin: usize,
    slot: usize,
    placeholder: Cow<'a, str>,
    name: Cow<'a, str>,
    content: AttachmentContent,
    link: Option<MeshLink>,
    /// Before 4.2, the name of the skin that has a linked mesh's parent.
    linked_skin: Option<Cow<'a, str>>,
}

pub(super) fn read_all(input: &mut Input<'_>, layout: Layout, builder: &mut Builder) -> Result<()> {
    let mut pending = Vec::new();
    // The default skin has no name in the file. With no slots, it does not exist and takes no index.
    if let slot_count @ 1.. = input.count()? {
        builder.add_skin(Skin { name: "default".to_owned(), ..Skin::default() });
        read_attachments(input, layout, slot_count, builder, &mut pending)?;
    }
    input.read_each(|input| {
        builder.add_skin(read_skin(input, layout, &builder.data)?);
        let slot_count = input.count()?;
        read_attachments(input, layout, slot_count, builder, &mut pending)
    })?;
    let skins = builder.data.skins.iter().enumerate().rev();
    let skins: HashMap<_, _> = skins.map(|(index, skin)| (skin.name.clone(), index)).collect();
    let named = |skin: &str| skins.get(skin).copied().ok_or_else(|| input.error(format!("no skin is named {skin:?}")));
    for PendingAttachment { skin, slot, placeholder, name, content, mut link, linked_skin } in pending {
        if let (Some(link), Some(linked_skin)) = (&mut link, linked_skin) {
            link.skin = Some(named(&linked_skin)?);
        }
        builder.add_attachment(skin, slot, &placeholder, &name, content, link)?;
    }
    builder.finish_attachments()
}

/// A skin's name, bones and constraints, without its attachments.
fn read_skin(input: &mut Input<'_>, layout: Layout, data: &SkeletonContent) -> Result<Skin> {
    let mut skin = Skin { name: layout.read_name(input)?, ..Skin::default() };
    if !layout.since(V3_8) {
        return Ok(skin);
    }
    layout.skip_nonessential(input, if layout.packs_flags() { 4 } else { 0 })?;
    skin.bones = input.list(|input| input.index("bone", data.bones.len()))?;
    if layout.since(V4_3) {
        skin.constraints = input.list(|input| input.index("constraint", data.constraints.len()))?;
    } else {
        for &kind in layout.constraint_kinds() {
            skin.constraints.extend(input.list(|input| layout.read_constraint(input, data, kind))?);
        }
    }
    Ok(skin)
}

/// Reads the attachments of the skin that was added last.
fn read_attachments<'a>(
    input: &mut Input<'a>,
    layout: Layout,
    slot_count: usize,
    builder: &Builder,
    pending: &mut Vec<PendingAttachment<'a>>,
) -> Result<()> {
    let data = &builder.data;
    for _ in 0..slot_count {
        let slot = input.index("slot", data.slots.len())?;
        pending.extend(input.list(|input| {
            let placeholder = input.string_ref()?.unwrap_or_default();
            let flags = if layout.packs_flags() { Some(input.flags()?) } else { None };
            let mut reader =
                Reader { input, layout, flags, bone_count: data.bones.len(), slot_count: data.slots.len() };
            reader.attachment(data.skins.len() - 1, slot, placeholder)
        })?);
    }
    Ok(())
}

/// Reads one attachment. The bit numbers in its methods are those of the flags of 4.2 and later.
struct Reader<'a, 'b> {
    input: &'b mut Input<'a>,
    layout: Layout,
    /// From 4.2 on, these say which fields are stored. Before, all are.
    flags: Option<Flags>,
    bone_count: usize,
    slot_count: usize,
}

impl<'a> Reader<'a, '_> {
    fn attachment(&mut self, skin: usize, slot: usize, placeholder: Cow<'a, str>) -> Result<PendingAttachment<'a>> {
        let name = self.text_if(3)?.unwrap_or_else(|| placeholder.clone());
        let mut link = None;
        let mut linked_skin = None;
        let kind = match self.flags {
            Some(flags) => flags.field(0, 3),
            None => self.input.byte()?.into(),
        };
        let content = match kind {
            0 => self.region(&name)?,
            1 => AttachmentContent::BoundingBox(self.vertices(4)?),
            2 => self.mesh(&name)?,
            // A linked mesh.
            3 => {
                let mut appearance = self.appearance(&name)?;
                let slot = if self.layout.since(V4_3) { self.input.index("slot", self.slot_count)? } else { slot };
                let mut skin = None;
                if self.layout.packs_flags() {
                    skin = Some(self.input.count()?);
                } else {
                    linked_skin = self.input.string_ref()?;
                }
                let placeholder = self.input.string_ref()?.unwrap_or_default().into_owned();
                link = Some(MeshLink { skin, slot, placeholder, inherits_timelines: self.flag_or_bit(7)? });
                self.read_trailing_sequence(&mut appearance)?;
                self.layout.skip_nonessential(self.input, 8)?;
                AttachmentContent::Mesh(Arc::default(), appearance)
            }
            4 => {
                let is_closed = self.flag_or_bit(4)?;
                let has_constant_speed = self.flag_or_bit(5)?;
                let vertices = self.vertices(6)?;
                AttachmentContent::Path {
                    lengths: self.input.repeat(vertices.len() / 3, Input::float)?,
                    vertices,
                    is_closed,
                    has_constant_speed,
                }
            }
            5 => {
                self.input.floats().map(|[degrees, x, y]| AttachmentContent::Point { position: vec2(x, y), degrees })?
            }
            6 => AttachmentContent::Clipping {
                end: Some(self.input.index("slot", self.slot_count)?),
                vertices: self.vertices(4)?,
                is_convex: self.layout.since(V4_3) && self.flag_or_bit(5)?,
                is_inverse: self.layout.since(V4_3) && self.flag_or_bit(6)?,
            },
            other => return Err(self.input.error(format!("there is no attachment type {other}"))),
        };
        // An attachment that has no image has a colour in the editor.
        self.layout.skip_nonessential(self.input, if content.appearance().is_some() { 0 } else { 4 })?;
        Ok(PendingAttachment { skin, slot, placeholder, name, content, link, linked_skin })
    }

    fn region(&mut self, name: &str) -> Result<AttachmentContent> {
        // From 4.2 on the whole appearance comes first. Before, the path comes first and the rest comes last.
        let mut appearance = None;
        let mut path = None;
        if self.flags.is_some() {
            appearance = Some(self.appearance(name)?);
        } else {
            path = self.input.string_ref()?;
        }
        let degrees = self.input.float_if(self.is_stored(7), 0.0)?;
        let center = self.input.point()?;
        let [scale_x, scale_y, width, height] = self.input.floats()?;
        let mut appearance = match appearance {
            Some(appearance) => appearance,
            None => self.appearance_with_path(path.as_deref().unwrap_or(name))?,
        };
        self.read_trailing_sequence(&mut appearance)?;
        Ok(AttachmentContent::Region(
            Quad { center, degrees, size: vec2(width * scale_x, height * scale_y) },
            appearance,
        ))
    }

    fn mesh(&mut self, name: &str) -> Result<AttachmentContent> {
        let mut appearance = self.appearance(name)?;
        let has_varint_indices = self.layout.packs_flags();
        let read_index =
            |input: &mut Input<'_>| if has_varint_indices { Ok(input.count()? as u32) } else { input.big_endian(2) };
        let mesh = if self.flags.is_some() {
            let hull_count = self.input.count()?;
            let vertex_count = self.input.count()?;
            let vertices = self.vertices_of(vertex_count, self.is_stored(7))?;
            let uvs = self.input.repeat(vertex_count, Input::point)?;
            // The count is not stored, because Euler's formula gives it for any triangulation of a polygon.
            let triangle_count = (2 * vertex_count).saturating_sub(hull_count + 2);
            Mesh::new(vertices, uvs, self.input.repeat(3 * triangle_count, read_index)?)
        } else {
            let uvs = self.input.list(Input::point)?;
            let triangles = self.input.list(read_index)?;
            let is_weighted = self.input.flag()?;
            let vertices = self.vertices_of(uvs.len(), is_weighted)?;
            let _hull_count = self.input.count()?;
            Mesh::new(vertices, uvs, triangles)
        };
        self.read_trailing_sequence(&mut appearance)?;
        if self.layout.since(V4_3) {
            // The builder works these slots out from the linked meshes.
            let _linked_mesh_slots = self.input.list(|input| input.index("slot", self.slot_count))?;
        }
        if self.layout.has_nonessential {
            let _edges = self.input.list(read_index)?;
            let _width_and_height = self.input.take(8)?;
        }
        Ok(AttachmentContent::Mesh(Arc::new(mesh), appearance))
    }

    fn appearance(&mut self, name: &str) -> Result<Appearance> {
        let path = self.text_if(4)?;
        self.appearance_with_path(path.as_deref().unwrap_or(name))
    }

    fn appearance_with_path(&mut self, path: &str) -> Result<Appearance> {
        let [r, g, b, a] = if self.is_stored(5) { self.input.color()? } else { [1.0; 4] };
        let has_sequence = self.flags.is_some_and(|flags| flags.has(6));
        let sequence = if has_sequence { Some(read_sequence(self.input)?) } else { None };
        Ok(Appearance { path: path.to_owned(), color: Color::rgba(r, g, b, a), sequence, frames: Vec::new() })
    }

    /// Only 4.1 stores a sequence after an attachment's other fields.
    fn read_trailing_sequence(&mut self, appearance: &mut Appearance) -> Result<()> {
        if self.layout.version == V4_1 && self.input.flag()? {
            appearance.sequence = Some(read_sequence(self.input)?);
        }
        Ok(())
    }

    fn vertices(&mut self, weighted_bit: usize) -> Result<Vertices> {
        let count = self.input.count()?;
        let is_weighted = self.flag_or_bit(weighted_bit)?;
        self.vertices_of(count, is_weighted)
    }

    fn vertices_of(&mut self, count: usize, is_weighted: bool) -> Result<Vertices> {
        if !is_weighted {
            return self.input.repeat(count, Input::point).map(Vertices::Unweighted);
        }
        if self.layout.since(V4_3) {
            let _vertices_and_influences = self.input.count()?;
        }
        read_weighted_vertices(self.input, count, self.bone_count)
    }

    /// Whether the field that has this bit is in the file. Before 4.2 every field is.
    fn is_stored(&self, bit: usize) -> bool {
        self.flags.is_none_or(|flags| flags.has(bit))
    }

    /// A boolean field, which is this bit from 4.2 on, and the next byte before.
    fn flag_or_bit(&mut self, bit: usize) -> Result<bool> {
        match self.flags {
            Some(flags) => Ok(flags.has(bit)),
            None => self.input.flag(),
        }
    }

    fn text_if(&mut self, bit: usize) -> Result<Option<Cow<'a, str>>> {
        if self.is_stored(bit) { self.input.string_ref() } else { Ok(None) }
    }
}

fn read_sequence(input: &mut Input<'_>) -> Result<Sequence> {
    Ok(Sequence { count: input.count()?, start: input.count()?, digits: input.count()?, setup: input.count()? })
}

fn read_weighted_vertices(input: &mut Input<'_>, count: usize, bone_count: usize) -> Result<Vertices> {
    let mut influences = Vec::new();
    let counts = input.repeat(count, |input| {
        let read_influence = |input: &mut Input<'_>| {
            Ok(Influence::new(input.index("bone", bone_count)?, input.point()?, input.float()?))
        };
        let vertex = input.list(read_influence)?;
        influences.extend(&vertex);
        Ok(vertex.len() as u32)
    })?;
    Ok(Vertices::Weighted { counts, influences })
}
