//! The files that frontmatter names without a link that Obsidian counts. Plugins and bases show
//! them all the same.

use serde_json::Value;

use crate::base::scalars;
use crate::cover::Cover;
use crate::frontmatter::Frontmatter;
use crate::inline::wikilinks;
use crate::lines::slice;
use crate::link::{Link, LinkStyle, Quoting};

/// What Obsidian can embed, apart from notes, canvases and bases.
const ATTACHMENTS: [&str; 20] = [
    "png", "jpg", "jpeg", "jfif", "gif", "webp", "svg", "avif", "bmp", "pdf", "mp3", "wav", "m4a",
    "ogg", "flac", "mp4", "webm", "mov", "mkv", "ogv",
];

/// `counted` are the note's own links.
pub fn mentions(text: &str, frontmatter: &Frontmatter, counted: &[Link]) -> Vec<Link> {
    let mut mentions = unquoted_links(text, frontmatter, counted);
    if let Ok(properties) = frontmatter.properties()
        && properties.values().any(holds_an_attachment)
    {
        let mut in_link = Cover::new(mentions.iter().map(|link| link.range.clone()));
        for attachment in attachments(text, frontmatter) {
            if !in_link.holds(attachment.range.start) {
                mentions.push(attachment);
            }
        }
    }
    mentions
}

/// To YAML, `image: [[a.png]]` is a list in a list. In broken frontmatter, no link is counted.
fn unquoted_links(text: &str, frontmatter: &Frontmatter, counted: &[Link]) -> Vec<Link> {
    let in_frontmatter = counted
        .iter()
        .map(|link| link.range.clone())
        .take_while(|range| range.start < frontmatter.end);
    let mut links = wikilinks(
        slice(text, 0..frontmatter.yaml.end),
        frontmatter.yaml.start,
        Cover::new(in_frontmatter),
    );
    for link in &mut links {
        link.quoting = match slice(text, 0..link.range.start).chars().next_back() {
            Some('"') => Some(Quoting::Double),
            Some('\'') => Some(Quoting::Single),
            _ => None,
        };
    }
    links
}

/// Values like that of `banner: pictures/a.png`.
fn attachments(text: &str, frontmatter: &Frontmatter) -> impl Iterator<Item = Link> {
    let start = frontmatter.yaml.start;
    scalars(slice(text, frontmatter.yaml.clone()), is_attachment)
        .into_iter()
        .map(move |scalar| {
            let range =
                start + scalar.source_offset(0)..start + scalar.source_offset(scalar.text.len());
            Link {
                target: scalar.text,
                subpath: None,
                style: LinkStyle::Value,
                target_range: range.clone(),
                range,
                quoting: scalar.quoting,
            }
        })
}

fn holds_an_attachment(value: &Value) -> bool {
    match value {
        Value::String(text) => is_attachment(text),
        Value::Array(items) => items.iter().any(holds_an_attachment),
        Value::Object(entries) => entries.values().any(holds_an_attachment),
        _ => false,
    }
}

fn is_attachment(value: &str) -> bool {
    let Some((_, extension)) = value.rsplit_once('.') else {
        return false;
    };
    ATTACHMENTS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(extension))
        && !value.contains([':', '[', '\n'])
}
