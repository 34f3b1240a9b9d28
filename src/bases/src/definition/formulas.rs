//! A base's named formulas, and what follows from their naming each other.

use protocol::text::{nfc, shorten};
use serde_json::Value as Json;

use super::yaml;
use crate::failure::quoted;
use crate::syntax::{self, Context, Formula, Variable};

const NAMES_OF_A_CYCLE: usize = 8;

#[derive(Debug)]
pub struct Formulas {
    pub names: Vec<String>,
    /// A formula is an error if it can't be parsed, or needs such a formula, or needs itself. It
    /// fails only where it is used.
    pub parsed: Vec<Result<Formula, String>>,
    context: Context,
}

impl Formulas {
    pub fn read(json: &Json) -> Result<Self, String> {
        let entries = yaml::mapping(json, "formulas")?;
        let names: Vec<_> = entries
            .iter()
            .map(|(name, _)| nfc(name).into_owned())
            .collect();
        let context = Context::with_formulas(&names);
        let parse = |(name, source): (&String, &Json)| {
            let place = format!("formula {}", quoted(name));
            let source = yaml::text(source, &place)?;
            // Obsidian saves a new formula before anything is typed into it.
            let source = if source.trim().is_empty() {
                "null"
            } else {
                &source
            };
            syntax::parse(source, &context, &[]).map_err(|error| format!("{place}, {error}"))
        };
        let mut formulas = Self {
            parsed: entries.into_iter().map(parse).collect(),
            names,
            context,
        };
        formulas.settle();
        Ok(formulas)
    }

    /// A filter or a summary.
    pub fn parse(&self, source: &str, variables: &[Variable]) -> Result<Formula, String> {
        self.with_needs(syntax::parse(source, &self.context, variables)?)
    }

    pub fn column(&self, id: &str) -> Result<Formula, String> {
        self.with_needs(syntax::column(id, &self.context)?)
    }

    /// Takes on the errors of the formulas that it names, and their use of `this`.
    fn with_needs(&self, mut formula: Formula) -> Result<Formula, String> {
        for needed in formula
            .needs
            .iter()
            .filter_map(|&position| self.parsed.get(position))
        {
            formula.uses_this |= needed.as_ref()?.uses_this;
        }
        Ok(formula)
    }

    /// Visits each formula after those that it needs. The formulas that are left over lead into a
    /// cycle.
    fn settle(&mut self) {
        let count = self.parsed.len();
        let needs_of = |parsed: &Result<Formula, String>| match parsed {
            Ok(formula) => formula.needs.clone(),
            Err(_) => Vec::new(),
        };
        let needs: Vec<Vec<usize>> = self.parsed.iter().map(needs_of).collect();
        let mut unmet_needs: Vec<usize> = needs.iter().map(Vec::len).collect();
        let mut users = vec![Vec::new(); count];
        for (user, own_needs) in needs.iter().enumerate() {
            for &needed in own_needs {
                users[needed].push(user);
            }
        }

        let mut ready: Vec<usize> = (0..count)
            .filter(|&position| unmet_needs[position] == 0)
            .collect();
        while let Some(position) = ready.pop() {
            let formula = std::mem::replace(&mut self.parsed[position], Err(String::new()));
            self.parsed[position] = formula.and_then(|formula| self.with_needs(formula));
            for &user in &users[position] {
                unmet_needs[user] -= 1;
                if unmet_needs[user] == 0 {
                    ready.push(user);
                }
            }
        }

        let is_left_over = |position: &usize| unmet_needs[*position] > 0;
        let next_in_cycle: Vec<Option<usize>> = needs
            .iter()
            .map(|own_needs| own_needs.iter().copied().find(is_left_over))
            .collect();
        for position in (0..count).filter(is_left_over) {
            let cycle = self.cycle(position, &next_in_cycle);
            self.parsed[position] = Err(format!("a circular reference between formulas: {cycle}"));
        }
    }

    /// Like `a → b → a`.
    fn cycle(&self, start: usize, next: &[Option<usize>]) -> String {
        let mut visited = Vec::new();
        let mut names = Vec::new();
        for position in std::iter::successors(Some(start), |&at| next[at]).take(NAMES_OF_A_CYCLE) {
            names.push(shorten(&self.names[position], 40));
            if visited.contains(&position) {
                return names.join(" → ");
            }
            visited.push(position);
        }
        names.push("…".into());
        names.join(" → ")
    }
}
