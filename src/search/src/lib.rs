//! Finding notes: the query language, the index that watches a vault, and ranking. Nothing here
//! changes a vault.

mod index;
mod query;
mod recall;
mod spoken;
mod text;

pub use index::{
    CheckOptions, FileId, FileInfo, FileLink, Files, Index, Paging, Pointer, Referrers,
    SearchOptions, Searcher, Sort, TaskOptions, TaskOrder, TaskQuery, erase_cache,
    limit_spare_memory, parse_days, task_row,
};
pub use recall::{Asked, Leaning, named_days};
pub use spoken::{Name, NameFit, Wording, WordingFit};
