//! The factories and savers of the scenery nodes: skies, terrain, water, volume lights and text.

use super::environment;
use crate::base::Result;
use crate::irr::assets::stored;
use crate::irr::savers::Saver;
use crate::irr::{Attributes, LoadContext, SaveContext};
use crate::nodes::{
    DomeShape, HeightMap, LightShaft, SkyBox, SkyBoxNode, SkyDome, SkyDomeNode, TerrainNode, VolumeLightNode,
    WaterSurfaceNode, Waves,
};
use crate::scene::SceneNode;

/// Creates a scenery node of `type_name`, which must be in lower case. Returns `None` for any other type.
pub(super) fn create(context: &LoadContext<'_>, type_name: &str, attributes: &Attributes) -> Result<Option<SceneNode>> {
    let scene = context.scene();
    Ok(Some(match type_name {
        "skybox" => scene.add_node(SkyBox::new()).into(),
        "skydome" => sky_dome(context, attributes)?.into(),
        "environmentsky" => environment::create_sky(context, attributes)?.into(),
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
        Saver::node("environmentSky", environment::save_sky),
        Saver::node("terrain", save_terrain),
        Saver::node("waterSurface", save_water),
        Saver::node("volumeLight", save_volume_light),
        #[cfg(feature = "2d")]
        Saver::node("text", super::text::save),
    ]
}

fn read_count(attributes: &Attributes, name: &str, default: u32) -> Result<u32> {
    Ok(attributes.get::<i32>(name)?.map_or(default, |count| count.max(1).unsigned_abs()))
}

fn dome_triangles(shape: DomeShape) -> u64 {
    2 * u64::from(shape.columns.max(3)) * u64::from(shape.rows)
}

fn shaft_triangles(shaft: LightShaft) -> u64 {
    4 * shaft.slices.map(u64::from).iter().sum::<u64>()
}

fn sky_dome(context: &LoadContext<'_>, attributes: &Attributes) -> Result<SkyDomeNode> {
    let default = DomeShape::default();
    let shape = DomeShape {
        columns: read_count(attributes, "HorizontalResolution", default.columns)?,
        rows: read_count(attributes, "VerticalResolution", default.rows)?,
        texture_share: attributes.get_or("TexturePercentage", default.texture_share)?,
        hemispheres: attributes.get_or("SpherePercentage", default.hemispheres)?,
        radius: attributes.get_or("Radius", default.radius)?,
    };
    context.budget.add_triangles(dome_triangles(shape))?;
    Ok(context.scene().add_node(SkyDome::new(shape)))
}

fn terrain(context: &LoadContext<'_>, attributes: &Attributes) -> Result<TerrainNode> {
    let repeats = |name| attributes.get::<f32>(name).map(|scale| scale.filter(|&scale| scale != 0.0).unwrap_or(1.0));
    let path = attributes.text("Heightmap").filter(|path| !path.is_empty());
    let map = path.map_or_else(|| Ok(HeightMap::empty()), |path| context.height_map(path))?;
    let terrain = context.scene().add_terrain(&map);
    let first = attributes.get_or("ml:TextureScale1", repeats("TextureScale1")?)?;
    terrain.set_texture_repeats(first, attributes.get_or("ml:TextureScale2", repeats("TextureScale2")?)?);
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
            read_count(attributes, "subDivideU", default.slices[0])?,
            read_count(attributes, "subDivideV", default.slices[1])?,
        ],
        foot_color: attributes.get_or("footColor", default.foot_color)?,
        tail_color: attributes.get_or("tailColor", default.tail_color)?,
        size: attributes.get_or("lightDimension", default.size)?,
        source_distance: attributes.get_or("lpDistance", default.source_distance)?,
    };
    context.budget.add_triangles(shaft_triangles(shaft))?;
    let light = context.scene().add_volume_light();
    light.edit_shaft(|current| *current = shaft);
    Ok(light)
}

fn save_sky_dome(context: &SaveContext<'_>, node: &SkyDomeNode, attributes: &mut Attributes) -> Result<()> {
    let shape @ DomeShape { columns, rows, texture_share, hemispheres, radius } = node.shape();
    attributes.set("HorizontalResolution", columns);
    attributes.set("VerticalResolution", rows);
    attributes.set("TexturePercentage", texture_share);
    attributes.set("SpherePercentage", hemispheres);
    attributes.set("Radius", radius);
    context.charge(|budget| budget.add_triangles(dome_triangles(shape)))
}

fn save_terrain(context: &SaveContext<'_>, node: &TerrainNode, attributes: &mut Attributes) -> Result<()> {
    let map = node.height_map();
    let (first, second) = node.texture_repeats();
    let name = match map.asset_file.as_ref().and_then(|file| context.path_of(file)) {
        Some(path) => path,
        None if map.size() == (0, 0) => String::new(),
        None => stored::save_height_map(context, &map)?,
    };
    attributes.set("Heightmap", name);
    for (name, repeats) in [("TextureScale1", first), ("TextureScale2", second)] {
        attributes.set(name, repeats);
        // To Irrlicht a scale of 0 means 1.
        if repeats == 0.0 {
            attributes.set(&format!("ml:{name}"), repeats);
        }
    }
    attributes.set("Detail", node.detail());
    Ok(())
}

fn save_water(context: &SaveContext<'_>, node: &WaterSurfaceNode, attributes: &mut Attributes) -> Result<()> {
    let Waves { height, ms_per_radian, length } = node.waves();
    attributes.set("WaveLength", length);
    attributes.set("WaveSpeed", ms_per_radian);
    attributes.set("WaveHeight", height);
    context.set_copied_mesh(&node.mesh(), attributes)
}

fn save_volume_light(context: &SaveContext<'_>, node: &VolumeLightNode, attributes: &mut Attributes) -> Result<()> {
    let shaft @ LightShaft { slices: [slices_u, slices_v], foot_color, tail_color, size, source_distance } =
        node.shaft();
    attributes.set("lpDistance", source_distance);
    attributes.set("subDivideU", slices_u);
    attributes.set("subDivideV", slices_v);
    attributes.set_color("footColor", foot_color);
    attributes.set_color("tailColor", tail_color);
    attributes.set("lightDimension", size);
    context.charge(|budget| budget.add_triangles(shaft_triangles(shaft)))
}
