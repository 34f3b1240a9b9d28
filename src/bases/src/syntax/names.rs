//! What a name means: a variable, a property, a formula or a function.

use std::ops::RangeInclusive;

use protocol::words;

use protocol::text::nfc;
use strum::VariantNames;

use super::functions::{Function, Method};
use super::lexer::{SyntaxError, Token};
use super::parser::{Context, Parsed, Parser};
use super::tree::{Expr, Formula, Step, Subject, Variable};
use crate::failure::{quoted, suggestion};
use crate::value::Value;

/// A view names a column by a property's id, which is no formula: `due-date` and `space key` are
/// one name each.
pub fn column(id: &str, context: &Context) -> Result<Formula, String> {
    let mut needs = Vec::new();
    let id = nfc(id);
    let expr = match id.split_once('.') {
        Some(("file", field)) => Expr::Access(
            Expr::File(Subject::Row).into(),
            vec![Step::Field(field.into())],
        ),
        Some(("formula", name)) => {
            let position = formula_position(name, context)?;
            needs.push(position);
            Expr::Formula(Subject::Row, position)
        }
        Some(("note", name)) => Expr::Property(Subject::Row, name.into()),
        _ => Expr::Property(Subject::Row, id.into()),
    };
    Ok(Formula {
        expr,
        needs,
        uses_this: false,
    })
}

fn formula_position(name: &str, context: &Context) -> Result<usize, String> {
    context.formulas.get(name).copied().ok_or_else(|| {
        let some_names = context.formulas.keys().take(100).map(String::as_str);
        format!(
            "there is no formula {}{}",
            quoted(name),
            suggestion(name, some_names)
        )
    })
}

impl Parser<'_> {
    /// `name` is the next token.
    pub fn named(&mut self, name: &str) -> Parsed<Expr> {
        let at = self.position();
        self.skip(1);
        if self.eat("(") {
            return self.function(name, at);
        }
        let variable = match name {
            "null" => return Ok(Expr::Literal(Value::Null)),
            "true" | "false" => return Ok(Expr::Literal(Value::Boolean(name == "true"))),
            "this" => {
                self.uses_this = true;
                return match self.key() {
                    Some(key) => self.part_of(Subject::This, &key, at),
                    None => Ok(Expr::File(Subject::This)),
                };
            }
            "value" => Some(Variable::Value),
            "index" => Some(Variable::Index),
            "acc" => Some(Variable::Accumulator),
            "values" => Some(Variable::Values),
            _ => None,
        };
        match variable.filter(|variable| self.variables.contains(variable)) {
            Some(variable) => Ok(Expr::Variable(variable)),
            None => self.part_of(Subject::Row, &nfc(name), at),
        }
    }

    fn part_of(&mut self, subject: Subject, name: &str, at: usize) -> Parsed<Expr> {
        Ok(match name {
            "file" => Expr::File(subject),
            "note" => match self.key() {
                Some(key) => Expr::Property(subject, key.into()),
                None => Expr::Properties(subject),
            },
            "formula" => {
                let Some(key) = self.key() else {
                    return self.expected("a dot and a formula's name");
                };
                let position = formula_position(&key, self.context)
                    .map_err(|problem| SyntaxError { at, problem })?;
                self.needs.push(position);
                Expr::Formula(subject, position)
            }
            _ => Expr::Property(subject, name.into()),
        })
    }

    /// Takes `.name` or `["name"]`, but no method.
    fn key(&mut self) -> Option<String> {
        let (key, length) = match (self.ahead(0), self.ahead(1), self.ahead(2)) {
            (Token::Symbol("."), Token::Name(name), after) if *after != Token::Symbol("(") => {
                (nfc(name).into(), 2)
            }
            (Token::Symbol("["), Token::Text(name), Token::Symbol("]")) => (name.clone(), 3),
            _ => return None,
        };
        self.skip(length);
        Some(key)
    }

    /// What follows a dot.
    pub fn member(&mut self) -> Parsed<Step> {
        let at = self.position();
        let Token::Name(name) = *self.peek() else {
            return self.expected("a name");
        };
        self.skip(1);
        if !self.eat("(") {
            return Ok(Step::Field(nfc(name).into()));
        }
        let method: Method = name
            .parse()
            .map_err(|_| unknown(name, at, Method::VARIANTS))?;
        let mut variables: &[Variable] = match method {
            Method::Filter | Method::Map => &[Variable::Value, Variable::Index],
            Method::Reduce => &[Variable::Value, Variable::Index, Variable::Accumulator],
            _ => &[],
        };
        let outer = self.variables.len();
        let arguments = self.sequence(")", |parser| {
            // Only the first argument is evaluated for each element.
            parser.variables.extend(std::mem::take(&mut variables));
            let argument = parser.expression();
            parser.variables.truncate(outer);
            argument
        })?;
        check_count(name, at, arguments.len(), method.arguments())?;
        Ok(Step::Call(method, arguments))
    }

    fn function(&mut self, name: &str, at: usize) -> Parsed<Expr> {
        if let Ok(function) = name.parse::<Function>() {
            let arguments = self.sequence(")", Self::expression)?;
            check_count(name, at, arguments.len(), function.arguments())?;
            return Ok(Expr::Call(function, arguments));
        }
        let (method, negated) =
            Method::of_early_function(name).ok_or_else(|| unknown(name, at, Function::VARIANTS))?;
        let mut arguments = self.sequence(")", Self::expression)?;
        let (fewest, most) = method.arguments().into_inner();
        check_count(
            name,
            at,
            arguments.len(),
            fewest + 1..=most.saturating_add(1),
        )?;
        let call = Expr::Access(
            arguments.remove(0).into(),
            vec![Step::Call(method, arguments)],
        );
        Ok(if negated {
            Expr::Not(call.into())
        } else {
            call
        })
    }
}

fn unknown(name: &str, at: usize, known: &[&'static str]) -> SyntaxError {
    let advice = match name {
        "length" => ". It is a field: write x.length".to_owned(),
        "includes" => format!(". {}", words::did_you_mean(quoted("contains"))),
        _ if Method::VARIANTS.contains(&name) => format!(". It is a method: write x.{name}()"),
        _ => suggestion(name, known.iter().copied()),
    };
    SyntaxError {
        at,
        problem: format!("there is no function {}{advice}", quoted(name)),
    }
}

fn check_count(name: &str, at: usize, given: usize, wanted: RangeInclusive<usize>) -> Parsed<()> {
    if wanted.contains(&given) {
        return Ok(());
    }
    let count = match (*wanted.start(), *wanted.end()) {
        (fewest, most) if fewest == most => words::count(most, "argument"),
        (fewest, usize::MAX) => format!("{fewest} or more arguments"),
        (fewest, most) => format!("{fewest} or {most} arguments"),
    };
    Err(SyntaxError {
        at,
        problem: format!("{name}() takes {count}, not {given}"),
    })
}
