//! Obsidian's search syntax. Whatever forms no operator is plain text, so only a regex can be
//! wrong.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::time::Instant;

use protocol::{ErrorKind, Fact, Hint, Result};

use super::comparable::Comparable;
use super::logic::Logic;
use super::pattern::Pattern;
use super::property::{PropertyTest, ValueTest};
use super::regex::BoundedRegex;
use super::syntax::{self, Operator, group, negated, phrase, regex, unquoted, whole};
use super::tree::{Query, Test};
use crate::text::{Form, fold};

const MOST_REGEXES: usize = 8;
/// Past this many groups and operators around it, the rest is plain text.
const MOST_DEPTH: usize = 16;

/// The query's regexes match nothing after `deadline`.
pub fn parse(query: &str, literal: bool, deadline: Instant) -> Result<Query> {
    if fold(query).trim().is_empty() {
        let error = ErrorKind::InvalidRequest.of(Fact::EmptyQuery);
        return Err(error.hint(Hint::GiveWordsOrBrowse));
    }
    if literal {
        let words = query
            .split_whitespace()
            .map(|word| Logic::Is(Test::Text(Pattern::text(word, Form::Folded))));
        return Ok(Query {
            logic: Logic::All(words.collect()),
            has_regex: false,
        });
    }
    let mut parser = Parser {
        regexes: 0,
        deadline,
    };
    let context = Context {
        field: None,
        form: Form::Folded,
        depth: 0,
        groups: syntax::has_groups(query),
    };
    let logic = parser.alternatives(query, context, Parser::item)?;
    Ok(Query {
        logic,
        has_regex: parser.regexes > 0,
    })
}

struct Parser {
    regexes: usize,
    deadline: Instant,
}

/// What the operators around an item say of it.
#[derive(Clone, Copy)]
struct Context {
    /// The operator that says where a word is looked for.
    field: Option<Operator>,
    form: Form,
    depth: usize,
    /// Whether bare parentheses make a group.
    groups: bool,
}

impl Context {
    fn in_form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    fn in_field(self, field: Operator) -> Self {
        Self {
            field: Some(field),
            ..self
        }
    }

    /// The context within one more group or operator.
    fn inner(self) -> Self {
        Self {
            depth: self.depth + 1,
            groups: true,
            ..self
        }
    }
}

type ItemParser<T> = fn(&mut Parser, &str, Context) -> Result<Logic<T>>;

impl Parser {
    /// `a b OR c` is `(a b) OR c`. An `OR` or `AND` without two sides is a word.
    fn alternatives<T>(
        &mut self,
        text: &str,
        context: Context,
        parse_item: ItemParser<T>,
    ) -> Result<Logic<T>> {
        let mut any = Vec::new();
        let mut all = Vec::new();
        let mut rest = text.trim();
        let mut is_negated = false;
        let mut previous = "";
        while !rest.is_empty() {
            let (item, after) = rest.split_at(syntax::item_length(rest, context.groups));
            rest = after.trim_start();
            let has_two_sides = !all.is_empty() && !rest.is_empty();
            match item {
                _ if std::mem::take(&mut is_negated) => {
                    all.push(Logic::Not(Box::new(parse_item(self, item, context)?)));
                }
                "OR" if has_two_sides => any.push(Logic::All(std::mem::take(&mut all))),
                "AND" if has_two_sides => {}
                "NOT" if syntax::negates(previous, rest) => is_negated = true,
                _ => all.push(parse_item(self, item, context)?),
            }
            previous = item;
        }
        any.push(Logic::All(all));
        Ok(Logic::Any(any))
    }

    fn item(&mut self, item: &str, context: Context) -> Result<Logic<Test>> {
        if context.depth < MOST_DEPTH {
            if let Some(inner) = negated(item) {
                return Ok(Logic::Not(Box::new(self.item(inner, context.inner())?)));
            }
            if let Some((operator, value)) = syntax::operator(item) {
                return self.operand(operator, value, context.inner());
            }
            if context.groups
                && let Some(inner) = whole(item, group)
            {
                return self.alternatives(inner, context.inner(), Self::item);
            }
        }
        self.leaf(item, context)
    }

    fn operand(
        &mut self,
        operator: Operator,
        value: &str,
        context: Context,
    ) -> Result<Logic<Test>> {
        match operator {
            Operator::MatchCase => self.item(value, context.in_form(Form::Cased)),
            Operator::IgnoreCase => self.item(value, context.in_form(Form::Folded)),
            Operator::Within(unit) => {
                let inner = if matches!(value, "" | "\"\"") {
                    Logic::ALWAYS
                } else {
                    self.item(value, context.in_field(Operator::Content))?
                };
                Ok(Logic::Is(Test::Within(unit, Box::new(inner))))
            }
            // `file:(1)` asks for a name with parentheses, and `file:-old` for a name with a dash.
            Operator::File | Operator::Path if !value.contains(' ') => {
                self.leaf(value, context.in_field(operator))
            }
            _ => self.item(value, context.in_field(operator)),
        }
    }

