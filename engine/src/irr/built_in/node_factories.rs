//! The factories of the built-in node types. An absent attribute gets Irrlicht's default.

use super::{joint_drives, mixer};
use crate::animators::{FpsCamera, OrbitCamera};
use crate::base::{Color, Result, Vec3, vec3};
use crate::io::extension_of;
use crate::irr::assets::shapes;
use crate::irr::models::{deformed, root};
use crate::irr::{Attributes, LoadContext};
use crate::mesh::Mesh;
use crate::nodes::{AnimatedMeshNode, BillboardNode, CameraNode, LightNode, Motion, SphereNode};
use crate::scene::{Camera, SceneManager, SceneNode};
use crate::video::{LightData, LightType, Shadows};

/// Irrlicht's default speed for an FPS camera.
pub(crate) const FPS_UNITS_PER_SECOND: f32 = 500.0;

pub(crate) const LIGHT_TYPES: [(&str, LightType); 3] =
    [("Point", LightType::Point), ("Spot", LightType::Spot), ("Directional", LightType::Directional)];

/// Creates a node of the built-in `type_name`, which must be in lower case. Returns `None` for any other type.
pub(crate) fn create(context: &LoadContext<'_>, type_name: &str, attributes: &Attributes) -> Result<Option<SceneNode>> {
    let scene = context.scene();
    Ok(Some(match type_name {
        "empty" | "dummytransformation" => scene.add_empty(),
        "cube" => scene.add_cube(attributes.get_or("Size", 10.0)?).into(),
        "sphere" => sphere(context, attributes)?.into(),
        "mesh" if attributes.text(super::lod::LEVEL_COUNT).is_some() => super::lod::create(context, attributes)?.into(),
        "mesh" => scene.add_mesh(&context.mesh_of(attributes)?).into(),
        "octree" | "octtree" => scene.add_octree(&context.mesh_to_copy(attributes)?).into(),
        "animatedmesh" => animated_mesh(context, attributes)?.into(),
        "camera" | "camerafps" | "cameramaya" => {
            let camera = camera(context, attributes)?;
            match type_name {
                "camerafps" => camera.add_animator(FpsCamera::new(FPS_UNITS_PER_SECOND)),
                "cameramaya" => camera.add_animator(OrbitCamera::new()),
                _ => {}
            }
            camera.into()
        }
        "light" => light(context, attributes)?.into(),
        "billboard" => billboard(scene, attributes)?.into(),
        "particlesystem" => super::particles::factory::create(context, attributes)?.into(),
        "ml:model" => return root::create(context, attributes),
        "ml:deformedmesh" => return deformed::create(context, attributes),
        _ => return super::scenery::create(context, type_name, attributes),
    }))
}

fn animated_mesh(context: &LoadContext<'_>, attributes: &Attributes) -> Result<AnimatedMeshNode> {
    let mesh = context.mesh_of(attributes)?;
    let node = context.scene().add_animated_mesh(&mesh);
    // With the mesh missing, the frame numbers cannot be applied. Leaving them unread preserves them.
    if mesh.buffers().is_empty() && mesh.rig().is_none() {
        return Ok(node);
    }
    // Despite its name, this attribute is in frames per millisecond.
    let rate = attributes.get::<f32>("FramesPerSecond")?;
    let speed = rate.map_or(1.0, |rate| rate * 1000.0 / subframes_per_frame(&mesh) / mesh.frames_per_second());
    node.set_speed(attributes.get_or("ml:Speed", speed)?);

    let is_looping = attributes.get_or("Looping", true)?;
    let range = irrlicht_frame_range(&mesh, attributes, is_looping)?;
    let play = |motion: Motion<'_>| node.play(if is_looping { motion } else { motion.once() });
    if let Err(error) = play(extension_motion(attributes)?.unwrap_or(range)) {
        context.warn(format!("a range of frames is played instead of a clip: {error}"));
        play(range)?;
    }
    attributes.apply("ml:Frame", |frame| node.set_frame(frame))?;
    mixer::load(context, &node, attributes)?;
    joint_drives::load(context, &node, attributes)?;
    Ok(node)
}

/// The range of frames in Irrlicht's `StartFrame` and `EndFrame`.
fn irrlicht_frame_range(mesh: &Mesh, attributes: &Attributes, is_looping: bool) -> Result<Motion<'static>> {
    let frame = |name, default| -> Result<f32> {
        Ok(match attributes.get::<f32>(name)? {
            Some(subframes) => (subframes / subframes_per_frame(mesh)).clamp(0.0, mesh.last_frame()),
            None => default,
        })
    };
    let start = frame("StartFrame", 0.0)?;
    let end = frame("EndFrame", mesh.last_frame())?;
    // Irrlicht's skeletons loop a frame short of their last key, and scenes were timed by that.
    let loops_short = is_looping && matches!(&*format_of(mesh), "b3d" | "x" | "ms3d");
    Ok(Motion::frames(start, if loops_short { end.min(mesh.last_frame() - 1.0) } else { end }))
}

