//! The engine's one error type, which holds a file, a place in that file, and a cause.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of anything in the engine that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The category of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file does not exist.
    NotFound,
    /// A file could not be read or written.
    Io,
    /// A file is truncated or breaks its format's rules.
    Malformed,
    /// A file is in a format that no loader reads.
    Unsupported,
    /// Input is larger than the [`Limits`](crate::io::Limits) or the hardware allow.
    LimitExceeded,
    /// The object is in the middle of a callback, and callbacks are never re-entered.
    Busy,
    /// The device was closed or dropped.
    Closed,
    /// The object belongs to another device.
    WrongDevice,
    /// The arguments, or the order of the calls, are invalid.
    InvalidCall,
    /// No window can be opened.
    NoDisplay,
    /// OpenGL is missing, too old, or failed.
    Graphics,
    /// The browser has taken the device's WebGL context away. Nothing more can be drawn: build a new device.
    ContextLost,
}

/// The position of an error in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of a text file, counted from 1.
    Line(usize),
    /// A byte offset in a binary file.
    Offset(u64),
}

/// A failure, which prints as `scene.irr, line 12: Position is "1, 2", which is not three numbers`.
///
/// A parser knows the place and the cause, and its caller adds the file.
///
/// ```
/// use marshlight::{Error, Place};
///
/// let error = Error::malformed(Place::Line(3), "a face has two corners").in_file("ship.obj");
/// assert_eq!(error.to_string(), "ship.obj, line 3: a face has two corners");
/// let _: Box<dyn std::error::Error + Send + Sync> = error.into();
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    place: Option<Place>,
    cause: String,
}

impl Error {
    /// An error that has no file or place yet.
    pub fn new(kind: ErrorKind, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, file: None, place: None, cause: cause.to_string() }))
    }

    /// An [`ErrorKind::Malformed`] error at `place` in the file being parsed.
    pub fn malformed(place: Place, cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Malformed, cause).at(place)
    }

    /// Names the file, unless the error already names one.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// Names the place, unless the error already names a place or a file.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        if self.0.file.is_none() {
            self.0.place.get_or_insert(place);
        }
        self
    }

    /// The category of an error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file that caused the error, if any.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line or offset in [`file`](Self::file), if it is known.
    pub fn place(&self) -> Option<Place> {
        self.0.place
    }

    /// The message without the file and the place.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    pub(crate) fn closed() -> Self {
        Self::new(ErrorKind::Closed, "the device has been closed")
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let missing = error.kind() == std::io::ErrorKind::NotFound;
        Self::new(if missing { ErrorKind::NotFound } else { ErrorKind::Io }, error)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Offset(offset) => write!(f, "byte {offset}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.place()) {
            (Some(file), Some(place)) => write!(f, "{}, {place}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(place)) => write!(f, "{place}: ")?,
            (None, None) => {}
        }
        f.write_str(self.cause())
    }
}

/// Prints the readable message, because `main` uses `Debug` when it returns an error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({:?})", self.kind())
    }
}

impl std::error::Error for Error {}
