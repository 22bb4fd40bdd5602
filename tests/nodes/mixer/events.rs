//! Clip events.

use super::*;

/// Adds events at the start, the middle and the end of `walk`, and logs them as "name time".
fn log_events(hero: &AnimatedMeshNode) -> Log<String> {
    for (time_ms, name) in [(1000, "end"), (0, "start"), (400, "step")] {
        hero.add_clip_event("walk", time_ms, name).unwrap();
    }
    let log = Log::new();
    let writer = log.clone();
    hero.on_clip_event(move |_, event| writer.push(format!("{} {}", event.name, event.time_ms)));
    log
}

#[test]
fn each_crossing_fires_once_and_in_order_at_any_frame_rate() {
    for step_ms in [1, 7, 100, 5000] {
        let (_device, scene) = null_device();
        let hero = add_walker(&scene);
        let log = log_events(&hero);
        run_until(&scene, 1400, step_ms);
        assert_eq!(log.take(), ["start 0", "step 400", "end 1000", "start 1000", "step 1400"], "every {step_ms} ms");
        run_until(&scene, 1500, step_ms);
        hero.set_speed(-1.0);
        run_until(&scene, 1900, step_ms);
        assert_eq!(log.take(), ["step 1600"], "every {step_ms} ms");
    }
}

#[test]
fn a_leap_fires_a_loop_a_bounded_number_of_times_and_a_single_play_once() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    let log = log_events(&hero);
    animate_at(&scene, SIXTY_DAYS_MS);
    assert_eq!(log.take().len(), 3 * 16);
    animate_at(&scene, 0);
    assert!(log.take().is_empty());
    hero.play(Motion::clip("walk").once())?;
    animate_at(&scene, SIXTY_DAYS_MS);
    assert_eq!(log.take(), ["start 0", "step 400", "end 1000"]);
    assert!(hero.add_clip_event("walk", 1001, "late").is_err() && hero.add_clip_event("fly", 0, "flap").is_err());
    Ok(())
}

#[test]
fn only_the_heaviest_clip_of_a_blend_space_fires_and_a_silent_layer_does_not() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    let log = log_events(&hero);
    hero.add_clip_event("run", 200, "stride")?;
    hero.layer(1).play("walk")?;
    hero.layer(1).set_weight(0.0);
    hero.play(&BlendSpace::new_1d("speed").with_clip("walk", 0.0).with_clip("run", 1.0))?;
    // A cycle takes 625 ms, and the event is 0.4 of the way through it.
    hero.set_parameter("speed", 0.75);
    run_until(&scene, 600, 16);
    assert_eq!(log.take(), ["stride 250"]);
    Ok(())
}

#[test]
fn a_callback_may_play_another_clip_and_remove_its_node() {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    hero.add_clip_event("walk", 400, "stumble").unwrap();
    hero.add_clip_event("run", 100, "fall").unwrap();
    hero.on_clip_event(|hero, event| if event.clip == "walk" { hero.play("run").unwrap() } else { hero.remove() });
    run_until(&scene, 450, 50);
    assert!(hero.is_in_scene() && hero.is_playing("run"));
    animate_at(&scene, 500);
    assert!(!hero.is_in_scene());
}
