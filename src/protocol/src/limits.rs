//! Every size, count and time that the protocol or the manual states.

use std::time::Duration;

const MIB: usize = 1 << 20;

pub const CONTENT_BYTES: usize = 2 * MIB;
pub const REQUEST_BYTES: usize = 16 * MIB;
pub const ACTIONS_OR_EDITS: usize = 1_000;
pub const PATH_BYTES: usize = 4_096;
pub const NAME_BYTES: usize = 255;
pub const QUERY_BYTES: usize = 4_096;
/// A run's title, a request id, a glob, or the subject or summary of `Authorize`.
pub const LABEL_BYTES: usize = 4_096;

pub const READ_DEFAULT_BYTES: usize = 1_024;
pub const READ_BYTES: usize = MIB;
pub const PAGE_DEFAULT_ENTRIES: usize = 20;
pub const PAGE_ENTRIES: usize = 1_000;
pub const REPLY_CHARS: usize = 16_000;

/// The largest file that is loaded whole, to be parsed, edited or replaced.
pub const WHOLE_FILE_BYTES: u64 = 256 * MIB as u64;
/// All the files that one change loads or writes.
pub const PLAN_BYTES: u64 = 320 * MIB as u64;
/// A larger deleted file lives on in the trash alone, with no copy in a checkpoint.
pub const DELETED_COPY_BYTES: u64 = 32 * MIB as u64;

/// The largest share that gets a working copy.
pub const COPY_BYTES: u64 = 4_096 * MIB as u64;
pub const COPY_FILES: usize = 200_000;
/// From this size on, an attachment stays when the rest of its working copy goes.
pub const KEPT_ATTACHMENT_BYTES: u64 = 256 * 1_024;
/// A new or edited file that a working copy hands in, and all of them in one request.
pub const SUBMITTED_FILE_BYTES: u64 = 64 * MIB as u64;
pub const SUBMITTED_BYTES: u64 = 128 * MIB as u64;

pub const OPEN_REQUESTS_PER_OWNER: usize = 32;
pub const OPEN_REQUESTS: usize = 256;
pub const OPEN_REQUEST_BYTES: usize = 64 * MIB;
/// The outcomes that wait to be collected, or are kept for a request id.
pub const OUTCOME_BYTES: usize = 64 * MIB;
pub const OPEN_RUNS: usize = 256;
/// For each vault.
pub const CALLS_UNDER_WAY: usize = 32;
pub const CALLS_WAITING: usize = 480;
/// A call gets `Busy` once its vault's disk has been silent this long.
pub const STALL: Duration = Duration::from_secs(10);
pub const ASSISTANTS: usize = 256;
pub const VAULTS: usize = 64;
/// A plan that touches more files is `high_risk`.
pub const LOW_RISK_FILES: usize = 50;

/// What one call may spend on reading or planning. The reply then leaves within 20 seconds.
pub const CALL_WORK: Duration = Duration::from_secs(18);
pub const WAIT_DEFAULT: Duration = Duration::from_secs(20);
pub const OUTCOME_KEPT: Duration = Duration::from_secs(5 * 60);
pub const REQUEST_ID_KEPT: Duration = Duration::from_secs(60 * 60);
pub const RUN_IDLE: Duration = Duration::from_secs(60 * 60);
/// A pause this long, with no request open, ends a named assistant's task.
pub const TASK_IDLE: Duration = Duration::from_secs(2 * 60);
/// A pause this long ends the series of changes that "undo that" takes back.
pub const CONNECTION_IDLE: Duration = Duration::from_secs(60);
pub const DAYS_KEPT: i64 = 30;
/// Larger checkpoints get a warning, unless the user has set a cap.
pub const QUIET_CHECKPOINT_BYTES: u64 = 1_024 * MIB as u64;
