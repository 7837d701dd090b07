//! Orchai's window with an empty page in place of its interface: the baseline of `scripts/bench/launch.mjs`.

use std::borrow::Cow;
use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Assets, Wry};

struct EmptyPage;

impl Assets<Wry> for EmptyPage {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        Some(Cow::Borrowed(match key.as_ref() {
            "/mark.js" => b"requestAnimationFrame(() => setTimeout(() => { window.paintedAt = Date.now(); }));",
            _ => b"<!doctype html><title>Empty</title><body><script src=/mark.js></script>",
        }))
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(std::iter::empty())
    }

    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}

fn main() -> tauri::Result<()> {
    orchai_core::run_helper_if_asked();
    orchai_desktop::run(tauri::generate_context!(assets = EmptyPage))
}
