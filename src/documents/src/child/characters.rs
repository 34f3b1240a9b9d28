//! Which characters a glyph or a string stands for.

use std::cell::OnceCell;
use std::collections::HashMap;

use hayro_interpret::font::{Glyph, OutlineGlyph};
use hayro_interpret::hayro_cmap::{BfString, CMap, CidFamily, load_embedded};
use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Object, String as PdfString};

/// Where PDFDocEncoding differs from Latin-1: the codes from 0x80 to 0xA0.
const PDF_DOC_ENCODING: [char; 33] = [
    '•', '†', '‡', '…', '—', '–', 'ƒ', '⁄', '‹', '›', '−', '‰', '„', '“', '”', '‘', '’', '‚', '™',
    'ﬁ', 'ﬂ', 'Ł', 'Œ', 'Š', 'Ÿ', 'Ž', 'ı', 'ł', 'œ', 'š', 'ž', ' ', '€',
];
/// TeX's fonts have these in a row, from 0x0B in the encoding OT1 and from 0x1B in T1.
const TEX_LIGATURES: [&str; 5] = ["ff", "fi", "fl", "ffi", "ffl"];

pub struct Characters<'a> {
    pdf: &'a Pdf,
    cid_fonts: OnceCell<CidFonts>,
}

/// The fonts whose codes are those of one of Adobe's collections for Chinese, Japanese and Korean.
#[derive(Default)]
struct CidFonts {
    collection_by_font: HashMap<String, Vec<u8>>,
    tables: HashMap<Vec<u8>, Option<CMap>>,
}

impl<'a> Characters<'a> {
    pub fn new(pdf: &'a Pdf) -> Self {
        Self {
            pdf,
            cid_fonts: OnceCell::new(),
        }
    }

    pub fn of(&self, glyph: &Glyph<'_>) -> Option<String> {
        match (glyph.as_unicode(), glyph) {
            (Some(text), _) => Some(spelled(text)),
            (None, Glyph::Type3(glyph)) => by_tex_code(glyph.char_code()),
            (None, Glyph::Outline(glyph)) => {
                self.by_collection(glyph).or_else(|| by_ascii_code(glyph))
            }
        }
    }

    /// The library looks in the collection only for a font that isn't embedded.
    fn by_collection(&self, glyph: &OutlineGlyph) -> Option<String> {
        let fonts = self.cid_fonts.get_or_init(|| CidFonts::of(self.pdf));
        if fonts.tables.is_empty() {
            return None;
        }
        let collection = fonts
            .collection_by_font
            .get(&glyph.font_data()?.postscript_name?)?;
        fonts
            .tables
            .get(collection)?
            .as_ref()?
            .lookup_bf_string(glyph.char_code())
            .map(spelled)
    }
}

impl CidFonts {
    fn of(pdf: &Pdf) -> Self {
        let mut fonts = Self::default();
        let dictionaries = pdf.objects().into_iter().filter_map(Object::into_dict);
        for (font, collection) in dictionaries.filter_map(|font| name_and_collection(&font)) {
            fonts
                .tables
                .entry(collection.clone())
                .or_insert_with_key(|collection| table(collection));
            fonts.collection_by_font.insert(font, collection);
        }
        fonts.tables.retain(|_, table| table.is_some());
        fonts
    }
}

fn name_and_collection(font: &Dict<'_>) -> Option<(String, Vec<u8>)> {
    let encoding = font.get::<Name<'_>>("Encoding")?;
    if !encoding.starts_with(b"Identity-") {
        return None;
    }
    let descendant = font
        .get::<Array<'_>>("DescendantFonts")?
        .iter::<Dict<'_>>()
        .next()?;
    let collection = descendant
        .get::<Dict<'_>>("CIDSystemInfo")?
        .get::<PdfString<'_>>("Ordering")?;
    let name = font.get::<Name<'_>>("BaseFont")?;
    let without_subset = name
        .as_str()
        .split_once('+')
        .map_or(name.as_str(), |(_, name)| name);
    Some((without_subset.to_owned(), collection.as_bytes().to_vec()))
}

fn table(collection: &[u8]) -> Option<CMap> {
    let name = CidFamily::from_registry_ordering(b"Adobe", collection).ucs2_cmap()?;
    CMap::parse(load_embedded(name)?, load_embedded)
}

fn spelled(text: BfString) -> String {
    match text {
        BfString::Char(character) => character.to_string(),
        BfString::String(text) => text,
    }
}

/// For bitmap fonts, whose glyphs have only numbers for names.
fn by_tex_code(code: u32) -> Option<String> {
    match code {
        0x0b..=0x0f | 0x1b..=0x1f => Some(TEX_LIGATURES[(code & 0xf) as usize - 0xb].to_owned()),
        0x20..=0x7e | 0xc0..=0xfe => char::from_u32(code).map(String::from),
        _ => None,
    }
}

/// A code that is merely the glyph's number says nothing.
fn by_ascii_code(glyph: &OutlineGlyph) -> Option<String> {
    let code = u8::try_from(glyph.char_code()).ok()?;
    let is_printable = (b' '..=b'~').contains(&code);
    let glyph_number = glyph.glyph_id().to_u32();
    if !is_printable || glyph_number == 0 || glyph_number == u32::from(code) {
        return None;
    }
    Some(char::from(code).to_string())
}

/// A "text string" of the PDF specification, such as a bookmark's title.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, _odd_byte) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let character = |&byte: &u8| {
        let own = byte
            .checked_sub(0x80)
            .and_then(|index| PDF_DOC_ENCODING.get(usize::from(index)));
        own.copied().unwrap_or(char::from(byte))
    };
    match bytes {
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into_owned(),
        _ => bytes.iter().map(character).collect(),
    }
}
