//! What a file is, by its extension.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileKind {
    /// Markdown.
    Note,
    Canvas,
    Base,
    Pdf,
    /// Word, OpenDocument or EPUB.
    Document,
    /// PNG, JPEG, WebP, GIF or BMP.
    Image,
    Other,
}

const EXTENSIONS: [(&str, FileKind); 17] = [
    ("md", FileKind::Note),
    ("canvas", FileKind::Canvas),
    ("base", FileKind::Base),
    ("pdf", FileKind::Pdf),
    ("docx", FileKind::Document),
    ("odt", FileKind::Document),
    ("epub", FileKind::Document),
    ("png", FileKind::Image),
    ("jpg", FileKind::Image),
    ("jpeg", FileKind::Image),
    ("jpe", FileKind::Image),
    ("jfif", FileKind::Image),
    ("pjpeg", FileKind::Image),
    ("apng", FileKind::Image),
    ("bmp", FileKind::Image),
    ("webp", FileKind::Image),
    ("gif", FileKind::Image),
];

impl FileKind {
    /// Whether its text must be extracted, and so can be read but not changed.
    pub fn is_extracted(self) -> bool {
        matches!(self, Self::Pdf | Self::Document)
    }

    pub fn of_name(name: &str) -> Self {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        EXTENSIONS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(extension))
            .map_or(Self::Other, |(_, kind)| *kind)
    }
}
