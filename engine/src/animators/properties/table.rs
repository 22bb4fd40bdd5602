//! The table of built-in animatable properties, which serves tweens, keyframes, Creator's clips and the test kit.
//!
//! To add a property, give it a row. A *stored* property is a value of its own. A *derived* property is another view
//! of stored ones, and is left out where a node's properties are listed.

use super::accessors::{
    TextureTransform, edit_material, edit_pbr, field_of_view, light_data, material, orthographic_height, read_pbr,
    scene_of_root, set_map_matrix, set_texture_offset,
};
use crate::base::{Color, Handle, Quat, Vec2, Vec3};
use crate::nodes::{AnimatedMesh, CameraNode, DeformedMesh, EnvironmentSky, EnvironmentSkyNode, Light, LightNode};
use crate::scene::{Camera, Property, SceneManager, SceneNode};
use crate::video::{LightData, MapKind, Material, Pbr, Texture, TextureMatrix};

/// Makes a row's property from its getter and its setter. The first word says what those two take.
macro_rules! property {
    (node, $name:literal, $type:ty, $get:expr, $set:expr) => {{
        const GET: fn(&SceneNode) -> $type = $get;
        const SET: fn(&SceneNode, $type) = $set;
        Property::constant(
            $name,
            false,
            |node, _| Some(GET(node)),
            |node, _, value| {
                SET(node, value);
                true
            },
        )
    }};
    (material, $name:literal, $type:ty, $get:expr, $set:expr) => {{
        const GET: fn(Material) -> $type = $get;
        const SET: fn(&mut Material, $type) = $set;
        Property::constant(
            $name,
            true,
            |node, index| material(node, index).map(GET),
            |node, index, value| edit_material(node, index, |material| SET(material, Clone::clone(&value))),
        )
    }};
    (pbr, $name:literal, $type:ty, $get:expr, $set:expr) => {{
        const GET: fn(&Pbr) -> $type = $get;
        const SET: fn(&mut Pbr, $type) = $set;
        Property::constant(
            $name,
            true,
            |node, index| read_pbr(node, index, |pbr| Some(GET(pbr))),
            |node, index, value| {
                edit_pbr(node, index, |pbr| {
                    SET(pbr, value);
                    true
                })
            },
        )
    }};
    (light, $name:literal, $type:ty, $get:expr, $set:expr) => {{
        const GET: fn(LightData) -> $type = $get;
        const SET: fn(&LightNode, $type) = $set;
        Property::constant(
            $name,
            false,
            |node, _| light_data(node).map(GET),
            |node, _, value| {
                let Some(light) = node.downcast::<Light>() else { return false };
                SET(&light, value);
                true
            },
        )
    }};
    (camera, $name:literal, $type:ty, $get:expr, $set:expr) => {{
        const GET: fn(&CameraNode) -> Option<$type> = $get;
        const SET: fn(&CameraNode, $type) = $set;
        Property::constant(
            $name,
            false,
            |node, _| GET(&node.downcast::<Camera>()?),
            |node, _, value| {
                let Some(camera) = node.downcast::<Camera>().filter(|camera| GET(camera).is_some()) else {
                    return false;
                };
                SET(&camera, value);
                true
            },
        )
    }};
    (scene, $name:literal, $type:ty, $get:expr, $set:expr) => {{
        const GET: fn(&SceneManager) -> $type = $get;
        const SET: fn(&SceneManager, $type) = $set;
        Property::constant(
            $name,
            false,
            |node, _| scene_of_root(node).map(|scene| GET(&scene)),
            |node, _, value| {
                let Some(scene) = scene_of_root(node) else { return false };
                SET(&scene, value);
                true
            },
        )
    }};
    (sky, $name:literal, $type:ty, $get:expr, $set:expr) => {{
        const GET: fn(&EnvironmentSkyNode) -> $type = $get;
        const SET: fn(&EnvironmentSkyNode, $type) = $set;
        Property::constant(
            $name,
            false,
            |node, _| Some(GET(&node.downcast::<EnvironmentSky>()?)),
            |node, _, value| {
                let Some(sky) = node.downcast::<EnvironmentSky>() else { return false };
                SET(&sky, value);
                true
            },
        )
    }};
    (indexed, $name:literal, $type:ty, $get:expr, $set:expr) => {
        Property::constant($name, true, $get, $set)
    };
}

