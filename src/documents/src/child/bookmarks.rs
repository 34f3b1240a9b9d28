//! The bookmarks, and where in the text each one leads.

use std::collections::{HashMap, HashSet};

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{
    Array, Dict, Object, ObjectIdentifier, String as PdfString,
};
use protocol::text::shorten;

use super::characters::decode;
use crate::message::Mark;
use crate::{layout, limits};

/// One list for each page. A bookmark that leads nowhere, such as a group's name, goes with the
/// next that does.
pub fn by_page(pdf: &Pdf) -> Vec<Vec<Mark>> {
    let mut pages: Vec<Vec<Mark>> = pdf.pages().iter().map(|_| Vec::new()).collect();
    let Some(root) = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id()) else {
        return pages;
    };
    let Some(first) = root
        .get::<Dict<'_>>("Outlines")
        .and_then(|all| all.get::<Dict<'_>>("First"))
    else {
        return pages;
    };
    let destinations = Destinations::of(pdf, &root);
    let mut stack = vec![(first, 1_u8)];
    let mut seen = HashSet::new();
    let mut unplaced = Vec::new();
    while seen.len() < limits::BOOKMARKS
        && let Some((item, level)) = stack.pop()
    {
        if !seen.insert(item.data().as_ptr()) {
            continue;
        }
        if let Some(next) = item.get::<Dict<'_>>("Next") {
            stack.push((next, level));
        }
        if let Some(child) = item.get::<Dict<'_>>("First") {
            stack.push((child, level.saturating_add(1)));
        }
        let title = item
            .get::<PdfString<'_>>("Title")
            .map(|title| decode(title.as_bytes()))
            .unwrap_or_default();
        let title = layout::cleaned(&title.split_whitespace().collect::<Vec<_>>().join(" "));
        unplaced.push(Mark {
            level,
            title: shorten(&title, limits::TITLE_CHARS).into_owned(),
            offset: 0,
        });
        if let Some(index) = destinations.page_of(&item)
            && let Some(page) = pages.get_mut(index)
        {
            page.append(&mut unplaced);
        }
    }
    pages
}

/// Each mark goes to the line that shows its title, or else stays with the mark before it.
pub fn placed_in(text: &str, mut marks: Vec<Mark>) -> Vec<Mark> {
    if marks.is_empty() {
        return marks;
    }
    let mut lines = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        lines.push((start, letters(line)));
        start += line.len();
    }
    let mut from = 0;
    for mark in &mut marks {
        let title = letters(&mark.title);
        if !title.is_empty() {
            let later = || lines.iter().filter(|(start, _)| *start >= from);
            let exact = later().find(|(_, line)| *line == title);
            let found = exact.or_else(|| later().find(|(_, line)| line.starts_with(&title)));
            if let Some((start, _)) = found {
                from = *start;
            }
        }
        mark.offset = from;
    }
    marks
}

/// A title and its heading often differ in numbering, spacing or case.
fn letters(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphabetic())
        .flat_map(char::to_lowercase)
        .collect()
}

struct Destinations<'a> {
    pages: HashMap<ObjectIdentifier, usize>,
    named: HashMap<Vec<u8>, Object<'a>>,
}

impl<'a> Destinations<'a> {
    fn of(pdf: &Pdf, root: &Dict<'a>) -> Self {
        let pages = pdf
            .pages()
            .iter()
            .enumerate()
            .filter_map(|(index, page)| Some((page.raw().obj_id()?, index)));
        let listed = root.get::<Dict<'_>>("Dests").unwrap_or_default();
        let mut named: HashMap<_, _> = listed
            .keys()
            .filter_map(|name| Some((name.to_vec(), listed.get(&*name)?)))
            .collect();
        let tree = root
            .get::<Dict<'_>>("Names")
            .and_then(|names| names.get::<Dict<'_>>("Dests"));
        let mut nodes = Vec::from_iter(tree);
        let mut seen = HashSet::new();
        while let Some(node) = nodes.pop() {
            if seen.insert(node.data().as_ptr()) {
                if let Some(kids) = node.get::<Array<'_>>("Kids") {
                    nodes.extend(kids.iter::<Dict<'_>>());
                }
                let mut entries = node
                    .get::<Array<'_>>("Names")
                    .unwrap_or_default()
                    .iter::<Object<'_>>();
                while let (Some(Object::String(name)), Some(destination)) =
                    (entries.next(), entries.next())
                {
                    named.insert(name.as_bytes().to_vec(), destination);
                }
            }
        }
        Self {
            pages: pages.collect(),
            named,
        }
    }

    fn page_of(&self, item: &Dict<'a>) -> Option<usize> {
        let within_file = |action: &Dict<'_>| !action.contains_key("F");
        let given = item
            .get("Dest")
            .or_else(|| item.get::<Dict<'_>>("A").filter(within_file)?.get("D"))?;
        let explicit = match given {
            Object::String(name) => self.named.get(name.as_bytes())?.clone(),
            Object::Name(name) => self.named.get(&*name)?.clone(),
            explicit => explicit,
        };
        let array = match explicit {
            Object::Dict(wrapper) => wrapper.get::<Array<'_>>("D")?,
            other => other.into_array()?,
        };
        match array.raw_iter().next()?.as_obj_ref() {
            Some(page) => self.pages.get(&page.into()).copied(),
            None => array.iter::<usize>().next(),
        }
    }
}