    fn leaf(&mut self, item: &str, context: Context) -> Result<Logic<Test>> {
        let Some(field) = context.field else {
            return self.property_or_text(item, context);
        };
        let test = match field {
            Operator::Tag => Test::Tag(fold(unquoted(item).trim_matches(['#', '/']))),
            Operator::Path => Test::Path(self.pattern(item, context)?),
            Operator::File => Test::File(self.pattern(item, context)?),
            _ => Test::Content(self.pattern(item, context)?),
        };
        Ok(Logic::Is(test))
    }

    fn property_or_text(&mut self, item: &str, context: Context) -> Result<Logic<Test>> {
        let Some((name, value)) = syntax::property(item) else {
            return self.text(item, context);
        };
        let mut alternatives = Vec::new();
        // Any one character may tick a checkbox, so `[a]` may be text as well.
        if item.chars().count() == 3 {
            alternatives.push(Logic::Is(Test::Text(Pattern::text(item, context.form))));
        }
        let property = self.property(name, value, context)?;
        alternatives.push(Logic::Is(Test::Property(property)));
        Ok(Logic::Any(alternatives))
    }

    fn text(&mut self, item: &str, context: Context) -> Result<Logic<Test>> {
        let pattern = self.pattern(item, context)?;
        // `idea.md` finds the note of that name, though `md` doesn't find every note.
        let is_file_name =
            matches!(&pattern, Pattern::Text { needle, .. } if needle.ends_with(".md"));
        let mut alternatives = vec![Logic::Is(Test::Text(pattern.clone()))];
        if is_file_name {
            alternatives.push(Logic::Is(Test::File(pattern)));
        }
        Ok(Logic::Any(alternatives))
    }

    /// A name may hold spaces, so only `OR` divides it.
    fn property(
        &mut self,
        names: &str,
        value: Option<&str>,
        context: Context,
    ) -> Result<PropertyTest> {
        let names = whole(names, group)
            .filter(|inner| inner.contains(" OR "))
            .unwrap_or(names)
            .split(" OR ");
        let caseless = context.in_form(Form::Folded);
        let names = names
            .map(|name| self.pattern(name.trim(), caseless))
            .collect::<Result<_>>()?;
        let Some(value) = value else {
            return Ok(PropertyTest { names, value: None });
        };
        let value = syntax::joined_bounds(value);
        let value = self.alternatives(&value, context.inner(), Self::value)?;
        Ok(PropertyTest {
            names,
            value: Some(value),
        })
    }

    fn value(&mut self, item: &str, context: Context) -> Result<Logic<ValueTest>> {
        if context.depth < MOST_DEPTH {
            // A minus before a digit is the number's sign.
            if let Some(inner) = negated(item)
                && !inner.starts_with(|c: char| c.is_ascii_digit())
            {
                return Ok(Logic::Not(Box::new(self.value(inner, context.inner())?)));
            }
            if let Some(inner) = whole(item, group) {
                return self.alternatives(inner, context.inner(), Self::value);
            }
            if let Some((operator @ (Operator::MatchCase | Operator::IgnoreCase), inner)) =
                syntax::operator(item)
            {
                let form = if operator == Operator::MatchCase {
                    Form::Cased
                } else {
                    Form::Folded
                };
                return self.value(inner, context.inner().in_form(form));
            }
        }
        let test = if let Some(test) = comparison(item) {
            test
        } else if item == "\"\"" {
            ValueTest::Equals(Pattern::text("", context.form))
        } else if whole(item, phrase).is_some() {
            ValueTest::Equals(self.pattern(item, context)?)
        } else {
            ValueTest::Holds(self.pattern(item, context)?)
        };
        Ok(Logic::Is(test))
    }

    fn pattern(&mut self, item: &str, context: Context) -> Result<Pattern> {
        let Some(source) = whole(item, regex) else {
            return Ok(Pattern::text(&unquoted(item), context.form));
        };
        self.regexes += 1;
        if self.regexes > MOST_REGEXES {
            let why = format!("a query holds at most {MOST_REGEXES} regexes.");
            return Err(ErrorKind::TooLarge.because(why).hint(Hint::UseFewer));
        }
        BoundedRegex::compile(source, context.form == Form::Cased, self.deadline)
            .map(Pattern::Regex)
    }
}

fn comparison(item: &str) -> Option<ValueTest> {
    let (sign, bound) = syntax::comparison(item)?;
    let allowed: &[_] = match sign {
        "<" => &[Less],
        "<=" => &[Less, Equal],
        ">=" => &[Greater, Equal],
        _ => &[Greater],
    };

    let bound = if bound.eq_ignore_ascii_case("today") {
        Comparable::Date(jiff::ZonedDateTime::now().date().into())
    } else {
        Comparable::of_text(&unquoted(bound))?
    };
    Some(ValueTest::Compares(allowed, bound))
}
