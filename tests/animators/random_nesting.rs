//! Any nesting of combinators gives the same pose at any frame rate, leaves no trace, and leaves nothing alive.

use crate::support::*;

const SAMPLE_TIMES_MS: [u64; 3] = [330, 770, 1500];

fn vector(random: &Randomizer, limit: f32) -> Vec3 {
    random.direction() * random.range(0.0..limit)
}

/// An endless animator that sets the transform or adds to it.
fn leaf(random: &Randomizer) -> Animator {
    let offset = vector(random, 5.0);
    match random.index(6) {
        0 => Rotation::new(vector(random, 15.0)).into(),
        1 => FlyCircle::new(offset, 2.0).with_lap_ms(1700).into(),
        2 => Action::move_by(700, offset).forever().into(),
        3 => Animator::pure(move |time_ms, transform| transform.position.y = offset.y * time_ms as f32 / 1000.0),
        4 => Animator::from_fn(move |node, time_ms| node.set_rotation(offset * (time_ms as f32 / 500.0))),
        _ => Animator::from_fn(|node, time_ms| node.set_scale([1.0 + time_ms as f32 / 8000.0; 3])),
    }
}

/// A blend over a random nesting.
fn blend(random: &Randomizer, depth: u32) -> Animator {
    let inner = nested(random, depth);
    if random.index(2) == 0 { inner.additive() } else { inner.weighted(random.fraction()) }
}

fn nested(random: &Randomizer, depth: u32) -> Animator {
    let Some(depth) = depth.checked_sub(1) else { return leaf(random) };
    match random.index(5) {
        0 | 1 => blend(random, depth),
        2 => nested(random, depth).time_warped(|time_ms| time_ms * 2 / 3),
        3 => action(random, depth).into(),
        _ => Action::from_animator(nested(random, depth), 5000).into(),
    }
}

/// An action whose parts may end during the run.
fn action(random: &Randomizer, depth: u32) -> Action {
    let timed = |animator| Action::from_animator(animator, 200 + random.index(900) as u64);
    let part = || timed(if random.index(2) == 0 { leaf(random) } else { nested(random, depth) });
    match random.index(7) {
        0 | 5 => part().then(part()).then(Action::delay(500)),
        // One is a blend, because an animator that adds to what another sets gets only one frame's share of its change.
        1 => part().alongside(timed(blend(random, depth))),
        2 => part().repeat(3),
        3 => part().eased(Ease::InOut(Curve::Sine)),
        4 => part().with_speed(1.5),
        _ => Action::from_animator(leaf(random).additive(), 1200).backwards(),
    }
}

/// The node's matrix at each sample time, and then without its blends.
fn matrices(seed: u64, frame_ms: usize, has_blends: bool) -> Vec<Mat4> {
    let (_device, scene) = null_device();
    let random = Randomizer::new(seed);
    let node = scene.add_empty();
    node.set_transform(Transform::new(vector(&random, 5.0), vector(&random, 20.0), [1.5; 3]));
    let blends: Vec<Animator> = (0..=random.index(3)).map(|_| blend(&random, 3)).collect();
    let mut animators = blends.clone();
    animators.insert(random.index(blends.len() + 1), leaf(&random));
    for animator in animators.iter().filter(|animator| has_blends || !blends.contains(animator)) {
        node.add_animator(animator);
    }
    let mut matrices = Vec::new();
    let mut start_ms = 0;
    for sample_ms in SAMPLE_TIMES_MS {
        for time_ms in (start_ms..sample_ms).step_by(frame_ms).chain([sample_ms]) {
            animate_at(&scene, time_ms);
        }
        matrices.push(node.absolute_transform());
        start_ms = sample_ms;
    }
    for blend in &blends {
        node.remove_animator(blend);
    }
    matrices.push(node.absolute_transform());
    matrices
}

fn is_near(a: Mat4, b: Mat4) -> bool {
    (0..4).all(|column| (a[column] - b[column]).magnitude() < 2e-3)
}

#[test]
fn any_nesting_gives_the_same_pose_at_any_frame_rate_and_leaves_nothing() {
    let seeds = if is_exhaustive() { 0..1000 } else { 0..60 };
    for seed in seeds {
        assert_nothing_left_alive(|| {
            let expected = matrices(seed, 10_000, true);
            for frame_ms in [16, 97] {
                for (index, actual) in matrices(seed, frame_ms, true).into_iter().enumerate() {
                    let expected = expected[index];
                    assert!(
                        is_near(actual, expected),
                        "seed {seed}, {frame_ms} ms, {index}:\n{actual:?}\n{expected:?}"
                    );
                }
            }
            let last = SAMPLE_TIMES_MS.len();
            assert!(is_near(expected[last], matrices(seed, 10_000, false)[last]), "seed {seed} left a trace");
        });
    }
}
