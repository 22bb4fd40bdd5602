//! What both readers do with what they have read: naming keys, linking meshes, and finding atlas regions.

use std::rc::Rc;

use super::{Action, Attachment, Body, Constraint, KeyId, Points, SkeletonData, Skin, none_named};
use crate::base::{Error, ErrorKind, Result};
use crate::io::Limits;
use crate::spine::atlas::Atlas;
use crate::spine::version::{Rules, Version};

/// Links to links are followed this far.
const LONGEST_LINK: usize = 16;

pub(in crate::spine) struct Builder {
    pub(in crate::spine) data: SkeletonData,
    limits: Limits,
    expanded_bytes: u64,
    keys: u32,
    links: Vec<(usize, Link)>,
}

/// Where a linked mesh gets its shape from.
pub(in crate::spine) struct Link {
    /// `None` for the default skin.
    pub(in crate::spine) skin: Option<usize>,
    pub(in crate::spine) slot: usize,
    pub(in crate::spine) key: String,
    pub(in crate::spine) follows_timelines: bool,
}

impl Builder {
    pub(in crate::spine) fn new(version: Version, written_by: Option<&str>, atlas: Atlas, limits: Limits) -> Self {
        let (written_by, rules) = (written_by.map(str::to_owned), Rules::of(version));
        let data =
            SkeletonData { version, written_by, rules, atlas, reference_scale: 100.0, ..SkeletonData::default() };
        Self { data, limits, expanded_bytes: 0, keys: 0, links: Vec::new() }
    }

    /// Counts memory for which the file has no bytes of its own.
    pub(in crate::spine) fn spend(&mut self, bytes: usize) -> Result<()> {
        self.expanded_bytes = self.expanded_bytes.saturating_add(bytes as u64);
        self.limits.check_unpacked_bytes(self.expanded_bytes)
    }

    pub(in crate::spine) fn key(&mut self, slot: usize, name: &str) -> KeyId {
        *self.data.slots[slot].keys.entry(name.to_owned()).or_insert_with(|| {
            self.keys += 1;
            KeyId(self.keys)
        })
    }

    pub(in crate::spine) fn add_constraint(&mut self, constraint: Constraint) -> Result<()> {
        if matches!(constraint.action, Action::Ik { .. }) && !(1..=2).contains(&constraint.bones.len()) {
            return Err(malformed(format!("the IK constraint {:?} must have one bone or two", constraint.name)));
        }
        // Each may have all the bones computed again.
        self.spend(self.data.bones.len() * size_of::<u64>())?;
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
        (skin, slot, key): (usize, usize, &str),
        name: &str,
        body: Body,
        link: Option<Link>,
    ) -> Result<()> {
        check(&body).map_err(|cause| malformed(format!("the attachment {name:?} {cause}")))?;
        let (index, key) = (self.data.attachments.len(), self.key(slot, key));
        self.data.skins[skin].attachments.insert(key, index);
        self.data.attachments.push(Attachment {
            name: name.to_owned(),
            slot,
            body,
            leader: index,
            led_slots: vec![slot],
        });
        self.links.extend(link.map(|link| (index, link)));
        Ok(())
    }

    pub(in crate::spine) fn attachment(&self, skin: Option<usize>, slot: usize, key: &str) -> Result<usize> {
        let (skin, slot) =
            (skin.or(self.data.default_skin).and_then(|skin| self.data.skins.get(skin)), &self.data.slots[slot]);
        let found = skin.zip(slot.keys.get(key)).and_then(|(skin, key)| skin.attachments.get(key));
        let skin = skin.map_or("default", |skin| &skin.name);
        found
            .copied()
            .ok_or_else(|| none_named(&format!("attachment of the slot {:?} in the skin {skin:?}", slot.name), key))
    }

    /// For when all the skins have been read.
    pub(in crate::spine) fn finish_attachments(&mut self) -> Result<()> {
        let links = std::mem::take(&mut self.links);
        let source_of = |link: &Link| self.attachment(link.skin, link.slot, &link.key);
        let sources: Vec<_> = links.iter().map(|(_, link)| source_of(link)).collect::<Result<_>>()?;
        let link_of = |attachment: usize| links.binary_search_by_key(&attachment, |link| link.0).ok();
        for ((index, link), &source) in links.iter().zip(&sources) {
            let chain = std::iter::successors(Some(source), |&from| link_of(from).map(|at| sources[at]));
            let origin = chain.take(LONGEST_LINK).find(|&from| link_of(from).is_none());
            let Some((origin, Body::Mesh(shape, _))) = origin.map(|at| (at, &self.data.attachments[at].body)) else {
                return Err(malformed(format!("a linked mesh has the parent {:?}, which is no mesh", link.key)));
            };
            let (shape, attachment) = (Rc::clone(shape), &mut self.data.attachments[*index]);
            if let Body::Mesh(own, _) = &mut attachment.body {
                *own = shape;
            }
            if link.follows_timelines {
                attachment.leader = origin;
                let (slot, slots) = (attachment.slot, &mut self.data.attachments[origin].led_slots);
                slots.extend(Some(slot).filter(|slot| !slots.contains(slot)));
            }
        }
        (0..self.data.attachments.len()).try_for_each(|index| self.find_regions(index))
    }

    fn find_regions(&mut self, index: usize) -> Result<()> {
        let body = &self.data.attachments[index].body;
        let Some(look) = body.look() else { return Ok(()) };
        let (path, sequence) = (look.path.clone(), look.sequence);
        let count = sequence.map_or(1, |sequence| sequence.count.max(1));
        self.spend(count.saturating_mul(body.points().map_or(4, Points::len) * 8 + 64))?;

        let (atlas, body) = (&self.data.atlas, &mut self.data.attachments[index].body);
        let ignores_trimming = self.data.rules.meshes_ignore_trimming && matches!(body, Body::Mesh(..));
        let frames = (0..count).map(|frame| {
            let name = sequence.map_or(path.clone(), |it| format!("{path}{:01$}", it.start + frame, it.digits.min(99)));
            let region = atlas.find(&name).ok_or_else(|| {
                let file = atlas.file.as_ref().map_or("the atlas".into(), |file| file.to_string_lossy());
                none_named(&format!("region of {file}"), &name)
            })?;
            let packing = atlas.regions[region].packing;
            Ok((region, body.fitted_to(if ignores_trimming { packing.untrimmed() } else { packing })))
        });
        let frames = frames.collect::<Result<_>>()?;
        if let Body::Region(_, look) | Body::Mesh(_, look) = body {
            look.frames = frames;
        }
        Ok(())
    }

    pub(in crate::spine) fn finish(mut self) -> SkeletonData {
        for constraint in &mut self.data.constraints {
            if let Action::Slider(slider) = &constraint.action {
                constraint.bones =
                    self.data.animations[slider.animation].timelines.iter().filter_map(|it| it.bone()).collect();
                constraint.bones.dedup();
            }
        }
        self.data
    }
}

fn check(body: &Body) -> Result<(), &'static str> {
    match body {
        Body::Mesh(mesh, _) if mesh.points.len() != mesh.uvs.len() => Err("has other vertices than uvs"),
        Body::Mesh(mesh, _)
            if mesh.triangles.len() % 3 != 0 || mesh.triangles.iter().any(|&it| it as usize >= mesh.uvs.len()) =>
        {
            Err("has a triangle that is not three of its vertices")
        }
        Body::Path { points, lengths, .. } if points.len() % 3 != 0 || lengths.len() < points.len() / 3 => {
            Err("does not have three vertices and a length for each of its points")
        }
        _ => Ok(()),
    }
}

pub(super) fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, cause)
}
