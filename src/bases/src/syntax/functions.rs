//! The names of the functions, and how many arguments each takes.

use std::ops::RangeInclusive;

use strum::{EnumString, IntoStaticStr, VariantNames};

const ANY: usize = usize::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "camelCase")]
pub enum Function {
    Date,
    Duration,
    #[strum(serialize = "escapeHTML")]
    EscapeHtml,
    File,
    Html,
    Icon,
    If,
    Image,
    Link,
    List,
    Max,
    Min,
    Now,
    Number,
    Random,
    Today,
}

impl Function {
    pub fn arguments(self) -> RangeInclusive<usize> {
        use Function::*;
        match self {
            Now | Random | Today => 0..=0,
            Date | Duration | EscapeHtml | File | Html | Icon | Image | List | Number => 1..=1,
            Link => 1..=2,
            If => 2..=3,
            Max | Min => 1..=ANY,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "camelCase")]
pub enum Method {
    Abs,
    AsFile,
    AsLink,
    Ceil,
    Contains,
    ContainsAll,
    ContainsAny,
    Date,
    Earliest,
    EndsWith,
    Filter,
    Flat,
    Floor,
    Format,
    HasLink,
    HasProperty,
    HasTag,
    InFolder,
    IsEmpty,
    IsTruthy,
    IsType,
    Join,
    Keys,
    Latest,
    LinksTo,
    Lower,
    Map,
    Matches,
    Max,
    Mean,
    Median,
    Min,
    Reduce,
    Relative,
    Repeat,
    Replace,
    Reverse,
    Round,
    Slice,
    Sort,
    Split,
    StartsWith,
    Stddev,
    Sum,
    Time,
    Title,
    ToFixed,
    ToString,
    Trim,
    Unique,
    Values,
}

impl Method {
    pub fn arguments(self) -> RangeInclusive<usize> {
        use Method::*;
        match self {
            Abs | AsFile | Ceil | Date | Earliest | Flat | Floor | IsEmpty | IsTruthy | Keys
            | Latest | Lower | Max | Mean | Median | Min | Relative | Reverse | Sort | Stddev
            | Sum | Time | Title | ToString | Trim | Unique | Values => 0..=0,
            AsLink | Join | Round | ToFixed => 0..=1,
            Contains | EndsWith | Filter | Format | HasLink | HasProperty | InFolder | IsType
            | LinksTo | Map | Matches | Repeat | StartsWith => 1..=1,
            Reduce | Slice | Split => 1..=2,
            Replace => 2..=2,
            ContainsAll | ContainsAny | HasTag => 1..=ANY,
        }
    }

    /// The first release of Bases had functions where there are methods now, and vaults still hold
    /// them. Gives the method to call on the first argument, and whether its result is negated.
    pub fn of_early_function(name: &str) -> Option<(Self, bool)> {
        Some(match name {
            "not" => (Self::IsTruthy, true),
            "empty" => (Self::IsEmpty, false),
            "notEmpty" => (Self::IsEmpty, true),
            "containsNone" => (Self::ContainsAny, true),
            "taggedWith" => (Self::HasTag, false),
            "linksTo" => (Self::HasLink, false),
            "contains" | "containsAll" | "containsAny" | "inFolder" | "abs" | "ceil" | "floor"
            | "round" => (name.parse().ok()?, false),
            _ => return None,
        })
    }
}
