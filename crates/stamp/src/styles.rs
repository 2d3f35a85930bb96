//! Joins the style sheets. Each would be a trip to the service worker before the first paint.

use crate::folder::Folder;
use anyhow::{Context as _, Result};
use jobsheet_manifest::{Entry, PAGE_PATH};

const LINK_START: &str = r#"<link rel="stylesheet" href=""#;
/// As in the names that Trunk gives, which the server marks as immutable.
const HASH_CHARS: usize = 16;

pub fn join(folder: &Folder) -> Result<()> {
    let page = folder.read_text(PAGE_PATH)?;
    let mut pieces = page.split(LINK_START);
    let before = pieces.next().unwrap_or_default();
    let (mut sheet, mut after) = (String::new(), String::new());
    for piece in pieces {
        let (link, rest) = piece.split_once('>').context("a link has no end")?;
        let (path, _) = link.split_once('"').context("a link has no address")?;
        sheet += &folder.read_text(path)?;
        folder.remove(path)?;
        after += rest.trim_start();
    }
    let hash = Entry::new(String::new(), sheet.as_bytes()).sha256;
    let path = format!("/style-{}.css", &hash[..HASH_CHARS]);
    folder.write(&path, sheet)?;
    folder.write(PAGE_PATH, format!(r#"{before}{LINK_START}{path}">{after}"#))
}
