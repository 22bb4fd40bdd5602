//! One drawing of one scene: the terms in which the driver is given work.

use super::light_choice::for_each_lit_run;
use super::lighting::{MAX_LIGHTS, PlacedLight};
use super::{Fog, Geometry, Material, Shader, ShaderDraw, Uniform, VideoDriver, View};
use crate::base::{Affine, Color, Error, ErrorKind, Handle, Result};

/// What all batches of a pass share.
#[derive(Clone, Copy)]
pub(super) struct Environment<'a> {
    pub(super) view: &'a View,
    pub(super) ambient: Color,
    pub(super) fog: Fog,
    /// Directional ones first.
    pub(super) lights: &'a [PlacedLight],
    pub(super) purpose: Purpose<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    /// With what each shadow map's light saw.
    Picture(&'a [View]),
    ShadowMap(usize),
}

impl Environment<'_> {
    pub(super) fn shadows(&self) -> &[View] {
        if let Purpose::Picture(shadows) = self.purpose { shadows } else { &[] }
    }
}

/// Where things are and how they are tinted, by index. A scene lends its own arrays, so nothing is copied.
#[derive(Clone, Copy)]
pub(crate) struct Placements<'a> {
    pub(crate) transforms: &'a [Affine],
    /// Alpha is the opacity. Those past the end are white.
    pub(crate) tints: &'a [Color],
}

/// Some of 64 consecutive placements, a bit for each.
#[derive(Clone, Copy)]
pub(crate) struct Members {
    base: u32,
    bits: u64,
}

impl Members {
    pub(crate) fn new(base: u32, bits: u64) -> Self {
        Self { base, bits }
    }

    pub(crate) fn first(self) -> u32 {
        self.base + self.bits.trailing_zeros()
    }

    #[inline]
    pub(crate) fn indices(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let index = (self.bits != 0).then(|| self.first());
            self.bits &= self.bits.wrapping_sub(1);
            index
        })
    }
}

/// One geometry in one material, at each of the placements that `members` lists, in that order.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub(crate) geometry: &'a Geometry,
    pub(crate) material: &'a Material,
    pub(crate) placements: Placements<'a>,
    pub(crate) members: &'a [Members],
    /// Whether it is mixed with what is behind it, for its material or for its opacity.
    pub(crate) blended: bool,
    /// What the geometry's skin refers to. If this is empty, it is drawn as it is stored.
    pub(crate) palette: &'a [Affine],
}

impl<'a> Batch<'a> {
    pub(super) fn len(&self) -> usize {
        self.members.iter().map(|members| members.bits.count_ones() as usize).sum()
    }

    pub(super) fn is_skinned(&self) -> bool {
        !self.palette.is_empty() && !self.geometry.skin().is_empty()
    }

    pub(super) fn instances(&self) -> impl Iterator<Item = (&'a Affine, Color)> + use<'a> {
        let Placements { transforms, tints } = self.placements;
        let indices = self.members.iter().flat_map(|members| members.indices()).map(|index| index as usize);
        indices.map(move |index| (&transforms[index], tints.get(index).copied().unwrap_or(Color::WHITE)))
    }
}

impl VideoDriver {
    pub(super) fn draw_batch(&self, environment: &Environment<'_>, batch: Batch<'_>) -> Result<()> {
        let Material { texture, second_texture, shader, lighting, casts_shadows, .. } = batch.material;
        texture.iter().chain(second_texture).try_for_each(|texture| self.ensure_own(texture))?;
        match (environment.purpose, shader) {
            (Purpose::ShadowMap(_), _) if !casts_shadows => Ok(()),
            (Purpose::Picture(_), Some(shader)) => self.draw_with_shader(environment, batch, shader),
            (Purpose::Picture(_), None) if *lighting && environment.lights.len() > MAX_LIGHTS => {
                for_each_lit_run(environment, batch, |environment, run| self.send_batch(environment, run))
            }
            _ => self.send_batch(environment, batch),
        }
    }

    /// One copy at a time, each after the shader's callback.
    fn draw_with_shader(&self, environment: &Environment<'_>, batch: Batch<'_>, shader: &Handle<Shader>) -> Result<()> {
        if !self.shaders.owns(&shader.inner) {
            return Err(Error::new(ErrorKind::WrongDevice, "this shader belongs to another device")
                .in_file(shader.debug_name()));
        }
        for (index, (&transform, tint)) in
            batch.members.iter().flat_map(|members| members.indices()).zip(batch.instances())
        {
            shader.prepare(&ShaderDraw { to_world: transform.into(), tint, view: environment.view })?;
            self.ensure_in_frame()?;
            for (_, value) in shader.inner.get().ok_or_else(Error::closed)?.values.borrow().iter() {
                if let Uniform::Texture(texture) = value {
                    self.ensure_own(texture)?;
                }
            }
            self.send_batch(environment, Batch { members: &[Members::new(index, 1)], ..batch })?;
        }
        Ok(())
    }

    fn send_batch(&self, environment: &Environment<'_>, batch: Batch<'_>) -> Result<()> {
        let draw_calls = self.render(|renderer| renderer.draw(environment, batch))?;
        self.count(|stats| {
            stats.batches += 1;
            stats.skinned_vertices += if batch.is_skinned() { batch.geometry.vertices().len() } else { 0 };
            stats.draw_calls += draw_calls;
            stats.triangles += batch.geometry.triangles().len() * batch.len();
        });
        Ok(())
    }
}
