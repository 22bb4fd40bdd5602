//! The panel's look inside a frame: the time of each update step and pass, averaged so that it can be read.

use marshlight::base::StepTimes;
use marshlight::egui_0_33::egui::{self, CollapsingHeader, Grid, ProgressBar, Ui};
use marshlight::scene::SceneStats;

/// The weight of the latest frame in the running averages.
const SMOOTHING: f32 = 0.1;
const BAR_WIDTH: f32 = 50.0;

#[derive(Default)]
pub struct Times {
    update: Vec<Average>,
    draw: Vec<Average>,
}

struct Average {
    step: &'static str,
    ms: f32,
}

impl Times {
    pub fn add_frame(&mut self, stats: &SceneStats) {
        add_to_averages(&mut self.update, &stats.update_times);
        add_to_averages(&mut self.draw, &stats.draw_times);
    }

    /// The section starts closed, because its numbers would make every screenshot differ.
    pub fn show(&self, ui: &mut Ui) {
        let sum = |averages: &[Average]| averages.iter().map(|average| average.ms).sum::<f32>();
        let frame_ms = sum(&self.update) + sum(&self.draw);
        CollapsingHeader::new(egui::RichText::new("Frame time").strong()).show_unindented(ui, |ui| {
            Grid::new("times").show(ui, |ui| {
                for (title, averages) in [("Update", &self.update), ("Draw", &self.draw)] {
                    ui.strong(title);
                    ui.strong(format!("{:.2} ms", sum(averages)));
                    ui.end_row();
                    for Average { step, ms } in averages {
                        ui.weak(*step);
                        ui.label(format!("{ms:.2}"));
                        let share = ms / frame_ms.max(f32::MIN_POSITIVE);
                        ui.add(ProgressBar::new(share).desired_width(BAR_WIDTH).desired_height(6.0).corner_radius(0));
                        ui.end_row();
                    }
                }
            });
        });
        ui.separator();
    }
}

fn add_to_averages(averages: &mut Vec<Average>, times: &StepTimes) {
    for (step, time) in times.iter() {
        let ms = time.as_secs_f32() * 1000.0;
        match averages.iter_mut().find(|average| average.step == step) {
            Some(average) => average.ms += (ms - average.ms) * SMOOTHING,
            None => averages.push(Average { step, ms }),
        }
    }
}
