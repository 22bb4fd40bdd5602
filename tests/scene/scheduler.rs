//! Timers and per-frame updates.

use crate::support::*;

/// The time of each firing's frame, and the seconds that its tick reported.
fn firings(timing: Timing, time_scale: f32, frames_ms: impl IntoIterator<Item = u64>) -> Vec<(u64, f32)> {
    let (_device, scene) = null_device();
    let log = Log::new();
    let heard = log.clone();
    scene.scheduler().set_time_scale(time_scale);
    scene
        .scheduler()
        .schedule(Target::new(), "t", timing, move |tick| heard.push((tick.scene().timer().time_ms(), tick.seconds())));
    for time_ms in frames_ms {
        animate_at(&scene, time_ms);
    }
    log.take()
}

fn logger(log: &Log<&'static str>, label: &'static str) -> impl FnMut(&Tick<'_>) + use<> {
    let log = log.clone();
    move |_| log.push(label)
}

#[test]
fn timers_fire_at_their_times() {
    let quarters = || (0..=2500).step_by(250);
    let half = Timing::every(500);
    assert_eq!(firings(half.times(3), 1.0, quarters()), [(500, 0.5), (1000, 0.5), (1500, 0.5)]);
    assert_eq!(firings(half.times(3).after(1000), 1.0, quarters()), [(1000, 1.0), (1500, 0.5), (2000, 0.5)]);
    assert_eq!(firings(half, 1.0, [0, 1750, 2000]), [(1750, 0.5), (1750, 0.5), (1750, 0.5), (2000, 0.5)]);
    assert_eq!(firings(half.times(2), 1.0, [0, 10_000]), [(10_000, 0.5); 2]);
    assert_eq!(firings(Timing::every(0), 1.0, [500, 625]), [(500, 0.5), (625, 0.125)]);
    assert_eq!(firings(Timing::once(0), 1.0, [250, 500]), [(250, 0.25)]);
    assert_eq!(firings(half, 2.0, [0, 250, 500]), [(250, 0.5), (500, 0.5)]);
    assert_eq!(firings(half.paused(), 1.0, quarters()), []);
}

#[test]
fn a_timer_fires_as_often_at_any_frame_rate() {
    for step_ms in [1, 16, 400] {
        assert_eq!(
            firings(Timing::every(30).times(7), 1.0, (0..=400).step_by(step_ms).flat_map(|at| [at; 2])).len(),
            7
        );
    }
}

#[test]
fn updates_run_by_priority_then_timers_then_posted_work_then_animators() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let scheduler = scene.scheduler();
    let targets = [(); 4].map(|()| Target::new());
    scene.add_empty().add_animator(log.animator("!"));
    scheduler.schedule(&targets[0], "t", Timing::every(0), logger(&log, "T"));
    for (target, (priority, label)) in targets.iter().zip([(0, "A"), (-1, "B"), (0, "C"), (5, "D")]) {
        scheduler.schedule_update(target, priority, logger(&log, label));
    }
    let poster = scheduler.poster();
    assert!(std::thread::spawn(move || poster.post(|scene| scene.root().set_name("posted"))).join().unwrap());
    animate_at(&scene, 1);
    assert_eq!((log.take().concat(), &*scene.root().name()), ("BACDT!".to_owned(), "posted"));

    let c = targets[2].clone();
    scheduler.schedule_update(Target::new(), -1, move |tick| tick.scene().scheduler().unschedule_update(&c));
    animate_at(&scene, 2);
    assert_eq!(log.take().concat(), "BADT!");
}

#[test]
fn a_timer_may_end_itself_while_catching_up_or_start_itself_again() {
    fn again(target: Target, log: Log<&'static str>, scene: &SceneManager) {
        scene.scheduler().schedule(target.clone(), "once", Timing::once(10), move |tick| {
            log.push("again");
            again(target.clone(), log.clone(), tick.scene());
        });
    }
    let (_device, scene) = null_device();
    let log = Log::new();
    let target = Target::new();
    let own = target.clone();
    let heard = log.clone();
    scene.scheduler().schedule(&target, "t", Timing::every(10), move |tick| {
        heard.push("last");
        tick.scene().scheduler().unschedule(&own, "t");
    });
    again(target, log.clone(), &scene);
    for time_ms in [100, 200] {
        animate_at(&scene, time_ms);
    }
    assert_eq!(log.take(), ["last", "again", "again"]);
}

#[test]
fn paused_schedules_go_on_from_where_they_were() {
    let holds: [fn(&SceneManager, &SceneNode, bool); 3] = [
        |scene, node, held| if held { scene.scheduler().pause(node) } else { scene.scheduler().resume(node) },
        |_, node, held| node.set_paused(held),
        |scene, node, held| if held { node.remove() } else { scene.root().add_child(node).unwrap() },
    ];
    for hold in holds {
        let (_device, scene) = null_device();
        let log = Log::new();
        let node = scene.add_empty();
        scene.scheduler().schedule(&node, "t", Timing::once(100), logger(&log, "fired"));
        animate_at(&scene, 60);
        hold(&scene, &node, true);
        animate_at(&scene, 1060);
        hold(&scene, &node, false);
        animate_at(&scene, 1099);
        assert!(log.take().is_empty());
        animate_at(&scene, 1100);
        assert_eq!(log.take(), ["fired"]);
    }
}

#[test]
fn a_nodes_schedules_end_with_it_also_in_the_middle_of_a_tick() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let held = Handle::new(());
    let [first, second, third] = [(); 3].map(|()| scene.add_empty());
    let next = second.downgrade();
    let captured = held.grab();
    let mut say = logger(&log, "second");
    scene.scheduler().schedule_update(&first, 0, move |tick| {
        tick.node().unwrap().remove();
        next.upgrade().unwrap().remove();
    });
    scene.scheduler().schedule_update(&second, 0, move |tick| (say(tick), captured.grab()).0);
    scene.scheduler().schedule_update(&third, 0, logger(&log, "third"));
    assert_eq!((second.reference_count(), held.reference_count()), (2, 2));
    drop((first, second));
    for time_ms in [1, 2] {
        animate_at(&scene, time_ms);
    }
    assert_eq!((log.take(), held.reference_count()), (vec!["third"; 2], 1));
}

#[test]
fn a_scheduled_call_may_remove_the_parent_of_its_node() {
    let (_device, scene) = null_device();
    let log = Log::new();
    let parent = scene.add_empty();
    let other = scene.add_empty();
    scene.scheduler().schedule_update(&parent.add_empty(), 0, |tick| tick.node().unwrap().parent().unwrap().remove());
    scene.scheduler().schedule_update(&parent.add_empty(), 0, logger(&log, "sibling"));
    scene.scheduler().schedule_update(&other, 0, logger(&log, "other"));
    drop(parent);
    animate_at(&scene, 1);
    assert_eq!(log.take(), ["other"]);
}
