//! `read` of an image over MCP.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::process::Stdio;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};

use super::read;
use crate::cli::Shell;
use crate::support::{Value, json, sha256};

/// Orientation 6, which asks for a quarter turn clockwise, and then text that stands for a
/// location.
const EXIF: &[u8] = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0GPS 51N 0W";

/// The result of each call.
pub fn over_mcp(shell: &Shell, calls: &[Value]) -> Vec<Value> {
    let mut bridge = shell
        .command("mcp")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = bridge.stdin.take().unwrap();
    let mut lines = BufReader::new(bridge.stdout.take().unwrap()).lines();
    let mut send = |method, params| {
        writeln!(
            input,
            "{}",
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        )
        .unwrap();
        serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap()["result"].take()
    };
    let client = json!({"name": "test", "version": "1"});
    send(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
    );
    let results = calls
        .iter()
        .map(|call| send("tools/call", json!({"name": "obsidian", "arguments": call})))
        .collect();
    drop(input);
    bridge.wait().unwrap();
    results
}

#[track_caller]
fn image_in(result: &Value) -> (Vec<u8>, RgbImage) {
    let block = result["content"]
        .as_array()
        .unwrap()
        .iter()
        .find(|block| block["type"] == "image");
    let block = block.unwrap_or_else(|| panic!("no image in {result}"));
    let data = STANDARD.decode(block["data"].as_str().unwrap()).unwrap();
    let format = ImageFormat::from_mime_type(block["mimeType"].as_str().unwrap()).unwrap();
    let image = image::load_from_memory_with_format(&data, format)
        .unwrap()
        .to_rgb8();
    (data, image)
}

pub fn text_in(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap()
}

fn encoded(image: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut data = Cursor::new(Vec::new());
    image.write_to(&mut data, format).unwrap();
    data.into_inner()
}

#[test]
fn a_photo_comes_scaled_upright_and_without_its_location() {
    let red_on_the_left = RgbImage::from_fn(1960, 40, |x, _| {
        if x < 980 {
            Rgb([255, 0, 0])
        } else {
            Rgb([0, 0, 255])
        }
    });
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    encoder.set_exif_metadata(EXIF.to_vec()).unwrap();
    red_on_the_left.write_with_encoder(encoder).unwrap();
    // Past the largest page of `read`.
    file.resize(file.len() + (1 << 20), 0);
    let shell = Shell::with(&[]);
    shell.world.put("photo.JPG", &file);

    let results = over_mcp(
        &shell,
        &[
            read("photo.JPG", json!({})),
            read("photo.JPG", json!({"encoding": "base64"})),
        ],
    );
    let (data, image) = image_in(&results[0]);
    assert_eq!(image.dimensions(), (32, 1568));
    assert!(image.get_pixel(16, 10)[0] > 200 && image.get_pixel(16, 1550)[2] > 200);
    let has_location = |bytes: &[u8]| bytes.windows(7).any(|window| window == b"GPS 51N");
    assert!(has_location(&file) && !has_location(&data));
    assert_eq!(
        text_in(&results[0]).parse::<Value>().unwrap()["revision"],
        sha256(&file)
    );
    let page: Value = text_in(&results[1]).parse().unwrap();
    let page_end = page["nextOffset"].as_u64().unwrap() as usize;
    assert!(page_end >= 1024);
    assert_eq!(
        STANDARD.decode(page["content"].as_str().unwrap()).unwrap(),
        file[..page_end]
    );
}

#[test]
fn each_format_is_shown_and_a_bad_image_is_refused_with_the_reason() {
    let black_on_nothing =
        RgbaImage::from_fn(8, 4, |x, _| Rgba([0, 0, 0, if x < 4 { 255 } else { 0 }]));
    let shell = Shell::with(&[
        ("junk.png", "not an image"),
        (".obsidian-agentignore", "hidden.png"),
    ]);
    let png = encoded(&black_on_nothing, ImageFormat::Png);
    let gif = encoded(&black_on_nothing, ImageFormat::Gif);
    // The header's width and height.
    let huge = [&gif[..6], &[0xff; 4], &gif[10..]].concat();
    let webp = encoded(&black_on_nothing, ImageFormat::WebP);
    let files = [
        ("a.png", &png),
        ("a.gif", &gif),
        ("a.webp", &webp),
        ("misnamed.jpg", &png),
        ("huge.gif", &huge),
        ("hidden.png", &png),
    ];
    files
        .iter()
        .for_each(|(path, content)| drop(shell.world.put(path, content)));

    let paths = files.iter().map(|(path, _)| *path).chain(["junk.png"]);
    let results = over_mcp(
        &shell,
        &paths.map(|path| read(path, json!({}))).collect::<Vec<_>>(),
    );
    for result in &results[..4] {
        let (_, image) = image_in(result);
        assert_eq!(
            (image.dimensions(), image[(0, 0)], image[(7, 0)]),
            ((8, 4), Rgb([0; 3]), Rgb([255; 3]))
        );
    }
    for (result, name) in results[4..]
        .iter()
        .zip(["TooLarge", "NotFound", "InvalidRequest"])
    {
        assert!(
            result["isError"] == true && text_in(result).starts_with(name),
            "{result}"
        );
    }
}

#[test]
fn bitmaps_and_the_other_names_of_a_jpeg_are_shown() {
    let shell = Shell::with(&[]);
    let files = [
        ("a.bmp", ImageFormat::Bmp),
        ("a.jfif", ImageFormat::Jpeg),
        ("a.JPE", ImageFormat::Jpeg),
    ];
    for (path, format) in files {
        let mut data = Cursor::new(Vec::new());
        RgbImage::from_pixel(8, 4, Rgb([255, 0, 0]))
            .write_to(&mut data, format)
            .unwrap();
        shell.world.put(path, data.into_inner());
    }
    for result in over_mcp(&shell, &files.map(|(path, _)| read(path, json!({})))) {
        let (_, image) = image_in(&result);
        assert!(image.dimensions() == (8, 4) && image[(0, 0)][0] > 240);
    }
}
