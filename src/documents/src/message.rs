//! What the child tells the daemon: one line of JSON for each message.

use serde::{Deserialize, Serialize};

use crate::{Annotation, NoText};

/// The one argument that makes the daemon's program act as the child.
pub const EXTRACTOR_FLAG: &str = "--extract-pdf";

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Message {
    /// Always first. A child that ends before it has not looked at the file, which is therefore not
    /// to blame.
    Confined,
    /// With the system's reason.
    NotConfined(String),
    Page(Page),
    /// More text of a document that has no pages.
    Part(Page),
    Annotation(Annotation),
    NoText(NoText),
    End,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Page {
    pub text: String,
    pub has_image: bool,
    pub marks: Vec<Mark>,
}

/// A bookmark that leads to this page.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mark {
    pub level: u8,
    pub title: String,
    /// In the page's text.
    pub offset: usize,
}
