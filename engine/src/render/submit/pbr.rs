//! What a draw in a physically based material needs: its variant, its textures and its uniforms.
//!
//! Every value is brought into its range here, so that the shader need not guard against absurd ones.

use smallvec::SmallVec;

use super::render_state::sampler_desc;
use super::state::Submitter;
use super::uniforms::{texture_matrix, view_projection};
use crate::base::{Color, Result};
use crate::gpu::UniformValue::{Bool, Mat4, Vec3, Vec4};
use crate::gpu::{SetUniform, TextureBinding};
use crate::graphics::{ColorSpace, Material, MaterialType, Pbr, TextureMatrix};
use crate::render::batch::{Batch, InstanceRef, PassContext};
use crate::render::chunks::{TextureBindings, environment, fog, lights};
use crate::render::shaders::{MapSlot, MapUse, PbrVariant, ShadingVariant};

/// Of the 16 texture units that OpenGL promises, shadows, lights, the environment and the backdrop may take six.
const MAX_MAPS: usize = 10;

/// Far above any real value of a length, a scale or a brightness, and small enough that products of them stay finite.
const MAX_VALUE: f32 = 1e9;

/// A batch's physically based material, as the shader takes it.
pub(super) struct PbrDraw<'a> {
    pub(super) variant: PbrVariant,
    pbr: &'a Pbr,
}

/// The physically based values of `material`, unless the plain depth shader can draw it in this pass.
pub(super) fn values_to_draw<'a>(context: &PassContext<'_>, material: &'a Material) -> Option<&'a Pbr> {
    let pbr = material.pbr.as_deref()?;
    let is_masked = matches!(material.material_type, MaterialType::Mask | MaterialType::AlphaTest);
    (!context.is_shadow_pass() || is_masked || material.is_transmissive()).then_some(pbr)
}

impl Submitter {
    /// Chooses the variant and the maps of `batch`, and adds every texture that the shader reads to `bindings`.
    pub(super) fn prepare_pbr<'a>(
        &mut self,
        context: &PassContext<'_>,
        batch: &Batch<'a>,
        pbr: &'a Pbr,
        bindings: &mut TextureBindings<'_>,
    ) -> Result<PbrDraw<'a>> {
        let backdrop = self.backdrops.binding();
        let mut variant = PbrVariant::new(context, batch, pbr, self.targets.color_output(), backdrop.is_some());
        let mut maps: SmallVec<[MapUse<'_>; MAX_MAPS]> =
            MapUse::all_of(batch.material, pbr).filter(|map| variant.wants(map.slot)).collect();
        if maps.len() > MAX_MAPS {
            self.warn_of_dropped_maps(&maps[MAX_MAPS..]);
            maps.truncate(MAX_MAPS);
        }
        for map in &maps {
            variant.add_map(map, batch);
            let space = if map.slot.is_srgb() { ColorSpace::Srgb } else { ColorSpace::Stored };
            bindings.push(TextureBinding {
                name: map.slot.names().sampler,
                texture: self.texture_in(map.texture, space)?,
                sampler: sampler_desc(map.sampler, &self.capabilities),
            });
        }
        if variant.shading.is_some() {
            self.bind_light_textures(context, bindings)?;
            self.bind_environment(context, bindings)?;
            bindings.extend(backdrop.filter(|_| variant.transmission));
        }
        Ok(PbrDraw { variant, pbr })
    }

    /// Warns once for each texture that is the first to be dropped, which stands for its material.
    #[cold]
    fn warn_of_dropped_maps(&mut self, dropped: &[MapUse<'_>]) {
        let name = dropped[0].texture.name();
        if self.dropped_map_warnings.contains(name) {
            return;
        }
        self.dropped_map_warnings.insert(name.to_owned());
        let kinds: Vec<_> = dropped
            .iter()
            .filter_map(|map| if let MapSlot::Map(kind) = map.slot { Some(kind) } else { None })
            .collect();
        log::warn!("{name}: a material may use {MAX_MAPS} textures, so this one is drawn without its maps {kinds:?}");
    }
}

