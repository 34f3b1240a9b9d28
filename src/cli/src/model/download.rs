//! Fetching a model from Hugging Face. Nothing else in the project uses the network.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use storage::model_files::{CHECKSUMS, PARTS, RERANKER};

use super::catalog::Source;
use super::fetch::{PARTIAL_EXTENSION, Published};
use super::network;
use crate::{Problem, Result};

const HUB: &str = "https://huggingface.co";
/// Hugging Face's own clients take a mirror from it too.
const HUB_VARIABLE: &str = "HF_ENDPOINT";
const LINE_PAUSE: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Hidden,
    Bar,
    Lines,
}

struct Part {
    file: Published<'static>,
    /// In the model's folder.
    name: PathBuf,
}

/// Makes `folder` hold just these models, and returns the bytes fetched. Files that are sound
/// already stay.
pub fn install(
    folder: &Path,
    embedder: &Source,
    reranker: Option<&Source>,
    progress: Progress,
) -> Result<u64> {
    let hub = std::env::var(HUB_VARIABLE)
        .ok()
        .filter(|hub| !hub.is_empty())
        .unwrap_or_else(|| HUB.to_owned());
    let client = network::client()
        .map_err(|cause| Problem::io("download the model", format!("{cause}.")))?;
    let saving = |cause| Problem::io(format!("save the model in {}", folder.display()), cause);
    let _lock = lock(folder).map_err(saving)?;
    let mut all = parts(&hub, embedder, "");
    all.extend(
        reranker
            .into_iter()
            .flat_map(|reranker| parts(&hub, reranker, RERANKER)),
    );
    let missing: Vec<_> = all
        .iter()
        .filter(|part| !part.file.is_at(&folder.join(&part.name)))
        .collect();
    let bytes = missing.iter().map(|part| part.file.bytes).sum();

    let target = if progress == Progress::Bar {
        ProgressDrawTarget::stderr()
    } else {
        ProgressDrawTarget::hidden()
    };
    let style = ProgressStyle::with_template(
        "downloading {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left",
    );
    let bar = ProgressBar::with_draw_target(Some(bytes), target);
    let bar = bar.with_style(style.unwrap_or(ProgressStyle::default_bar()));
    if progress == Progress::Lines {
        let bar = bar.clone();
        std::thread::spawn(move || {
            while !bar.is_finished() {
                let line = format!(
                    "{}\n",
                    serde_json::json!({"downloaded": bar.position(), "total": bytes})
                );
                let _ = io::stderr().write_all(line.as_bytes());
                std::thread::sleep(LINE_PAUSE);
            }
        });
    }
    let fetched = missing
        .iter()
        .try_fold((0, 0), |(done, new), Part { file, name }| {
            let fetched = file.fetch(&client, folder, &folder.join(name), &|at| {
                bar.set_position(done + at)
            });
            fetched
                .map(|more| (done + file.bytes, new + more))
                .map_err(|cause| failed(&file.url, &cause))
        });
    bar.finish_and_clear();
    let (_, new_bytes) = fetched?;

    remove_partial_files(folder).map_err(saving)?;
    if reranker.is_none() && folder.join(RERANKER).exists() {
        fs::remove_dir_all(folder.join(RERANKER)).map_err(saving)?;
    }
    let checksums: String = all
        .iter()
        .map(|part| format!("{}  {}\n", part.file.sha256, part.name.display()))
        .collect();
    storage::save_private(&folder.join(CHECKSUMS), checksums.as_bytes()).map_err(saving)?;
    Ok(new_bytes)
}

fn parts(hub: &str, source: &Source, inner: &str) -> Vec<Part> {
    let Source {
        repository,
        commit,
        parts,
    } = source;
    let part = |(name, &(bytes, sha256))| {
        let url = format!(
            "{}/{repository}/resolve/{commit}/{name}",
            hub.trim_end_matches('/')
        );
        Part {
            file: Published { url, bytes, sha256 },
            name: Path::new(inner).join(name),
        }
    };
    PARTS.into_iter().zip(parts).map(part).collect()
}

/// Two downloads would add to the same partial file.
fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let handle = File::open(folder)?;
    match handle.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another download into it is running."))
        }
        // Where the file system has no locks, the hashes still keep a spoilt file out.
        _ => Ok(handle),
    }
}

fn failed(url: &str, cause: &io::Error) -> Problem {
    let variables = network::proxy_variables().join(", ");
    let proxies = if variables.is_empty() {
        variables
    } else {
        format!(" A proxy is set in {variables}.")
    };
    Problem::io(
        format!("download {url}"),
        format!("{cause}.{proxies} Run this again to go on where it stopped."),
    )
}

/// Those of a model that is no longer wanted.
fn remove_partial_files(folder: &Path) -> io::Result<()> {
    let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == PARTIAL_EXTENSION))
        .try_for_each(fs::remove_file)
}
