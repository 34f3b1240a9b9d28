//! Tokens as a tree.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use protocol::text::{nfc, shorten};

use super::lexer::{SyntaxError, Token, tokens};
use super::tree::{Expr, Formula, Operator, Step, Variable};
use crate::failure::quoted;
use crate::pattern::Pattern;
use crate::value::Value;

const DEEPEST: usize = 100;
const MOST_REGEXES: usize = 64;

pub(super) type Parsed<T> = Result<T, SyntaxError>;

/// What the formulas of one base share.
#[derive(Debug)]
pub struct Context {
    /// The position of each named formula.
    pub(super) formulas: BTreeMap<String, usize>,
    regexes: Cell<usize>,
}

impl Context {
    pub fn with_formulas(names: &[String]) -> Self {
        Self {
            formulas: names.iter().cloned().zip(0..).collect(),
            regexes: Cell::new(0),
        }
    }
}

/// `variables` are those in scope from the start. An error names its place.
pub fn parse(source: &str, context: &Context, variables: &[Variable]) -> Result<Formula, String> {
    parse_whole(source, context, variables).map_err(|SyntaxError { at, problem }| {
        let character = source.get(..at).unwrap_or_default().chars().count() + 1;
        let source = shorten(source, 160);
        format!("at character {character} of `{source}`: {problem}")
    })
}

fn parse_whole(source: &str, context: &Context, variables: &[Variable]) -> Parsed<Formula> {
    let mut tokens = tokens(source)?;
    tokens.reverse();
    let mut parser = Parser {
        source,
        tokens,
        context,
        variables: variables.to_vec(),
        depth: 0,
        needs: Vec::new(),
        uses_this: false,
    };
    let expr = parser.expression()?;
    if *parser.peek() != Token::End {
        return parser.expected("an operator");
    }
    Ok(Formula {
        expr,
        needs: parser.needs,
        uses_this: parser.uses_this,
    })
}

pub(super) struct Parser<'a> {
    source: &'a str,
    /// The next token is the last of the list.
    tokens: Vec<(Token<'a>, Range<usize>)>,
    depth: usize,
    pub context: &'a Context,
    pub variables: Vec<Variable>,
    pub needs: Vec<usize>,
    pub uses_this: bool,
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, count: usize) -> &Token<'a> {
        self.tokens
            .iter()
            .rev()
            .nth(count)
            .map_or(&Token::End, |(token, _)| token)
    }

    pub fn position(&self) -> usize {
        self.tokens
            .last()
            .map_or(self.source.len(), |(_, range)| range.start)
    }

    pub fn skip(&mut self, count: usize) {
        self.tokens
            .truncate(self.tokens.len().saturating_sub(count));
    }

    pub fn eat(&mut self, symbol: &'static str) -> bool {
        self.tokens
            .pop_if(|(token, _)| *token == Token::Symbol(symbol))
            .is_some()
    }

    pub fn expect(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            self.expected(&quoted(symbol))
        }
    }

    pub fn expected<T>(&self, wanted: &str) -> Parsed<T> {
        let written = self
            .tokens
            .last()
            .and_then(|(_, range)| self.source.get(range.clone()))
            .unwrap_or_default();
        let problem = match written.to_ascii_lowercase().as_str() {
            "" => format!("expected {wanted}, but it ends here"),
            "and" | "or" => format!("expected {wanted}, found \"{written}\". Write && or ||"),
            _ => format!("expected {wanted}, found {}", quoted(written)),
        };
        Err(SyntaxError {
            at: self.position(),
            problem,
        })
    }

    pub fn expression(&mut self) -> Parsed<Expr> {
        self.operations(0)
    }

    /// An operand, and the operators after it that bind more tightly than `looser`.
    fn operations(&mut self, looser: u8) -> Parsed<Expr> {
        let first = self.nested(Self::unary)?;
        let mut rest = Vec::new();
        while let Token::Symbol(symbol) = self.peek()
            && let Ok(operator) = symbol.parse::<Operator>()
            && operator.precedence() > looser
        {
            self.skip(1);
            let operand = self.nested(|parser| parser.operations(operator.precedence()))?;
            rest.push((operator, operand));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Expr::Operations(first.into(), rest)
        })
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        if self.depth == DEEPEST {
            let problem = format!("this is nested more than {DEEPEST} levels deep");
            return Err(SyntaxError {
                at: self.position(),
                problem,
            });
        }
        self.depth += 1;
        let expr = read(self);
        self.depth -= 1;
        expr
    }

    fn unary(&mut self) -> Parsed<Expr> {
        if self.eat("!") {
            return Ok(Expr::Not(self.nested(Self::unary)?.into()));
        }
        if self.eat("-") {
            return Ok(Expr::Negate(self.nested(Self::unary)?.into()));
        }
        let operand = self.operand()?;
        let mut steps = Vec::new();
        loop {
            if self.eat(".") {
                steps.push(self.member()?);
            } else if self.eat("[") {
                steps.push(Step::Index(self.expression()?));
                self.expect("]")?;
            } else if steps.is_empty() {
                return Ok(operand);
            } else {
                return Ok(Expr::Access(operand.into(), steps));
            }
        }
    }

    fn operand(&mut self) -> Parsed<Expr> {
        if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")")?;
            return Ok(inner);
        }
        if self.eat("[") {
            return self.sequence("]", Self::expression).map(Expr::List);
        }
        if self.eat("{") {
            return self.sequence("}", Self::entry).map(Expr::Object);
        }
        let literal = match *self.peek() {
            Token::Name(name) => return self.named(name),
            Token::Number(number) => Value::Number(number),
            Token::Text(ref text) => Value::text(text),
            Token::Regex { source, flags } => self.regex(source, flags)?,
            Token::Symbol(_) | Token::End => return self.expected("a value"),
        };
        self.skip(1);
        Ok(Expr::Literal(literal))
    }

    fn regex(&self, source: &str, flags: &str) -> Parsed<Value> {
        self.context.regexes.update(|count| count + 1);
        let pattern = match self.context.regexes.get() {
            ..=MOST_REGEXES => Pattern::compile(&nfc(source), flags),
            _ => Err(format!("a base can hold {MOST_REGEXES} regexes at most")),
        };
        let placed = |problem| SyntaxError {
            at: self.position(),
            problem,
        };
        pattern
            .map(|pattern| Value::Regex(pattern.into()))
            .map_err(placed)
    }

    fn entry(&mut self) -> Parsed<(Rc<str>, Expr)> {
        let key = match self.peek() {
            Token::Name(name) => (*name).into(),
            Token::Text(text) => text.as_str().into(),
            _ => return self.expected("a key"),
        };
        self.skip(1);
        self.expect(":")?;
        Ok((key, self.expression()?))
    }

    /// Items between commas, up to and with `close`.
    pub fn sequence<T>(
        &mut self,
        close: &'static str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }
}
