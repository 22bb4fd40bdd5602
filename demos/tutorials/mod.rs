//! The list of tutorials. Each file is also a whole program, which `cargo run --example NAME` builds by itself.

#![expect(dead_code, reason = "each tutorial has a `main`, for when it is built by itself")]

mod custom_node;
mod hello;
mod lights;
mod movement;
mod refcount;
mod roll;
mod solar_system;
mod swarm;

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
    /// 100,000 animated nodes
    Swarm,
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
            Self::Swarm => swarm::run(builder),
        }
    }
}