/// The clip, frame range or rest pose in the `ml:` attributes, if there is one.
pub(crate) fn extension_motion(attributes: &Attributes) -> Result<Option<Motion<'_>>> {
    let numbered = attributes.get::<f64>("ml:ClipNumber")?.map(|number| Motion::clip_at(number as usize));
    let range = attributes.get("ml:FirstFrame")?.zip(attributes.get("ml:LastFrame")?);
    let rest = if attributes.get_or("ml:AtRest", false)? { Some(Motion::rest()) } else { None };
    let clip = attributes.text("ml:Clip").map(Motion::clip).or(numbered);
    Ok(clip.or(range.map(|(first, last)| Motion::frames(first, last))).or(rest))
}

/// How many of Irrlicht's frame numbers make one frame of `mesh`. Irrlicht counts an MD2's frames in quarters.
pub(crate) fn subframes_per_frame(mesh: &Mesh) -> f32 {
    if format_of(mesh) == "md2" { 4.0 } else { 1.0 }
}

fn format_of(mesh: &Mesh) -> String {
    mesh.file().map(extension_of).unwrap_or_default()
}

fn sphere(context: &LoadContext<'_>, attributes: &Attributes) -> Result<SphereNode> {
    let count = |name| attributes.first_of(&[name, "PolyCount"], 16).map(|count: i32| count.max(2).unsigned_abs());
    let columns = count("PolyCountX")?;
    let rows = count("PolyCountY")?;
    let radius: f32 = attributes.get_or("Radius", 5.0)?;
    shapes::charge_sphere(&context.budget, radius, columns, rows)?;
    Ok(context.scene().add_sphere_with_detail(radius, columns, rows))
}

fn camera(context: &LoadContext<'_>, attributes: &Attributes) -> Result<CameraNode> {
    let scene = context.scene();
    let Camera { target, up, near, far, .. } = Camera::default();
    let active = scene.active_camera();
    let camera = scene.add_camera([0.0; 3], attributes.get_or("Target", target)?);
    camera.set_up_vector(attributes.get_or("UpVector", up)?);
    camera.set_near_and_far(attributes.get_or("ZNear", near)?, attributes.get_or("ZFar", far)?);
    let is_fixed = !attributes.get_or("ml:FollowsViewport", false)?;
    camera.set_aspect_ratio(attributes.get::<f32>("Aspect")?.filter(|&aspect| is_fixed && aspect > 0.0));
    if !is_fixed {
        attributes.leave_unused("Aspect");
    }
    attributes.apply("Fovy", |radians: f64| camera.set_perspective(radians.to_degrees() as f32))?;
    attributes.apply("ml:OrthographicHeight", |height| camera.set_orthographic(height))?;
    camera.set_follows_rotation(attributes.get_or("ml:FollowsRotation", false)?);
    attributes.apply("ml:TargetDistance", |distance: f32| camera.set(|camera| camera.target_distance = distance))?;
    camera.set_hdr(super::hdr::read_hdr(context, attributes)?);
    if !attributes.get_or("ml:Active", true)? {
        scene.replace_camera(active);
    }
    Ok(camera)
}

fn light(context: &LoadContext<'_>, attributes: &Attributes) -> Result<LightNode> {
    let default = LightData::default();
    let light_type = attributes.choice_or_first("LightType", &LIGHT_TYPES, |name| {
        context.warn(format!("lights of type {name:?} shine as point lights"));
    });
    let resolution = attributes.get::<f64>("ml:ShadowResolution")?;
    let distance = attributes.get("ml:ShadowDistance")?;
    let cascades = attributes.get_or::<f64>("ml:ShadowCascades", 1.0)? as u32;
    let data = LightData {
        light_type: light_type.unwrap_or_default(),
        diffuse: attributes.get_or("DiffuseColor", default.diffuse)?,
        specular: attributes.get_or("SpecularColor", default.specular)?,
        ambient: attributes.get_or("AmbientColor", default.ambient)?,
        attenuation: attributes.get_or::<Vec3>("Attenuation", default.attenuation)?,
        intensity: attributes.get_or("ml:Intensity", default.intensity)?,
        range: attributes.get("ml:Range")?,
        inner_cone: attributes.get("ml:InnerCone")?,
        outer_cone: attributes.get_or("OuterCone", default.outer_cone)?,
        falloff: attributes.get_or("Falloff", default.falloff)?,
        shadows: resolution.map(|resolution| Shadows { resolution: resolution as u32, distance, cascades }),
    };
    let light = context.scene().add_light(vec3(0.0, 0.0, 0.0), Color::WHITE, 100.0);
    light.edit_light_data(|light_data| *light_data = data);
    Ok(light)
}

fn billboard(scene: &SceneManager, attributes: &Attributes) -> Result<BillboardNode> {
    let width = attributes.get_or("Width", 10.0)?;
    let billboard = scene.add_billboard([width, attributes.get_or("Height", 10.0)?]);
    billboard.set_top_width(attributes.get_or("TopEdgeWidth", width)?);
    billboard
        .set_gradient(attributes.get_or("Shade_Top", Color::WHITE)?, attributes.get_or("Shade_Down", Color::WHITE)?);
    Ok(billboard)
}
