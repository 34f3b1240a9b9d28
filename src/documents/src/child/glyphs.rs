//! Collecting the glyphs that a page draws.

use hayro_interpret::font::{Glyph as FontGlyph, GlyphRun};
use hayro_interpret::hayro_cmap::WritingMode;
use hayro_interpret::hayro_syntax::object::{Dict, String as PdfString};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, Point, Rect};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, TransformExt, interpret_page,
};

use super::characters::{Characters, decode};
use crate::layout::Glyph;
use crate::limits;

/// A glyph's own units.
const EM: f64 = 1000.0;

#[derive(Default)]
pub struct Drawn {
    /// At most one past the limit.
    pub glyphs: Vec<Glyph>,
    pub has_image: bool,
    pub has_unnamed_glyphs: bool,
}

pub fn drawn_on<'a>(
    page: &Page<'a>,
    cache: &InterpreterCache<'a>,
    characters: &Characters<'_>,
) -> Drawn {
    let (width, height) = page.render_dimensions();
    let top_down = page.initial_transform(true).to_kurbo();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let mut context = Context::new(
        top_down,
        area,
        cache,
        page.xref(),
        InterpreterSettings::default(),
    );
    let mut collector = Collector {
        characters,
        area: area.inflate(1.0, 1.0),
        drawn: Drawn::default(),
        spans: Vec::new(),
    };
    interpret_page(page, &mut context, &mut collector);
    collector.drawn
}

struct Collector<'a> {
    characters: &'a Characters<'a>,
    area: Rect,
    drawn: Drawn,
    /// The open spans of marked content. A span with `ActualText` has that text, and the index of
    /// its first glyph.
    spans: Vec<Option<(String, usize)>>,
}

impl<'a> Device<'a> for Collector<'_> {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, _: &DrawMode) {
        // Nobody sees a run that lies off the page, such as the label that ImageMagick gives a
        // scan.
        let mut origins = run
            .glyphs()
            .iter()
            .map(|glyph| props.transform * glyph.transform() * Point::ZERO);
        if !origins.any(|origin| self.area.contains(origin)) {
            return;
        }
        let room = (limits::PAGE_GLYPHS + 1).saturating_sub(self.drawn.glyphs.len());
        for glyph in run.glyphs().iter().take(room) {
            let text = self.characters.of(glyph);
            self.drawn.has_unnamed_glyphs |= text.is_none();
            let text = text.unwrap_or_default();
            let transform = props.transform * glyph.transform();
            self.drawn.glyphs.push(match run.writing_mode() {
                WritingMode::Horizontal => across(text, transform, advance(glyph)),
                WritingMode::Vertical => downwards(text, transform),
            });
        }
    }

    fn draw_image(&mut self, _: Image<'a, '_>, _: ImageDrawProps<'a>) {
        self.drawn.has_image = true;
    }

    fn begin_marked_content(&mut self, _: &[u8], properties: Option<&Dict<'_>>) {
        let actual =
            properties.and_then(|properties| properties.get::<PdfString<'_>>("ActualText"));
        self.spans
            .push(actual.map(|text| (decode(text.as_bytes()), self.drawn.glyphs.len())));
    }

    /// The glyphs of a span with `ActualText` become one glyph with that text.
    fn end_marked_content(&mut self) {
        let Some(Some((text, first))) = self.spans.pop() else {
            return;
        };
        if self.drawn.glyphs.len() <= limits::PAGE_GLYPHS {
            let joined = self.drawn.glyphs.drain(first..).reduce(Glyph::covering);
            self.drawn
                .glyphs
                .extend(joined.map(|glyph| Glyph { text, ..glyph }));
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'a>, _: &DrawMode) {}
    fn draw_rect(&mut self, _: &Rect, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn push_clip_rect(&mut self, _: &Rect) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode) {}
    fn pop_transparency_group(&mut self) {}
}

fn advance(glyph: &FontGlyph<'_>) -> f64 {
    let width = match glyph {
        FontGlyph::Outline(glyph) => glyph.advance_width(),
        FontGlyph::Type3(glyph) => glyph.advance_width(),
    };
    width.map_or(EM / 2.0, f64::from)
}

fn across(text: String, transform: Affine, advance: f64) -> Glyph {
    let origin = transform * Point::ZERO;
    let right = transform * Point::new(EM, 0.0);
    let top = transform * Point::new(0.0, EM);
    Glyph::new(
        text,
        origin,
        right - origin,
        advance / EM,
        origin.distance(top),
    )
}

fn downwards(text: String, transform: Affine) -> Glyph {
    let top = transform * Point::new(0.0, EM);
    let bottom = transform * Point::ZERO;
    Glyph::new(text, top, bottom - top, 1.0, top.distance(bottom))
}
