//! The features that the shader of physically based materials is compiled for, and which of them a batch needs.

use super::maps::{MapSlot, MapUse, MapsVariant};
use crate::base::Color;
use crate::graphics::{Culling, MapKind, MaterialType, Pbr, TextureMatrix, Topology, UvSet};
use crate::render::batch::{Batch, PassContext};
use crate::render::chunks::color::{ColorOutput, ColorVariant};
use crate::render::chunks::defines;
use crate::render::chunks::environment::EnvironmentVariant;
use crate::render::chunks::fog::FogVariant;
use crate::render::chunks::lights::LightsVariant;
use crate::render::shaders::InstanceSource;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct PbrVariant {
    instances: InstanceSource,
    /// How many joints the vertex shader reads for each vertex, up to 4. With 0 it does not skin.
    joints_per_vertex: u8,
    /// Whether any instance has a tint other than white.
    tinted: bool,
    color: ColorVariant,
    /// For a shadow map, which needs only the holes.
    depth_only: bool,
    alpha: AlphaUse,
    vertex_colors: bool,
    emissive: bool,
    pub(crate) transmission: bool,
    maps: MapsVariant,
    /// `None` for an unlit surface.
    pub(crate) shading: Option<ShadingVariant>,
    pub(crate) fog: FogVariant,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum AlphaUse {
    #[default]
    Ignored,
    Mask,
    Blend,
    Additive,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShadingVariant {
    lights: LightsVariant,
    lights_have_ambient: bool,
    environment: EnvironmentVariant,
    vertex_normals: bool,
    vertex_tangents: bool,
    two_sided: bool,
    pub(crate) clearcoat: bool,
    pub(crate) sheen: bool,
    pub(crate) anisotropy: bool,
    pub(crate) iridescence: bool,
    pub(crate) volume: bool,
    rough_transmission: bool,
}

impl PbrVariant {
    /// The variant for a batch, as yet with no maps. Without a `backdrop`, glass is drawn as if it were opaque.
    pub(crate) fn new(
        context: &PassContext<'_>,
        batch: &Batch<'_>,
        pbr: &Pbr,
        output: ColorOutput,
        has_backdrop: bool,
    ) -> Self {
        let Batch { material, geometry, .. } = *batch;
        let alpha = match material.material_type {
            MaterialType::Mask | MaterialType::AlphaTest => AlphaUse::Mask,
            MaterialType::Additive => AlphaUse::Additive,
            _ if material.is_blended() => AlphaUse::Blend,
            _ => AlphaUse::Ignored,
        };
        let vertex_colors = batch.uniform_color().is_none();
        if context.is_shadow_pass() {
            return Self {
                depth_only: true,
                alpha,
                vertex_colors: vertex_colors && alpha == AlphaUse::Mask,
                transmission: material.is_transmissive(),
                ..Self::default()
            };
        }
        // As glTF asks, lines and points with no normals show the sum of their base colour and their emission.
        let is_lit = material.lighting && (geometry.has_normals || geometry.topology() == Topology::Triangles);
        let transmission = is_lit && has_backdrop && material.is_transmissive();
        // An emissive map is mostly black, with a white factor. Without the map, the whole surface would glow.
        let lacks_emissive_map = pbr.map(MapKind::Emissive).is_some_and(|map| map.texture.is_placeholder.get());
        Self {
            // Glass is drawn with the blended surfaces, when ambient occlusion has been applied.
            color: output.variant(batch.blended || material.is_transmissive()),
            alpha,
            vertex_colors,
            emissive: material.lighting && !is_black(material.emissive) && !lacks_emissive_map,
            transmission,
            shading: is_lit.then(|| ShadingVariant::new(context, batch, pbr, transmission)),
            fog: FogVariant::new(context, material),
            ..Self::default()
        }
    }

    /// The variant for a way of drawing the vertices.
    pub(crate) fn for_vertices(self, instances: InstanceSource, joints_per_vertex: u8, tinted: bool) -> Self {
        Self { instances, joints_per_vertex, tinted, ..self }
    }

    /// Whether a map in this slot would change the picture.
    pub(crate) fn wants(&self, slot: MapSlot) -> bool {
        let MapSlot::Map(kind) = slot else { return !self.depth_only || self.alpha == AlphaUse::Mask };
        let shading = self.shading.unwrap_or_default();
        match kind {
            MapKind::Emissive => self.emissive,
            MapKind::Normal | MapKind::Occlusion | MapKind::Specular | MapKind::SpecularColor => self.shading.is_some(),
            MapKind::MetallicRoughness => self.shading.is_some() || self.transmission,
            MapKind::Transmission => self.transmission,
            MapKind::Thickness => shading.volume,
            MapKind::Clearcoat | MapKind::ClearcoatRoughness | MapKind::ClearcoatNormal => shading.clearcoat,
            MapKind::SheenColor | MapKind::SheenRoughness => shading.sheen,
            MapKind::Anisotropy => shading.anisotropy,
            MapKind::Iridescence | MapKind::IridescenceThickness => shading.iridescence,
        }
    }

    /// Has the shader read `map`.
    pub(crate) fn add_map(&mut self, map: &MapUse<'_>, batch: &Batch<'_>) {
        let MapUse { slot, texture, .. } = *map;
        // A glow in a render target has colour but no alpha, which division would turn to full brightness.
        let uses_alpha = slot == MapSlot::BaseColor && matches!(self.alpha, AlphaUse::Mask | AlphaUse::Blend);
        let is_premultiplied = texture.is_premultiplied() && (uses_alpha || !texture.is_render_target());
        self.maps.present.insert_if(slot, true);
        self.maps.second_uv.insert_if(slot, map.uv_set == UvSet::Second && batch.geometry.has_second_uv);
        self.maps.transformed.insert_if(slot, map.matrix != TextureMatrix::IDENTITY);
        self.maps.premultiplied.insert_if(slot, is_premultiplied);
    }

    /// Whether the shader reads the attribute `a_tangent`.
    pub(crate) fn reads_tangents(&self) -> bool {
        self.needs_tangent_frame() && self.shading.is_some_and(|shading| shading.vertex_tangents)
    }

    fn needs_tangent_frame(&self) -> bool {
        self.maps.has(MapKind::Normal)
            || self.maps.has(MapKind::ClearcoatNormal)
            || self.shading.is_some_and(|shading| shading.anisotropy)
    }

    /// The `#define`s that the shaders test, and the declarations of the maps.
    pub(in crate::render::shaders) fn preamble(self) -> String {
        let Self { instances, joints_per_vertex, tinted, color, depth_only, alpha, .. } = self;
        let Self { vertex_colors, emissive, transmission, maps, shading, fog, .. } = self;
        let is_lit = shading.is_some();
        let shading = shading.unwrap_or_default();

        // Where the vertices have no tangents, the coordinates of one of these maps give them.
        let mut directed_maps = [MapKind::Normal, MapKind::Anisotropy, MapKind::ClearcoatNormal].into_iter();
        let tangent_map = directed_maps.find(|&kind| maps.has(kind));
        let tangent_uv = tangent_map.map_or_else(|| "v_uv".to_owned(), |kind| maps.uv_expression(MapSlot::Map(kind)));
        let derives_tangents = self.needs_tangent_frame() && !self.reads_tangents();

        let flags = [
            ("TINTED", tinted),
            ("DEPTH_ONLY", depth_only),
            ("MASKED", alpha == AlphaUse::Mask),
            ("BLENDS_BY_ALPHA", matches!(alpha, AlphaUse::Blend | AlphaUse::Additive)),
            ("ADDITIVE", alpha == AlphaUse::Additive),
            ("VERTEX_COLORS", vertex_colors),
            ("EMISSIVE", emissive),
            ("FIRST_UV", maps.reads_first_uv() || (derives_tangents && tangent_map.is_none())),
            ("SECOND_UV", maps.reads_second_uv()),
            ("NEEDS_POSITION", is_lit || fog.is_on()),
            ("LIT", is_lit),
            ("HAS_LIGHTS", shading.lights.has_lights()),
            ("LIGHTS_HAVE_AMBIENT", shading.lights_have_ambient),
            ("VERTEX_NORMALS", shading.vertex_normals),
            ("VERTEX_TANGENTS", self.reads_tangents()),
            ("TANGENT_FRAME", self.needs_tangent_frame()),
            ("TWO_SIDED", shading.two_sided),
            ("CLEARCOAT", shading.clearcoat),
            ("SHEEN", shading.sheen),
            ("ANISOTROPY", shading.anisotropy),
            ("IRIDESCENCE", shading.iridescence),
            ("TRANSMISSION", transmission),
            ("ROUGH_TRANSMISSION", shading.rough_transmission),
            ("VOLUME", shading.volume),
        ];
        let flags = flags.into_iter().map(|(name, is_on)| (name, u8::from(is_on)));
        [
            defines(flags.chain([("JOINTS_PER_VERTEX", joints_per_vertex)]).chain(instances.defines())),
            format!("#define TANGENT_UV {tangent_uv}\n"),
            color.defines(),
            fog.defines(),
            shading.lights.defines(),
            shading.environment.defines(),
            maps.declarations(),
        ]
        .concat()
    }
}

impl ShadingVariant {
    fn new(context: &PassContext<'_>, batch: &Batch<'_>, pbr: &Pbr, transmission: bool) -> Self {
        let Batch { material, geometry, .. } = *batch;
        let has_faces = geometry.topology() == Topology::Triangles;
        Self {
            lights: LightsVariant::new(context),
            lights_have_ambient: context.lights.iter().any(|light| !is_black(light.data.ambient)),
            environment: EnvironmentVariant::new(context),
            vertex_normals: geometry.has_normals && !(material.flat_shading && has_faces),
            vertex_tangents: geometry.has_tangents,
            two_sided: has_faces && material.culling != Culling::Back,
            clearcoat: pbr.clearcoat > 0.0,
            sheen: !is_black(pbr.sheen_color),
            anisotropy: pbr.anisotropy > 0.0,
            iridescence: pbr.iridescence > 0.0,
            volume: transmission && pbr.thickness > 0.0,
            rough_transmission: transmission && pbr.blurs_transmission(),
        }
    }
}

fn is_black(color: Color) -> bool {
    color.to_rgb() == [0.0; 3]
}
