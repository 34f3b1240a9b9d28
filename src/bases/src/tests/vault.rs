//! A few notes in memory, read by the real parser.

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use notes::{Note, Resolver};
use protocol::{Page, VaultPath};
use serde_json::{Map, Value, json};

use crate::{FileId, FileLink, FileStats, Files, PropertyType, Query};

const NOTES: [(&str, &str); 6] = [
    (
        "Books/Dune.md",
        "---\nauthor: \"[[Frank]]\"\nrating: 5\nread: 2031-01-31\ndone: true\n\
         tags: [sf/classic]\nStatus: Done\ncode: 2031-01-01\npages: \"412\"\nbought: 2030/2/3\n\
         space key: é\nshelf: {row: 2}\n---\n#Desert ![[map.png]] [[Emma#Part 1]]",
    ),
    (
        "Books/Emma.md",
        "---\nauthor: [\"[[People/Frank|F]]\"]\nrating: 3\nread: 2031-03-01\ndone: false\n---\n",
    ),
    (
        "Books/book 10.md",
        "---\nauthor: \"[[Nobody]]\"\nrating: 4\n---\n",
    ),
    (
        "Books/book 9.md",
        "---\nrating: high\n---\n[the spice](Dune.md)",
    ),
    ("People/Frank.md", "---\nborn: 1920-10-08\n---\n"),
    ("map.png", ""),
];

pub struct Vault {
    files: Vec<(VaultPath, &'static str, Note)>,
    resolver: Resolver,
}

impl Vault {
    pub fn new() -> Self {
        let files: Vec<_> = NOTES
            .map(|(path, text)| (VaultPath::parse(path).unwrap(), text, Note::parse(text)))
            .into();
        Self {
            resolver: files.iter().map(|file| file.0.clone()).collect(),
            files,
        }
    }
}

/// The evening before New York's clocks go forward.
fn now() -> ZonedDateTime {
    ZonedDateTime::new(
        "2031-03-08T23:30:00Z".parse().unwrap(),
        TimeZone::posix("EST5EDT,M3.2.0,M11.1.0").unwrap(),
    )
}

/// The first page, with `this` for Frank.
pub fn table(yaml: &str) -> protocol::Result<Value> {
    let query = Query {
        view: None,
        this: Some(4),
        now: &now(),
        page: Page {
            offset: 0,
            limit: 20,
            room: 15_700,
        },
    };
    Ok(json!(crate::table(
        &[yaml.to_owned()],
        &Vault::new(),
        &query
    )?))
}

/// For Dune.
pub fn evaluate(formula: &str) -> protocol::Result<Value> {
    let base = json!({"filters": "file.name == 'Dune'", "formulas": {"it": formula}});
    Ok(table(&base.to_string())?["rows"][0]["values"][1].take())
}

impl Files for Vault {
    fn all(&self) -> Vec<FileId> {
        (0..self.files.len()).collect()
    }

    fn path(&self, file: FileId) -> Option<&VaultPath> {
        Some(&self.files[file].0)
    }

    fn stats(&self, file: FileId) -> Option<FileStats> {
        let hours_ago = |hours| now().timestamp() - jiff::SignedDuration::from_hours(hours);
        Some(FileStats {
            bytes: self.files[file].1.len() as u64,
            created: hours_ago(72),
            modified: hours_ago(2),
        })
    }

    fn property(&self, file: FileId, name: &str) -> Option<Value> {
        self.properties(file)
            .into_iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }

    fn properties(&self, file: FileId) -> Map<String, Value> {
        self.files[file].2.properties().cloned().unwrap_or_default()
    }

    fn is_property_used(&self, name: &str) -> bool {
        self.all()
            .into_iter()
            .any(|file| self.property(file, name).is_some())
    }

    fn property_type(&self, name: &str) -> Option<PropertyType> {
        json!({"code": "text", "pages": "number", "bought": "date"})[name]
            .as_str()?
            .parse()
            .ok()
    }

    fn tags(&self, file: FileId) -> Vec<String> {
        self.files[file]
            .2
            .tags
            .iter()
            .map(|tag| tag.name.clone())
            .collect()
    }

    fn links(&self, file: FileId) -> Vec<FileLink> {
        let (_, text, note) = &self.files[file];
        note.links
            .iter()
            .map(|link| FileLink {
                written: link.written(text).into(),
                target: link.target.clone(),
            })
            .collect()
    }

    fn backlinks(&self, file: FileId) -> Vec<FileId> {
        let links_here = |&source: &FileId| {
            self.links(source)
                .iter()
                .any(|link| self.resolve(&link.target, Some(source)) == Some(file))
        };
        self.all().into_iter().filter(links_here).collect()
    }

    fn resolve(&self, target: &str, source: Option<FileId>) -> Option<FileId> {
        let source = source.map_or_else(VaultPath::root, |source| self.files[source].0.clone());
        let path = self.resolver.resolve(target, &source)?;
        self.files.iter().position(|file| file.0 == *path)
    }

    fn is_still_visible(&self, _: FileId) -> bool {
        true
    }
}
