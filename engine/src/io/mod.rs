//! Finding, reading and caching files.

mod cache;
mod file;
mod file_system;
mod limits;
mod output;
mod paths;

pub use cache::Cache;
pub use file::File;
pub use file_system::FileSystem;
pub use limits::Limits;

pub(crate) use file::{Location, decode_text};
pub(crate) use output::OutputFile;
pub(crate) use paths::extension_of;
