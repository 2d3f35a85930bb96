//! Scaling and encoding, on canvases that are never shown.

use super::Unusable;
use crate::page;
use js_sys::{JSON, Reflect};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageBitmap};

const JPEG_QUALITY: f64 = 0.8;
/// The largest canvas that every iPhone draws on.
const LARGEST: Size = Size::new(4_096, 4_096);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Size {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Format {
    Jpeg,
    Png,
}

/// Gives its pixels back when it is dropped. Safari refuses new canvases while old ones wait for
/// the garbage collector.
pub(super) struct Canvas {
    element: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
}

impl Size {
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// In the same proportions, and never enlarged.
    fn within(self, most: Self) -> Self {
        let ratio = |most, side| f64::from(most) / f64::from(side);
        let scale = ratio(most.width, self.width).min(ratio(most.height, self.height));
        let scaled = |side| (f64::from(side) * scale.min(1.0)).round().max(1.0) as u32;
        Self::new(scaled(self.width), scaled(self.height))
    }

    /// Firefox and WebKitGTK skip pixels when they shrink by more than half, which breaks up small
    /// print, so the way down is in halves.
    fn step_towards(self, goal: Self) -> Self {
        let half = Self::new(self.width.div_ceil(2), self.height.div_ceil(2)).within(LARGEST);
        match half.width > goal.width && half.height > goal.height {
            true => half,
            false => goal,
        }
    }

    fn as_f64(self) -> (f64, f64) {
        (self.width.into(), self.height.into())
    }
}

impl Canvas {
    pub fn of_bitmap(bitmap: &ImageBitmap, most: Size) -> Result<Self, Unusable> {
        let size = Size::new(bitmap.width(), bitmap.height());
        let goal = size.within(most);
        let canvas = Self::new(size.step_towards(goal))?;
        let ((width, height), to) = (canvas.size().as_f64(), &canvas.context);
        to.draw_image_with_image_bitmap_and_dw_and_dh(bitmap, 0.0, 0.0, width, height)?;
        canvas.finish(goal)
    }

    pub fn shrunk(&self, most: Size) -> Result<Self, Unusable> {
        let goal = self.size().within(most);
        self.step(goal)?.finish(goal)
    }

    fn finish(mut self, goal: Size) -> Result<Self, Unusable> {
        while self.size() != goal {
            self = self.step(goal)?;
        }
        Ok(self)
    }

    fn step(&self, goal: Size) -> Result<Self, Unusable> {
        let canvas = Self::new(self.size().step_towards(goal))?;
        let ((width, height), to) = (canvas.size().as_f64(), &canvas.context);
        to.draw_image_with_html_canvas_element_and_dw_and_dh(
            &self.element,
            0.0,
            0.0,
            width,
            height,
        )?;
        Ok(canvas)
    }

    pub fn size(&self) -> Size {
        Size::new(self.element.width(), self.element.height())
    }

    /// A browser that is short of memory draws nothing, and reports no error.
    pub fn require_picture(&self) -> Result<(), Unusable> {
        let (width, height) = self.size().as_f64();
        let rgba = self.context.get_image_data(0.0, 0.0, width, height)?.data();
        let has_picture = rgba.as_chunks::<4>().0.iter().any(|pixel| pixel[3] > 0);
        has_picture.then_some(()).ok_or(Unusable::NotAnImage)
    }

    pub fn into_jpeg(self) -> Result<Vec<u8>, Unusable> {
        // JPEG has no transparency, which would otherwise turn black.
        let ((width, height), context) = (self.size().as_f64(), &self.context);
        context.set_global_composite_operation("destination-over")?;
        context.set_fill_style_str("white");
        context.fill_rect(0.0, 0.0, width, height);
        let bytes = page::window().atob(&self.base64(Format::Jpeg)?)?;
        Ok(bytes.chars().map(|byte| byte as u8).collect())
    }

    /// Not by `toBlob`, which waits for the page to be idle: for seconds, on a busy phone.
    pub fn base64(&self, format: Format) -> Result<String, Unusable> {
        let media_type = match format {
            Format::Jpeg => "image/jpeg",
            Format::Png => "image/png",
        };
        let quality = JPEG_QUALITY.into();
        let url = self
            .element
            .to_data_url_with_type_and_encoder_options(media_type, &quality)?;
        // A failure gives an empty URL, or one of another type.
        let base64 = url.strip_prefix(&["data:", media_type, ";base64,"].concat());
        base64.map(String::from).ok_or(Unusable::NotAnImage)
    }

    fn new(size: Size) -> Result<Self, Unusable> {
        let element: HtmlCanvasElement =
            page::document().create_element("canvas")?.unchecked_into();
        element.set_width(size.width);
        element.set_height(size.height);
        // This keeps the pixels off the GPU, which may lose them when the camera opens.
        let options = JSON::parse(r#"{"willReadFrequently":true}"#)?;
        let context = element.get_context_with_context_options("2d", &options)?;
        let context = context.ok_or(Unusable::NotAnImage)?;
        // For a picture so vast that the first step is more than a half. Firefox has no such setting.
        Reflect::set(&context, &"imageSmoothingQuality".into(), &"medium".into())?;
        let context = context.unchecked_into();
        Ok(Self { element, context })
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        self.element.set_width(0);
        self.element.set_height(0);
    }
}
