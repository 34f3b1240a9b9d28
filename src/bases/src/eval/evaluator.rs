//! The walk over a formula's tree.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;

use super::remembered::Remembered;
use crate::budget::Budget;
use crate::failure::{Failure, Outcome, fail};
use crate::files::{FileId, Files};
use crate::syntax::{Expr, Formula, Method, Step, Subject, Variable};
use crate::value::{Date, Value};

/// Counted through the formulas that a formula names. It keeps the walk within a thread's stack.
const DEEPEST: usize = 320;

pub struct Evaluator<'a> {
    pub budget: Budget,
    pub(super) files: &'a dyn Files,
    pub(super) this: Option<FileId>,
    pub(super) now: Date,
    pub(super) zone: TimeZone,
    pub(super) random: RefCell<fastrand::Rng>,
    pub(super) lists: RefCell<Remembered>,
    formulas: &'a [Result<Formula, String>],
    computed: RefCell<HashMap<(FileId, usize), Outcome<Value>>>,
    depth: Cell<usize>,
    is_for_reply: Cell<bool>,
}

/// What the names in a formula stand for.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scope<'a> {
    /// None in a summary.
    pub row: Option<FileId>,
    pub values: Option<&'a Value>,
    pub element: Option<(usize, &'a Value)>,
    pub accumulator: Option<&'a Value>,
}

