//! The operating system and the language that the program runs with.

/// An operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum Platform {
    Linux,
    Windows,
    MacOs,
    Other,
}

impl Platform {
    /// The operating system that this program was built for.
    #[doc(alias = "getTargetPlatform")]
    pub fn current() -> Self {
        match std::env::consts::OS {
            "linux" => Self::Linux,
            "windows" => Self::Windows,
            "macos" => Self::MacOs,
            _ => Self::Other,
        }
    }
}

/// The user's language, as a tag such as `zh-CN` or `en`; `en` if the system names none.
#[doc(alias = "getCurrentLanguageCode")]
pub fn system_language() -> String {
    sys_locale::get_locale().filter(|tag| !matches!(&**tag, "" | "C" | "POSIX")).unwrap_or_else(|| "en".to_owned())
}
