//! Compressed copies, made once here so that the server never compresses a file.

use crate::folder::Folder;
use anyhow::Result;
use brotli::enc::BrotliEncoderParams;
use flate2::{Compression, write::GzEncoder};
use std::io::{self, Write as _};

type Compress = fn(&[u8]) -> io::Result<Vec<u8>>;

const FORMATS: [(&str, Compress); 2] = [(".br", brotli), (".gz", gzip)];

pub fn add_copies(folder: &Folder) -> Result<()> {
    for path in folder.paths()? {
        let content = folder.read(&path)?;
        for (suffix, compress) in FORMATS {
            let copy = compress(&content)?;
            // Saving under a tenth, as on a PNG, is not worth a second copy in the binary.
            if copy.len() * 10 < content.len() * 9 {
                folder.write(&format!("{path}{suffix}"), copy)?;
            }
        }
    }
    Ok(())
}

pub fn remove_copies(folder: &Folder) -> Result<()> {
    let is_copy = |path: &&String| FORMATS.iter().any(|(suffix, _)| path.ends_with(suffix));
    let paths = folder.paths()?;
    paths
        .iter()
        .filter(is_copy)
        .try_for_each(|path| folder.remove(path))
}

fn brotli(mut content: &[u8]) -> io::Result<Vec<u8>> {
    let best = BrotliEncoderParams {
        quality: 11,
        ..Default::default()
    };
    let mut copy = Vec::new();
    brotli::BrotliCompress(&mut content, &mut copy, &best)?;
    Ok(copy)
}

fn gzip(content: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(content)?;
    encoder.finish()
}