impl Scope<'_> {
    pub fn of(row: FileId) -> Self {
        Self {
            row: Some(row),
            ..Self::default()
        }
    }

    fn get(&self, variable: Variable) -> Option<Value> {
        match variable {
            Variable::Value => self.element.map(|(_, value)| value.clone()),
            Variable::Index => self.element.map(|(index, _)| index.into()),
            Variable::Accumulator => self.accumulator.cloned(),
            Variable::Values => self.values.cloned(),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(
        files: &'a dyn Files,
        formulas: &'a [Result<Formula, String>],
        this: Option<FileId>,
        now: &ZonedDateTime,
        budget: Budget,
    ) -> Self {
        Self {
            budget,
            files,
            this,
            now: Date::at(now.timestamp(), now.time_zone()),
            zone: now.time_zone().clone(),
            random: fastrand::Rng::with_seed(now.timestamp().as_nanosecond() as u64).into(),
            lists: RefCell::default(),
            formulas,
            computed: RefCell::default(),
            depth: Cell::new(0),
            is_for_reply: Cell::new(false),
        }
    }

    pub fn start_row(&self) {
        self.budget.start_row();
        self.computed.borrow_mut().clear();
        self.lists.borrow_mut().start_row();
    }

    /// From here on values go into the reply, so each file that they name gets a second look.
    pub fn start_reply(&self) {
        self.is_for_reply.set(true);
        self.lists.take();
    }

    pub(super) fn may_name(&self, file: FileId) -> Outcome<bool> {
        const STEPS_PER_LOOK: usize = 100;
        if !self.is_for_reply.get() {
            return Ok(true);
        }
        self.budget.steps(STEPS_PER_LOOK)?;
        Ok(self.files.is_still_visible(file))
    }

    pub fn evaluate(&self, expr: &Expr, scope: &Scope<'_>) -> Outcome<Value> {
        self.budget.steps(1)?;
        if self.depth.get() == DEEPEST {
            return Err(Failure::OverBudget(
                "is nested too deeply, with the formulas that it names",
            ));
        }
        self.depth.update(|depth| depth + 1);
        let value = self.value_of(expr, scope);
        self.depth.update(|depth| depth - 1);
        value
    }

    fn value_of(&self, expr: &Expr, scope: &Scope<'_>) -> Outcome<Value> {
        match expr {
            Expr::Literal(value) => Ok(value.clone()),
            Expr::List(items) => self.list(self.evaluate_all(items, scope)?),
            Expr::Object(entries) => {
                self.budget.steps(3 * entries.len())?;
                let entries = entries
                    .iter()
                    .map(|(key, value)| Ok((key.clone(), self.evaluate(value, scope)?)));
                Value::object(entries.collect::<Outcome<_>>()?)
            }
            Expr::Variable(variable) => Ok(scope.get(*variable).unwrap_or_default()),
            Expr::File(subject) => self.file(Some(self.subject(*subject, scope)?)),
            Expr::Properties(subject) => self.properties(self.subject(*subject, scope)?),
            Expr::Property(subject, name) => self.property(self.subject(*subject, scope)?, name),
            Expr::Formula(subject, position) => {
                self.formula(self.subject(*subject, scope)?, *position)
            }
            Expr::Not(operand) => Ok(Value::Boolean(!self.evaluate(operand, scope)?.is_truthy())),
            Expr::Negate(operand) => negate(&self.evaluate(operand, scope)?),
            Expr::Operations(first, rest) => {
                let mut value = self.evaluate(first, scope)?;
                for (operator, right) in rest {
                    value = self.operate(&value, *operator, right, scope)?;
                }
                Ok(value)
            }
            Expr::Call(function, arguments) => {
                or_null(self.call_function(*function, arguments, scope))
            }
            Expr::Access(first, steps) => self.access(self.evaluate(first, scope)?, steps, scope),
        }
    }

    fn access(&self, mut value: Value, mut steps: &[Step], scope: &Scope<'_>) -> Outcome<Value> {
        while let [step, rest @ ..] = steps {
            if let Some(counted) = self.counted_backlinks(&value, steps) {
                value = counted;
                steps = &rest[1..];
            } else {
                value = self.step(&value, step, scope)?;
                steps = rest;
            }
        }
        Ok(value)
    }

    /// Takes the two steps of `backlinks.isEmpty()` or `backlinks.length` at once, which spares
    /// making each link.
    fn counted_backlinks(&self, value: &Value, steps: &[Step]) -> Option<Value> {
        let (Value::File(file, _), [Step::Field(field), next, ..]) = (value, steps) else {
            return None;
        };
        if &**field != "backlinks" || self.is_for_reply.get() {
            return None;
        }
        match next {
            Step::Call(Method::IsEmpty, _) => {
                Some(Value::Boolean(self.files.backlink_count(*file) == 0))
            }
            Step::Field(name) if &**name == "length" => {
                Some(self.files.backlink_count(*file).into())
            }
            _ => None,
        }
    }

    pub(super) fn evaluate_all(&self, exprs: &[Expr], scope: &Scope<'_>) -> Outcome<Vec<Value>> {
        exprs
            .iter()
            .map(|expr| self.evaluate(expr, scope))
            .collect()
    }

    fn step(&self, value: &Value, step: &Step, scope: &Scope<'_>) -> Outcome<Value> {
        self.budget.steps(1)?;
        match step {
            Step::Field(name) => self.field(value, name),
            Step::Index(index) => self.index(value, &self.evaluate(index, scope)?),
            Step::Call(method, arguments) => {
                or_null(self.call_method(value, *method, arguments, scope))
            }
        }
    }

    fn subject(&self, subject: Subject, scope: &Scope<'_>) -> Outcome<FileId> {
        match (subject, scope.row, self.this) {
            (Subject::Row, Some(file), _) | (Subject::This, _, Some(file)) => Ok(file),
            (Subject::Row, ..) => fail("a summary has no file of its own. Its column is `values`"),
            (Subject::This, ..) => {
                fail("`this` stands for no file. Name one in the request's \"this\"")
            }
        }
    }

    fn formula(&self, file: FileId, position: usize) -> Outcome<Value> {
        if let Some(known) = self.computed.borrow().get(&(file, position)) {
            return known.clone();
        }
        let value = match self.formulas.get(position) {
            Some(Ok(formula)) => self.evaluate(&formula.expr, &Scope::of(file)),
            Some(Err(problem)) => fail(problem),
            None => Ok(Value::Null),
        };
        self.computed
            .borrow_mut()
            .insert((file, position), value.clone());
        value
    }

    /// Charges for the list itself. Its elements were paid for when they were made.
    pub(super) fn list(&self, items: Vec<Value>) -> Outcome<Value> {
        self.budget.bytes((items.len() + 2) * size_of::<Value>())?;
        Value::list(items)
    }

    pub(super) fn text(&self, text: impl AsRef<str>) -> Outcome<Value> {
        self.budget
            .bytes(text.as_ref().len() + size_of::<Value>())?;
        Ok(Value::text(text))
    }

    /// What `toString()` gives.
    pub fn written(&self, value: &Value) -> Outcome<String> {
        self.budget.bytes(value.weight())?;
        Ok(value.to_string())
    }
}

fn or_null(result: Outcome<Value>) -> Outcome<Value> {
    match result {
        Err(Failure::NullArgument) => Ok(Value::Null),
        other => other,
    }
}

fn negate(value: &Value) -> Outcome<Value> {
    match value {
        Value::Null => Ok(Value::Null),
        Value::Number(number) => Ok(Value::Number(-number)),
        Value::Duration(duration) => Ok(Value::Duration(duration.times(-1.0))),
        _ => fail(format!("the type {} can't be negated", value.type_name())),
    }
}
