//! The properties that a view names and no note has. A typo in one gives an empty table, or an
//! unsorted one.

use std::collections::HashSet;

use crate::definition::{Base, View};
use crate::failure::quoted;
use crate::files::Files;
use crate::syntax::{Expr, Method, Step, Subject};

const MOST_NAMED: usize = 8;

/// The warning names the properties of the filters first.
pub fn warning(base: &Base, view: &View, files: &dyn Files) -> Option<String> {
    let mut formulas = base.filter.formulas();
    formulas.extend(view.formulas());
    let mut names = Vec::new();
    let mut visited = HashSet::new();
    let mut next = 0;
    while let Some(&formula) = formulas.get(next) {
        add_names(&formula.expr, &mut names);
        for &position in &formula.needs {
            if visited.insert(position)
                && let Some(Ok(needed)) = base.formulas.parsed.get(position)
            {
                formulas.push(needed);
            }
        }
        next += 1;
    }
    let mut seen = HashSet::new();
    let unknown = names
        .into_iter()
        .filter(|name| seen.insert(*name) && !files.is_property_used(name));
    let unknown: Vec<_> = unknown.take(MOST_NAMED).map(quoted).collect();
    if unknown.is_empty() {
        return None;
    }
    let unknown = unknown.join(" or ");
    Some(format!(
        "No note has the property {unknown}. The action properties lists those in use"
    ))
}

/// The parser limits the depth.
fn add_names<'a>(expr: &'a Expr, names: &mut Vec<&'a str>) {
    let inner: Vec<&Expr> = match expr {
        Expr::Property(Subject::Row, name) => return names.push(name),
        Expr::List(items) | Expr::Call(_, items) => items.iter().collect(),
        Expr::Object(entries) => entries.iter().map(|(_, value)| value).collect(),
        Expr::Not(operand) | Expr::Negate(operand) => vec![&**operand],
        Expr::Operations(first, rest) => [&**first]
            .into_iter()
            .chain(rest.iter().map(|(_, next)| next))
            .collect(),
        Expr::Access(first, steps) => {
            if matches!(**first, Expr::File(Subject::Row)) {
                names.extend(property_of_a_file(steps));
            }
            [&**first]
                .into_iter()
                .chain(steps.iter().flat_map(arguments))
                .collect()
        }
        _ => return,
    };
    for expr in inner {
        add_names(expr, names);
    }
}

fn arguments(step: &Step) -> &[Expr] {
    match step {
        Step::Field(_) => &[],
        Step::Index(index) => std::slice::from_ref(index),
        Step::Call(_, arguments) => arguments,
    }
}

/// The name in `file.hasProperty("name")` or `file.properties.name`.
fn property_of_a_file(steps: &[Step]) -> Option<&str> {
    match steps {
        [Step::Call(Method::HasProperty, arguments), ..]
            if let [Expr::Literal(name)] = &arguments[..] =>
        {
            name.as_str()
        }
        [Step::Field(field), Step::Field(name), ..] if &**field == "properties" => Some(name),
        [Step::Field(field), Step::Index(Expr::Literal(name)), ..] if &**field == "properties" => {
            name.as_str()
        }
        _ => None,
    }
}
