//! The list of tutorials. Each file is also a whole program, which `cargo run --example NAME` builds by itself.

#![expect(dead_code, reason = "each tutorial has a `main`, for when it is built by itself")]

mod actions;
mod characters;
mod collision;
mod custom_node;
mod dress_up;
mod effects;
mod events;
#[cfg(feature = "egui-0-33")]
mod gui;
mod hello;
mod hud;
mod labels;
mod lights;
mod movement;
mod prefabs;
mod refcount;
mod render_target;
mod roll;
mod save_load;
mod scenes;
mod shaders;
mod solar_system;
mod split_screen;
mod sprites;
mod swarm;
mod terrain;
mod tile_map;

use clap::ValueEnum;
use marshlight::prelude::DeviceBuilder;

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Tutorial {
    /// Load a textured OBJ model, light it and look at it
    Hello,
    /// The built-in animators, and a first-person camera
    Movement,
    /// Your own animator and event receiver; W, A, S and D move the globe
    #[default]
    Roll,
    /// grab and drop, with the counts narrated as they change
    Refcount,
    /// Your own kind of node
    CustomNode,
    /// Parents and children
    SolarSystem,
    /// Point, spot and directional lights, highlights and fog
    Lights,
    /// A valley from a height map, with a sky, a lake and fog
    Terrain,
    /// Fire and smoke from particles, shadows, a normal map and water
    Effects,
    /// Saving a scene and loading it, with your own animator and user data
    SaveLoad,
    /// Windows and sliders that edit a scene's light, shadows and material
    #[cfg(feature = "egui-0-33")]
    Gui,
    /// 100,000 animated nodes
    Swarm,
    /// Skinned characters: clips, fades and joints
    Characters,
    /// Walking through a level, and picking with a ray
    Collision,
    /// Your own GLSL material, and a post effect
    Shaders,
    /// Drawing into a texture
    RenderTarget,
    /// Several cameras and viewports
    SplitScreen,
    /// A 2D layer, an atlas, and the ways to draw a sprite
    Sprites,
    /// Actions: moving, easing and composing
    Actions,
    /// The director's scenes, transitions and timers
    Scenes,
    /// Touch, keyboard and custom listeners
    Events,
    /// Bitmap and TrueType text, wrapping and fallback
    Labels,
    /// A Tiled map that scrolls with its hero
    TileMap,
    /// A HUD over a 3D scene, and a 2D layer within it
    Hud,
    /// Spine skeletons that mix their outfits slot by slot
    DressUp,
    /// A Cocos Creator scene and its prefabs, with Rust for its scripts
    Prefabs,
    /// A whole game: light six fires, beat the slimes, and win better gear
    Game,
}

impl Tutorial {
    pub fn run(self, builder: DeviceBuilder) -> marshlight::Result<()> {
        match self {
            Self::Hello => hello::run(builder),
            Self::Movement => movement::run(builder),
            Self::Roll => roll::run(builder),
            Self::Refcount => refcount::run(builder),
            Self::CustomNode => custom_node::run(builder),
            Self::SolarSystem => solar_system::run(builder),
            Self::Lights => lights::run(builder),
            Self::Terrain => terrain::run(builder),
            Self::Effects => effects::run(builder),
            Self::SaveLoad => save_load::run(builder),
            #[cfg(feature = "egui-0-33")]
            Self::Gui => gui::run(builder),
            Self::Swarm => swarm::run(builder),
            Self::Characters => characters::run(builder),
            Self::Collision => collision::run(builder),
            Self::Shaders => shaders::run(builder),
            Self::RenderTarget => render_target::run(builder),
            Self::SplitScreen => split_screen::run(builder),
            Self::Sprites => sprites::run(builder),
            Self::Actions => actions::run(builder),
            Self::Scenes => scenes::run(builder),
            Self::Events => events::run(builder),
            Self::Labels => labels::run(builder),
            Self::TileMap => tile_map::run(builder),
            Self::Hud => hud::run(builder),
            Self::DressUp => dress_up::run(builder),
            Self::Prefabs => prefabs::run(builder),
            Self::Game => crate::game::run(builder),
        }
    }
}
