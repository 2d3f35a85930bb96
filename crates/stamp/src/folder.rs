//! A built app on disk, addressed by the paths that browsers ask for.

use anyhow::{Context as _, Result};
use std::{fs, path::PathBuf};
use walkdir::WalkDir;

pub struct Folder(PathBuf);

impl Folder {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self(root.into())
    }

    pub fn paths(&self) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for entry in WalkDir::new(&self.0) {
            let entry = entry?;
            if entry.file_type().is_file() {
                let segments = entry.path().strip_prefix(&self.0)?.iter();
                paths.push(segments.map(|s| format!("/{}", s.display())).collect());
            }
        }
        Ok(paths)
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        fs::read(self.locate(path)).with_context(|| format!("cannot read {path}"))
    }

    pub fn read_text(&self, path: &str) -> Result<String> {
        String::from_utf8(self.read(path)?).with_context(|| format!("{path} is not text"))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        fs::write(self.locate(path), content).with_context(|| format!("cannot write {path}"))
    }

    pub fn remove(&self, path: &str) -> Result<()> {
        fs::remove_file(self.locate(path)).with_context(|| format!("cannot remove {path}"))
    }

    fn locate(&self, path: &str) -> PathBuf {
        self.0.join(path.trim_start_matches('/'))
    }
}
