//! A mixer that is loaded from a scene file plays on from the moment at which it was saved.

use std::cell::RefCell;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use marshlight::nodes::AnimatedMesh;

use super::*;

/// Loads `path` on a new device whose clock is at 0.
fn load_walker(path: &Path) -> Result<(Handle<Device>, Handle<SceneManager>, AnimatedMeshNode)> {
    let (device, scene) = null_device();
    scene.timer().set_time_ms(0);
    add_walker(&scene).remove();
    scene.load_scene(path)?;
    let hero = scene.root().children()[0].downcast::<AnimatedMesh>().unwrap();
    Ok((device, scene, hero))
}

/// A walker that uses every part of the mixer, and is in the middle of two fades at 1000 ms.
fn add_busy_walker(scene: &SceneManager) -> Result<AnimatedMeshNode> {
    let hero = add_walker(scene);
    hero.add_clip_from("grab", &scene.mesh("other.rig")?, 0)?;
    hero.add_clip_event("run", 100, "step")?;
    hero.set_root_motion(RootMotion::new("root").with_turning())?;
    let gait = BlendSpace::new_1d("speed").with_clip("walk", 1.0).with_clip("run", 3.0);
    let machine = StateMachine::new()
        .with_state("move", &gait)
        .with_state("turn", Motion::clip("turn").once().with_speed(1.25))
        .with_transition(
            StateTransition::from_any("turn").on_trigger("turn").when_above("speed", 2.0).with_fade_ms(400),
        )
        .with_transition(StateTransition::new("turn", "move").at_end().when_flag("stuck", false).with_fade_ms(200));
    hero.layer(0).set_state_machine(&machine)?;
    hero.set_parameter("speed", 2.5);
    hero.layer(2).play("grab")?;
    hero.layer(2).set_mask("hand")?;
    hero.layer(2).set_speed(-0.5);
    hero.layer(5).play("wave")?;
    hero.layer(5).set_additive(true);
    run_until(scene, 830, 10);
    hero.trigger("turn")?;
    hero.layer(5).fade_weight(0.25, 600);
    run_until(scene, 1000, 10);
    Ok(hero)
}

fn log_events(hero: &AnimatedMeshNode, start_ms: u64) -> Rc<RefCell<Vec<u64>>> {
    let times = Rc::new(RefCell::new(Vec::new()));
    let log = Rc::clone(&times);
    hero.on_clip_event(move |_, event| log.borrow_mut().push(event.time_ms - start_ms));
    times
}

#[test]
fn every_part_of_a_mixer_plays_on_under_another_clock() -> Result<()> {
    let (_device, scene) = null_device();
    let hero = add_busy_walker(&scene)?;
    let folder = Folder::new();
    scene.save_scene(folder.path("a.irr"))?;
    let (_device, loaded, copy) = load_walker(&folder.path("a.irr"))?;
    loaded.save_scene(folder.path("b.irr"))?;
    assert_eq!(fs::read_to_string(folder.path("a.irr"))?, fs::read_to_string(folder.path("b.irr"))?);

    let events = [log_events(&hero, 1000), log_events(&copy, 0)];
    for time_ms in (0..4000).step_by(70) {
        if time_ms == 2100 {
            hero.trigger("turn")?;
            copy.trigger("turn")?;
        }
        animate_at(&scene, 1000 + time_ms);
        animate_at(&loaded, time_ms);
        assert_eq!((playing(&hero), hero.layer(0).state()), (playing(&copy), copy.layer(0).state()));
        for joint in 0..3_usize {
            let [expected, actual] = [&hero, &copy].map(|node| node.absolute_joint(joint).unwrap().w);
            assert!((expected - actual).magnitude() < 1e-3, "joint {joint} at {time_ms} ms");
        }
    }
    assert!(events[0].borrow().len() > 2);
    assert_eq!(events[0], events[1]);
    Ok(())
}

#[test]
fn a_mixer_whose_clip_file_is_missing_is_kept_for_the_next_save() -> Result<()> {
    let (_device, scene) = null_device();
    add_busy_walker(&scene)?;
    let folder = Folder::new();
    scene.save_scene(folder.path("a.irr"))?;
    let text = fs::read_to_string(folder.path("a.irr"))?.replace("other.rig", "gone.rig");
    let (loaded, warnings) = with_warnings(|| load_walker(&folder.write("a.irr", &text)));
    let (_device, loaded, copy) = loaded?;
    assert!(warnings.iter().any(|warning| warning.contains("a mixer is kept")), "{warnings:?}");

    let mixer_lines = |text: &str| text.lines().filter(|line| line.contains("ml:Mixer")).collect::<String>();
    loaded.save_scene(folder.path("b.irr"))?;
    assert_eq!(mixer_lines(&fs::read_to_string(folder.path("b.irr"))?), mixer_lines(&text));

    copy.layer(1).play("wave")?;
    loaded.save_scene(folder.path("b.irr"))?;
    assert_eq!(load_walker(&folder.path("b.irr"))?.2.layers().len(), 2);
    Ok(())
}

#[test]
fn a_damaged_mixer_is_an_error_with_a_line() -> Result<()> {
    let (_device, scene) = null_device();
    add_busy_walker(&scene)?;
    let folder = Folder::new();
    scene.save_scene(folder.path("a.irr"))?;
    let text = fs::read_to_string(folder.path("a.irr"))?;
    for (old, new, cause) in [
        ("CurrentState\" value=\"1", "CurrentState\" value=\"2", "no state 2"),
        ("Transition1.To\" value=\"1", "Transition1.To\" value=\"7", "no state 7"),
        ("Layer3.Index\" value=\"5", "Layer3.Index\" value=\"2", "rising order"),
        ("Layer2.Motion1.", "Layer2.Other.", "from 1 to 32 motions"),
        ("Motion1.Playhead2.", "Motion1.Other.", "has 1 clips, but needs 2"),
        ("Layer3.", "Layer5000.", "the limit is 4096"),
    ] {
        assert!(text.contains(old), "{old}");
        let error = load_walker(&folder.write("b.irr", text.replace(old, new))).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("line "), "{error}");
    }
    Ok(())
}
