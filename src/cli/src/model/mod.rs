//! `model`: turning search by meaning on and off.

#![expect(clippy::disallowed_methods, reason = "it handles a model's files")]

#[cfg(feature = "embeddings")]
mod download;
#[cfg(feature = "embeddings")]
mod fetch;
#[cfg(feature = "embeddings")]
mod network;
#[cfg(feature = "embeddings")]
mod offers;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use storage::Places;

use super::output::say;
use super::{Context, Problem, Result, examples, settings};

const MODEL_KEY: &str = "obsidianEmbeddingModel";
/// The folders that `install` makes, for English and for many languages, and the one that earlier
/// releases made.
const DOWNLOADED: [&str; 3] = [
    "granite-embedding-small-english-r2",
    "paraphrase-multilingual-MiniLM-L12-v2",
    "all-MiniLM-L6-v2",
];

#[derive(Subcommand)]
pub enum Command {
    /// Download a small model from Hugging Face (190 MB), and use it
    ///
    /// Run it again to repair a damaged model. The daemon runs the model on this computer, and
    /// never uses the network. HF_ENDPOINT names a mirror.
    #[command(after_help = examples::examples("model install\nmodel install --multilingual"))]
    Install(Install),
    /// Go back to searching by words alone, and delete the models that were downloaded
    Remove,
}

#[derive(Args)]
pub struct Install {
    /// Take a model for some 50 languages instead of English (480 MB). It has no reranker
    #[arg(long)]
    multilingual: bool,
    /// Leave out the second model that decides close calls: half the size, and faster, but less
    /// often right
    #[arg(long)]
    no_reranker: bool,
    /// Print the progress as lines of JSON on standard error, for the app
    #[arg(long, hide = true)]
    progress: bool,
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<()> {
        let places = Places::find()
            .ok_or_else(|| Problem::io("find your home folder", "HOME is not set"))?;
        let models = places.data.join("models");
        match self {
            Self::Install(install) => install.run(context, models).await,
            Self::Remove => remove(context, models).await,
        }
    }
}

impl Install {
    #[cfg(not(feature = "embeddings"))]
    async fn run(self, _: &Context, _: PathBuf) -> Result<()> {
        let advice = "Install a released package, or build with `--features embeddings`.";
        Err(Problem::new(
            protocol::ErrorKind::Disabled,
            format!("this build has no search by meaning. {advice}"),
        ))
    }

    #[cfg(feature = "embeddings")]
    async fn run(self, context: &Context, models: PathBuf) -> Result<()> {
        use super::output::{self, FAINT, Line, STRONG};

        // Before the download, so that it isn't made in vain.
        settings::current(context).await?;
        let embedder = if self.multilingual {
            &offers::MULTILINGUAL
        } else {
            &offers::ENGLISH
        };
        let reranker = (!self.multilingual && !self.no_reranker).then_some(&offers::RERANKER);
        let folder = models.join(DOWNLOADED[usize::from(self.multilingual)]);
        let progress = if self.progress {
            download::Progress::Lines
        } else if context.json {
            download::Progress::Hidden
        } else {
            download::Progress::Bar
        };
        let setting = folder
            .to_str()
            .ok_or_else(|| Problem::bad_input("the data folder's path is not UTF-8."))?
            .to_owned();
        let download = tokio::task::spawn_blocking(move || {
            download::install(&folder, embedder, reranker, progress)
        });
        let bytes = download
            .await
            .map_err(|cause| Problem::io("download the model", cause))??;
        settings::change_or_get(context, MODEL_KEY, Some(&setting)).await?;
        let status = context.runtime_status().await?.obsidian;
        context.show(
            &json!({"folder": setting, "downloadedBytes": bytes}),
            |_| {
                say(Line::from("The model is installed: ").and_styled(STRONG, &setting))?;
                for warning in status.warnings_for_person() {
                    output::warn(warning);
                }
                output::remark(Line::styled(
                    FAINT,
                    "Notes are embedded in the background. `jarvis-vault index` follows it.",
                ));
                Ok(())
            },
        )
    }
}

/// A folder that the user chose is theirs, and stays.
async fn remove(context: &Context, models: PathBuf) -> Result<()> {
    settings::change_or_get(context, MODEL_KEY, Some(Value::Null)).await?;
    let downloaded = DOWNLOADED
        .map(|name| models.join(name))
        .into_iter()
        .filter(|folder| folder.is_dir());
    let downloaded: Vec<_> = downloaded.collect();
    for folder in &downloaded {
        std::fs::remove_dir_all(folder)
            .map_err(|cause| Problem::io(format!("delete {}", folder.display()), cause))?;
    }
    let deleted: Vec<_> = downloaded
        .iter()
        .map(|folder| folder.to_string_lossy())
        .collect();
    context.show(&json!({"deleted": deleted}), |_| {
        for folder in &deleted {
            say(format!("Deleted {folder}"))?;
        }
        say("A question is searched for by its words alone.")
    })
}
