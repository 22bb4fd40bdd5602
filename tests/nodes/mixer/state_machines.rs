//! State machines: conditions, triggers, and transitions at the end of a clip.

use super::*;

fn machine() -> StateMachine<'static> {
    StateMachine::new()
        .with_state("slow", "walk")
        .with_state("fast", "run")
        .with_state("greet", Motion::clip("wave").once())
        .with_transition(StateTransition::from_any("greet").on_trigger("greet").when_flag("shy", false))
        .with_transition(StateTransition::new("slow", "fast").when_above("speed", 3.0).with_fade_ms(400))
        .with_transition(StateTransition::new("fast", "slow").when_below("speed", 2.0).at_end())
        .with_transition(StateTransition::new("greet", "slow").at_end().with_fade_ms(400))
}

#[test]
fn transitions_start_at_the_same_moment_at_any_frame_rate() -> marshlight::Result<()> {
    for step_ms in [1, 33, 5000] {
        let (_device, scene) = null_device();
        let hero = add_walker(&scene);
        hero.layer(0).set_state_machine(&machine())?;
        run_until(&scene, 200, step_ms);
        hero.set_parameter("speed", 4.0);
        run_until(&scene, 300, step_ms);
        assert_eq!(playing(&hero), ["walk 300 0.75", "run 100 0.25"], "every {step_ms} ms");

        // The run wraps at 700 ms.
        hero.set_parameter("speed", 0.0);
        run_until(&scene, 850, step_ms);
        assert_eq!(playing(&hero), ["walk 150 1.00"], "every {step_ms} ms");

        // The wave ends at 1850 ms.
        hero.trigger("greet")?;
        run_until(&scene, 1950, step_ms);
        assert_eq!(playing(&hero), ["wave 1000 0.75", "walk 100 0.25"], "every {step_ms} ms");
        assert_eq!(hero.layer(0).state().as_deref(), Some("slow"));
    }
    Ok(())
}

#[test]
fn a_trigger_is_used_once_or_forgotten() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    let toggle = StateMachine::new()
        .with_state("off", "walk")
        .with_state("on", "run")
        .with_transition(StateTransition::new("off", "on").on_trigger("greet"))
        .with_transition(StateTransition::new("on", "off").on_trigger("greet"));
    hero.layer(0).set_state_machine(&machine())?;
    hero.layer(1).set_state_machine(&toggle)?;
    hero.trigger("greet")?;
    hero.set_flag("shy", true);
    animate_at(&scene, 10);
    hero.set_flag("shy", false);
    animate_at(&scene, 20);
    assert!(hero.layer(0).is_in_state("slow") && hero.layer(1).is_in_state("on"));
    assert!(hero.trigger("gret").unwrap_err().to_string().contains(r#"there are ["greet"]"#));
    Ok(())
}

#[test]
fn a_cycle_of_states_survives_a_leap_and_play_takes_over() -> marshlight::Result<()> {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    let cycle = StateMachine::new().with_state("only", Motion::clip("run").once());
    hero.layer(0).set_state_machine(&cycle.with_transition(StateTransition::new("only", "only").at_end()))?;
    animate_at(&scene, SIXTY_DAYS_MS);
    animate_at(&scene, SIXTY_DAYS_MS + 100);
    assert_eq!(playing(&hero), ["run 100 1.00"]);
    hero.layer(0).set_state("only", 0)?;
    assert_eq!(playing(&hero), ["run 0 1.00"]);
    hero.play("walk")?;
    assert!(hero.layer(0).state().is_none() && hero.layer(0).set_state("only", 0).is_err());
    Ok(())
}

#[test]
fn an_invalid_machine_is_refused() {
    let (_device, scene) = null_device();
    let hero = add_walker(&scene);
    for (machine, cause) in [
        (StateMachine::new(), "at least one state"),
        (machine().with_state("slow", "run"), "two states"),
        (machine().with_state("fly", "fly"), "no clip \"fly\""),
        (machine().with_transition(StateTransition::from_any("swim")), "no state \"swim\""),
        (machine().with_transition(StateTransition::from_any("slow").when_above("x", f32::NAN)), "not a number"),
    ] {
        let error = hero.layer(0).set_state_machine(&machine).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
