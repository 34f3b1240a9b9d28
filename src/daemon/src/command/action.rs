//! One entry of the table of actions. All that is special to an action is declared here, so that no
//! other code has to know an action by its name.

use protocol::calls::{Call, Selection};
use protocol::{ActionEffect, Audience, Result};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use vault::Sight;

use super::{Admin, Command, ForEachNote, Planner, Reader, by_query};
use crate::catalog::{Advice, Answers, Plural, Spec, Wording};

/// A call that the daemon can parse, and whose fields it can put into the tool's schema.
pub trait Fields: Call + DeserializeOwned + JsonSchema {}

impl<T: Call + DeserializeOwned + JsonSchema> Fields for T {}

type Parser = fn(Map<String, Value>) -> Result<Command>;
type Names = &'static [&'static str];

pub struct Action {
    pub spec: Spec,
    parse: Parser,
    parse_plural: Option<Parser>,
}

/// Each constructor gives the action its effect, and makes the author choose its audience.
impl Action {
    pub const fn reader<T: Fields + Reader>(audience: Audience) -> Self {
        Self::new::<T>(audience, ActionEffect::Reads, Command::reader::<T>)
    }

    pub const fn planner<T: Fields + Planner>(audience: Audience) -> Self {
        Self::new::<T>(audience, ActionEffect::Changes, Command::planner::<T>)
    }

    /// A planner that changes the text of one note.
    pub const fn editor<T: Fields + Planner>(audience: Audience) -> Self {
        Self::new::<T>(audience, ActionEffect::EditsNote, Command::planner::<T>)
    }

    /// A planner that takes changes back, and therefore can't be in a batch.
    pub const fn undoer<T: Fields + Planner>(audience: Audience) -> Self {
        Self::new::<T>(audience, ActionEffect::Undoes, Command::planner::<T>)
    }

    pub const fn admin<T: Fields + Admin>(audience: Audience) -> Self {
        Self::new::<T>(audience, ActionEffect::Administers, Command::admin::<T>)
    }

    /// An action with a parser of its own. `T` gives its name and its schema.
    pub const fn new<T: Fields>(audience: Audience, effect: ActionEffect, parse: Parser) -> Self {
        let spec = Spec {
            name: T::NAME,
            audience,
            effect,
            counterpart: None,
            stands_for: None,
            users_sight: Sight::Usual,
            works_while_off: false,
            targets_request_id: false,
            needs_memory: false,
            is_strict: false,
            text_limits: &[],
            subject_fields: &[],
            sends_whole_file: false,
            answers: Answers::AboutFiles,
            placing_fields: &[],
            wording: Wording::NONE,
            schema: T::json_schema,
            plural: None,
        };
        Self {
            spec,
            parse,
            parse_plural: None,
        }
    }

    pub fn parse(&self, fields: Map<String, Value>) -> Result<Command> {
        match self.spec.plural.zip(self.parse_plural) {
            Some((plural, parse)) if fields.contains_key(plural.field) => parse(fields),
            _ => (self.parse)(fields),
        }
    }
}

/// The action's second form. [`Plural`] explains it.
impl Action {
    pub const fn with_plural<T: JsonSchema>(
        mut self,
        field: &'static str,
        in_place_of: &'static str,
        parse: Parser,
    ) -> Self {
        self.spec.plural = Some(Plural {
            field,
            in_place_of,
            schema: T::json_schema,
        });
        self.parse_plural = Some(parse);
        self
    }

    /// With `query`, the action changes every note that `search` finds.
    pub const fn by_query<T: ForEachNote>(self) -> Self {
        self.with_plural::<Selection>("query", "path", by_query::parse::<T>)
    }
}

/// Who may call the action, and how the pipeline treats it. [`Spec`] explains each field.
impl Action {
    /// The action is off wherever the user has turned `Released` off.
    pub const fn off_with<Released: Call>(mut self) -> Self {
        self.spec.counterpart = Some(Released::NAME);
        self
    }

    pub const fn standing_for<Full: Call>(mut self) -> Self {
        self.spec.stands_for = Some(Full::NAME);
        self
    }

    pub const fn showing_the_user(mut self, sight: Sight) -> Self {
        self.spec.users_sight = sight;
        self
    }

    pub const fn working_while_off(mut self) -> Self {
        self.spec.works_while_off = true;
        self
    }

    pub const fn targeting_request_id(mut self) -> Self {
        self.spec.targets_request_id = true;
        self
    }

    pub const fn needing_memory(mut self) -> Self {
        self.spec.needs_memory = true;
        self
    }

    pub const fn sending_whole_file(mut self) -> Self {
        self.spec.sends_whole_file = true;
        self
    }

    pub const fn logging(mut self, subject_fields: Names) -> Self {
        self.spec.subject_fields = subject_fields;
        self
    }
}

/// How the action's arguments are checked.
impl Action {
    pub const fn strict(mut self) -> Self {
        self.spec.is_strict = true;
        self
    }

    pub const fn limiting(mut self, bytes_by_field: &'static [(&'static str, usize)]) -> Self {
        self.spec.text_limits = bytes_by_field;
        self
    }

    pub const fn answering(mut self, answers: Answers) -> Self {
        self.spec.answers = answers;
        self
    }

    pub const fn placing_text_by(mut self, fields: Names) -> Self {
        self.spec.placing_fields = fields;
        self
    }
}

/// What a model reads of the action. [`Wording`] explains each field.
impl Action {
    pub const fn described(mut self, description: &'static str) -> Self {
        self.spec.wording.description = description;
        self
    }

    pub const fn with_hints(mut self, hints: &'static [(&'static str, &'static str)]) -> Self {
        self.spec.wording.hints = hints;
        self
    }

    pub const fn with_advice(mut self, advice: Advice) -> Self {
        self.spec.wording.advice = Some(advice);
        self
    }

    pub const fn not_listing(mut self, fields: Names) -> Self {
        self.spec.wording.unlisted = fields;
        self
    }

    pub const fn showing_as_needed(mut self, fields: Names) -> Self {
        self.spec.wording.needed = fields;
        self
    }

    pub const fn withholding(mut self, fields: Names) -> Self {
        self.spec.wording.withheld = fields;
        self
    }
}
