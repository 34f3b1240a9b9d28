//! Tests joined by "and", "or" and "not".

#[derive(Debug, Clone)]
pub enum Logic<T> {
    Is(T),
    Not(Box<Self>),
    /// With no parts, it always holds.
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl<T> Logic<T> {
    pub const ALWAYS: Self = Self::All(Vec::new());

    pub fn holds<'a>(&'a self, passes: &mut impl FnMut(&'a T) -> bool) -> bool {
        match self {
            Self::Is(test) => passes(test),
            Self::Not(inner) => !inner.holds(passes),
            Self::All(parts) => parts.iter().all(|part| part.holds(passes)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(passes)),
        }
    }

    /// Each test, and whether it is negated.
    pub fn tests(&self) -> Vec<(&T, bool)> {
        match self {
            Self::Is(test) => vec![(test, false)],
            Self::Not(inner) => inner
                .tests()
                .into_iter()
                .map(|(test, negated)| (test, !negated))
                .collect(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::tests).collect(),
        }
    }

    /// What stands between the outermost `OR`s.
    pub fn alternatives(&self) -> Vec<&Self> {
        match self {
            Self::Any(parts) => parts.iter().flat_map(Self::alternatives).collect(),
            Self::All(parts) if let [only] = parts.as_slice() => only.alternatives(),
            _ => vec![self],
        }
    }
}
