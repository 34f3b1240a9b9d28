//! The simple tools as one assistant's model sees them.

use consent::Principal;
use protocol::calls::{Call, SearchNotes, Undo};
use protocol::{Audience, Mode, Settings, Tool, ToolDefinition};
use serde_json::{Map, Value, json};

use crate::catalog::{Catalog, Described};

const UNDO: &str = "Undo.";

/// Many clients drop the guidance, so it holds only what the user has written for it.
pub fn definition(catalog: &Catalog, settings: &Settings, principal: &Principal) -> ToolDefinition {
    let is_offered = |action: &&Described| {
        let spec = &action.spec;
        let only_reads = !spec.effect.always_changes();
        (only_reads || principal.mode(settings) == Mode::Agent)
            && (!spec.needs_memory || principal.has_memory(settings))
            && spec.is_open_to(principal, settings)
    };
    let simple = catalog
        .all()
        .filter(|action| action.spec.audience == Audience::Simple);
    let mut tools: Vec<Tool> = simple.filter(is_offered).map(tool).collect();
    if catalog.get(Undo::NAME).filter(is_offered).is_some() {
        let undo = Tool {
            name: Undo::NAME.to_owned(),
            description: UNDO.to_owned(),
            input_schema: schema(&Map::new(), &[]),
        };
        let search = tools.iter().position(|it| it.name == SearchNotes::NAME);
        tools.insert(search.unwrap_or(tools.len()), undo);
    }
    ToolDefinition {
        tools,
        guidance: settings.guidance.trim().to_owned(),
    }
}

fn tool(action: &Described) -> Tool {
    Tool {
        name: action.spec.name.to_owned(),
        description: action.spec.wording.description.to_owned(),
        input_schema: schema(&action.fields, &action.required),
    }
}

fn schema(fields: &Map<String, Value>, required: &[String]) -> Map<String, Value> {
    let mut schema = Map::new();
    schema.insert("type".to_owned(), json!("object"));
    schema.insert("properties".to_owned(), json!(fields));
    if !required.is_empty() {
        schema.insert("required".to_owned(), json!(required));
    }
    schema
}
