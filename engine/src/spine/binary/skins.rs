//! The skins and attachments of a `.skel` file.

use std::collections::HashMap;
use std::rc::Rc;

use super::Layout;
use super::input::{Flags, Input};
use crate::base::{Color, Result, vec2};
use crate::spine::data::{Body, Builder, ConstraintKind, Influence, Link, Look, Mesh, Points, Quad, Sequence, Skin};
use crate::spine::version::Version;

/// An attachment, but for its place in a skin. A linked mesh may name a skin that is yet to be read.
struct Entry<'a> {
    place: (usize, usize, &'a str),
    name: &'a str,
    body: Body,
    link: Option<(Link, Option<&'a str>)>,
}

pub(super) fn read_all(input: &mut Input<'_>, layout: Layout, builder: &mut Builder) -> Result<()> {
    let mut entries = Vec::new();
    if let slots @ 1.. = input.count()? {
        builder.add_skin(Skin { name: "default".to_owned(), ..Skin::default() });
        read_entries(input, layout, slots, builder, &mut entries)?;
    }
    input.each(|input| {
        let mut skin = Skin { name: layout.name(input)?.to_owned(), ..Skin::default() };
        layout.skip_extras(input, if layout.packs_flags() { 4 } else { 0 })?;
        skin.bones = input.list(|input| input.index("bone", builder.data.bones.len()))?;
        let kinds = [ConstraintKind::Ik, ConstraintKind::Transform, ConstraintKind::Path, ConstraintKind::Physics];
        for &kind in &kinds[..3 + usize::from(layout.packs_flags())] {
            skin.constraints.extend(input.list(|input| layout.read_constraint(input, kind))?);
        }
        builder.add_skin(skin);
        input.count().and_then(|slots| read_entries(input, layout, slots, builder, &mut entries))
    })?;
    let skins = builder.data.skins.iter().enumerate().rev();
    let skins: HashMap<_, _> = skins.map(|(index, skin)| (skin.name.clone(), index)).collect();
    let named = |skin: &str| skins.get(skin).copied().ok_or_else(|| input.error(format!("no skin is named {skin:?}")));
    for Entry { place, name, body, link } in entries {
        let link =
            link.map(|(link, skin)| skin.map(named).transpose().map(|skin| Link { skin: skin.or(link.skin), ..link }));
        builder.add_attachment(place, name, body, link.transpose()?)?;
    }
    builder.finish_attachments()
}

/// Those of the newest skin.
fn read_entries<'a>(
    input: &mut Input<'a>,
    layout: Layout,
    slots: usize,
    builder: &Builder,
    entries: &mut Vec<Entry<'a>>,
) -> Result<()> {
    let data = &builder.data;
    for _ in 0..slots {
        let slot = input.index("slot", data.slots.len())?;
        entries.extend(input.list(|input| {
            let key = input.shared_text()?.unwrap_or_default();
            let flags = layout.packs_flags().then(|| input.flags()).transpose()?;
            Reader { input, layout, flags, bones: data.bones.len(), slots: data.slots.len() }.entry((
                data.skins.len() - 1,
                slot,
                key,
            ))
        })?);
    }
    Ok(())
}

struct Reader<'a, 'b> {
    input: &'b mut Input<'a>,
    layout: Layout,
    /// From 4.2 on these say what is left out. Before, nothing is.
    flags: Option<Flags>,
    bones: usize,
    slots: usize,
}

