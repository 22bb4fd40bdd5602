//! Finding, reading and decoding files.

mod archives;
mod encodings;
mod files;
mod limits;
