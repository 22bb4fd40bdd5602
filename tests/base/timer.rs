//! The clock, and the frame loop that moves it.

use std::time::Duration;

use crate::support::*;

fn stepped(step_ms: u64) -> DeviceBuilder {
    Device::builder().driver(DriverType::Null).fixed_time_step(Duration::from_millis(step_ms))
}

fn times(device: &Device, frames: usize) -> Vec<u64> {
    std::iter::from_fn(|| device.run().then(|| device.timer().time_ms())).take(frames).collect()
}

#[test]
fn the_clock_moves_only_in_run_and_not_before_the_first() -> Result<()> {
    let device = Device::builder().driver(DriverType::Null).build()?;
    let nap = || std::thread::sleep(Duration::from_millis(15));
    nap();
    assert_eq!(times(&device, 1), [0]);
    nap();
    assert_eq!(device.timer().time_ms(), 0);
    assert!(times(&device, 1)[0] >= 15 && device.timer().real_time_ms() >= 30);
    Ok(())
}

#[test]
fn it_stops_starts_is_set_and_changes_speed() -> Result<()> {
    let device = stepped(10).build()?;
    let timer = device.timer();
    assert_eq!(times(&device, 3), [0, 10, 20]);
    timer.stop();
    assert_eq!(times(&device, 2), [20, 20]);
    timer.start();
    timer.set_time_ms((1 << 32) - 5);
    assert_eq!(times(&device, 1), [(1 << 32) + 5]);
    timer.set_time_ms(0);
    timer.set_speed(0.25);
    timer.set_speed(f32::NAN);
    assert_eq!(times(&device, 4), [2, 5, 7, 10]);
    Ok(())
}

#[test]
fn a_frame_limit_ends_the_loop_and_a_start_time_is_stepped_to() -> Result<()> {
    assert_eq!(times(&*stepped(10).frame_limit(3).build()?, 99), [0, 10, 20]);
    assert_eq!(times(&*stepped(10).start_at_ms(25).frame_limit(2).build()?, 99), [0, 10, 20, 25, 35]);
    let long_wait = times(&*stepped(10).start_at_ms(5_000_000_001).frame_limit(1).build()?, 9999);
    assert_eq!((long_wait.len(), long_wait.last()), (3601, Some(&5_000_000_001)));
    Ok(())
}

#[test]
fn a_frame_cap_and_an_empty_picture_both_make_the_loop_sleep() -> Result<()> {
    let builder = || Device::builder().driver(DriverType::Null);
    assert!(times(&*builder().frame_cap(50).build()?, 4)[3] >= 59);
    assert!(times(&*builder().size(1280, 0).build()?, 4)[3] >= 59);
    Ok(())
}

#[test]
fn the_randomizer_repeats_for_one_seed() -> Result<()> {
    let numbers =
        |seed| stepped(1).seed(seed).build().map(|device| [(); 50].map(|()| device.randomizer().range(2.0..3.0)));
    assert_eq!(numbers(7)?, numbers(7)?);
    assert_ne!(numbers(7)?, numbers(8)?);
    assert!(numbers(7)?.iter().all(|number| (2.0..=3.0).contains(number)));
    Ok(())
}

/// A test cannot set the system's clock, so it makes sure that nothing could read it.
#[test]
fn the_engine_never_reads_the_wall_clock() {
    let mut paths = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("engine/src")];
    while let Some(path) = paths.pop() {
        match path.read_dir() {
            Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => assert!(!std::fs::read_to_string(&path).unwrap().contains("SystemTime"), "{path:?}"),
        }
    }
}
