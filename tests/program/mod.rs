//! The `marshlight` program: its commands, its tutorials and its game.

mod command_line;
mod game;
mod tutorials;