/// Defines a constant for each row, and a function that lists the rows.
macro_rules! table {
    ($list:ident: $($(#[$doc:meta])* $constant:ident: $type:ty = $owner:ident($name:literal, $get:expr, $set:expr);)*) => {
        $(impl Property<$type> {
            $(#[$doc])*
            #[doc = concat!("\n\nThe property's name is `", $name, "`.")]
            pub const $constant: Self = property!($owner, $name, $type, $get, $set);
        })*

        pub(super) fn $list() -> Vec<Property> {
            vec![$(Property::$constant.untyped()),*]
        }
    };
}

/// Defines a constant for the matrix of each kind of map, and a function that lists them.
macro_rules! map_matrices {
    ($($constant:ident = $kind:ident($name:literal);)*) => {
        table! { map_matrices: $(
            #[doc = concat!("The matrix of the map [`MapKind::", stringify!($kind), "`].")]
            $constant: TextureMatrix = indexed(
                $name,
                |node, index| read_pbr(node, index, |pbr| Some(pbr.map(MapKind::$kind)?.matrix)),
                |node, index, matrix| edit_pbr(node, index, |pbr| set_map_matrix(pbr, MapKind::$kind, matrix))
            );
        )* }
    };
}

table! { stored:
    /// The position in the parent's space.
    POSITION: Vec3 = node("position", SceneNode::position, |node, position| node.set_position(position));
    /// The Euler angles in degrees. Each angle is interpolated by itself, so keys may be more than a turn apart.
    ROTATION: Vec3 = node("rotation", SceneNode::rotation, |node, degrees| node.set_rotation(degrees));
    /// The scale along the node's own axes.
    SCALE: Vec3 = node("scale", SceneNode::scale, |node, scale| node.set_scale(scale));
    /// The node's own visibility. A node that is hidden through this property keeps running its animators.
    VISIBLE: bool = node("visible", SceneNode::is_visible, SceneNode::set_visible_by_animator);
    /// The colour that multiplies all that the node draws.
    TINT: Color = node("tint", SceneNode::tint, SceneNode::set_tint);
    /// The opacity, from 0 to 1.
    OPACITY: f32 = node("opacity", SceneNode::opacity, SceneNode::set_opacity);

    /// The 2D anchor, in fractions of the content size.
    ANCHOR: Vec2 = node("anchor", SceneNode::anchor, |node, anchor| node.set_anchor(anchor));
    /// The 2D content's width and height.
    CONTENT_SIZE: Vec2 = node("content_size", SceneNode::content_size, |node, size| node.set_content_size(size));
    /// The 2D skew in degrees.
    SKEW: Vec2 = node("skew", SceneNode::skew, |node, degrees| node.set_skew(degrees));
    /// The separate rotations of the x and y axes, in degrees.
    AXIS_ANGLES: Vec2 = node("axis_angles", SceneNode::axis_angles, |node, degrees| node.set_axis_angles(degrees));
    /// The 2D paint order among siblings, rounded towards 0.
    LOCAL_Z: f32 = node("local_z", |node| node.local_z() as f32, |node, z| node.set_local_z(z as i32));
    /// The 2D paint order in the whole layer.
    GLOBAL_Z: f32 = node("global_z", SceneNode::global_z, SceneNode::set_global_z);

    /// [`Material::color`]. Each material property sets all the node's materials, unless [`at`](Self::at) picks one.
    MATERIAL_COLOR: Color = material("material.color", |m| m.color, |m, color| m.color = color);
    /// [`Material::ambient`].
    MATERIAL_AMBIENT: Color = material("material.ambient", |m| m.ambient, |m, color| m.ambient = color);
    /// [`Material::diffuse`].
    MATERIAL_DIFFUSE: Color = material("material.diffuse", |m| m.diffuse, |m, color| m.diffuse = color);
    /// [`Material::specular`].
    MATERIAL_SPECULAR: Color = material("material.specular", |m| m.specular, |m, color| m.specular = color);
    /// [`Material::emissive`].
    MATERIAL_EMISSIVE: Color = material("material.emissive", |m| m.emissive, |m, color| m.emissive = color);
    /// [`Material::shininess`].
    MATERIAL_SHININESS: f32 = material("material.shininess", |m| m.shininess, |m, exponent| m.shininess = exponent);
    /// [`Material::alpha_cutoff`].
    MATERIAL_ALPHA_CUTOFF: f32 =
        material("material.alpha_cutoff", |m| m.alpha_cutoff, |m, cutoff| m.alpha_cutoff = cutoff);
    /// [`Material::texture`].
    TEXTURE: Option<Handle<Texture>> = material("material.texture", |m| m.texture, |m, texture| m.texture = texture);
    /// [`Material::second_texture`].
    SECOND_TEXTURE: Option<Handle<Texture>> =
        material("material.second_texture", |m| m.second_texture, |m, texture| m.second_texture = texture);
    /// [`Material::texture_matrix`].
    TEXTURE_MATRIX: TextureMatrix =
        material("material.texture_matrix", |m| m.texture_matrix, |m, matrix| m.texture_matrix = matrix);
    /// [`Material::second_texture_matrix`].
    SECOND_TEXTURE_MATRIX: TextureMatrix = material(
        "material.second_texture_matrix", |m| m.second_texture_matrix, |m, matrix| m.second_texture_matrix = matrix
    );

    /// [`LightData::diffuse`].
    LIGHT_DIFFUSE: Color =
        light("light.diffuse", |data| data.diffuse, |light, color| light.edit_light_data(|data| data.diffuse = color));
    /// [`LightData::specular`].
    LIGHT_SPECULAR: Color = light(
        "light.specular", |data| data.specular, |light, color| light.edit_light_data(|data| data.specular = color)
    );
    /// [`LightData::ambient`].
    LIGHT_AMBIENT: Color =
        light("light.ambient", |data| data.ambient, |light, color| light.edit_light_data(|data| data.ambient = color));
    /// [`LightData::attenuation`].
    LIGHT_ATTENUATION: Vec3 = light(
        "light.attenuation",
        |data| data.attenuation,
        |light, attenuation| light.edit_light_data(|data| data.attenuation = attenuation)
    );
    /// [`LightData::outer_cone`].
    LIGHT_OUTER_CONE: f32 = light(
        "light.outer_cone",
        |data| data.outer_cone,
        |light, degrees| light.edit_light_data(|data| data.outer_cone = degrees)
    );
    /// [`LightData::inner_cone`]. A hard edge reads as the outer cone's angle, and setting that angle gives one.
    LIGHT_INNER_CONE: f32 = light(
        "light.inner_cone",
        |data| data.inner_cone.unwrap_or(data.outer_cone),
        |light, degrees| light.set_inner_cone((degrees != light.light_data().outer_cone).then_some(degrees))
    );
    /// [`LightData::intensity`].
    LIGHT_INTENSITY: f32 = light("light.intensity", |data| data.intensity, LightNode::set_intensity);
    /// [`LightData::range`]. `f32::MAX` stands for no range.
    LIGHT_RANGE: f32 = light(
        "light.range",
        |data| data.range.unwrap_or(f32::MAX),
        |light, range| light.set_range((range != f32::MAX).then_some(range))
    );
    /// [`LightData::falloff`].
    LIGHT_FALLOFF: f32 =
        light("light.falloff", |data| data.falloff, |light, power| light.edit_light_data(|data| data.falloff = power));

    /// A perspective camera's vertical field of view, in degrees.
    CAMERA_FOV: f32 = camera("camera.fov", field_of_view, CameraNode::set_perspective);
    /// The height that an orthographic camera shows, in world units.
    CAMERA_HEIGHT: f32 = camera("camera.height", orthographic_height, CameraNode::set_orthographic);
    /// The distance of a camera's near clip plane.
    CAMERA_NEAR: f32 = camera(
        "camera.near",
        |camera| Some(camera.near_and_far().0),
        |camera, near| camera.set_near_and_far(near, camera.near_and_far().1)
    );
    /// The distance of a camera's far clip plane.
    CAMERA_FAR: f32 = camera(
        "camera.far",
        |camera| Some(camera.near_and_far().1),
        |camera, far| camera.set_near_and_far(camera.near_and_far().0, far)
    );
    /// The aspect ratio of a camera that has been given a fixed one.
    CAMERA_ASPECT: f32 =
        camera("camera.aspect", CameraNode::aspect_ratio, |camera, aspect| camera.set_aspect_ratio(aspect));
    /// The point in world space that a camera looks at.
    CAMERA_TARGET: Vec3 =
        camera("camera.target", |camera| Some(camera.target()), |camera, target| camera.set_target(target));
    /// The direction in world space that is up on a camera's screen.
    CAMERA_UP: Vec3 = camera("camera.up", |camera| Some(camera.up_vector()), |camera, up| camera.set_up_vector(up));
    /// The [`exposure`](crate::video::Hdr::exposure) of an HDR camera.
    CAMERA_EXPOSURE: f32 = camera(
        "camera.exposure",
        |camera| Some(camera.hdr()?.exposure),
        |camera, exposure| camera.set_hdr(camera.hdr().map(|hdr| hdr.with_exposure(exposure)))
    );
    /// The [`strength`](crate::video::Bloom::strength) of the bloom of a camera that has one.
    CAMERA_BLOOM: f32 = camera(
        "camera.bloom",
        |camera| Some(camera.hdr()?.bloom?.strength),
        |camera, strength| {
            camera.set_hdr(camera.hdr().map(|hdr| hdr.with_bloom(hdr.bloom.map(|bloom| bloom.with_strength(strength)))));
        }
    );

    /// [`SceneManager::ambient_light`]. Only a scene's root has this property, and those of the environment.
    AMBIENT_LIGHT: Color = scene("ambient_light", SceneManager::ambient_light, SceneManager::set_ambient_light);
    /// [`SceneManager::environment_intensity`], on a scene's root.
    ENVIRONMENT_INTENSITY: f32 =
        scene("environment.intensity", SceneManager::environment_intensity, SceneManager::set_environment_intensity);
    /// [`SceneManager::environment_rotation`], on a scene's root.
    ENVIRONMENT_ROTATION: Vec3 = scene(
        "environment.rotation",
        SceneManager::environment_rotation,
        |scene, degrees| scene.set_environment_rotation(degrees)
    );
    /// How blurred an [`EnvironmentSky`] is, from 0 to 1.
    SKY_BLUR: f32 = sky("sky.blur", |sky| sky.blur(), |sky, blur| sky.set_blur(blur));

    /// The weight of the first morph target of an animated mesh or a model's part, or of the one that [`at`](Self::at)
    /// picks. Setting a weight overrides the mesh's own animation of that weight.
    MORPH_WEIGHT: f32 = indexed(
        "morph_weight",
        |node, index| match node.downcast::<DeformedMesh>() {
            Some(part) => part.morph_weight(index.unwrap_or(0)),
            None => node.downcast::<AnimatedMesh>()?.morph_weight(index.unwrap_or(0)),
        },
        |node, index, weight| {
            let index = index.unwrap_or(0);
            if let Some(part) = node.downcast::<DeformedMesh>().filter(|part| part.morph_weight(index).is_some()) {
                part.set_morph_weight(index, weight);
                return true;
            }
            let Some(mesh) = node.downcast::<AnimatedMesh>().filter(|mesh| mesh.morph_weight(index).is_some()) else {
                return false;
            };
            mesh.set_morph_weight(index, weight);
            true
        }
    );
}

table! { physically_based:
    /// [`Pbr::metallic`]. Only physically based materials have the properties `PBR_*`.
    PBR_METALLIC: f32 = pbr("pbr.metallic", |p| p.metallic, |p, value| p.metallic = value);
    /// [`Pbr::roughness`].
    PBR_ROUGHNESS: f32 = pbr("pbr.roughness", |p| p.roughness, |p, value| p.roughness = value);
    /// [`Pbr::normal_scale`].
    PBR_NORMAL_SCALE: f32 = pbr("pbr.normal_scale", |p| p.normal_scale, |p, value| p.normal_scale = value);
    /// [`Pbr::occlusion_strength`].
    PBR_OCCLUSION_STRENGTH: f32 =
        pbr("pbr.occlusion_strength", |p| p.occlusion_strength, |p, value| p.occlusion_strength = value);
    /// [`Pbr::emissive_strength`].
    PBR_EMISSIVE_STRENGTH: f32 =
        pbr("pbr.emissive_strength", |p| p.emissive_strength, |p, value| p.emissive_strength = value);
    /// [`Pbr::ior`].
    PBR_IOR: f32 = pbr("pbr.ior", |p| p.ior, |p, value| p.ior = value);
    /// [`Pbr::specular`].
    PBR_SPECULAR: f32 = pbr("pbr.specular", |p| p.specular, |p, value| p.specular = value);
    /// [`Pbr::specular_color`].
    PBR_SPECULAR_COLOR: Color = pbr("pbr.specular_color", |p| p.specular_color, |p, value| p.specular_color = value);
    /// [`Pbr::clearcoat`].
    PBR_CLEARCOAT: f32 = pbr("pbr.clearcoat", |p| p.clearcoat, |p, value| p.clearcoat = value);
    /// [`Pbr::clearcoat_roughness`].
    PBR_CLEARCOAT_ROUGHNESS: f32 =
        pbr("pbr.clearcoat_roughness", |p| p.clearcoat_roughness, |p, value| p.clearcoat_roughness = value);
    /// [`Pbr::clearcoat_normal_scale`].
    PBR_CLEARCOAT_NORMAL_SCALE: f32 =
        pbr("pbr.clearcoat_normal_scale", |p| p.clearcoat_normal_scale, |p, value| p.clearcoat_normal_scale = value);
    /// [`Pbr::sheen_color`].
    PBR_SHEEN_COLOR: Color = pbr("pbr.sheen_color", |p| p.sheen_color, |p, value| p.sheen_color = value);
    /// [`Pbr::sheen_roughness`].
    PBR_SHEEN_ROUGHNESS: f32 = pbr("pbr.sheen_roughness", |p| p.sheen_roughness, |p, value| p.sheen_roughness = value);
    /// [`Pbr::anisotropy`].
    PBR_ANISOTROPY: f32 = pbr("pbr.anisotropy", |p| p.anisotropy, |p, value| p.anisotropy = value);
    /// [`Pbr::anisotropy_degrees`].
    PBR_ANISOTROPY_DEGREES: f32 =
        pbr("pbr.anisotropy_degrees", |p| p.anisotropy_degrees, |p, value| p.anisotropy_degrees = value);
    /// [`Pbr::iridescence`].
    PBR_IRIDESCENCE: f32 = pbr("pbr.iridescence", |p| p.iridescence, |p, value| p.iridescence = value);
    /// [`Pbr::iridescence_ior`].
    PBR_IRIDESCENCE_IOR: f32 = pbr("pbr.iridescence_ior", |p| p.iridescence_ior, |p, value| p.iridescence_ior = value);
    /// [`Pbr::iridescence_min_nm`].
    PBR_IRIDESCENCE_MIN_NM: f32 =
        pbr("pbr.iridescence_min_nm", |p| p.iridescence_min_nm, |p, value| p.iridescence_min_nm = value);
    /// [`Pbr::iridescence_max_nm`].
    PBR_IRIDESCENCE_MAX_NM: f32 =
        pbr("pbr.iridescence_max_nm", |p| p.iridescence_max_nm, |p, value| p.iridescence_max_nm = value);
    /// [`Pbr::transmission`].
    PBR_TRANSMISSION: f32 = pbr("pbr.transmission", |p| p.transmission, |p, value| p.transmission = value);
    /// [`Pbr::thickness`].
    PBR_THICKNESS: f32 = pbr("pbr.thickness", |p| p.thickness, |p, value| p.thickness = value);
    /// [`Pbr::attenuation_color`].
    PBR_ATTENUATION_COLOR: Color =
        pbr("pbr.attenuation_color", |p| p.attenuation_color, |p, value| p.attenuation_color = value);
    /// [`Pbr::attenuation_distance`].
    PBR_ATTENUATION_DISTANCE: f32 =
        pbr("pbr.attenuation_distance", |p| p.attenuation_distance, |p, value| p.attenuation_distance = value);
}

map_matrices! {
    PBR_NORMAL_MATRIX = Normal("pbr.normal_matrix");
    PBR_METALLIC_ROUGHNESS_MATRIX = MetallicRoughness("pbr.metallic_roughness_matrix");
    PBR_EMISSIVE_MATRIX = Emissive("pbr.emissive_matrix");
    PBR_OCCLUSION_MATRIX = Occlusion("pbr.occlusion_matrix");
    PBR_TRANSMISSION_MATRIX = Transmission("pbr.transmission_matrix");
    PBR_THICKNESS_MATRIX = Thickness("pbr.thickness_matrix");
    PBR_CLEARCOAT_MATRIX = Clearcoat("pbr.clearcoat_matrix");
    PBR_CLEARCOAT_ROUGHNESS_MATRIX = ClearcoatRoughness("pbr.clearcoat_roughness_matrix");
    PBR_CLEARCOAT_NORMAL_MATRIX = ClearcoatNormal("pbr.clearcoat_normal_matrix");
    PBR_SHEEN_COLOR_MATRIX = SheenColor("pbr.sheen_color_matrix");
    PBR_SHEEN_ROUGHNESS_MATRIX = SheenRoughness("pbr.sheen_roughness_matrix");
    PBR_SPECULAR_MATRIX = Specular("pbr.specular_matrix");
    PBR_SPECULAR_COLOR_MATRIX = SpecularColor("pbr.specular_color_matrix");
    PBR_ANISOTROPY_MATRIX = Anisotropy("pbr.anisotropy_matrix");
    PBR_IRIDESCENCE_MATRIX = Iridescence("pbr.iridescence_matrix");
    PBR_IRIDESCENCE_THICKNESS_MATRIX = IridescenceThickness("pbr.iridescence_thickness_matrix");
}

table! { derived:
    /// The rotation as a quaternion, which is interpolated along the shorter arc.
    ORIENTATION: Quat = node("orientation", SceneNode::orientation, SceneNode::set_orientation);
    /// The 2D rotation, in degrees anticlockwise about Z.
    ANGLE: f32 = node("angle", SceneNode::angle, SceneNode::set_angle);

    /// The offset of the first texture's matrix. A growing offset scrolls the texture.
    TEXTURE_OFFSET: Vec2 = material("material.texture_offset", |m| TextureTransform::of(&m).offset, set_texture_offset);
    /// The rotation of the first texture's matrix, in degrees.
    TEXTURE_ROTATION: f32 = material(
        "material.texture_rotation",
        |m| TextureTransform::of(&m).degrees,
        |m, degrees| TextureTransform::edit(m, |transform| transform.degrees = degrees)
    );
    /// The scale of the first texture's matrix. Keep x above 0, since a mirror along u reads back as a half turn.
    TEXTURE_SCALE: Vec2 = material(
        "material.texture_scale",
        |m| TextureTransform::of(&m).scale,
        |m, scale| TextureTransform::edit(m, |transform| transform.scale = scale)
    );

    /// A light's diffuse and specular colours together.
    LIGHT_COLOR: Color = light("light.color", |data| data.diffuse, LightNode::set_color);
    /// The distance at which a light is at full strength. Setting the radius makes the attenuation linear.
    LIGHT_RADIUS: f32 = light("light.radius", |data| data.attenuation.y.recip().min(f32::MAX), LightNode::set_radius);
}
