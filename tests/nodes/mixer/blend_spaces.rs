//! Blend spaces: their weights, and the phase of their clips.

use super::*;

fn gait() -> BlendSpace {
    BlendSpace::new_1d("speed").with_clip("run", 6.0).with_clip("wave", 0.0).with_clip("walk", 2.0)
}

fn weights(node: &AnimatedMeshNode) -> [f32; 3] {
    let clips = node.playing();
    rounded(vec3(clips[0].weight, clips[1].weight, clips[2].weight))
}

#[test]
fn a_line_blends_the_two_nearest_clips_and_holds_its_ends() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    hero.play(&gait())?;
    for (speed, expected) in
        [(-5.0, [0.0, 1.0, 0.0]), (0.5, [0.0, 0.75, 0.25]), (5.0, [0.75, 0.0, 0.25]), (f32::MAX, [1.0, 0.0, 0.0])]
    {
        hero.set_parameter("speed", speed);
        assert_eq!(weights(&hero), expected, "at {speed}");
    }
    Ok(())
}

#[test]
fn a_plane_gives_each_clip_the_whole_weight_at_its_point() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    let space = BlendSpace::new_2d("x", "y").with_clip_2d("wave", [0.0, 0.0]).with_clip_2d("walk", [1.0, 0.0]);
    hero.play(&space.with_clip_2d("run", [0.0, 1.0]))?;
    // At (0.25, 0.25) the influences are 0.75, 0.25 and 0.25.
    for (x, y, expected) in [(1.0, 0.0, [0.0, 1.0, 0.0]), (0.0, 0.5, [0.5, 0.0, 0.5]), (0.25, 0.25, [0.6, 0.2, 0.2])] {
        hero.set_parameter("x", x);
        hero.set_parameter("y", y);
        assert_eq!(weights(&hero), expected, "at {x}, {y}");
    }
    Ok(())
}

#[test]
fn clips_stay_in_phase_as_the_parameter_changes_and_after_sixty_days() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    hero.set_parameter("speed", 4.0);
    hero.play(&gait().with_unsynced("wave"))?;
    // Half of 1 s and half of 0.5 s make a cycle of 0.75 s.
    animate_at(&scene, SIXTY_DAYS_MS + 300);
    assert_eq!(playing(&hero), ["run 200 0.50", "wave 300 0.00", "walk 400 0.50"]);
    assert_eq!(joint(&hero, "foot"), [0.0, 6.0, 1.0]);

    hero.set_parameter("speed", 6.0);
    hero.play(&gait().with_unsynced("wave"))?;
    animate_at(&scene, SIXTY_DAYS_MS + 400);
    assert_eq!(playing(&hero), ["run 300 1.00", "wave 400 0.00", "walk 600 0.00"]);
    Ok(())
}

#[test]
fn an_invalid_blend_space_is_refused_and_changes_nothing() {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    for (space, cause) in [
        (BlendSpace::new_1d("speed"), "at least one clip"),
        (gait().with_clip("fly", 9.0), "no clip \"fly\""),
        (gait().with_clip("turn", f32::NAN), "not finite"),
        (gait().with_clip_2d("turn", [1.0, 1.0]), "off the line"),
        (gait().with_unsynced("turn"), "not in the blend space"),
    ] {
        let error = hero.play(&space).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(playing(&hero), ["walk 0 1.00"]);
}
