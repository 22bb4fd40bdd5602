//! How a scene becomes a frame: a visible set for each view, and lights and layers that any kind can declare.

use marshlight::scene::LayerSettings;

use crate::support::*;

/// Logs each `render` call as whether it was for a shadow map.
#[derive(Clone)]
struct Probe(Log<bool>);

impl ISceneNode for Probe {
    fn bounds(&self) -> Option<Aabb> {
        Some(Aabb::new([-1.0; 3], [1.0; 3]))
    }

    fn render(&self, _: &SceneNode, context: &mut DrawContext<'_>) {
        self.0.push(context.is_for_shadows());
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

/// A light that the trait declares. It has bounds, and its `render` logs any call.
#[derive(Clone)]
struct Lamp {
    light: Option<LightData>,
    render_calls: Log<()>,
}

impl ISceneNode for Lamp {
    fn as_light(&self) -> Option<LightData> {
        self.light
    }

    fn bounds(&self) -> Option<Aabb> {
        Some(Aabb::new([-1.0; 3], [1.0; 3]))
    }

    fn render(&self, _: &SceneNode, _: &mut DrawContext<'_>) {
        self.render_calls.push(());
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

/// A light that is added from `render`.
#[derive(Clone)]
struct RenderedLamp(LightData);

impl ISceneNode for RenderedLamp {
    fn render(&self, _: &SceneNode, context: &mut DrawContext<'_>) {
        context.add_light(self.0);
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

#[derive(Clone)]
struct CustomLayer(Option<LayerSettings>);

impl ISceneNode for CustomLayer {
    fn as_layer(&self) -> Option<LayerSettings> {
        self.0.clone()
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        map.remap(&mut self.0);
    }
}

/// A wall, and a built-in sun whose light a square outside the camera's view keeps from the wall's centre.
fn add_shadowed_wall(scene: &SceneManager) -> LightNode {
    add_square(scene, 64.0, 0.0, Material::lit());
    add_square(scene, 10.0, 0.0, Material::lit().with_culling(Culling::Front)).set_position([-45.0, 0.0, -45.0]);
    let sun = scene.add_directional_light([1.0, 0.0, 1.0], Color::WHITE);
    sun.edit_light_data(|light| light.shadows = Some(Shadows::default().with_resolution(128)));
    sun
}

#[test]
fn a_shadow_view_has_its_own_visible_set_and_leaves_the_cameras_stats_alone() {
    let (device, scene) = gl_device();
    let sun = add_shadowed_wall(&scene);
    let in_view = Log::new();
    let out_of_view = Log::new();
    scene.add_node(Probe(in_view.clone())).set_position([10.0, 10.0, -5.0]);
    scene.add_node(Probe(out_of_view.clone())).set_position([-50.0, 0.0, -50.0]);

    screenshot(&device);
    assert_eq!(in_view.take(), [false, true]);
    assert_eq!(out_of_view.take(), [true]);
    // The camera, the sun, the wall and one probe.
    assert_eq!(scene.stats().nodes_in_view, 4);
    // The wall for the camera, and both squares for the sun.
    assert_eq!(device.video_driver().frame_stats().triangles, 2 + 4);

    sun.set_casts_shadows(false);
    screenshot(&device);
    assert_eq!(in_view.take(), [false]);
    assert!(out_of_view.take().is_empty());
    assert_eq!(scene.stats().nodes_in_view, 4);
    assert_eq!(device.video_driver().frame_stats().triangles, 2);
}

#[test]
fn a_custom_light_kind_shines_and_casts_shadows_with_no_render_call() -> Result<()> {
    let (device, scene) = gl_device();
    let sun = add_shadowed_wall(&scene);
    let expected = screenshot(&device);
    assert_color(color_at(&device, 0, 0), [0; 3]);
    assert_color(color_at(&device, 20, 20), [180; 3]);

    // Hidden, so that the lamp is the only light. Its bounds are out of the camera's view, and inside the scene's.
    sun.set_visible(false);
    let render_calls = Log::new();
    let lamp = scene.add_node(Lamp { light: Some(sun.light_data()), render_calls: render_calls.clone() });
    lamp.set_rotation(sun.rotation());
    lamp.set_position([-42.0, 20.0, -20.0]);
    assert!(screenshot(&device) == expected);

    render_calls.take();
    lamp.with_mut(|lamp| lamp.light.as_mut().unwrap().shadows = None)?;
    assert_color(color_at(&device, 0, 0), [180; 3]);
    assert!(render_calls.take().is_empty());
    Ok(())
}

#[test]
fn a_declared_light_follows_its_node_through_copying_hiding_and_removal() -> Result<()> {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 0.0, Material::lit());
    let mut light = LightData::default();
    light.light_type = LightType::Directional;
    light.diffuse = Color::rgb(0.2, 0.2, 0.2);
    let lamp = scene.add_node(Lamp { light: Some(light), render_calls: Log::new() });
    assert_color(color_at(&device, 0, 0), [51; 3]);

    let copy = lamp.duplicate()?;
    assert_color(color_at(&device, 0, 0), [102; 3]);
    lamp.with_mut(|lamp| lamp.light = None)?;
    assert_color(color_at(&device, 0, 0), [51; 3]);
    scene.add_node(CustomLayer(Some(LayerSettings::overlay()))).add_child(&copy)?;
    assert_color(color_at(&device, 0, 0), [0; 3]);
    scene.root().add_child(&copy)?;
    assert_color(color_at(&device, 0, 0), [51; 3]);

    // The next node takes over the slot of the copy, and must not take over its light.
    copy.remove();
    drop(copy);
    scene.add_empty();
    assert_color(color_at(&device, 0, 0), [0; 3]);
    Ok(())
}

#[test]
fn a_light_that_render_adds_casts_the_same_shadow_as_a_declared_one() {
    let (device, scene) = gl_device();
    let sun = add_shadowed_wall(&scene);
    let expected = screenshot(&device);
    sun.set_visible(false);
    assert!(screenshot(&device) != expected);
    scene.add_node(RenderedLamp(sun.light_data())).set_rotation(sun.rotation());
    assert!(screenshot(&device) == expected);
}

#[test]
fn a_custom_kind_is_a_layer_for_as_long_as_it_says_so() -> Result<()> {
    let (device, scene) = gl_device();
    let overlay = LayerSettings::overlay().with_design_resolution([32.0, 32.0], FitPolicy::ExactFit);
    let layer = scene.add_node(CustomLayer(Some(overlay)));
    let cube = layer.add_cube(4.0);
    cube.set_material(unlit(Color::RED));
    cube.set_position([8.0, 8.0]);

    // A point is two pixels, from the bottom left corner.
    assert_color(color_at(&device, -16, -16), [255, 0, 0]);
    assert_color(color_at(&device, 8, 8), [0; 3]);
    assert_eq!(layer.content_size(), vec2(32.0, 32.0));
    assert_eq!(cube.node_to_window([0.0, 0.0]), Some(vec2(16.0, 48.0)));
    assert!(layer.is_layer() && cube.enclosing_layer().is_some_and(|found| found == layer));
    assert!(cube.sprite_layer().is_none());

    layer.with_mut(|layer| layer.0 = None)?;
    assert_color(color_at(&device, -16, -16), [0; 3]);
    assert_color(color_at(&device, 8, 8), [255, 0, 0]);
    assert!(!layer.is_layer() && cube.enclosing_layer().is_none());
    Ok(())
}

#[test]
fn a_custom_layer_is_seen_through_its_cameras_and_its_duplicate_through_their_copies() -> Result<()> {
    let (_device, scene) = null_device();
    let layer = scene.add_node(CustomLayer(None));
    let [eye, hero] = [(); 2].map(|()| layer.add_empty());
    let mut camera = marshlight::scene::LayerCamera::new(&eye);
    camera.zoom = 2.0;
    camera.culling_mask = 1;
    layer.with_mut(|layer| layer.0 = Some(LayerSettings::overlay().with_cameras(&[camera])))?;
    let window_x = |node: &SceneNode| node.node_to_window([0.0, 0.0]).map(|pixel| pixel.x.round());
    let center = window_x(&hero).unwrap();

    let copies = layer.duplicate()?.children();
    copies[0].set_position([5.0, 0.0]);
    assert_eq!([window_x(&hero), window_x(&copies[1])], [Some(center), Some(center - 10.0)]);
    hero.set_camera_group(1);
    assert_eq!(window_x(&hero), None);
    Ok(())
}

#[test]
fn a_skys_shader_callback_may_edit_the_scene_before_the_mesh_nodes_are_drawn() -> Result<()> {
    let (device, scene) = gl_device();
    let source = ShaderSource::new("sky.frag", "out vec4 pixel; void main() { pixel = vec4(0.0, 0.0, 1.0, 1.0); }");
    let shader = scene.video_driver().add_shader(None, source)?;
    let sky = scene.add_sky_dome(&texture_of(&scene, "sky", Color::WHITE));
    sky.edit_materials(|materials| materials[0].shader = Some(shader.grab()));
    let square = add_square(&scene, 8.0, 0.0, unlit(Color::RED));
    square.set_position([16.0, 0.0]);

    let doomed = square.downgrade();
    drop(square);
    shader.on_draw(move |_, _| {
        if let Some(square) = doomed.upgrade() {
            square.remove();
        }
        Ok(())
    });
    // The frame was extracted before the callback ran, so the edit shows in the next one.
    assert_color(color_at(&device, 16, 0), [255, 0, 0]);
    assert_color(color_at(&device, 16, 0), [0, 0, 255]);
    Ok(())
}
