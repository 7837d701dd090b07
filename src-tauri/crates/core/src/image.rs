//! Pictures for the window, which loads nothing by address.

use base64::prelude::{BASE64_STANDARD, Engine};

/// None unless the bytes are a bitmap, whatever their file is called. An SVG file is shown as the text that it is.
pub fn data_url(bytes: &[u8]) -> Option<String> {
    const SHOWN: [&str; 6] = ["png", "jpg", "gif", "webp", "bmp", "ico"];
    let kind = infer::get(bytes).filter(|kind| SHOWN.contains(&kind.extension()))?;
    Some(format!("data:{};base64,{}", kind.mime_type(), BASE64_STANDARD.encode(bytes)))
}