impl<'a> Reader<'a, '_> {
    fn entry(&mut self, place: (usize, usize, &'a str)) -> Result<Entry<'a>> {
        let (name, mut link) = (self.text_if(3)?.unwrap_or(place.2), None);
        let body = match self.flags.map_or_else(|| self.input.byte(), |flags| Ok(flags.0 & 7))? {
            0 => self.region(name)?,
            1 => Body::BoundingBox(self.points(4)?),
            2 => self.mesh(name)?,
            3 => {
                let mut look = self.look(name)?;
                let (skin, skin_name) = if self.flags.is_some() {
                    (Some(self.input.count()?), None)
                } else {
                    (None, self.input.shared_text()?)
                };
                let key = self.input.shared_text()?.unwrap_or_default().to_owned();
                link = Some((Link { skin, slot: place.1, key, follows_timelines: self.switch(7)? }, skin_name));
                self.late_sequence(&mut look)?;
                self.layout.skip_extras(self.input, 8)?;
                Body::Mesh(Rc::default(), look)
            }
            4 => {
                let (is_closed, has_constant_speed, points) = (self.switch(4)?, self.switch(5)?, self.points(6)?);
                Body::Path {
                    lengths: self.input.repeat(points.len() / 3, Input::float)?,
                    points,
                    is_closed,
                    has_constant_speed,
                }
            }
            5 => self.input.floats().map(|[degrees, x, y]| Body::Point { position: vec2(x, y), degrees })?,
            6 => Body::Clipping {
                end: Some(self.input.index("slot", self.slots)?),
                points: self.points(4)?,
                is_convex: false,
                is_inverse: false,
            },
            other => return Err(self.input.error(format!("there is no attachment type {other}"))),
        };
        // The others have a colour in the editor.
        self.layout.skip_extras(self.input, if body.look().is_some() { 0 } else { 4 })?;
        Ok(Entry { place, name, body, link })
    }

    fn region(&mut self, name: &str) -> Result<Body> {
        let (early_look, path) =
            if self.flags.is_some() { (Some(self.look(name)?), None) } else { (None, self.input.shared_text()?) };
        let (degrees, center) = (self.input.float_if(self.has(7), 0.0)?, self.input.point()?);
        let [scale_x, scale_y, width, height] = self.input.floats()?;
        let mut look = early_look.map_or_else(|| self.look_with_path(path.unwrap_or(name)), Ok)?;
        self.late_sequence(&mut look)?;
        Ok(Body::Region(Quad { center, degrees, size: vec2(width * scale_x, height * scale_y) }, look))
    }

    fn mesh(&mut self, name: &str) -> Result<Body> {
        let mut look = self.look(name)?;
        let packs = self.layout.packs_flags();
        let index = |input: &mut Input<'_>| if packs { input.count().map(|it| it as u32) } else { input.word(2) };
        let mesh = if self.flags.is_some() {
            let (hull, count) = (self.input.count()?, self.input.count()?);
            let points = read_points(self.input, count, self.has(7), self.bones)?;
            let uvs = self.input.repeat(count, Input::point)?;
            Mesh { points, uvs, triangles: self.input.repeat(3 * (2 * count).saturating_sub(hull + 2), index)? }
        } else {
            let (uvs, triangles, is_weighted) =
                (self.input.list(Input::point)?, self.input.list(index)?, self.input.flag()?);
            let (points, _hull) = (read_points(self.input, uvs.len(), is_weighted, self.bones)?, self.input.count()?);
            Mesh { points, uvs, triangles }
        };
        self.late_sequence(&mut look)?;
        if self.layout.has_extras {
            _ = (self.input.list(index)?, self.input.take(8)?);
        }
        Ok(Body::Mesh(Rc::new(mesh), look))
    }

    fn look(&mut self, name: &str) -> Result<Look> {
        self.text_if(4).and_then(|path| self.look_with_path(path.unwrap_or(name)))
    }

    fn look_with_path(&mut self, path: &str) -> Result<Look> {
        let [r, g, b, a] = if self.has(5) { self.input.color()? } else { [1.0; 4] };
        let sequence = self.flags.filter(|flags| flags.has(6)).map(|_| read_sequence(self.input)).transpose()?;
        Ok(Look { path: path.to_owned(), color: Color::rgba(r, g, b, a), sequence, frames: Vec::new() })
    }

    fn late_sequence(&mut self, look: &mut Look) -> Result<()> {
        if self.layout.version == Version::V4_1 && self.input.flag()? {
            look.sequence = Some(read_sequence(self.input)?);
        }
        Ok(())
    }

    fn points(&mut self, weighted_bit: usize) -> Result<Points> {
        let (count, is_weighted) = (self.input.count()?, self.switch(weighted_bit)?);
        read_points(self.input, count, is_weighted, self.bones)
    }

    fn has(&self, bit: usize) -> bool {
        self.flags.is_none_or(|flags| flags.has(bit))
    }

    fn switch(&mut self, bit: usize) -> Result<bool> {
        self.flags.map_or_else(|| self.input.flag(), |flags| Ok(flags.has(bit)))
    }

    fn text_if(&mut self, bit: usize) -> Result<Option<&'a str>> {
        if self.has(bit) { self.input.shared_text() } else { Ok(None) }
    }
}

fn read_sequence(input: &mut Input<'_>) -> Result<Sequence> {
    Ok(Sequence { count: input.count()?, start: input.count()?, digits: input.count()?, setup: input.count()? })
}

fn read_points(input: &mut Input<'_>, count: usize, is_weighted: bool, bones: usize) -> Result<Points> {
    if !is_weighted {
        return input.repeat(count, Input::point).map(Points::Plain);
    }
    let mut influences = Vec::new();
    let counts = input.repeat(count, |input| {
        let own =
            input.list(|input| Ok(Influence::new(input.index("bone", bones)?, input.point()?, input.float()?)))?;
        influences.extend(&own);
        Ok(own.len() as u32)
    })?;
    Ok(Points::Weighted { counts, influences })
}
