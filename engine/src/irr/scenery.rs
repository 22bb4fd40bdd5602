//! The node types of an `.irr` file that make up a landscape: how they are loaded, and saved.

use super::savers::Saver;
use super::setting::Color8;
use super::{Attributes, LoadContext, SaveContext};
use crate::base::Result;
use crate::nodes::{
    DomeShape, HeightMap, LightShaft, SkyBox, SkyBoxNode, SkyDome, SkyDomeNode, TerrainNode, VolumeLightNode,
    WaterSurfaceNode, Waves,
};
use crate::scene::SceneNode;

/// `type_name` is in lower case. `None` for one that is not scenery.
pub(super) fn create(context: &LoadContext<'_>, type_name: &str, attributes: &Attributes) -> Result<Option<SceneNode>> {
    let scene = context.scene();
    Ok(Some(match type_name {
        "skybox" => scene.add_node(SkyBox::new()).into(),
        "skydome" => sky_dome(context, attributes)?.into(),
        "terrain" => terrain(context, attributes)?.into(),
        "watersurface" => scene.add_water_surface(&context.mesh_to_copy(attributes)?, waves(attributes)?).into(),
        "volumelight" => volume_light(context, attributes)?.into(),
        #[cfg(feature = "2d")]
        "text" => super::text::create(context, attributes)?.into(),
        _ => return Ok(None),
    }))
}

pub(super) fn savers() -> Vec<Saver<SceneNode>> {
    vec![
        Saver::node("skyBox", |_, _: &SkyBoxNode, _| Ok(())),
        Saver::node("skyDome", save_sky_dome),
        Saver::node("terrain", save_terrain),
        Saver::node("waterSurface", save_water),
        Saver::node("volumeLight", save_volume_light),
        #[cfg(feature = "2d")]
        Saver::node("text", super::text::save),
    ]
}

fn count(attributes: &Attributes, name: &str, default: u32) -> Result<u32> {
    Ok(attributes.get::<i32>(name)?.map_or(default, |count| count.max(1).unsigned_abs()))
}

fn sky_dome(context: &LoadContext<'_>, attributes: &Attributes) -> Result<SkyDomeNode> {
    let default = DomeShape::default();
    let shape = DomeShape {
        columns: count(attributes, "HorizontalResolution", default.columns)?,
        rows: count(attributes, "VerticalResolution", default.rows)?,
        texture_share: attributes.get_or("TexturePercentage", default.texture_share)?,
        hemispheres: attributes.get_or("SpherePercentage", default.hemispheres)?,
        radius: attributes.get_or("Radius", default.radius)?,
    };
    context.admit_triangles(2 * u64::from(shape.columns.max(3)) * u64::from(shape.rows))?;
    Ok(context.scene().add_node(SkyDome::new(shape)))
}

fn terrain(context: &LoadContext<'_>, attributes: &Attributes) -> Result<TerrainNode> {
    let repeats = |name| attributes.get::<f32>(name).map(|it| it.filter(|&it| it != 0.0).unwrap_or(1.0));
    let path = attributes.text("Heightmap").filter(|path| !path.is_empty());
    let map = path.map_or_else(|| Ok(HeightMap::empty(None)), |path| context.height_map(path))?;
    let terrain = context.scene().add_terrain(&map);
    terrain.set_texture_repeats(repeats("TextureScale1")?, repeats("TextureScale2")?);
    terrain.set_detail(attributes.get_or("Detail", terrain.detail())?);
    Ok(terrain)
}

fn waves(attributes: &Attributes) -> Result<Waves> {
    let default = Waves::default();
    Ok(Waves {
        height: attributes.get_or("WaveHeight", default.height)?,
        ms_per_radian: attributes.get_or("WaveSpeed", default.ms_per_radian)?,
        length: attributes.get_or("WaveLength", default.length)?,
    })
}

fn volume_light(context: &LoadContext<'_>, attributes: &Attributes) -> Result<VolumeLightNode> {
    let default = LightShaft::default();
    let shaft = LightShaft {
        slices: [
            count(attributes, "subDivideU", default.slices[0])?,
            count(attributes, "subDivideV", default.slices[1])?,
        ],
        foot_color: attributes.get_or("footColor", default.foot_color)?,
        tail_color: attributes.get_or("tailColor", default.tail_color)?,
        size: attributes.get_or("lightDimension", default.size)?,
        source_distance: attributes.get_or("lpDistance", default.source_distance)?,
    };
    context.admit_triangles(4 * shaft.slices.map(u64::from).iter().sum::<u64>())?;
    let light = context.scene().add_volume_light();
    light.edit_shaft(|own| *own = shaft);
    Ok(light)
}

fn save_sky_dome(_: &SaveContext<'_>, node: &SkyDomeNode, attributes: &mut Attributes) -> Result<()> {
    let shape = node.shape();
    attributes.set("HorizontalResolution", shape.columns);
    attributes.set("VerticalResolution", shape.rows);
    attributes.set("TexturePercentage", shape.texture_share);
    attributes.set("SpherePercentage", shape.hemispheres);
    attributes.set("Radius", shape.radius);
    Ok(())
}

fn save_terrain(context: &SaveContext<'_>, node: &TerrainNode, attributes: &mut Attributes) -> Result<()> {
    let (map, (first, second)) = (node.height_map(), node.texture_repeats());
    if map.file().is_none() && !map.heights().is_empty() {
        context.warn("a terrain's heights are left out, because they were not loaded from a file");
    }
    attributes.set("Heightmap", map.file().map(|file| context.path(file)).unwrap_or_default());
    attributes.set("TextureScale1", first);
    attributes.set("TextureScale2", second);
    attributes.set("Detail", node.detail());
    Ok(())
}

fn save_water(context: &SaveContext<'_>, node: &WaterSurfaceNode, attributes: &mut Attributes) -> Result<()> {
    let waves = node.waves();
    attributes.set("WaveLength", waves.length);
    attributes.set("WaveSpeed", waves.ms_per_radian);
    attributes.set("WaveHeight", waves.height);
    context.set_mesh(&node.mesh(), attributes);
    Ok(())
}

fn save_volume_light(_: &SaveContext<'_>, node: &VolumeLightNode, attributes: &mut Attributes) -> Result<()> {
    let shaft = node.shaft();
    attributes.set("lpDistance", shaft.source_distance);
    attributes.set("subDivideU", shaft.slices[0]);
    attributes.set("subDivideV", shaft.slices[1]);
    attributes.set("footColor", Color8(shaft.foot_color));
    attributes.set("tailColor", Color8(shaft.tail_color));
    attributes.set("lightDimension", shaft.size);
    Ok(())
}
