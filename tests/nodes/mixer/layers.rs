//! Layers, masks, fades, clips from other meshes, and what a scene file stores.

use super::*;

#[test]
fn a_weighted_layer_moves_only_the_joints_of_its_mask() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    hero.layer(1).play("wave")?;
    hero.layer(1).set_weight(0.5);
    animate_at(&scene, SIXTY_DAYS_MS + 500);
    assert_eq!([joint(&hero, "hand"), joint(&hero, "foot")], [[4.0, 0.0, 0.5], [3.0, 2.5, 0.5]]);
    hero.layer(1).set_mask("hand")?;
    assert_eq!([joint(&hero, "hand"), joint(&hero, "foot")], [[4.0, 0.0, 1.0], [0.0, 5.0, 1.0]]);
    hero.layer(1).set_mask("root")?;
    hero.layer(1).set_mask_weight("hand", 0.5)?;
    assert_eq!([joint(&hero, "hand"), joint(&hero, "foot")], [[2.0, 0.0, 0.5], [3.0, 2.5, 0.5]]);
    assert!(hero.layer(1).set_mask("tail").unwrap_err().to_string().contains("tail"));
    Ok(())
}

#[test]
fn an_additive_layer_adds_its_difference_from_its_first_frame() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    let layer = hero.layer(usize::MAX);
    layer.set_additive(true);
    layer.play("wave")?;
    layer.set_weight(0.5);
    animate_at(&scene, 500);
    assert_eq!([joint(&hero, "hand"), joint(&hero, "foot")], [[2.0, 0.0, 1.0], [0.0, 5.0, 1.0]]);
    Ok(())
}

#[test]
fn a_higher_layer_fades_in_from_the_layers_below_and_out_to_them() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    hero.layer(1).play(Motion::clip("wave").with_fade_ms(400))?;
    animate_at(&scene, 200);
    assert_eq!(joint(&hero, "foot"), [3.0, 1.0, 0.2]);
    animate_at(&scene, 400);
    hero.layer(1).stop(400);
    animate_at(&scene, 700);
    assert_eq!(joint(&hero, "foot"), [1.5, 5.25, 1.05]);
    animate_at(&scene, 800);
    assert_eq!(playing(&hero), ["walk 800 1.00"]);
    Ok(())
}

#[test]
fn playing_and_fading_in_every_frame_freezes_nothing() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    for time_ms in (50..=300).step_by(50) {
        hero.play(Motion::clip("run").with_fade_ms(400))?;
        hero.layer(1).play(Motion::clip("wave").once())?;
        hero.layer(1).fade_weight(0.0, 600);
        animate_at(&scene, time_ms);
    }
    assert_eq!(playing(&hero), ["walk 300 0.25", "run 300 0.75", "wave 300 1.00"]);
    assert_eq!(hero.layer(1).weight(), 0.5);
    assert_eq!(["walk", "run", "wave"].map(|clip| hero.is_playing(clip)), [false, true, true]);

    hero.play(Motion::clip("run").restart())?;
    animate_at(&scene, 1000);
    assert!(hero.layer(1).has_ended() && !hero.is_playing("wave"));
    hero.layer(1).play(Motion::clip("wave").once())?;
    assert_eq!(playing(&hero), ["run 200 1.00", "wave 0 1.00"]);
    Ok(())
}

#[test]
fn a_fade_that_is_interrupted_in_every_frame_never_pops() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    for frame in 1..200 {
        animate_at(&scene, frame * 16);
        let before = hero.joint("foot").unwrap().w;
        hero.play(Motion::clip(["walk", "wave", "run"][frame as usize % 3]).with_fade_ms(400))?;
        assert!(before.distance(hero.joint("foot").unwrap().w) < 0.01, "in frame {frame}");
    }
    Ok(())
}

#[test]
fn the_speeds_of_node_layer_and_motion_multiply_and_a_copy_keeps_them() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    hero.set_speed(2.0);
    hero.layer(1).set_speed(0.5);
    hero.layer(1).play(Motion::clip("wave").with_speed(3.0))?;
    animate_at(&scene, 100);
    hero.set_paused(true);
    animate_at(&scene, 5000);
    hero.set_paused(false);
    let copy = hero.duplicate()?;
    animate_at(&scene, 5100);
    assert_eq!([playing(&hero), playing(&copy)], [["walk 400 1.00", "wave 600 1.00"]; 2]);
    Ok(())
}

#[test]
fn a_clip_of_another_mesh_moves_the_joints_of_the_same_names_at_its_own_rate() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    let other = scene.mesh("other.rig")?;
    let (added, warnings) = with_warnings(|| hero.add_clips_from(&other));
    added?;
    assert!(warnings.len() == 1 && warnings[0].contains("wag"), "{warnings:?}");
    assert!(hero.add_clip_from("wag", &other, 1).is_err() && hero.add_clip_from("none", &other, 2).is_err());
    hero.add_clip_from("grab", &other, 0)?;
    assert_eq!(hero.clip_names(), ["walk", "run", "wave", "turn", "reach", "grab"]);

    hero.play("grab")?;
    animate_at(&scene, 125);
    assert_eq!([joint(&hero, "hand"), joint(&hero, "foot")], [[0.0, 2.0, 0.0], [0.0; 3]]);
    Ok(())
}

#[test]
fn playing_and_fading_again_after_the_clock_has_gone_back_does_not_wait_for_the_clock() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    for start_ms in [60_000, 0] {
        animate_at(&scene, start_ms);
        hero.play("run")?;
        hero.layer(1).fade_weight(0.0, 400);
        animate_at(&scene, start_ms + 100);
        assert_eq!(playing(&hero), ["run 100 1.00"]);
        assert_eq!(hero.layer(1).weight(), 0.75);
    }
    Ok(())
}
