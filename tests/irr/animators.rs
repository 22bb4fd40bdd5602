//! Keyframes, combinators, game animators and inverse kinematics move a loaded scene as they move the original.

use std::fs;

use marshlight::animators::{FootPlacement, JointLookAt, PathFacing, TwoBoneIk};
use marshlight::scene::PropertyValue;

use crate::support::*;

/// The world transform, opacity, material and joints of every node.
fn poses(scene: &SceneManager) -> Vec<String> {
    let pose = |node: &SceneNode| {
        let mut values: Vec<_> = node.animatable_properties().iter().map(|property| property.get(node)).collect();
        values.retain(|value| !matches!(value, Some(PropertyValue::Texture(_))));
        let mesh = node.downcast::<marshlight::nodes::AnimatedMesh>();
        let joints: Vec<_> = (0_usize..).map_while(|joint| mesh.as_ref()?.absolute_joint(joint)).collect();
        let has_texture = node.material().texture.is_some();
        format!("{} {values:.3?} {joints:.3?} {has_texture}", node.name())
    };
    scene.root().descendants().iter().map(pose).collect()
}

/// Saves `scene` at time 0, and checks that the loaded scene moves alike and is saved alike. Returns the file's text.
#[track_caller]
fn assert_round_trip(scene: &SceneManager) -> String {
    let folder = Folder::new();
    let (saved, warnings) = with_warnings(|| scene.save_scene(folder.path("a.irr")));
    saved.unwrap();
    assert_eq!(warnings, [""; 0]);
    let (_device, copy) = null_device();
    copy.timer().set_time_ms(0);
    copy.load_scene(folder.path("a.irr")).unwrap();
    copy.save_scene(folder.path("b.irr")).unwrap();
    let [text, second_text] = ["a.irr", "b.irr"].map(|name| fs::read_to_string(folder.path(name)).unwrap());
    assert_eq!(text, second_text);

    let at_start = poses(scene);
    for time_ms in (0..2500).step_by(130) {
        animate_at(scene, time_ms);
        animate_at(&copy, time_ms);
        assert_eq!(poses(scene), poses(&copy), "at {time_ms} ms");
    }
    assert_ne!(poses(scene), at_start);
    text
}

fn reloaded(scene: &SceneManager) -> (Handle<Device>, Handle<SceneManager>, Vec<String>) {
    let folder = Folder::new();
    let (saved, warnings) = with_warnings(|| scene.save_scene(folder.path("a.irr")));
    saved.unwrap();
    let (device, copy) = null_device();
    copy.timer().set_time_ms(0);
    copy.load_scene(folder.path("a.irr")).unwrap();
    (device, copy, warnings)
}

fn scene_at_0() -> (Handle<Device>, Handle<SceneManager>) {
    let (device, scene) = null_device();
    scene.timer().set_time_ms(0);
    (device, scene)
}

fn hold_at_x(x: f32) -> Animator {
    FlyStraight::new([x, 0.0, 0.0], [x, 0.0, 0.0], 1000).with_playback(Playback::Loop).into()
}

#[test]
fn keyframes_keep_their_values_interpolation_and_targets() {
    let (_device, scene) = scene_at_0();
    let cube = scene.add_cube(1.0);
    let child = scene.add_empty();
    child.set_name("lid & <hinge>");
    cube.add_child(&child).unwrap();
    let later = scene.add_cube(1.0);
    let mixed = Keyframes::new([
        Keyframe::step(0, vec3(0.0, 0.0, 0.0)),
        Keyframe::smooth(200, vec3(1.0, 2.0, 3.0)),
        Keyframe::eased(500, vec3(4.0, 0.0, 0.0), Ease::Out(Curve::Elastic(0.3))),
        Keyframe::eased(800, vec3(0.0, 4.0, 0.0), Ease::CubicBezier([0.25, 0.1, 0.25, 1.0])),
        Keyframe::cubic(1100, vec3(1.0, 0.0, 0.0), vec3(5.0, 5.0, 5.0), vec3(0.0, 9.0, 0.0)),
        Keyframe::linear(1500, vec3(0.0, 0.0, 1.0)),
    ]);
    let turn = Keyframes::linear([(0, Quat::one()), (900, Quat::from_angle_y(Deg(70.0)))]);
    let glow = Keyframes::eased(Ease::InOut(Curve::Sine), [(0, Color::BLACK), (700, Color::RED)]);
    let texture = Keyframes::step([(0, None), (600, Some(texture_of(&scene, "red", Color::RED)))]);
    cube.add_animator(
        KeyframeAnimation::new()
            .with_track(Property::POSITION, mixed)
            .with_track(Property::MATERIAL_EMISSIVE.at(0), glow)
            .with_track(Property::TEXTURE, texture)
            .with_track_on("lid & <hinge>", Property::ORIENTATION, turn)
            .with_track_on(&later, Property::SCALE.y(), Keyframes::linear([(0, 1.0), (1000, 3.0)]))
            .with_min_duration_ms(1700)
            .with_speed(-1.5)
            .with_playback(Playback::PingPong),
    );
    assert_round_trip(&scene);
}

