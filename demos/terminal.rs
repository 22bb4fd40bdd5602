//! What the program writes: results to standard output, warnings and errors to standard error.

use std::io::{self, Write};

use log::{Level, LevelFilter, Log, Metadata, Record};

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("marshlight")
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            let label = if record.level() == Level::Error { "error" } else { "warning" };
            _ = writeln!(io::stderr(), "{label}: {}", record.args());
        }
    }

    fn flush(&self) {}
}

pub fn show_warnings() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}

/// A reader that stops early, as `head` does, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> marshlight::Result<()> {
    let mut output = io::BufWriter::new(io::stdout().lock());
    match write(&mut output).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> marshlight::Result<()> {
    print(|output| serde_json::to_writer(&mut *output, value).map_err(io::Error::from).and_then(|()| writeln!(output)))
}
