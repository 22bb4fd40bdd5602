//! Finding, reading and caching files.

mod archive;
mod cache;
mod file;
mod file_system;
mod json;
mod limits;
mod listing;
mod output;
mod packed;
mod paths;
mod plist;
mod reader;
mod spellings;
mod xml;

pub use cache::Cache;
pub use file::File;
pub use file_system::FileSystem;
pub use limits::Limits;

pub(crate) use file::{Location, decode_text};
pub(crate) use json::{Json, json_error, parse_json};
pub(crate) use listing::{Listed, Listing, modified_ms};
pub(crate) use output::OutputFile;
pub(crate) use packed::{from_base64, inflate, is_gzip};
pub(crate) use paths::{extension_of, real_folder_of};
pub(crate) use plist::{Plist, Value as PlistValue};
pub(crate) use reader::Reader;
pub(crate) use xml::{Element, LineCounter};
