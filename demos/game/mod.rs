//! The Moon Gate, a whole game: a frog knight lights six fires in a ruin, and beats the slimes that each one wakes.
//!
//! This file has the frame loop and the way from screen to screen. Read `world`, which has the rules, next. All that
//! is 3D hangs from one node, so pausing the game is pausing that node, and starting again is removing it.

mod art;
mod brazier;
mod camera;
mod effects;
mod foe;
mod gear;
mod hero;
mod hop;
mod hud;
mod level;
mod menu;
mod pickup;
mod screens;
mod slime_mesh;
mod waves;
mod weave;
mod world;

use std::sync::mpsc::{Receiver, channel};

use marshlight::Result;
use marshlight::prelude::*;

use art::Art;
use hud::Hud;
use world::World;

/// What a button or a key asks for. It is posted as a custom event, so the screens need no handle to the game.
#[derive(Clone, Copy, PartialEq)]
enum Command {
    Play,
    Pause,
    Resume,
    ShowTitle,
    Quit,
}

pub fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let mut game = Game::new(&device)?;
    while device.run() {
        game.update()?;
        driver.begin_scene(Color::BLACK)?;
        scene.draw_all()?;
        driver.end_scene()?;
    }
    Ok(())
}

pub struct Game {
    art: Art,
    commands: Receiver<Command>,
    /// The parent of all that is 3D.
    stage: SceneNode,
    /// `None` on the title screen and once the game is over.
    round: Option<(World, Hud)>,
}

impl Game {
    pub fn new(device: &Device) -> Result<Self> {
        let (art, scene) = (Art::load(device)?, device.scene_manager());
        if art.is_frugal {
            device.video_driver().set_multisampling(0);
        }
        scene.director().layer().set_design_resolution([800.0, 640.0], FitPolicy::Expand);
        let (sender, commands) = channel();
        let listener = Listener::custom(move |command: &Command, _| _ = sender.send(*command));
        scene.event_dispatcher().add_with_priority(1, listener);

        let mut game = Self { art, commands, stage: scene.add_empty(), round: None };
        game.obey(Command::ShowTitle)?;
        Ok(game)
    }

    /// Call it once a frame, before the scene is animated.
    pub fn update(&mut self) -> Result<()> {
        while let Ok(command) = self.commands.try_recv() {
            self.obey(command)?;
        }
        let Some((world, hud)) = self.round.as_mut().filter(|_| !self.stage.is_paused()) else { return Ok(()) };
        let outcome = world.update(&self.art)?;
        hud.show(&self.art, world.status())?;
        if let Some(outcome) = outcome {
            self.art.scene.director().run(&screens::ending(&self.art, outcome, &world.status())?);
            self.round = None;
        }
        Ok(())
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let director = self.art.scene.director();
        match command {
            Command::Play => {
                self.clear();
                let world = World::new(&self.art, &self.stage)?;
                let hud = Hud::new(&self.art, world.status())?;
                director.run(hud.screen());
                self.round = Some((world, hud));
            }
            Command::Pause if self.round.is_some() && !self.stage.is_paused() => {
                self.stage.set_paused(true);
                director.push(&screens::pause(&self.art)?, Transition::CUT);
            }
            Command::Resume if self.stage.is_paused() => {
                self.stage.set_paused(false);
                director.pop(Transition::CUT);
            }
            Command::Pause | Command::Resume => {}
            Command::ShowTitle => {
                self.clear();
                director.run(&screens::title(&self.art, &self.stage)?);
            }
            Command::Quit => director.end(),
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.round = None;
        self.stage.remove();
        self.stage = self.art.scene.add_empty();
        self.stage.set_name("stage");
        self.art.scene.director().pop_to_root(Transition::CUT);
    }
}

/// From one point to another, along the ground.
fn way_between(from: Vec3, to: Vec3) -> Vec3 {
    vec3(to.x - from.x, 0.0, to.z - from.z)
}

/// `way` with a length of 1, or of 0 if it has none.
fn heading(way: Vec3) -> Vec3 {
    if way.magnitude() > 1e-4 { way.normalize() } else { Vec3::zero() }
}
