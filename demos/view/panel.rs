//! The inspector panel beside a model or a scene: time controls, frame statistics and the scene tree.

use marshlight::Result;
use marshlight::egui_0_33::Gui;
use marshlight::egui_0_33::egui::{self, CollapsingHeader, Grid, Slider, Ui};
use marshlight::prelude::*;

use super::panel_node;
use super::panel_times::Times;
use super::panel_tree::Tree;
use crate::input::FileKind;

const WIDTH: f32 = 260.0;
const BOX_COLOR: Color = Color::rgb(1.0, 0.75, 0.2);
/// The time slider grows by this much whenever the time runs off its end.
const SPAN_STEP_SECONDS: f64 = 10.0;
/// In points.
const MIN_PAGE_WIDTH_FOR_PANEL: f64 = 600.0;

pub struct Panel<'a> {
    device: &'a Device,
    scene: Handle<SceneManager>,
    gui: Gui,
    tree: Tree,
    times: Times,
    span_seconds: f64,
    is_shown: bool,
}

impl<'a> Panel<'a> {
    pub fn if_wanted(
        device: &'a Device,
        scene: &Handle<SceneManager>,
        kind: FileKind,
        is_requested: bool,
    ) -> Result<Option<Self>> {
        if !matches!(kind, FileKind::Model | FileKind::Scene) || !(is_requested || device.has_window()) {
            return Ok(None);
        }
        let scene = scene.grab();
        let gui = Gui::new(&scene);
        let tree = Tree::new(&scene);
        gui.context().style_mut(|style| {
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(215);
            style.visuals.weak_text_color = Some(egui::Color32::from_gray(150));
        });
        // A phone has neither the room for it nor an F1 to hide it with.
        let width = f64::from(device.video_driver().screen_size().0) / device.scale_factor();
        let is_shown = !cfg!(target_family = "wasm") || width >= MIN_PAGE_WIDTH_FOR_PANEL;
        let panel =
            Self { device, scene, gui, tree, times: Times::default(), span_seconds: SPAN_STEP_SECONDS, is_shown };
        panel.update_viewport()?;
        Ok(Some(panel))
    }

    /// Draws the panel and the selected node's box. Call it after the scene is drawn.
    pub fn draw(&mut self) -> Result<()> {
        if self.is_shown {
            let driver = self.device.video_driver();
            let scene = self.scene.grab();
            let statistics = statistics(self.device, &scene);
            self.times.add_frame(&scene.stats());
            if let Some(node) = self.tree.selected() {
                draw_box_of(&node, &driver);
            }
            driver.set_viewport(None)?;
            let panel = || egui::SidePanel::left("panel").exact_width(WIDTH).resizable(false);
            let mut describe = |ui: &mut Ui| {
                section(ui, "Time", |ui| time_controls(ui, &scene.timer(), &mut self.span_seconds));
                section(ui, "Frame", |ui| table(ui, &statistics));
                self.times.show(ui);
                section(ui, "Scene", |ui| self.tree.show(ui, &scene));
                if let Some(node) = self.tree.selected() {
                    panel_node::show(ui, &node);
                }
            };
            self.gui.draw(|ctx| _ = panel().show(ctx, |ui| egui::ScrollArea::vertical().show(ui, &mut describe)))?;
        }
        self.is_shown ^= self.device.input().was_key_pressed(Key::F1);
        self.update_viewport()
    }

    /// Sets the viewport so that the scene is drawn beside the panel, not under it.
    fn update_viewport(&self) -> Result<()> {
        let width = (WIDTH * self.device.scale_factor() as f32 * self.gui.context().zoom_factor()) as u32;
        // The driver clips a viewport to the window, so this one takes all the room to the panel's right.
        let beside = Viewport::new(width, 0, 1 << 16, 1 << 16);
        self.device.video_driver().set_viewport(self.is_shown.then_some(beside))
    }
}

pub fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(true).show_unindented(ui, contents);
    ui.separator();
}

struct Statistic {
    name: &'static str,
    value: String,
}

/// Shows `entries` in a grid, two to a row.
fn table(ui: &mut Ui, entries: &[Statistic]) {
    Grid::new("table").show(ui, |ui| {
        for pair in entries.chunks(2) {
            for Statistic { name, value } in pair {
                ui.weak(*name);
                ui.label(value);
            }
            ui.end_row();
        }
    });
}

/// The frame's statistics. Call it before the panel is drawn, so that the panel's own work is not counted.
fn statistics(device: &Device, scene: &SceneManager) -> [Statistic; 6] {
    let driver = device.video_driver();
    let frame = driver.frame_stats();
    let nodes = scene.stats();
    [
        // With no window the frame rate is hidden, because it would make every screenshot differ.
        ("Frames/s", if device.has_window() { format!("{:.0}", driver.frames_per_second()) } else { "-".into() }),
        ("In view", nodes.nodes_in_view.to_string()),
        ("Draw calls", frame.draw_calls.to_string()),
        ("Triangles", frame.triangles.to_string()),
        ("Animators", nodes.animators_run.to_string()),
        ("Textures", driver.gpu_resources().textures.to_string()),
    ]
    .map(|(name, value)| Statistic { name, value })
}

fn time_controls(ui: &mut Ui, timer: &Timer, span_seconds: &mut f64) {
    let mut seconds = timer.time_ms() as f64 / 1000.0;
    *span_seconds = span_seconds.max((seconds / SPAN_STEP_SECONDS).ceil() * SPAN_STEP_SECONDS);
    ui.horizontal(|ui| {
        let button = egui::Button::new(if timer.is_stopped() { "Play" } else { "Pause" });
        if ui.add_sized([48.0, 18.0], button).clicked() {
            if timer.is_stopped() { timer.start() } else { timer.stop() }
        }
        ui.spacing_mut().slider_width = 120.0;
        let slider = Slider::new(&mut seconds, 0.0..=*span_seconds).clamping(egui::SliderClamping::Never);
        // Moving the slider pauses the timer. Otherwise a slider held at its end would extend its own range for ever.
        if ui.add(slider.suffix(" s").fixed_decimals(2).smart_aim(false)).changed() {
            timer.stop();
            timer.set_time_ms((seconds * 1000.0).round() as u64);
        }
    });
}

/// Draws the twelve edges of a node's oriented bounding box.
fn draw_box_of(node: &SceneNode, driver: &VideoDriver) {
    let to_world = node.absolute_transform();
    let corners = node.bounds().corners().map(|corner| (to_world * corner.extend(1.0)).truncate());
    for (index, axis_bit) in (0..8).flat_map(|index| [1, 2, 4].map(|axis_bit| (index, axis_bit))) {
        if index & axis_bit == 0 {
            driver.draw_line(corners[index], corners[index | axis_bit], BOX_COLOR);
        }
    }
}
