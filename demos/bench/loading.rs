//! The longest frame while a model loads: at once, and in the background.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use marshlight::Result;
use marshlight::prelude::*;
use serde::Serialize;

use super::measure::thread_cpu_ms;

const FRAME: Duration = Duration::from_millis(16);

#[derive(Serialize)]
pub struct Report {
    workload: &'static str,
    triangles: usize,
    blocking: Run,
    background: Run,
}

/// One load, up to and including the first frame that shows the model.
#[derive(Default, Serialize)]
struct Run {
    frames: usize,
    longest_frame_ms: f64,
    /// Processor time of the device's thread. `None` on a system that does not count it.
    longest_frame_cpu_ms: Option<f64>,
    /// Shader programs that were compiled during the load.
    programs: usize,
    #[serde(skip)]
    triangles: usize,
}

/// With `is_warm`, each device has drawn the model before, so that it has the shader programs.
pub fn run(file: &Path, is_warm: bool) -> Result<Report> {
    let blocking = load(file, is_warm, false)?;
    let background = load(file, is_warm, true)?;
    let workload = if is_warm { "loading" } else { "loading-first" };
    Ok(Report { workload, triangles: background.triangles, blocking, background })
}

fn load(file: &Path, is_warm: bool, is_in_background: bool) -> Result<Run> {
    let device = Device::builder().headless(true).size(320, 240).build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    scene.add_camera([0.0, 2.0, -10.0], [0.0, 0.0, 0.0]);
    scene.add_light([5.0, 10.0, -5.0], Color::WHITE, 100.0);
    let draw = || -> Result<()> {
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.wait_until_drawn();
        driver.end_scene()
    };
    if is_warm {
        let node = scene.add_model(&scene.model(file)?);
        draw()?;
        node.remove();
        scene.model_cache().clear();
        driver.texture_cache().clear();
    }
    draw()?;

    let programs = driver.gpu_resources().programs;
    let loaded = Rc::new(RefCell::new(None));
    if is_in_background {
        let loaded = Rc::clone(&loaded);
        scene.load_model_in_background(file, move |model| *loaded.borrow_mut() = Some(model));
    }
    let mut run = Run::default();
    loop {
        let start = Instant::now();
        let cpu_before = thread_cpu_ms();
        let model = if is_in_background { loaded.take().transpose()? } else { Some(scene.model(file)?) };
        if let Some(model) = &model {
            scene.add_model(model);
        }
        draw()?;
        run.frames += 1;
        run.longest_frame_ms = run.longest_frame_ms.max(start.elapsed().as_micros() as f64 / 1000.0);
        if let Some((after, before)) = thread_cpu_ms().zip(cpu_before) {
            let cpu_ms = ((after - before) * 1000.0).round() / 1000.0;
            run.longest_frame_cpu_ms = Some(run.longest_frame_cpu_ms.unwrap_or(0.0).max(cpu_ms));
        }
        if let Some(model) = model {
            return Ok(Run {
                programs: driver.gpu_resources().programs - programs,
                triangles: model.triangle_count(),
                ..run
            });
        }
        std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }
}
