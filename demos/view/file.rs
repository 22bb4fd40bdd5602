//! Views one file of any kind: a model, a scene or a 2D file.

use marshlight::Result;
use marshlight::prelude::*;

#[cfg(feature = "egui-0-33")]
use super::panel::Panel;
use super::{Arguments, three_d, two_d};
use crate::input::FileKind;

const BACKGROUND: Color = Color::rgb8(44, 48, 58);

pub struct FileView<'a> {
    device: &'a Device,
    scene: Handle<SceneManager>,
    background: Color,
    #[cfg(feature = "egui-0-33")]
    panel: Option<Box<Panel<'a>>>,
}

/// Only a model is multisampled. A scene is drawn as Irrlicht draws it, and a 2D file with one texel to a pixel.
pub fn samples_for(kind: FileKind) -> u32 {
    if kind == FileKind::Model { 4 } else { 0 }
}

impl<'a> FileView<'a> {
    pub fn new(device: &'a Device, arguments: &Arguments, kind: FileKind) -> Result<Self> {
        let scene = device.scene_manager().create_scene_manager();
        let file = &arguments.file;
        arguments.two_d.file.prepare(&scene, file)?;
        match kind {
            FileKind::Model | FileKind::Scene => three_d::set_up(&scene, arguments, kind == FileKind::Scene)?,
            _ => two_d::set_up(&scene, file, kind, &arguments.two_d, arguments.show.start_ms())?,
        }
        let background = arguments.background.unwrap_or_else(|| match (kind, two_d::map_background(&scene)) {
            (FileKind::Scene, _) => Color::BLACK,
            (_, Some(map_color)) => BACKGROUND.lerp(map_color.with_alpha(1.0), map_color.a),
            (_, None) => BACKGROUND,
        });
        Ok(Self {
            #[cfg(feature = "egui-0-33")]
            panel: Panel::if_wanted(device, &scene, kind, arguments.panel)?.map(Box::new),
            device,
            scene,
            background,
        })
    }

    pub fn draw(&mut self) -> Result<()> {
        let driver = self.device.video_driver();
        driver.begin_scene(self.background)?;
        self.scene.draw_all()?;
        #[cfg(feature = "egui-0-33")]
        if let Some(panel) = &mut self.panel {
            panel.draw()?;
        }
        driver.end_scene()
    }
}