#[test]
fn game_animators_keep_their_settings_and_targets() {
    let (_device, scene) = scene_at_0();
    let [spring, follower, watcher, shaken] = [(); 4].map(|()| scene.add_empty());
    let camera = scene.add_camera([0.0, 0.0, -5.0], [0.0; 3]);
    let wall = scene.add_cube(4.0);
    let hero = scene.add_empty();
    let path = FollowPath::closed([[5.0, 0.0, 0.0], [0.0, 1.0, 5.0], [-5.0, 0.0, -3.0]], 9.0);
    hero.add_animator(path.with_straight_segments().with_start_distance(2.0).with_facing(PathFacing::Upright));
    spring.add_animator(Spring::new(&hero).with_frequency(1.3).with_damping_ratio(0.2).with_offset([0.0, 1.0, 0.0]));
    follower.add_animator(Follow::new(&hero).with_local_offset([0.0, 0.0, -2.0]).with_damping(90));
    watcher.add_animator(LookAt::new(&hero).with_yaw_limits(-40.0, 50.0).with_pitch_limits(-3.0, 3.0).with_damping(50));
    shaken.add_animator(Follow::new([1.0, 2.0, 3.0]));
    shaken.add_animator(Shake::new(2.0, 2000).with_rotation([5.0; 3]).with_seed(u64::MAX - 1).with_decay(0.5));
    camera
        .add_animator(FollowCamera::new(&hero, 7.0).with_walls(&wall).with_yaw(30.0).with_pitch(5.0).with_radius(0.2));
    assert_round_trip(&scene);
}

#[test]
fn inverse_kinematics_keeps_its_joints_and_targets() -> Result<()> {
    let (_device, scene) = scene_at_0();
    let mesh = legs::mesh_of_rig(&scene, legs::sliding_legs_rig());
    let [kicker, walker] = [(); 2].map(|()| scene.add_animated_mesh(&mesh));
    let ground = scene.add_cube(40.0);
    ground.set_position([0.0, -19.0, 0.0]);
    let ball = scene.add_empty();
    ball.add_animator(FlyCircle::new([0.0, 3.0, 0.0], 3.0));
    kicker.add_animator(TwoBoneIk::new(&kicker, "foot.L", &ball)?.with_pole([9.0, 4.0, 0.0]).with_weight(0.7));
    kicker.add_animator(JointLookAt::new(&kicker, "knee.R", &ball)?.with_max_degrees(30.0));
    walker.add_animator(FootPlacement::new(&walker, &ground, "hips", &["foot.L", "foot.R"])?.with_max_step(2.0));

    let folder = Folder::new();
    scene.save_scene(folder.path("a.irr"))?;
    let (_device, copy) = scene_at_0();
    legs::mesh_of_rig(&copy, legs::sliding_legs_rig());
    copy.load_scene(folder.path("a.irr"))?;
    for time_ms in [0, 700, 1900] {
        animate_at(&scene, time_ms);
        animate_at(&copy, time_ms);
        assert_eq!(poses(&scene), poses(&copy));
    }
    assert!((legs::joint_position(&walker, legs::LEFT_FOOT).y - 1.0).abs() < 0.01);
    Ok(())
}

#[test]
fn combinators_nest_to_their_limit_with_stages_tags_and_sharing() -> Result<()> {
    let (_device, scene) = scene_at_0();
    let [first, second, deep] = [(); 3].map(|()| scene.add_empty());
    let circle = Animator::new(FlyCircle::new([0.0; 3], 2.0));
    circle.set_tag(7);
    first.add_animator(&circle);
    second.add_animator(circle.additive().in_stage(UpdateStage::Late).weighted(0.5));
    let pull = Animator::new(Follow::new(&first)).weighted(0.25);
    pull.fade_weight(1.0, 2000)?;
    deep.add_animator((1..32).fold(pull, |inner, _| inner.additive()));
    let text = assert_round_trip(&scene);
    assert_eq!(text.matches("ml:Shared").count(), 2);
    assert!(text.contains("ml:Inner32.Type"));
    Ok(())
}

#[test]
fn a_fade_goes_on_from_where_it_was_over_the_unblended_transform() -> Result<()> {
    let (_device, scene) = scene_at_0();
    let pull = hold_at_x(8.0).weighted(0.0);
    scene.add_empty().add_animator(&pull);
    animate_at(&scene, 0);
    pull.fade_weight(1.0, 1000)?;
    animate_at(&scene, 250);

    let (_device, copy, _) = reloaded(&scene);
    for (time_ms, x) in [(0, 2.0), (250, 4.0), (750, 8.0)] {
        animate_at(&copy, time_ms);
        assert!((copy.root().children()[0].position().x - x).abs() < 1e-4, "at {time_ms} ms");
    }
    Ok(())
}

