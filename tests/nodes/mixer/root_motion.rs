//! Root motion.

use super::*;

#[test]
fn the_node_travels_along_its_own_axes_across_loops_while_the_root_stays() -> marshlight::Result<()> {
    for step_ms in [7, 100, 5000] {
        let (_device, scene) = null_device();
        let hero = add_walker(&scene);
        hero.set_transform(Transform::new([0.0; 3], [0.0, 90.0, 0.0], [3.0; 3]));
        hero.set_root_motion(RootMotion::new("root"))?;
        run_until(&scene, 2500, step_ms);
        assert_eq!([rounded(hero.position()), joint(&hero, "foot")], [[15.0, 0.0, 0.0], [0.0, 5.0, 0.0]]);
        hero.set_speed(-1.0);
        run_until(&scene, 4500, step_ms);
        assert_eq!(rounded(hero.position()), [3.0, 0.0, 0.0]);

        hero.set_root_motion(None)?;
        assert!(hero.animators().is_empty());
        assert_eq!(joint(&hero, "root"), [0.0, 0.0, 1.0]);
    }
    Ok(())
}

#[test]
fn travel_is_blended_through_fades_blend_spaces_and_layers() -> marshlight::Result<()> {
    for step_ms in [7, 100, 5000] {
        let (_device, scene) = null_device();
        let hero = add_walker(&scene);
        let travel_until = |end_ms| {
            run_until(&scene, end_ms, step_ms);
            rounded(hero.take_root_motion().translation)
        };
        hero.set_root_motion(RootMotion::new("root").reported_only())?;
        // From 2 to 6 units a second in 0.25 s, and then 0.75 s at 6.
        hero.play(Motion::clip("run").with_fade_ms(250))?;
        assert_eq!(travel_until(1000), [0.0, 0.0, 5.5]);

        // Two cycles of 0.75 s and 2.5 units.
        hero.play(&BlendSpace::new_1d("speed").with_clip("walk", -1.0).with_clip("run", 1.0))?;
        assert_eq!(travel_until(2500), [0.0, 0.0, 5.0]);

        hero.play("walk")?;
        hero.layer(1).play("run")?;
        hero.layer(1).set_weight(0.25);
        assert_eq!(travel_until(3500), [0.0, 0.0, 3.0]);
        hero.layer(1).set_mask("hand")?;
        assert_eq!(travel_until(4500), [0.0, 0.0, 2.0]);
        assert_eq!(hero.position(), Vec3::zero());
    }
    Ok(())
}

#[test]
fn a_turning_clip_walks_round_a_square() -> marshlight::Result<()> {
    for step_ms in [16, 5000] {
        let (_device, scene) = null_device();
        let hero = add_walker(&scene);
        hero.play("turn")?;
        hero.set_root_motion(RootMotion::new("root").with_turning().with_vertical())?;
        // One unit along Z, one along X, and half of one back along Z.
        run_until(&scene, 2500, step_ms);
        assert_eq!(rounded(hero.position()), [1.0, 2.5, 0.5]);
        assert_eq!(rounded(hero.orientation() * Vec3::unit_z()), [-0.71, 0.0, -0.71]);
        assert_eq!(rounded(hero.joint("root").unwrap().z.truncate()), [0.0, 0.0, 1.0]);
        assert_eq!(joint(&hero, "root"), [0.0; 3]);
    }
    Ok(())
}

#[test]
fn a_collision_response_stops_the_travel_at_a_wall() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    let wall = scene.add_cube(4.0);
    wall.set_position([0.0, 0.0, 5.0]);
    hero.add_animator(CollisionResponse::new(&wall, [0.5; 3]).with_gravity([0.0; 3]));
    hero.set_root_motion(RootMotion::new("root"))?;
    run_until(&scene, 3000, 100);
    assert!((hero.position().z - 2.5).abs() < 0.02, "{:?}", hero.position());
    Ok(())
}
