//! The table of animatable properties.

use marshlight::scene::PropertyValue;

use crate::support::skinned_flag::add_flag;
use crate::support::*;

fn names_of(node: &SceneNode) -> Vec<String> {
    node.animatable_properties().iter().map(|property| property.name().to_owned()).collect()
}

#[test]
fn each_built_in_property_is_found_by_name_and_reads_back_what_was_written() -> Result<()> {
    let (_device, scene) = null_device();
    let texture = texture_of(&scene, "red", Color::RED);
    for built_in in Property::built_in() {
        let flat_camera = scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
        flat_camera.set_orthographic(10.0);
        flat_camera.set_aspect_ratio(2.0);
        flat_camera.set_hdr(Hdr::default().with_bloom(Bloom::default()));
        let with_map = |material: Material, &kind| material.with_map(kind, &texture);
        let fully_mapped = MapKind::ALL.iter().fold(Material::pbr(0.0, 0.5), with_map);
        let nodes: [SceneNode; 7] = [
            add_flag(&scene).into(),
            scene.add_light([0.0; 3], Color::WHITE, 10.0).into(),
            scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]).into(),
            flat_camera.into(),
            scene.add_environment_sky().into(),
            scene.root().clone(),
            scene.add_mesh(&Mesh::cube(1.0).with_material(fully_mapped)).into(),
        ];
        let property = Property::from_name(built_in.name())?;
        let node = nodes
            .iter()
            .find(|node| property.get(node).is_some())
            .unwrap_or_else(|| panic!("no node has {property:?}"));
        let value: PropertyValue = match property.get(node).unwrap() {
            PropertyValue::Bool(_) => false.into(),
            PropertyValue::Number(_) if matches!(property.name(), "opacity" | "sky.blur") => 0.5.into(),
            PropertyValue::Number(_) => 4.0.into(),
            PropertyValue::Vec2(_) => vec2(2.0, 3.0).into(),
            PropertyValue::Vec3(_) => vec3(2.0, 3.0, 4.0).into(),
            PropertyValue::Quat(_) => Quat::from_angle_x(Deg(30.0)).into(),
            PropertyValue::Color(_) => Color::rgb(0.25, 0.5, 0.75).into(),
            PropertyValue::TextureMatrix(_) => TextureMatrix::new([1.0, 2.0], 0.0, [3.0, 4.0]).into(),
            _ => Some(texture.grab()).into(),
        };
        assert!(property.set(node, value.clone()), "{property:?}");
        let read = property.get(node).unwrap();
        let is_near = read.numbers().iter().zip(value.numbers()).all(|(read, written)| (read - written).abs() < 1e-5);
        assert!(if read.numbers().is_empty() { read == value } else { is_near }, "{property:?} is {read:?}");
    }
    Ok(())
}

#[test]
fn the_scenes_light_is_animated_on_its_root() -> Result<()> {
    let (device, scene) = null_device();
    assert_eq!(Property::ENVIRONMENT_INTENSITY.get(&scene.add_empty()), None);
    scene.root().add_animator(Action::tween_to(1000, Property::ENVIRONMENT_INTENSITY, 3.0));
    for time_ms in [0, 500] {
        device.timer().set_time_ms(time_ms);
        scene.animate()?;
    }
    assert_eq!(scene.environment_intensity(), 2.0);
    Ok(())
}

#[test]
fn a_node_lists_only_what_it_has() {
    let (_device, scene) = null_device();
    let has = |node: &SceneNode, name: &str| names_of(node).iter().any(|listed| listed == name);
    let camera = scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
    assert!(has(&camera, "position") && has(&camera, "camera.fov"));
    assert!(!has(&camera, "camera.height") && !has(&camera, "light.diffuse") && !has(&camera, "orientation"));
    assert!(!Property::LIGHT_COLOR.set(&camera, Color::RED));
    assert!(names_of(&add_flag(&scene)).iter().any(|name| name.starts_with("morph_weight")));
    let sprite = scene.root().add_sprite(&SpriteFrame::whole(&texture_of(&scene, "red", Color::RED)));
    assert!(has(&sprite, "sprite.fill"));
}

#[test]
fn an_index_picks_one_material_and_an_axis_one_coordinate() -> Result<()> {
    let (_device, scene) = null_device();
    let triangle = [Vec3::zero(), Vec3::unit_x(), Vec3::unit_y()];
    let node = scene.add_mesh(&Mesh::new([buffer_of(&[triangle]), buffer_of(&[triangle])]));
    Property::TEXTURE_OFFSET.set(&node, vec2(1.0, 2.0));
    assert!(node.animatable_property("material.texture_offset[1].y")?.set(&node, 5.0.into()));
    let offsets: Vec<_> = node.materials().iter().map(|material| material.texture_matrix.columns()[2]).collect();
    assert_eq!(offsets, [vec2(1.0, 2.0), vec2(1.0, 5.0)]);
    assert!(names_of(&node).contains(&"material.texture[1]".to_owned()));
    assert!(!Property::MATERIAL_COLOR.at(2).set(&node, Color::RED));
    Ok(())
}

#[test]
fn wrong_names_and_wrong_types_are_refused() -> Result<()> {
    let node = SceneNode::new();
    for name in [
        "",
        "positon",
        "position.w",
        "position[0]",
        "skew.z",
        "tint.x",
        "material.color[9]",
        "material.color[",
        "camera.fov",
    ] {
        let error = node.animatable_property(name).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert!(error.cause().contains("there are position, rotation"), "{error}");
    }
    assert!(!Property::from_name("position")?.set(&node, 1.0.into()));
    assert_eq!(node.position(), Vec3::zero());
    Ok(())
}

#[test]
fn a_custom_property_is_tweened_listed_and_copied() -> Result<()> {
    #[derive(Clone)]
    struct Heat(f32);
    impl IComponent for Heat {}
    let heat = Property::custom(
        "heat",
        |node| node.with_component(|heat: &Heat| heat.0).ok(),
        |node, value| _ = node.with_component_mut(|heat: &mut Heat| heat.0 = value),
    );
    let (_device, scene) = null_device();
    let stove = scene.add_empty();
    stove.insert_component(Heat(20.0));
    stove.add_animatable_property(&heat);
    stove.add_animatable_property(&heat);
    assert_eq!(names_of(&stove).iter().filter(|name| *name == "heat").count(), 1);

    stove.add_animator(Action::tween_to(400, heat, 100.0));
    animate_at(&scene, 100);
    let copy = stove.duplicate()?;
    assert_eq!(copy.animatable_property("heat")?.get(&copy), Some(PropertyValue::Number(40.0)));
    Ok(())
}

#[test]
fn reading_one_material_allocates_nothing() {
    let (_device, scene) = null_device();
    let node = scene.add_cube(1.0);
    let [first, missing] = [0, node.materials().len()].map(|index| Property::MATERIAL_SHININESS.at(index));
    first.set(&node, 7.0);
    let read = || assert_eq!((first.get(&node), missing.get(&node)), (Some(7.0), None));
    assert_eq!(allocation_counter::measure(read).count_total, 0);
}