#[test]
fn code_is_left_out_with_a_warning() {
    let (_device, scene) = scene_at_0();
    let node = scene.add_empty();
    node.add_animator(hold_at_x(1.0).time_warped(|time_ms| time_ms).additive());
    node.add_animator(Animator::from_fn(|_, _| {}).weighted(0.5));
    let namesake = Property::custom("opacity", |_| Some(0.0_f32), |_, _| {});
    let keys = || Keyframes::linear([(0, 0.0_f32), (1000, 0.5)]);
    let animation = KeyframeAnimation::new().with_track(namesake, keys()).with_track(Property::POSITION.x(), keys());
    node.add_animator(animation.with_event(2000, |_| {}));

    let (_device, copy, warnings) = reloaded(&scene);
    assert_eq!(warnings.len(), 4, "{warnings:?}");
    for (warning, code) in warnings.iter().zip(["time-warped", "closure", "event callbacks", "custom property"]) {
        assert!(warning.contains(code), "{warning}");
    }
    animate_at(&copy, 1500);
    let node = &copy.root().children()[0];
    assert_eq!((node.animators().len(), node.position().x, node.opacity()), (1, 0.5, 1.0));
}

#[test]
fn a_target_outside_the_scene_fails_the_save_unless_it_is_transient() {
    let (_device, scene) = scene_at_0();
    let target = SceneNode::new();
    target.set_name("ghost");
    scene.add_empty().add_animator(Follow::new(&target).with_offset([1.0; 3]));
    let error = scene.save_scene(Folder::new().path("a.irr")).unwrap_err();
    assert!(error.to_string().contains("ghost"), "{error}");

    target.set_transient(true);
    let (_device, copy, _) = reloaded(&scene);
    animate_at(&copy, 100);
    assert_eq!(copy.root().children()[0].position(), Vec3::zero());
}

#[test]
fn a_target_may_be_an_unchanged_child_that_a_factory_creates() -> Result<()> {
    let folder = Folder::new();
    let load = || -> Result<_> {
        let (device, scene) = scene_at_0();
        scene.add_node_factory("lamp", |context, _| {
            let [lamp, bulb] = [(); 2].map(|()| context.scene().add_empty());
            bulb.set_position([0.0, 3.0, 0.0]);
            lamp.add_child(&bulb)?;
            Ok(lamp)
        });
        scene.load_scene(folder.path("a.irr"))?;
        Ok((device, scene))
    };
    folder.write("a.irr", r#"<irr_scene><node type="lamp"/></irr_scene>"#);
    let (_device, scene) = load()?;
    scene.add_empty().add_animator(Follow::new(&scene.root().children()[0].children()[0]));
    scene.save_scene(folder.path("a.irr"))?;

    let (_device, copy) = load()?;
    animate_at(&copy, 10);
    assert_eq!(copy.root().children()[1].position(), vec3(0.0, 3.0, 0.0));
    Ok(())
}

#[test]
fn a_damaged_animator_is_an_error_with_its_line() {
    let keyframes = |name, value| [("Type", "ml:keyframes"), ("ml:Track1.Property", "opacity"), (name, value)];
    let blend = |name, value| [("Type", "ml:weighted"), ("ml:Inner1.Type", "rotation"), (name, value)];
    for (attributes, cause) in [
        (keyframes("ml:Track2.Property", "mood"), "no property \"mood\""),
        (keyframes("ml:Track3.Property", "scale"), "ml:Track2 was expected"),
        (keyframes("ml:Track1.Key1.Ease", "In Wobble"), "not an easing"),
        (keyframes("ml:Track1.Key1.Value", "Number 1"), "Time is missing"),
        (blend("ml:Inner33.Type", "rotation"), "the limit is 32"),
        (blend("ml:Inner2.Type", "ml:additive"), "needs another inside it"),
        ([("Type", "ml:follow"), ("ml:Tag", "1"), ("ml:TargetNode", "9")], "node 9, which is not in the file"),
        ([("Type", "ml:shake"), ("ml:Tag", "1"), ("ml:Duration", "-5")], "a whole number"),
    ] {
        let lines = attributes.map(|(name, value)| format!(r#"<string name="{name}" value="{value}"/>"#)).join("\n");
        let text = format!(r#"<irr_scene><node type="empty"><animators><attributes>{lines}</attributes></animators>"#);
        let folder = Folder::new();
        let (_device, scene) = null_device();
        let error = scene.load_scene(folder.write("a.irr", text + "</node></irr_scene>")).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("line 3"), "{error}");
        assert!(scene.root().children().is_empty());
    }
}
