//! What can be told about a query's matches without opening a note.

use super::weigh::Weights;
use crate::index::catalog::IdSet;
use crate::index::content::Label;
use crate::index::engine::Terms;
use crate::index::lookup::Lookup;
use crate::query::{Logic, Pattern, PropertyTest, Query, Test, Unit, tag_is_within};
use crate::text::{Form, Piece};

/// Each word costs a pass over all files, so for more words it is quicker to read the files.
const MOST_WORDS: usize = 32;

/// The files whose text may hold one of `words`, in any letter case.
pub fn may_hold_any(lookup: &Lookup<'_>, words: &[impl AsRef<str>]) -> IdSet {
    let searched = lookup.catalog.searched(&lookup.catalog.files);
    if words.len() > MOST_WORDS || words.iter().any(|word| word.as_ref().is_empty()) {
        return searched;
    }
    let patterns = words
        .iter()
        .map(|word| Pattern::text(word.as_ref(), Form::Folded));
    let query = Query {
        logic: Logic::Any(patterns.map(Test::Content).map(Logic::Is).collect()),
        has_regex: false,
    };
    let weights = Weights::of(lookup, &query, &searched);
    Bounds::of(lookup, &query, &searched, &weights).possible
}

/// Every `certain` note matches, and every match is `possible`. A note that is possible but not
/// certain must be read.
#[derive(Clone)]
pub struct Bounds {
    pub certain: IdSet,
    pub possible: IdSet,
}

impl Bounds {
    pub fn of(lookup: &Lookup<'_>, query: &Query, scope: &IdSet, weights: &Weights) -> Self {
        let narrower = Narrower {
            lookup,
            scope,
            weights,
        };
        let mut bounds = narrower.logic(&query.logic, &|test| narrower.test(test));
        if !bounds.possible.is_subset(&lookup.catalog.notes) {
            // A file that is no note must hold a word that is asked for. Otherwise every image
            // would match `-draft`.
            let mut wanted = lookup.catalog.notes.clone();
            for (test, is_negated) in query.tests() {
                if !is_negated && test.text_pattern().is_some() {
                    wanted.union_with(&narrower.test(test).possible);
                }
            }
            bounds.certain.intersect_with(&wanted);
            bounds.possible.intersect_with(&wanted);
        }
        bounds
    }

    pub fn exactly(files: IdSet) -> Self {
        Self {
            certain: files.clone(),
            possible: files,
        }
    }
}

struct Narrower<'a> {
    lookup: &'a Lookup<'a>,
    scope: &'a IdSet,
    weights: &'a Weights,
}

impl Narrower<'_> {
    fn logic<T>(&self, logic: &Logic<T>, bounds_of: &dyn Fn(&T) -> Bounds) -> Bounds {
        let combined = |parts: &[Logic<T>], combine: fn(&mut IdSet, &IdSet)| {
            let Some((first, rest)) = parts.split_first() else {
                return self.unknown();
            };
            let mut all = self.logic(first, bounds_of);
            for part in rest {
                let part = self.logic(part, bounds_of);
                combine(&mut all.certain, &part.certain);
                combine(&mut all.possible, &part.possible);
            }
            all
        };
        match logic {
            Logic::All(parts) => combined(parts, IdSet::intersect_with),
            Logic::Any(parts) => combined(parts, IdSet::union_with),
            Logic::Not(inner) => {
                let Bounds { certain, possible } = self.logic(inner, bounds_of);
                Bounds {
                    certain: self.scope ^ &possible,
                    possible: self.scope ^ &certain,
                }
            }
            Logic::Is(test) => {
                let mut bounds = bounds_of(test);
                bounds.certain.intersect_with(self.scope);
                bounds.possible.intersect_with(self.scope);
                bounds
            }
        }
    }

    fn unknown(&self) -> Bounds {
        self.at_most(self.scope.clone())
    }

    fn at_most(&self, possible: IdSet) -> Bounds {
        Bounds {
            certain: self.lookup.catalog.no_ids(),
            possible,
        }
    }

    fn test(&self, test: &Test) -> Bounds {
        let catalog = &self.lookup.catalog;
        match test {
            Test::Text(Pattern::Text {
                needle,
                form: Form::Folded,
                ..
            }) => self.substring(needle),
            Test::Text(pattern) | Test::Content(pattern) => {
                let required = self.logic(&pattern.required(), &|text| self.substring(text));
                self.at_most(required.possible)
            }
            Test::Path(_) | Test::File(_) => {
                let mut notes = catalog.no_ids();
                for id in self.scope.ones() {
                    if catalog
                        .path(id)
                        .is_some_and(|path| test.passes_by_path(path))
                    {
                        notes.insert(id);
                    }
                }
                Bounds::exactly(notes)
            }
            Test::Tag(wanted) => {
                let mut certain = catalog.no_ids();
                let mut is_within = |label: &str| tag_is_within(&label[1..], wanted);
                self.lookup.terms(
                    Terms::Labels,
                    &Label::Tag.with(""),
                    &mut is_within,
                    |_, id, _| certain.insert(id),
                );
                Bounds {
                    possible: &certain | &self.lookup.candidates(Label::Cut, &[""]),
                    certain,
                }
            }
            Test::Property(property) => self.property(property),
            Test::Within(unit, inner) => {
                // The index knows what a whole note holds, but not what each part holds. So no test
                // within a part is certain.
                let mut possible = self
                    .logic(inner, &|test| self.at_most(self.test(test).possible))
                    .possible;
                if matches!(unit, Unit::Task | Unit::OpenTask | Unit::DoneTask) {
                    possible.intersect_with(&self.with_tasks());
                }
                self.at_most(possible)
            }
        }
    }

    fn with_tasks(&self) -> IdSet {
        let mut notes = self.lookup.candidates(Label::Cut, &[""]);
        notes.union_with(&self.lookup.labelled(Label::Task, &[""]));
        notes
    }

    fn property(&self, test: &PropertyTest) -> Bounds {
        let mut named = self.lookup.catalog.no_ids();
        let mut is_about = |label: &str| test.is_about(&label[1..]);
        self.lookup.terms(
            Terms::Labels,
            &Label::Property.with(""),
            &mut is_about,
            |_, id, _| named.insert(id),
        );
        named.union_with(&self.lookup.catalog.unindexed);
        let passes = |&id: &usize| {
            let passed = self.lookup.metadata(id, |metadata| {
                metadata
                    .named(|name| test.is_about(name))
                    .any(|property| test.accepts(&property.value()))
            });
            passed == Some(true)
        };
        let mut notes = self.lookup.catalog.no_ids();
        notes.extend(named.intersection(self.scope).filter(passes));
        Bounds::exactly(notes)
    }

    /// `text` is folded. It may stand in the note's text or in its name.
    fn substring(&self, text: &str) -> Bounds {
        let mut bounds = self.unknown();
        for piece in Piece::split(text) {
            let Some(holders) = self.weights.holders.get(piece.text()) else {
                continue;
            };
            if piece.narrows() {
                bounds.possible.intersect_with(holders);
            }
            if piece.text() == text {
                bounds.certain.union_with(holders);
            }
        }
        bounds.possible.union_with(&self.weights.unsure);
        bounds
    }
}
