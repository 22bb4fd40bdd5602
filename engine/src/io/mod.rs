//! The virtual file system, the asset cache, and the readers that parsers share (binary, JSON, XML and property lists).

mod archive;
mod atomic_write;
#[cfg(target_family = "wasm")]
mod browser_disk;
mod cache;
#[cfg(not(target_family = "wasm"))]
mod case_folding;
mod compression;
mod encoding;
mod fetch;
mod file;
mod file_system;
mod json;
mod limits;
mod listing;
mod locks;
mod paths;
mod plist;
mod reader;
mod replace;
mod xml;

pub use cache::Cache;
pub use file::File;
pub use file_system::FileSystem;
pub use limits::Limits;

pub(crate) use atomic_write::OutputFile;
#[cfg(target_family = "wasm")]
pub(crate) use browser_disk::receive_file;
pub(crate) use compression::{from_base64, inflate, is_gzip, unpack_zstd};
pub(crate) use encoding::{Encoding, NOT_UTF_8_ADVICE, has_undecoded_bytes};
pub(crate) use file::{AssetFile, Location};
pub(crate) use json::{Json, json_error, parse_json};
pub(crate) use listing::{Listing, ListingEntry, modified_ms, relative_name};
pub(crate) use locks::{create_locked, lock_if_abandoned};
pub(crate) use paths::{canonical_folder_of, canonicalize, extension_of, fold_name, server_of};
pub(crate) use plist::{Plist, Value as PlistValue};
pub(crate) use reader::Reader;
pub(crate) use xml::{Element, LineCounter};
