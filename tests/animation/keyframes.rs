//! Sampling keyframes, against values worked out by hand.

use marshlight::animation::{Interpolation, KeyInterpolation, Tweenable};

use crate::support::*;

#[track_caller]
fn assert_samples(keyframes: &Keyframes<f32>, expected: &[(f64, f32)]) {
    for &(time_ms, value) in expected {
        let actual = keyframes.sample(time_ms).unwrap();
        assert!((actual - value).abs() < 1e-4, "at {time_ms} ms the value is {actual}, not {value}");
    }
}

#[test]
fn each_key_decides_the_way_to_the_next_and_the_ends_hold() {
    let keyframes = Keyframes::new([
        Keyframe::eased(300, 10.0, Ease::In(Curve::Quadratic)),
        Keyframe::step(100, 1.0),
        Keyframe::linear(200, 2.0),
        Keyframe::linear(400, 18.0),
    ]);
    assert_samples(&keyframes, &[(-5.0, 1.0), (199.0, 1.0), (200.0, 2.0), (225.0, 4.0), (350.0, 12.0), (1e18, 18.0)]);
    assert_eq!(keyframes.duration_ms(), 400.0);
}

#[test]
fn two_keys_at_one_time_make_a_jump() {
    let keys = [(0, 0.0), (100, 1.0), (100, 5.0), (200, 7.0)];
    assert_samples(&Keyframes::linear(keys), &[(50.0, 0.5), (100.0, 5.0), (150.0, 6.0)]);
    assert_samples(&Keyframes::smooth(keys), &[(50.0, 0.5), (100.0, 5.0), (150.0, 6.0)]);
}

#[test]
fn smooth_keys_take_the_slope_between_their_neighbours() {
    // The middle of a Hermite segment is the mean, plus the duration times an eighth of the slopes' difference.
    let keyframes = Keyframes::smooth([(0, 0.0), (100, 12.0), (300, 36.0), (400, 30.0)]);
    let slopes = [0.0, 0.12, 0.06, 0.0];
    let first = 6.0 + 100.0 * (slopes[0] - slopes[1]) / 8.0;
    let second = 24.0 + 200.0 * (slopes[1] - slopes[2]) / 8.0;
    let third = 33.0 + 100.0 * (slopes[2] - slopes[3]) / 8.0;
    assert_samples(&keyframes, &[(50.0, first), (100.0, 12.0), (200.0, second), (350.0, third)]);
}

#[test]
fn cubic_tangents_are_per_second_as_in_gltf() -> Result<()> {
    let keyframes = Keyframes::new([Keyframe::cubic(0, 99.0, 0.0, 8.0), Keyframe::cubic(500, -8.0, 10.0, 99.0)]);
    assert_samples(&keyframes, &[(250.0, 5.0 + 0.5 * 16.0 / 8.0)]);
    let values = [99.0, 0.0, 8.0, -8.0, 10.0, 99.0];
    assert_eq!(Keyframes::from_packed(&[0.0, 0.5], &values, Interpolation::CubicSpline)?, keyframes);
    let error = Keyframes::from_packed(&[0.0, 0.5], &values, Interpolation::Linear).unwrap_err();
    assert_eq!(error.cause(), "2 keys need 2 values, but there are 6");

    let arriving_flat = Keyframes::new([Keyframe::cubic(0, 0.0, 0.0, 8.0), Keyframe::linear(500, 10.0)]);
    assert_samples(&arriving_flat, &[(250.0, 5.5)]);
    Ok(())
}

#[test]
fn a_css_bezier_with_even_control_points_is_smoothstep() {
    for ease in [Ease::CubicBezier([1.0 / 3.0, 0.0, 2.0 / 3.0, 1.0]), Ease::Smoothstep] {
        assert_samples(&Keyframes::eased(ease, [(0, 0.0), (100, 32.0)]), &[(25.0, 5.0), (50.0, 16.0), (75.0, 27.0)]);
    }
    assert_eq!(Ease::OutIn(Curve::Quadratic).apply(0.25), 0.375);
}

#[test]
fn rotations_take_the_shorter_arc_and_keep_their_length() {
    let yaw = |degrees: f32| Quat::from_angle_y(Deg(degrees));
    let linear = Keyframes::linear([(0, yaw(170.0)), (100, yaw(-170.0) * 3.0)]);
    assert_near(linear.sample(50.0).unwrap() * Vec3::unit_z(), [0.0, 0.0, -1.0]);
    // Evenly spaced keys at a constant rate give that rate between the inner keys.
    let smooth = Keyframes::smooth([(0, yaw(-120.0)), (100, yaw(0.0)), (200, yaw(120.0)), (300, yaw(240.0))]);
    assert_near(smooth.sample(175.0).unwrap() * Vec3::unit_z(), [1.0, 0.0, 0.0]);
}

#[test]
fn a_custom_type_needs_only_tween_and_is_sampled_on_any_thread() {
    #[derive(Clone, Debug, PartialEq)]
    struct Depth(f32);
    impl Tweenable for Depth {
        fn tween(&self, other: &Self, amount: f32) -> Self {
            Self(self.0.tween(&other.0, amount))
        }
    }
    let smooth = Keyframes::smooth([(0, Depth(0.0)), (100, Depth(32.0))]);
    assert_eq!(std::thread::spawn(move || smooth.sample(25.0)).join().unwrap(), Some(Depth(5.0)));
    let cubic =
        Keyframes::new([Keyframe::cubic(0, Depth(9.0), Depth(0.0), Depth(9.0)), Keyframe::step(100, Depth(32.0))]);
    assert_eq!(cubic.sample(25.0), Some(Depth(5.0)));
}

#[test]
fn times_that_are_not_finite_do_no_harm() {
    let keys = [Keyframe::new(f64::NAN, 1.0, KeyInterpolation::Linear), Keyframe::linear(10, 2.0f32)];
    let (keyframes, warnings) = with_warnings(|| Keyframes::new(keys));
    assert_eq!((keyframes.keys().len(), warnings.len()), (1, 1));
    assert_samples(&keyframes, &[(f64::NAN, 2.0), (f64::INFINITY, 2.0)]);
    assert_eq!(Keyframes::<f32>::new([]).sample(0.0), None);
}
