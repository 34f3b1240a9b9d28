//! `base`: a view of a base, or a table made of flags.

mod table;

use clap::{ArgGroup, Args};
use protocol::calls::EvaluateBase;
use serde_json::{Map, Value, json};

use crate::{Context, Result, input, lookup};

#[derive(Args)]
#[command(group(ArgGroup::new("made").multiple(true).conflicts_with_all(["path", "view"])))]
pub struct Base {
    /// A .base file, a note with a base code block, or - for YAML on standard input
    #[arg(required_unless_present = "made")]
    path: Option<String>,
    /// The view's name [default: the first]
    #[arg(long, value_name = "NAME")]
    view: Option<String>,
    /// The file that `this` stands for [default: PATH]
    #[arg(long, value_name = "PATH")]
    this: Option<String>,
    /// Show only the first rows
    #[arg(short = 'n', long, value_name = "COUNT")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Without a base: keep the files for which this formula holds
    #[arg(long, value_name = "FORMULA", group = "made")]
    filter: Vec<String>,
    /// Without a base: define formula.NAME
    #[arg(long, value_name = "NAME=FORMULA", group = "made", value_parser = pair)]
    formula: Vec<(String, String)>,
    /// Without a base: show this property [default: file.name, and each formula]
    #[arg(long, value_name = "PROPERTY", group = "made")]
    column: Vec<String>,
    /// Without a base: sort by this property, falling if it starts with -
    #[arg(
        long,
        value_name = "PROPERTY",
        group = "made",
        allow_hyphen_values = true
    )]
    sort: Vec<String>,
    /// Without a base: group by this property
    #[arg(
        long,
        value_name = "PROPERTY",
        group = "made",
        allow_hyphen_values = true
    )]
    group: Option<String>,
    /// Without a base: add a Sum, an Average or another summary
    #[arg(long, value_name = "PROPERTY=SUMMARY", group = "made", value_parser = pair)]
    summary: Vec<(String, String)>,
}

impl Base {
    pub async fn run(self, context: &Context) -> Result<()> {
        let mut call = EvaluateBase {
            view: self.view.clone(),
            ..EvaluateBase::default()
        };
        match self.path.as_deref() {
            Some("-") => call.content = Some(input::note_text(None).await?),
            Some(typed) => call.path = Some(lookup::in_vault(context, typed).await?.parse()?),
            None => call.content = Some(self.made_of_flags().to_string()),
        }
        if let Some(typed) = &self.this {
            call.this = Some(lookup::in_vault(context, typed).await?.parse()?);
        }
        let most = self.limit.map(|limit| limit as usize);
        let reply = context.list(call, most).await?;
        context.show(&reply, |reply| table::print(&reply.table))
    }

    fn made_of_flags(&self) -> Value {
        let mapping = |pairs: &[(String, String)]| -> Map<_, _> {
            pairs
                .iter()
                .map(|(name, value)| (name.clone(), json!(value)))
                .collect()
        };
        let ordering = |typed: &String| match typed.strip_prefix('-') {
            Some(property) => json!({"property": property, "direction": "DESC"}),
            None => json!({"property": typed}),
        };
        let mut view = json!({
            "sort": self.sort.iter().map(ordering).collect::<Vec<_>>(),
            "groupBy": self.group.as_ref().map(ordering),
            "summaries": mapping(&self.summary),
        });
        if !self.column.is_empty() {
            view["order"] = json!(self.column);
        }
        json!({"filters": self.filter, "formulas": mapping(&self.formula), "views": [view]})
    }
}

fn pair(typed: &str) -> std::result::Result<(String, String), &'static str> {
    let (name, value) = typed
        .split_once('=')
        .ok_or("write a name, then =, then its value")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}
