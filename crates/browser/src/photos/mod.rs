//! Turning a chosen file into a photo or a logo, and showing a stored image.

mod canvas;

use crate::runtime::wait;
use canvas::{Canvas, Format, Size};
use jobsheet_client::NewPhoto;
use jobsheet_domain::limits;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{Blob, BlobPropertyBag, File, ImageBitmap, Url};

pub const FILE_BYTES: u64 = 50 << 20;
/// Decoding takes four bytes for each pixel, however small the file.
pub const MEGAPIXELS: u32 = 120;

const USUAL_HEADER_BYTES: f64 = 256.0 * 1_024.0;
const FULL: Size = Size::new(2_048, 2_048);
const THUMBNAIL: Size = Size::new(384, 384);
const LOGO: Size = Size::new(480, 160);

/// Why a file was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unusable {
    TooLarge,
    TooManyPixels,
    /// Not one that this browser can read, or nothing shows in it.
    NotAnImage,
}

/// A blob URL, valid until this is dropped.
#[derive(Debug, PartialEq, Eq)]
pub struct ImageUrl(String);

/// Holds its pixels until it is dropped, and not until the garbage collector runs.
struct Bitmap(ImageBitmap);

/// Upright, scaled down and on white. Only pixels pass through a canvas, so no metadata survives.
pub async fn prepare(file: &File) -> Result<NewPhoto, Unusable> {
    let full = Canvas::of_bitmap(&decode(file).await?.0, FULL)?;
    let thumbnail = full.shrunk(THUMBNAIL)?;
    thumbnail.require_picture()?;
    let Size { width, height } = full.size();
    Ok(NewPhoto {
        full: full.into_jpeg()?,
        thumbnail: thumbnail.into_jpeg()?,
        width: width as u16,
        height: height as u16,
    })
}

/// A PNG file in base64, small enough for the letterhead.
pub async fn logo(file: &File) -> Result<String, Unusable> {
    let mut canvas = Canvas::of_bitmap(&decode(file).await?.0, LOGO)?;
    canvas.require_picture()?;
    loop {
        let png = canvas.base64(Format::Png)?;
        if png.len() <= limits::LOGO_CHARS {
            return Ok(png);
        }
        let Size { width, height } = canvas.size();
        canvas = canvas.shrunk(Size::new(width * 4 / 5, height * 4 / 5))?;
    }
}

/// The browser turns the picture as its EXIF data says.
async fn decode(file: &File) -> Result<Bitmap, Unusable> {
    if file.size() > FILE_BYTES as f64 {
        return Err(Unusable::TooLarge);
    }
    match count_pixels(file).await? {
        0 => return Err(Unusable::NotAnImage),
        pixels if pixels > u64::from(MEGAPIXELS) * 1_000_000 => {
            return Err(Unusable::TooManyPixels);
        }
        _ => {}
    }
    // This fails on a damaged file, where drawing an image element would draw nothing.
    let decoding = crate::page::window().create_image_bitmap_with_blob(file)?;
    Ok(Bitmap(wait(decoding).await?))
}

/// From the header. An image element would do, but the browser then keeps the whole file in memory.
async fn count_pixels(file: &File) -> Result<u64, Unusable> {
    for length in [USUAL_HEADER_BYTES, file.size()] {
        let head = wait(file.slice_with_f64_and_f64(0.0, length)?.array_buffer()).await?;
        if let Ok(size) = imagesize::blob_size(&Uint8Array::new(&head).to_vec()) {
            return Ok(size.width as u64 * size.height as u64);
        }
    }
    Err(Unusable::NotAnImage)
}

impl ImageUrl {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn of(blob: &Blob) -> Result<Self, JsValue> {
        Url::create_object_url_with_blob(blob).map(Self)
    }
}

/// The type is fixed, so that no file can be opened as a page of this site.
pub(crate) fn jpeg_blob(bytes: &Uint8Array) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type("image/jpeg");
    Blob::new_with_u8_array_sequence_and_options(&Array::of1(bytes), &options)
}

impl Drop for ImageUrl {
    fn drop(&mut self) {
        let _ = Url::revoke_object_url(&self.0);
    }
}

impl Drop for Bitmap {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl From<JsValue> for Unusable {
    fn from(_: JsValue) -> Self {
        Self::NotAnImage
    }
}