impl PbrDraw<'_> {
    /// Whether the shader needs each instance's transform, which merging applies to the vertices and then forgets.
    pub(super) fn needs_own_transforms(&self) -> bool {
        self.variant.reads_tangents() || self.variant.shading.is_some_and(|shading| shading.volume)
    }

    pub(super) fn set_uniforms(
        &self,
        set: &mut SetUniform<'_>,
        context: &PassContext<'_>,
        batch: &Batch<'_>,
        instance: InstanceRef<'_>,
        is_mirrored: bool,
    ) {
        let Self { variant, pbr } = self;
        set("u_model", Mat4(crate::base::Mat4::from(*instance.transform).into()));
        set("u_view_projection", Mat4(view_projection(context.view)));
        set("u_tint", Vec4(instance.tint.to_array()));
        set_colors(set, batch, pbr);
        for map in MapUse::all_of(batch.material, pbr).filter(|map| map.matrix != TextureMatrix::IDENTITY) {
            set(map.slot.names().matrix, texture_matrix(map.matrix));
        }
        if variant.fog.is_on() {
            fog::set_uniforms(set, context);
        }
        let surface = [unit(pbr.metallic), unit(pbr.roughness), signed(pbr.normal_scale), unit(pbr.occlusion_strength)];
        set("u_surface", Vec4(surface));
        if variant.transmission {
            set("u_transmission", Vec3([unit(pbr.transmission), positive(pbr.thickness), ior(pbr).recip()]));
        }
        if let Some(shading) = variant.shading {
            set("u_viewpoint", Vec4(context.view.viewpoint().into()));
            set("u_is_mirrored", Bool(is_mirrored));
            set_layers(set, shading, pbr);
            lights::set_uniforms(set, context);
            environment::set_uniforms(set, context);
        }
    }
}

fn set_colors(set: &mut SetUniform<'_>, batch: &Batch<'_>, pbr: &Pbr) {
    let material = batch.material;
    let mut base_color = linear(material.color);
    if let Some(vertex_color) = batch.uniform_color().filter(|&color| color != Color::WHITE) {
        let vertex_color = linear(vertex_color);
        base_color = std::array::from_fn(|channel| base_color[channel] * vertex_color[channel]);
    }
    set("u_base_color", Vec4(base_color));

    // The shader keeps what is just at the cutoff, and `AlphaTest` does not keep a half.
    let cutoff = if material.material_type == MaterialType::Mask { material.alpha_cutoff } else { 0.5_f32.next_up() };
    let [r, g, b, _] = linear(material.emissive).map(|channel| channel * positive(pbr.emissive_strength));
    set("u_emissive_and_cutoff", Vec4([r, g, b, cutoff]));
}

fn set_layers(set: &mut SetUniform<'_>, shading: ShadingVariant, pbr: &Pbr) {
    let reflectance = ((ior(pbr) - 1.0) / (ior(pbr) + 1.0)).powi(2);
    let [r, g, b, _] = linear(pbr.specular_color).map(|channel| channel * reflectance);
    set("u_specular", Vec4([r, g, b, unit(pbr.specular)]));
    if shading.clearcoat {
        let scale = signed(pbr.clearcoat_normal_scale);
        set("u_clearcoat", Vec3([unit(pbr.clearcoat), unit(pbr.clearcoat_roughness), scale]));
    }
    if shading.sheen {
        let [r, g, b, _] = linear(pbr.sheen_color);
        set("u_sheen", Vec4([r, g, b, pbr.sheen_roughness].map(unit)));
    }
    if shading.anisotropy {
        let (sin, cos) = signed(pbr.anisotropy_degrees).to_radians().sin_cos();
        set("u_anisotropy", Vec3([cos, sin, unit(pbr.anisotropy)]));
    }
    if shading.iridescence {
        let [min_nm, max_nm] = [pbr.iridescence_min_nm, pbr.iridescence_max_nm].map(positive);
        set("u_iridescence", Vec4([unit(pbr.iridescence), positive(pbr.iridescence_ior).max(1.0), min_nm, max_nm]));
    }
    if shading.volume {
        set("u_absorption", Vec3(absorption(pbr)));
    }
}

/// The Beer-Lambert coefficients that leave the attenuation colour after the attenuation distance.
fn absorption(pbr: &Pbr) -> [f32; 3] {
    let [r, g, b, _] = linear(pbr.attenuation_color);
    let distance = pbr.attenuation_distance;
    if distance > 0.0 { [r, g, b].map(|left| positive(-unit(left).ln() / distance)) } else { [0.0; 3] }
}

/// In glTF, an index of refraction of 0 stands for an infinite one, which reflects everything.
fn ior(pbr: &Pbr) -> f32 {
    if pbr.ior == 0.0 { MAX_VALUE } else { positive(pbr.ior).max(1.0) }
}

fn linear(color: Color) -> [f32; 4] {
    color.to_linear().map(positive)
}

fn unit(value: f32) -> f32 {
    positive(value).min(1.0)
}

fn positive(value: f32) -> f32 {
    signed(value).max(0.0)
}

fn signed(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-MAX_VALUE, MAX_VALUE) }
}
