//! The URIs by which glTF and Collada files name other files.

use std::borrow::Cow;

/// Decodes percent escapes. A `%` that is not followed by two hexadecimal digits is kept as it is.
pub(super) fn percent_decoded(text: &str) -> Cow<'_, [u8]> {
    if !text.contains('%') {
        return text.as_bytes().into();
    }
    let mut rest = text.as_bytes();
    let mut bytes = Vec::with_capacity(text.len());
    while let [first, after @ ..] = rest {
        let digit = |index: usize| char::from(*after.get(index)?).to_digit(16);
        let (byte, length) = match (first, digit(0), digit(1)) {
            (b'%', Some(high), Some(low)) => ((high * 16 + low) as u8, 3),
            _ => (*first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes.into()
}
