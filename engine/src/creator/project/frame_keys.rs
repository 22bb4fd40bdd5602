//! Matching the frames of a plist to the keys of their subMetas. A frame that loses its subMeta loses its uuid.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::frames::matches_packed_frame;
use crate::creator::lenient::Lenient;
use crate::io::has_undecoded_bytes;
use crate::sprite::FrameShape;

/// The editor's subMeta key for a frame's name, which has no slashes.
pub(super) fn key_for(name: &str) -> String {
    name.replace(['/', '\\'], "-")
}

pub(super) struct FrameKeys<'a> {
    sub_metas: Lenient<'a>,
    /// The non-ASCII keys that no frame's name matches exactly. Only those can be another spelling of a name.
    unclaimed: Vec<UnclaimedKey<'a>>,
}

struct UnclaimedKey<'a> {
    key: &'a str,
    /// The key in Unicode's composed form, NFC.
    composed: String,
}

impl<'a> FrameKeys<'a> {
    /// `names` are those of all the plist's frames.
    pub(super) fn new<'n>(sub_metas: Lenient<'a>, names: impl Iterator<Item = &'n str>) -> Self {
        let claimed: HashSet<_> = names.flat_map(|name| [name.to_owned(), key_for(name)]).collect();
        let keys = sub_metas.entries().map(|(key, _)| key).filter(|key| !key.is_ascii() && !claimed.contains(*key));
        Self { sub_metas, unclaimed: keys.map(|key| UnclaimedKey { key, composed: key.nfc().collect() }).collect() }
    }

    /// The key of the frame's existing subMeta, or else the key for a new one.
    pub(super) fn claim(&mut self, name: &str, shape: &FrameShape) -> String {
        if self.sub_metas.get(name).is_present() {
            return name.to_owned();
        }
        let key = key_for(name);
        if key.is_ascii() || self.sub_metas.get(&key).is_present() {
            return key;
        }
        let composed: String = key.nfc().collect();
        // If one of the two names could not be decoded, only the frame's rectangle can show that they are the same.
        let is_misread = |unclaimed: &UnclaimedKey<'_>| {
            (has_undecoded_bytes(unclaimed.key) || has_undecoded_bytes(name))
                && matches_packed_frame(self.sub_metas.get(unclaimed.key), shape)
        };
        let same_name = self.unclaimed.iter().position(|unclaimed| unclaimed.composed == composed);
        match same_name.or_else(|| self.unclaimed.iter().position(is_misread)) {
            Some(index) => self.unclaimed.remove(index).key.to_owned(),
            None => key,
        }
    }
}
