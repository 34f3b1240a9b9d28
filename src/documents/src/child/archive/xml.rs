//! XML as a stream of tags and text. No tree is built, and no entity of a document's own is expanded.

use quick_xml::escape::resolve_html5_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::NoText;

/// Each name is without its prefix.
pub enum Node<'a> {
    Open(&'a str, Attributes<'a>),
    Close(&'a str),
    Text(&'a str),
}

pub struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    pub fn get(&self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        attributes.with_checks(false);
        let mut sound = attributes.map_while(Result::ok);
        let found = sound.find(|attribute| attribute.key.local_name().into_inner() == name)?;
        let value = found.normalized_value(XmlVersion::Implicit1_0).ok()?;
        Some(value.into_owned())
    }

    pub fn number(&self, name: &str) -> Option<u8> {
        self.get(name)?.trim().parse().ok()
    }
}

/// Passes over the elements in `skipped`, with all that they hold. Those names may have a prefix.
pub fn walk(xml: &str, skipped: &[&str], mut visit: impl FnMut(Node)) -> Result<(), NoText> {
    let mut reader = Reader::from_str(xml);
    let config = reader.config_mut();
    config.expand_empty_elements = true;
    // Many books are sloppy HTML.
    config.check_end_names = false;
    config.allow_unmatched_ends = true;
    config.allow_dangling_amp = true;
    loop {
        match reader.read_event().map_err(|_| NoText::Broken)? {
            Event::Start(tag) => {
                let name = tag.local_name().into_inner();
                if skipped.contains(&name) || skipped.contains(&tag.name().into_inner()) {
                    reader.read_to_end(tag.name()).map_err(|_| NoText::Broken)?;
                } else {
                    visit(Node::Open(name, Attributes(&tag)));
                }
            }
            Event::End(tag) => visit(Node::Close(tag.local_name().into_inner())),
            Event::Text(text) => visit(Node::Text(&text.xml10_content())),
            Event::CData(text) => visit(Node::Text(&text.xml10_content())),
            Event::GeneralRef(reference) => {
                if let Ok(Some(character)) = reference.resolve_char_ref() {
                    visit(Node::Text(character.encode_utf8(&mut [0; 4])));
                } else if let Some(text) = resolve_html5_entity(&reference) {
                    visit(Node::Text(text));
                }
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}
