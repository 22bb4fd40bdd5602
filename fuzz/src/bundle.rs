//! Splits one input into several files. The main file comes first, and each other follows a line `@@@ name`.

use std::sync::LazyLock;

use marshlight::prelude::*;
use memchr::memmem;

const SEPARATOR: &[u8] = b"\n@@@ ";

/// A PVR file, which costs nothing to decode. It can have any name, since formats are detected by content.
static PLACEHOLDER_IMAGE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let header = [0x0352_5650, 0, u32::from_le_bytes(*b"rgba"), 0x0808_0808, 0, 0, 16, 16, 1, 1, 1, 1, 0];
    header.into_iter().flat_map(u32::to_le_bytes).chain([200; 16 * 16 * 4]).collect()
});

/// Embeds the input's files. An empty file, and each `.png` that the input mentions, is the placeholder image.
pub fn embed(files: &FileSystem, main_name: &str, input: &'static [u8]) {
    for end in memmem::find_iter(input, ".png").take(40) {
        let word = input[..end].rsplit(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next().unwrap();
        files.add_embedded(format!("{}.png", String::from_utf8_lossy(word)), &PLACEHOLDER_IMAGE);
    }
    files.add_embedded("input.png", &PLACEHOLDER_IMAGE);

    let mut start = 0;
    for end in memmem::find_iter(input, SEPARATOR).chain([input.len()]) {
        let part = &input[start..end];
        if start == 0 {
            files.add_embedded(main_name, part);
        } else {
            let mut lines = part.splitn(2, |&byte| byte == b'\n');
            let name = String::from_utf8_lossy(lines.next().unwrap());
            files
                .add_embedded(&*name, lines.next().filter(|content| !content.is_empty()).unwrap_or(&PLACEHOLDER_IMAGE));
        }
        start = end + SEPARATOR.len();
    }
}
