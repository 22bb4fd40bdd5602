//! The built-in node types of an `.irr` file.

use super::{Attributes, LoadContext};
use crate::animators::{FpsCamera, OrbitCamera};
use crate::base::{Color, Handle, Result, Vec3, vec3};
use crate::io::extension_of;
use crate::mesh::Mesh;
use crate::nodes::{AnimatedMeshNode, BillboardNode, CameraNode, LightNode, Motion, SphereNode};
use crate::scene::{Camera, SceneManager, SceneNode};
use crate::video::{LightData, LightType};

/// Irrlicht's default for the camera that is walked with the keys.
pub(super) const FPS_UNITS_PER_SECOND: f32 = 500.0;

/// `type_name` is in lower case. `None` for one that is not built in.
pub(super) fn create(context: &LoadContext<'_>, type_name: &str, attributes: &Attributes) -> Result<Option<SceneNode>> {
    let scene = context.scene();
    Ok(Some(match type_name {
        "empty" | "dummytransformation" => scene.add_empty(),
        "cube" => scene.add_cube(attributes.get_or("Size", 10.0)?).into(),
        "sphere" => sphere(context, attributes)?.into(),
        "mesh" => scene.add_mesh(&mesh(context, attributes)?).into(),
        "octree" | "octtree" => scene.add_octree(&mesh(context, attributes)?).into(),
        "animatedmesh" => animated_mesh(context, attributes)?.into(),
        "camera" | "camerafps" | "cameramaya" => {
            let camera = camera(scene, attributes)?;
            match type_name {
                "camerafps" => camera.add_animator(FpsCamera::new(FPS_UNITS_PER_SECOND)),
                "cameramaya" => camera.add_animator(OrbitCamera::new()),
                _ => {}
            }
            camera.into()
        }
        "light" => light(context, attributes)?.into(),
        "billboard" => billboard(scene, attributes)?.into(),
        _ => return Ok(None),
    }))
}

fn mesh(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Handle<Mesh>> {
    attributes.text("Mesh").filter(|path| !path.is_empty()).map_or_else(|| Ok(Mesh::new([])), |path| context.mesh(path))
}

fn animated_mesh(context: &LoadContext<'_>, attributes: &Attributes) -> Result<AnimatedMeshNode> {
    let mesh = mesh(context, attributes)?;
    let (node, steps) = (context.scene().add_animated_mesh(&mesh), steps_a_frame(&mesh));
    let frame = |name, default| {
        attributes.get::<f32>(name).map(|it| it.map_or(default, |it| (it / steps).clamp(0.0, mesh.last_frame())))
    };
    // Despite its name this is frames a millisecond.
    attributes
        .get::<f32>("FramesPerSecond")?
        .inspect(|rate| node.set_speed(rate * 1000.0 / steps / mesh.frames_per_second()));
    let (start, end) = (frame("StartFrame", 0.0)?, frame("EndFrame", mesh.last_frame())?);
    // Irrlicht's skeletons loop a frame short of their last key, and scenes were timed by that.
    let is_skeleton = matches!(&*extension_of(mesh.debug_name().as_ref()), "b3d" | "x" | "ms3d");
    let looping = Motion::frames(start, if is_skeleton { end.min(mesh.last_frame() - 1.0) } else { end });
    node.play(if attributes.get_or("Looping", true)? { looping } else { Motion::frames(start, end).once() })
        .map(|()| node)
}

/// Irrlicht counts an MD2's frames in quarters.
fn steps_a_frame(mesh: &Handle<Mesh>) -> f32 {
    if extension_of(mesh.debug_name().as_ref()) == "md2" { 4.0 } else { 1.0 }
}

fn sphere(context: &LoadContext<'_>, attributes: &Attributes) -> Result<SphereNode> {
    let count = |name| attributes.first_of(&[name, "PolyCount"], 16).map(|count: i32| count.max(2).unsigned_abs());
    let (columns, rows) = (count("PolyCountX")?, count("PolyCountY")?);
    let radius: f32 = attributes.get_or("Radius", 5.0)?;
    context.admit_shape([radius.to_bits(), columns, rows], 2 * u64::from(columns) * u64::from(rows))?;
    Ok(context.scene().add_sphere_with_detail(radius, columns, rows))
}

fn camera(scene: &SceneManager, attributes: &Attributes) -> Result<CameraNode> {
    let Camera { target, up, near, far, .. } = Camera::default();
    let camera = scene.add_camera([0.0; 3], attributes.get_or("Target", target)?);
    camera.set_up_vector(attributes.get_or("UpVector", up)?);
    camera.set_near_and_far(attributes.get_or("ZNear", near)?, attributes.get_or("ZFar", far)?);
    camera.set_aspect_ratio(attributes.get::<f32>("Aspect")?.filter(|&aspect| aspect > 0.0));
    if let Some(radians) = attributes.get::<f32>("Fovy")? {
        camera.set_perspective(radians.to_degrees());
    }
    Ok(camera)
}

fn light(context: &LoadContext<'_>, attributes: &Attributes) -> Result<LightNode> {
    let types = [("Point", LightType::Point), ("Spot", LightType::Spot), ("Directional", LightType::Directional)];
    let (default, light_type) = (LightData::default(), attributes.choice("LightType", &types));
    if let Some(name) = attributes.text("LightType").filter(|_| light_type.is_none()) {
        context.warn(format!("lights of type {name:?} shine as point lights"));
    }
    let data = LightData {
        light_type: light_type.unwrap_or_default(),
        diffuse: attributes.get_or("DiffuseColor", default.diffuse)?,
        specular: attributes.get_or("SpecularColor", default.specular)?,
        ambient: attributes.get_or("AmbientColor", default.ambient)?,
        attenuation: attributes.get_or::<Vec3>("Attenuation", default.attenuation)?,
        outer_cone: attributes.get_or("OuterCone", default.outer_cone)?,
        falloff: attributes.get_or("Falloff", default.falloff)?,
    };
    let light = context.scene().add_light(vec3(0.0, 0.0, 0.0), Color::WHITE, 100.0);
    light.edit_light_data(|own| *own = data);
    Ok(light)
}

fn billboard(scene: &SceneManager, attributes: &Attributes) -> Result<BillboardNode> {
    let width = attributes.get_or("Width", 10.0)?;
    let billboard = scene.add_billboard([width, attributes.get_or("Height", 10.0)?]);
    billboard.set_top_width(attributes.get_or("TopEdgeWidth", width)?);
    billboard.set_shades(attributes.get_or("Shade_Top", Color::WHITE)?, attributes.get_or("Shade_Down", Color::WHITE)?);
    Ok(billboard)
}
