//! Absurd sizes are errors or are clamped, nesting has no limit, and catching up after a leap of the clock is bounded.

use std::cell::Cell;
use std::rc::Rc;

use crate::support::*;

const SIXTY_DAYS_MS: u64 = 60 * 24 * 60 * 60 * 1000;

fn counter() -> (Rc<Cell<u64>>, impl Fn() + Clone) {
    let count = Rc::new(Cell::new(0));
    (Rc::clone(&count), move || count.set(count.get() + 1))
}

#[test]
fn actions_nest_to_any_depth() {
    const DEPTH: u64 = 20_000;
    let step = || Action::move_by(2, [1.0, 0.0]);
    let nestings: [&dyn Fn(Action) -> Action; 4] = [
        &|path| path.then(step()),
        &|path| step().then(path),
        &|path| path.then(step()).alongside(Action::delay(0)),
        &|path| path.then(step()).with_speed(1.0).repeat(1),
    ];
    for (index, nest) in nestings.into_iter().enumerate() {
        let path = (0..DEPTH).fold(Action::delay(0), |path, _| nest(path));
        let node = SceneNode::new();
        let back = Animator::new(path.reversed().unwrap());
        let there = Animator::new(path);
        for (animator, time_ms, x) in [(&there, 0, 0), (&there, DEPTH, DEPTH / 2), (&there, 2 * DEPTH, DEPTH)] {
            animator.step(&node, time_ms).unwrap();
            assert_eq!(node.position().x, x as f32, "nesting {index}");
        }
        back.step(&node, 0).unwrap();
        assert!(back.step(&node, 2 * DEPTH).unwrap());
        assert_eq!(node.position().x, 0.0, "nesting {index}");
    }
}

#[test]
fn endless_repeats_play_only_their_latest_rounds_however_they_are_nested() {
    let (_device, scene) = null_device();
    let (calls, count) = counter();
    scene.add_empty().add_animator(Action::delay(1).then(Action::call(move |_| count())).repeat(1000).forever());
    animate_at(&scene, 0);
    animate_at(&scene, SIXTY_DAYS_MS);
    assert_eq!(calls.take(), 50_000);
    animate_at(&scene, SIXTY_DAYS_MS + 16);
    assert_eq!(calls.get(), 16);
}

#[test]
fn a_long_finite_repeat_is_spread_over_frames_and_loses_no_round() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    let (calls, count) = counter();
    node.add_animator(Action::call(move |_| count()).repeat(500_000));
    scene.animate().unwrap();
    assert!((100_000..500_000).contains(&calls.get()) && node.animators().len() == 1);
    scene.animate().unwrap();
    assert_eq!((calls.get(), node.animators().len()), (500_000, 0));
}

#[test]
fn so_is_a_timer_that_fires_very_many_times() {
    let (_device, scene) = null_device();
    let (calls, count) = counter();
    scene.scheduler().schedule(Target::new(), "", Timing::every(1).times(150_000), move |_| count());
    animate_at(&scene, SIXTY_DAYS_MS);
    assert_eq!(calls.get(), 100_000);
    animate_at(&scene, SIXTY_DAYS_MS);
    assert_eq!(calls.get(), 150_000);
}

#[test]
fn a_huge_picture_is_empty() {
    let (huge, warnings) = with_warnings(|| Image::from_fn(u32::MAX, u32::MAX, |_, _| Color::RED));
    assert_eq!((huge.size(), warnings.len()), ((0, 0), 1));
    let dot = Image::from_fn(1, 1, |_, _| Color::RED);
    assert_eq!(dot.resized(60_000, 60_000).size(), (0, 0));
    assert_eq!(Image::from_fn(2000, 1, |_, _| Color::RED).resized(1, 2000).pixel(0, 1999), Some([255, 0, 0, 255]));
}

#[test]
fn particles_are_limited_in_number_and_in_warming_up() {
    #[derive(Clone)]
    struct Steps<F>(F);
    impl<F: Fn() + Clone + 'static> IParticleAffector for Steps<F> {
        fn affect(&mut self, _: &mut [Particle], _: f32) {
            (self.0)();
        }
        fn create_clone(&self) -> Box<dyn IParticleAffector> {
            Box::new(self.clone())
        }
    }
    let (_device, scene) = null_device();
    let system = scene.add_particle_system(ShapeEmitter::point().with_rate(0.0, 0.0));
    let (steps, count) = counter();
    system.set_max_particles(usize::MAX);
    assert_eq!(system.max_particles(), 2_097_152);
    system.add_affector(Steps(count));
    system.warm_up(u32::MAX);
    assert_eq!(steps.get() * ParticleSystem::STEP_MS, 300_000);
}

#[test]
fn shapes_may_lie_anywhere() {
    let (device, _, layer) = gl_device_2d();
    let shapes = layer.add_shapes();
    for far in [f32::MAX, f32::MIN, 1e30, 1e-40] {
        shapes.fill_circle([far, 0.0], 0.0, Color::RED);
        shapes.fill_circle([far, far], 500.0, Color::TRANSPARENT);
    }
    shapes.fill_circle([0.0, 0.0], 10.0, Color::BLUE);
    assert_color(color_at(&device, 0, 0), [0, 0, 255]);
}
