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
    /// One that can't be parsed, or that needs such a one or itself, fails only where it is used.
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
            // Obsidian saves a new formula before anything is typed into it.
            let source =
                Some(yaml::text(source, &place)?).filter(|source| !source.trim().is_empty());
            syntax::parse(source.as_deref().unwrap_or("null"), &context, &[])
                .map_err(|error| format!("{place}, {error}"))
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

    /// Visits each formula after those that it needs. The ones that are left over lead into a
    /// cycle.
    fn settle(&mut self) {
        let needs: Vec<_> = self
            .parsed
            .iter()
            .map(|one| one.as_ref().map_or(Vec::new(), |one| one.needs.clone()))
            .collect();
        let mut waits_for: Vec<_> = needs.iter().map(Vec::len).collect();
        let mut users = vec![Vec::new(); needs.len()];
        for (user, needed) in needs.iter().enumerate() {
            needed.iter().for_each(|&needed| users[needed].push(user));
        }
        let mut ready: Vec<_> = (0..needs.len())
            .filter(|&position| waits_for[position] == 0)
            .collect();
        while let Some(position) = ready.pop() {
            let formula = std::mem::replace(&mut self.parsed[position], Err(String::new()));
            self.parsed[position] = formula.and_then(|formula| self.with_needs(formula));
            for &user in &users[position] {
                waits_for[user] -= 1;
                ready.extend((waits_for[user] == 0).then_some(user));
            }
        }
        let next: Vec<_> = needs
            .iter()
            .map(|needed| needed.iter().copied().find(|&one| waits_for[one] > 0))
            .collect();
        for position in (0..needs.len()).filter(|&position| waits_for[position] > 0) {
            self.parsed[position] = Err(format!(
                "a circular reference between formulas: {}",
                self.cycle(position, &next)
            ));
        }
    }

    fn cycle(&self, start: usize, next: &[Option<usize>]) -> String {
        let way: Vec<_> = std::iter::successors(Some(start), |&at| next[at])
            .take(NAMES_OF_A_CYCLE)
            .collect();
        let closed = (1..way.len()).find(|&step| way[..step].contains(&way[step]));
        let names = way
            .iter()
            .take(closed.map_or(way.len(), |step| step + 1))
            .map(|&at| shorten(&self.names[at], 40));
        names
            .chain(closed.is_none().then_some("…".into()))
            .collect::<Vec<_>>()
            .join(" → ")
    }
}
