//! One value, cheap to clone.

use std::ops::Deref;
use std::rc::Rc;

use super::{Date, Duration, Link};
use crate::failure::{Failure, Outcome};
use crate::pattern::Pattern;

const DEEPEST: usize = 64;
const HEAVIEST: usize = 32 << 20;

#[derive(Debug, Clone, Default)]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Number(f64),
    Text(Rc<str>),
    /// With its `#` or without.
    Tag(Rc<str>),
    Html(Rc<str>),
    Icon(Rc<str>),
    Image(Rc<str>),
    Date(Date),
    Duration(Duration),
    Link(Rc<Link>),
    /// Holds the path, which is the file's text.
    File(crate::files::FileId, Rc<str>),
    List(List),
    Object(Object),
    Regex(Rc<Pattern>),
}

pub type List = Rc<Collection<Value>>;
pub type Object = Rc<Collection<(Rc<str>, Value)>>;

/// Knows its size when written out, since `[acc, acc]` doubles that in one step.
#[derive(Debug)]
pub struct Collection<T> {
    items: Vec<T>,
    weight: usize,
    depth: usize,
}

impl<T> Collection<T> {
    /// `measure` gives an item's weight and depth.
    fn new(items: Vec<T>, measure: impl Fn(&T) -> (usize, usize)) -> Outcome<Rc<Self>> {
        let mut weight = 0;
        let mut depth = 1;
        for (item_weight, item_depth) in items.iter().map(measure) {
            weight += item_weight;
            depth = depth.max(item_depth + 1);
        }
        if weight > HEAVIEST {
            return Err(Failure::OverBudget("makes a value that is too large"));
        }
        if depth > DEEPEST {
            return Err(Failure::OverBudget("nests lists or objects too deeply"));
        }
        Ok(Rc::new(Self {
            items,
            weight,
            depth,
        }))
    }
}

impl<T> Deref for Collection<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl Value {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self::Text(text.as_ref().into())
    }

    pub fn list(items: Vec<Self>) -> Outcome<Self> {
        Collection::new(items, |item| (item.weight(), item.depth())).map(Self::List)
    }

    pub fn object(entries: Vec<(Rc<str>, Self)>) -> Outcome<Self> {
        Collection::new(entries, |(key, value)| {
            (key.len() + value.weight(), value.depth())
        })
        .map(Self::Object)
    }

    /// About how many bytes it would take if nothing in it were shared.
    pub fn weight(&self) -> usize {
        let held = match self {
            Self::List(list) => list.weight,
            Self::Object(object) => object.weight,
            Self::Link(link) => link.weight(),
            Self::File(_, path) => path.len(),
            Self::Regex(pattern) => pattern.to_string().len(),
            _ => self.as_str().map_or(0, str::len),
        };
        size_of::<Self>() + held
    }

    fn depth(&self) -> usize {
        match self {
            Self::List(list) => list.depth,
            Self::Object(object) => object.depth,
            _ => 0,
        }
    }

    /// The text of a string, or of one of the types that Obsidian derives from strings.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text)
            | Self::Tag(text)
            | Self::Html(text)
            | Self::Icon(text)
            | Self::Image(text) => Some(text),
            Self::Link(link) => Some(&link.address),
            _ => None,
        }
    }

    /// A list's elements, or the value alone.
    pub fn elements(&self) -> &[Self] {
        if let Self::List(list) = self {
            list
        } else {
            std::slice::from_ref(self)
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean(_) => "boolean",
            Self::Number(_) => "number",
            Self::Text(_) => "string",
            Self::Tag(_) => "tag",
            Self::Html(_) => "html",
            Self::Icon(_) => "icon",
            Self::Image(_) => "image",
            Self::Date(_) => "date",
            Self::Duration(_) => "duration",
            Self::Link(_) => "link",
            Self::File(..) => "file",
            Self::List(_) => "list",
            Self::Object(_) => "object",
            Self::Regex(_) => "regexp",
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::List(list) => list.is_empty(),
            Self::Object(object) => object.is_empty(),
            _ => self.as_str() == Some(""),
        }
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Boolean(truth) => *truth,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Duration(duration) => duration.milliseconds() != 0.0,
            _ => !self.is_empty(),
        }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}
