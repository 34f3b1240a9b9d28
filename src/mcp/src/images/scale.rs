//! An image as a vision model takes it. It is always encoded anew, which leaves the location and
//! all other metadata behind.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::error::{LimitError, LimitErrorKind};
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits, Rgb,
    RgbImage,
};

pub const MOST_PIXELS: u64 = 128_000_000;
pub const DECODED_BYTES: u64 = 512 << 20;
const LONGEST_SIDE: u32 = 1_568;
/// A larger PNG is a photograph, which is smaller as a JPEG.
const PNG_BYTES: usize = 1 << 20;
const JPEG_QUALITY: u8 = 85;

pub struct Scaled {
    pub data: Vec<u8>,
    pub format: ImageFormat,
    pub width: u32,
    pub height: u32,
}

/// The format is told by the content. Of an animation, this gives the first frame.
pub fn scale(file: &[u8]) -> ImageResult<Scaled> {
    let format = image::guess_format(file)?;
    let (image, orientation) = decode(file, format)?;
    let mut image = shrunk(image);
    image.apply_orientation(orientation);
    let width = image.width();
    let height = image.height();
    let mut data = Vec::new();
    let opaque = on_background(&image);
    if format != ImageFormat::Jpeg {
        opaque.write_to(&mut Cursor::new(&mut data), ImageFormat::Png)?;
        if data.len() <= PNG_BYTES {
            return Ok(Scaled {
                data,
                format: ImageFormat::Png,
                width,
                height,
            });
        }
        data.clear();
    }
    opaque.write_with_encoder(JpegEncoder::new_with_quality(&mut data, JPEG_QUALITY))?;
    Ok(Scaled {
        data,
        format: ImageFormat::Jpeg,
        width,
        height,
    })
}

/// Refuses by the header, before any pixel takes memory.
fn decode(file: &[u8], format: ImageFormat) -> ImageResult<(DynamicImage, Orientation)> {
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(DECODED_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS || decoder.total_bytes() > DECODED_BYTES {
        return Err(ImageError::Limits(LimitError::from_kind(
            LimitErrorKind::DimensionError,
        )));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((DynamicImage::from_decoder(decoder)?, orientation))
}

fn shrunk(image: DynamicImage) -> DynamicImage {
    match image.width().max(image.height()) {
        side if side <= LONGEST_SIDE => image,
        // Averaging whole pixels needs little time and memory, and is sharp enough from twice the
        // size.
        side if side >= 2 * LONGEST_SIDE => image.thumbnail(LONGEST_SIDE, LONGEST_SIDE),
        _ => image.resize(LONGEST_SIDE, LONGEST_SIDE, FilterType::Triangle),
    }
}

/// Models see transparency as black, in which a black drawing is lost. So it becomes white, unless
/// all ink is light.
fn on_background(image: &DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.to_rgb8();
    }
    let image = image.to_rgba8();
    let is_light = image
        .pixels()
        .all(|pixel| pixel[3] < 128 || pixel.0[..3].iter().all(|&value| value > 200));
    let background = if is_light { 0 } else { 255 };
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue]
            .map(|value| ((value * alpha + background * (255 - alpha)) / 255) as u8))
    })
}
