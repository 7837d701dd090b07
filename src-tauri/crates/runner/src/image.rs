//! Turns images into `data:` URLs, because the window loads nothing from the network or the disk.

use base64::prelude::{BASE64_STANDARD, Engine};

/// Returns a `data:` URL if the bytes are a bitmap image, whatever the file's name. An SVG file gives None, and is
/// shown as text.
pub fn data_url(bytes: &[u8]) -> Option<String> {
    const SHOWN: [&str; 6] = ["png", "jpg", "gif", "webp", "bmp", "ico"];
    let kind = infer::get(bytes).filter(|kind| SHOWN.contains(&kind.extension()))?;
    Some(format!("data:{};base64,{}", kind.mime_type(), BASE64_STANDARD.encode(bytes)))
}
