//! Fixed steps, constant rates of turning, and the time between frames.

use crate::support::*;

const SIXTY_DAYS_MS: u64 = 60 * 24 * 60 * 60 * 1000;

fn count_step(steps: &mut u32, _seconds: f32) {
    *steps += 1;
}

#[test]
fn a_simulation_takes_the_same_steps_at_any_frame_rate() {
    for frame_ms in [1, 7, 41, 205] {
        let mut steps = Simulation::<u32>::new(0, SIXTY_DAYS_MS);
        for elapsed_ms in (0..=1435).step_by(frame_ms) {
            steps.advance(SIXTY_DAYS_MS + elapsed_ms, count_step);
        }
        assert_eq!(steps.interpolate(|&from, &to, fraction| (from, to, fraction)), (142, 143, 0.5), "{frame_ms}");
    }
}

#[test]
fn a_simulation_catches_up_a_quarter_second_at_most_and_goes_on_after_the_clock_went_back() {
    let mut steps = Simulation::<u32, 50>::new(0, 0);
    let counts = [SIXTY_DAYS_MS, 1000, 1100].map(|time_ms| {
        steps.advance(time_ms, count_step);
        *steps.state()
    });
    assert_eq!(counts, [5, 5, 7]);
    steps.reset(90);
    assert_eq!(steps.interpolate(|&from, &to, _| [from, to]), [90, 90]);
}

#[test]
fn an_angular_speed_is_right_after_sixty_days() {
    let speed = AngularSpeed::from_degrees_per_second(-30.0);
    assert_eq!(speed.degrees_at(SIXTY_DAYS_MS + 1000), 330.0);
    let (sin, cos) = speed.sin_cos_at(SIXTY_DAYS_MS + 2000);
    assert_near(vec3(sin, cos, 0.0), [-0.866_025, 0.5, 0.0]);
    assert_eq!(AngularSpeed::from_lap_ms(0).sin_cos_at(77), (0.0, 1.0));
}

#[test]
fn delta_is_how_far_the_timer_moved_since_the_last_frame() -> Result<()> {
    let step = std::time::Duration::from_millis(16);
    let device = Device::builder().driver(DriverType::Null).fixed_time_step(step).build()?;
    let timer = device.timer();
    let next_delta = || {
        device.run();
        device.scene_manager().animate().unwrap();
        timer.delta_ms()
    };
    assert_eq!([next_delta(), next_delta()], [0, 16]);
    timer.set_time_ms(1000);
    assert_eq!(next_delta(), 1000);
    timer.set_time_ms(0);
    assert_eq!([next_delta(), next_delta()], [0, 16]);
    timer.stop();
    assert_eq!(next_delta(), 0);
    Ok(())
}

#[test]
fn delta_follows_a_clock_that_is_set_by_hand_and_is_the_same_for_two_scenes() {
    let (device, scene) = null_device();
    let second_scene = scene.create_scene_manager();
    let deltas = [500, 540, 540, 100, 125].map(|time_ms| {
        animate_at(&scene, time_ms);
        second_scene.animate().unwrap();
        device.timer().delta_ms()
    });
    assert_eq!(deltas, [0, 40, 0, 0, 25]);
}
