//! The Moon Gate, a whole game: a frog knight lights six fires in a ruin, and beats the slimes that each one wakes.
//!
//! This file has the frame loop and the transitions between screens. Read `world`, which has the rules, next.
//! Everything in 3D is below one node, the stage. Pausing that node pauses the game, and removing it ends a round.

mod art;
mod brazier;
mod camera;
mod controls;
mod effects;
mod enemy;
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

pub async fn run(builder: DeviceBuilder) -> Result<()> {
    let device = builder.build()?;
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let mut game = Game::new(&device)?;
    while device.next_frame().await {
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
    /// The parent of every 3D node.
    stage: SceneNode,
    /// `None` on the title screen and once the game is over.
    round: Option<Round>,
}

/// One attempt at the game, from pressing Play to winning or losing.
struct Round {
    world: World,
    hud: Hud,
}

impl Game {
    pub fn new(device: &Device) -> Result<Self> {
        let art = Art::load(device)?;
        let scene = device.scene_manager();
        if art.is_low_quality {
            device.video_driver().set_multisampling(0);
        }
        scene.director().layer().set_design_resolution([800.0, 640.0], FitPolicy::Expand);
        let (sender, commands) = channel();
        let listener = Listener::custom(move |command: &Command, _| _ = sender.send(*command));
        scene.event_dispatcher().add_with_priority(1, listener);

        let mut game = Self { art, commands, stage: scene.add_empty(), round: None };
        game.handle_command(Command::ShowTitle)?;
        Ok(game)
    }

    /// Handles the queued commands and advances the round. Call it once a frame, before the scene is animated.
    pub fn update(&mut self) -> Result<()> {
        while let Ok(command) = self.commands.try_recv() {
            self.handle_command(command)?;
        }
        if self.stage.is_paused() {
            return Ok(());
        }
        let Some(Round { world, hud }) = &mut self.round else { return Ok(()) };
        let outcome = world.update(&self.art)?;
        hud.show(&self.art, world.status())?;
        if let Some(outcome) = outcome {
            self.art.scene.director().run(&screens::ending(&self.art, outcome, &world.status())?);
            self.round = None;
        }
        Ok(())
    }

    fn handle_command(&mut self, command: Command) -> Result<()> {
        let director = self.art.scene.director();
        match command {
            Command::Play => {
                self.clear();
                let world = World::new(&self.art, &self.stage)?;
                let hud = Hud::new(&self.art, world.status())?;
                director.run(hud.screen());
                self.round = Some(Round { world, hud });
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

/// The horizontal offset from `from` to `to`.
fn horizontal_offset(from: Vec3, to: Vec3) -> Vec3 {
    vec3(to.x - from.x, 0.0, to.z - from.z)
}

/// `vector` normalised, or zero if it is too short to have a direction.
fn normalize_or_zero(vector: Vec3) -> Vec3 {
    if vector.magnitude() > 1e-4 { vector.normalize() } else { Vec3::zero() }
}
