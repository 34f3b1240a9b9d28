//! What can be told about a query's matches without opening a note.

use super::weigh::Weights;
use crate::index::catalog::IdSet;
use crate::index::content::Label;
use crate::index::engine::Terms;
use crate::index::lookup::Lookup;
use crate::query::{Logic, Pattern, PropertyTest, Query, Test, Unit, tag_is_within};
use crate::text::{Form, Piece};

/// Every `certain` note matches, and every match is `possible`. Those between must be read.
#[derive(Clone)]
pub struct Bounds {
    pub certain: IdSet,
    pub possible: IdSet,
}

impl Bounds {
    pub fn of(view: &Lookup<'_>, query: &Query, scope: &IdSet, weights: &Weights) -> Self {
        let narrower = Narrower {
            view,
            scope,
            weights,
        };
        let mut bounds = narrower.logic(&query.logic, &|test| narrower.test(test));
        if !bounds.possible.is_subset(&view.catalog.notes) {
            // Another file must hold a word that is asked for. Else every image would match
            // `-draft`.
            let mut wanted = view.catalog.notes.clone();
            let words = query
                .tests()
                .into_iter()
                .filter(|(test, negated)| !negated && test.text_pattern().is_some());
            words.for_each(|(test, _)| wanted.union_with(&narrower.test(test).possible));
            [&mut bounds.certain, &mut bounds.possible]
                .into_iter()
                .for_each(|set| set.intersect_with(&wanted));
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
    view: &'a Lookup<'a>,
    scope: &'a IdSet,
    weights: &'a Weights,
}

impl Narrower<'_> {
    fn logic<T>(&self, logic: &Logic<T>, bounds_of: &dyn Fn(&T) -> Bounds) -> Bounds {
        let combined = |parts: &[Logic<T>], combine: fn(&mut IdSet, &IdSet)| {
            let all =
                parts
                    .iter()
                    .map(|part| self.logic(part, bounds_of))
                    .reduce(|mut all, part| {
                        combine(&mut all.certain, &part.certain);
                        combine(&mut all.possible, &part.possible);
                        all
                    });
            all.unwrap_or_else(|| self.unknown())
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
            certain: self.view.catalog.no_ids(),
            possible,
        }
    }

    fn test(&self, test: &Test) -> Bounds {
        let catalog = &self.view.catalog;
        match test {
            Test::Text(Pattern::Text {
                needle,
                form: Form::Folded,
                ..
            }) => self.substring(needle),
            Test::Text(pattern) | Test::Content(pattern) => self.at_most(
                self.logic(&pattern.required(), &|text| self.substring(text))
                    .possible,
            ),
            Test::Path(_) | Test::File(_) => {
                let mut notes = catalog.no_ids();
                notes.extend(
                    self.scope
                        .ones()
                        .filter(|&id| catalog.path(id).is_some_and(|p| test.passes_by_path(p))),
                );
                Bounds::exactly(notes)
            }
            Test::Tag(wanted) => {
                let mut certain = catalog.no_ids();
                let mut is_within = |label: &str| tag_is_within(&label[1..], wanted);
                self.view.terms(
                    Terms::Labels,
                    &Label::Tag.with(""),
                    &mut is_within,
                    |_, id, _| certain.insert(id),
                );
                Bounds {
                    possible: &certain | &self.view.candidates(Label::Cut, &[""]),
                    certain,
                }
            }
            Test::Property(property) => self.property(property),
            Test::Within(unit, inner) => {
                // What a note holds somewhere, one of its parts may still lack. So nothing inside
                // is certain.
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
        let mut notes = self.view.candidates(Label::Cut, &[""]);
        notes.union_with(&self.view.labelled(Label::Task, &[""]));
        notes
    }

    fn property(&self, test: &PropertyTest) -> Bounds {
        let mut named = self.view.catalog.no_ids();
        let mut is_about = |label: &str| test.is_about(&label[1..]);
        self.view.terms(
            Terms::Labels,
            &Label::Property.with(""),
            &mut is_about,
            |_, id, _| named.insert(id),
        );
        named.union_with(&self.view.catalog.unindexed);
        let passes = |&id: &usize| {
            let passed = self.view.metadata(id, |metadata| {
                metadata
                    .properties
                    .iter()
                    .any(|it| test.is_about(&it.name) && test.accepts(&it.value()))
            });
            passed == Some(true)
        };
        let mut notes = self.view.catalog.no_ids();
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
