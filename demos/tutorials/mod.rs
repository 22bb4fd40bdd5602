//! The tutorials, which `list.rs` registers. Each file is also a whole program that can be copied into another crate.

#![expect(dead_code, reason = "each tutorial has a `main`, for when it is built by itself")]

use std::pin::Pin;

use marshlight::prelude::DeviceBuilder;

/// Each `async fn` has a type of its own, so a list of them needs boxes.
type Program = Pin<Box<dyn Future<Output = marshlight::Result<()>>>>;

/// A program that `marshlight demo` can play.
#[derive(Clone, Copy)]
pub struct Tutorial {
    pub module: &'static str,
    /// One line, for `--list` and `--help`.
    pub summary: &'static str,
    pub run: fn(DeviceBuilder) -> Program,
}

impl Tutorial {
    /// The name as it is typed on the command line.
    pub fn name(&self) -> String {
        self.module.replace('_', "-")
    }
}

macro_rules! tutorials {
    ($($(#[$condition:meta])? $module:ident { screenshot_ms: $time_ms:literal, summary: $summary:literal })*) => {
        $($(#[$condition])? mod $module;)*

        pub const TUTORIALS: &[Tutorial] = &[
            $($(#[$condition])? Tutorial {
                module: stringify!($module),
                summary: $summary,
                run: |builder| Box::pin($module::run(builder)),
            },)*
        ];
    };
}

include!("list.rs");
