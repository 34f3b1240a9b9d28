//! `read` of an image gives image content. The daemon only hands over the bytes, under its usual
//! rules.

mod scale;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use client::{Failure, Result};
use image::ImageError;
use protocol::{Error, ErrorKind, FileKind, Hint, VaultPath, limits};
use rmcp::model::ContentBlock;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::sync::Semaphore;

use crate::request::Request;

const FILE_BYTES: u64 = 64 << 20;
/// One image at a time, so that the limit on memory holds for the whole bridge.
static DECODING: Semaphore = Semaphore::const_new(1);

#[derive(Deserialize)]
struct Part {
    #[serde(flatten)]
    page: protocol::ReadPage,
    #[serde(default)]
    warnings: Vec<String>,
}

pub fn is_asked_for(arguments: &Map<String, Value>) -> bool {
    let text = |field| {
        arguments
            .get(field)
            .and_then(Value::as_str)
            .unwrap_or_default()
    };
    text("action") == "read"
        && FileKind::of_name(text("path")) == FileKind::Image
        && text("encoding") != "base64"
}

/// `call` sends one call's JSON to the daemon.
pub async fn read<Reply>(
    arguments: Map<String, Value>,
    call: impl Fn(String) -> Reply,
) -> Result<Vec<ContentBlock>>
where
    Reply: Future<Output = Result<String>>,
{
    let whole = Request::from(arguments)
        .with("encoding", "base64")
        .with("limit", limits::READ_BYTES);
    let mut request = whole.with("offset", 0).with("fill", false);
    let mut file = Vec::new();
    let Part { page, warnings } = loop {
        let part: Part = client::decode(&call(request.to_string()).await?)?;
        if part.page.bytes > FILE_BYTES {
            let why = format!(
                "\"{}\" is larger than {} MiB, the limit for an image.",
                part.page.path,
                FILE_BYTES >> 20
            );
            return Err(Failure::Refused(ErrorKind::TooLarge.because(why)));
        }
        STANDARD
            .decode_vec(&part.page.content, &mut file)
            .map_err(|cause| undecodable(&part.page.path, cause))?;
        let Some(next) = part.page.next_offset else {
            break part;
        };
        // A request id stands for one call.
        request = request
            .with("offset", next)
            .with("revision", part.page.revision)
            .with("requestId", Value::Null);
    };
    let _turn = DECODING.acquire().await;
    let scaled = match tokio::task::spawn_blocking(move || scale::scale(&file)).await {
        Ok(Ok(scaled)) => scaled,
        Ok(Err(ImageError::Limits(_))) => return Err(too_many_pixels(&page.path)),
        Ok(Err(cause)) => return Err(undecodable(&page.path, cause)),
        Err(_) => return Err(undecodable(&page.path, "the decoder failed")),
    };
    let mut about = json!({
        "path": page.path, "bytes": page.bytes, "revision": page.revision,
        "width": scaled.width, "height": scaled.height,
    });
    if !warnings.is_empty() {
        about["warnings"] = json!(warnings);
    }
    let image = ContentBlock::image(STANDARD.encode(scaled.data), scaled.format.to_mime_type());
    Ok(vec![ContentBlock::text(about.to_string()), image])
}

fn too_many_pixels(path: &VaultPath) -> Failure {
    Failure::Refused(ErrorKind::TooLarge.because(format!(
        "\"{path}\" is too large to show: the limit is {} million pixels, and {} MiB when decoded.",
        scale::MOST_PIXELS / 1_000_000,
        scale::DECODED_BYTES >> 20
    )))
}

fn undecodable(path: &VaultPath, cause: impl std::fmt::Display) -> Failure {
    Failure::Refused(
        Error::invalid(format!(
            "\"{path}\" is broken, or is no PNG, JPEG, WebP, GIF or BMP image ({cause})."
        ))
        .hint(Hint::ReadBytesOfImage),
    )
}
