//! The hints in the terms of the command line.

use super::Hint;

impl Hint {
    /// The words for a person at a terminal. A hint that is not listed here suits both readers.
    pub fn for_person(&self) -> String {
        let words: &str = match self {
            Self::SetUp => "Run: jarvis-vault init",
            Self::MountOrSetUp => "Mount it, or run: jarvis-vault init",
            Self::Adopt => "To adopt the folder, run: jarvis-vault init --adopt",
            Self::AddAssistant => "To make one, run: jarvis-vault assistant add",
            Self::Enroll => "To enroll it, run: jarvis-vault enroll",
            Self::CapCheckpoints => {
                "To set a cap, run: jarvis-vault config obsidianCheckpointCapMiB 500"
            }
            Self::FreeSpaceOrCap => {
                "Free some space, or set a cap with: jarvis-vault config obsidianCheckpointCapMiB \
                 500"
            }
            Self::FindRequests => "It waits in the Jarvis Vault app and in: jarvis-vault watch",
            Self::InstallModel => {
                "Run `jarvis-vault model install`, or blank obsidianEmbeddingModel."
            }
            Self::Diagnose => "For more, run: jarvis-vault doctor",
            Self::MendSettings => {
                "The tool is off until you mend that and run `jarvis-vault config --reload`."
            }
            Self::MendOrDelete { file } => &format!("Mend or delete {file}."),
            Self::MendAndRetry => "Try again once that is mended.",
            Self::WaitForDisk => "Try again once it does.",
            Self::TellUser => "Mend it in Obsidian.",
            Self::TurnMemoryOn => "`jarvis-vault config memory-enabled on` turns it on.",
            Self::AskForVault => "`jarvis-vault vaults` lists them.",
            Self::AskUserToDoIt => "Do it in a terminal of your own.",
            Self::ChangeObsidianSetting => "Change that setting in Obsidian first.",
            Self::SendAgain => "Try again.",
            Self::SendAgainSoon => "Try again in a moment.",
            Self::AskAgain => "Try again in a moment.",
            Self::RepeatToWait => "`jarvis-vault watch` lets you answer.",
            Self::RepeatToWaitAndTell { .. } => "`jarvis-vault watch` lets you answer.",
            Self::AskBeforeRetrying => "The assistant has to ask again.",
            Self::DoNotRetry => "The assistant is told not to try again.",
            Self::ChooseAllowedPath => {
                "It is hidden or protected by a rule, or in memory/ while that is off."
            }
            Self::UseAllowedNote => "It is hidden or protected by a rule.",
            Self::StayInScope => "Stay within it.",
            Self::LeaveOutOrSend { .. } => "Leave it out.",
            Self::LeaveHeadingOut => "Leave --heading out.",
            Self::BeginRun => "`jarvis-vault runs` lists the runs.",
            Self::SendWholeRevision => {
                "Give the whole one that `jarvis-vault ls --revisions` prints."
            }
            Self::SendLess => "Give less at a time.",
            Self::SendFewerEdits => "Make fewer at once.",
            Self::FindPath => "`jarvis-vault ls` or `jarvis-vault search` finds the right path.",
            Self::NameFileOrList => "Name a file, or see what it holds with `jarvis-vault ls`.",
            Self::ReadFile => "`jarvis-vault cat` prints it.",
            Self::UseBase64 => "Save it as UTF-8 first, in an editor or with iconv.",
            Self::ListTrash => "`jarvis-vault trash` lists it.",
            Self::ReadAgain => "Nothing was written. Look at it, then try again.",
            Self::ReadForRevision => "Look at it first.",
            Self::SendRevisionToReplace => "Use that spelling.",
            Self::LeaveRevisionOut => "To make it anew, leave --revision out.",
            Self::SendWholePath => "Give the whole path.",
            Self::NameNoteOrCreate => "Give that note's path, or add --create to make a new one.",
            Self::NameANote => {
                "Name a .md file, or use `jarvis-vault cat` and `jarvis-vault write`."
            }
            Self::LeaveUpdateLinksOut => "To move it, leave --keep-links out.",
            Self::GiveTextToReplace => {
                "Give the text to replace, or add some with `jarvis-vault append`."
            }
            Self::NameTarget => {
                "Give --find, --heading or --block, or add text with `jarvis-vault append`."
            }
            Self::NameOneTarget => "Give only one of --find, --heading and --block.",
            Self::NarrowMatch => "Add the text around one match to --find, or pass --all.",
            Self::FindWholeQueryPath => {
                "To point the query elsewhere, give --find the quotes or words around the path. \
                 To rename the folder or file itself, use `jarvis-vault mv`."
            }
            Self::FindWholeLink => {
                "To point the link elsewhere, give --find its brackets or quotes, like \
                 \"[[Old]]\". To rename the file itself, use `jarvis-vault mv`."
            }
            Self::CloseWithEdit => "Close it with `jarvis-vault edit` first.",
            Self::SendAfterFence { fence } => &format!("Start the text with a line of {fence}."),
            Self::LeaveDefinitionOut => {
                "Leave the definition out, and change that one with --find."
            }
            Self::SeeOutline => "`jarvis-vault outline` lists them.",
            Self::NameOneHeading => {
                "Name one as Parent#Child or with its # marks, or edit with --find."
            }
            Self::UseHeadingOrFind => "Use --heading, or edit with --find.",
            Self::EditWithFind => "Edit with --find.",
            Self::SendOneLineHeading => "Give one line of text, or Parent#Child.",
            Self::SendHeadingWithEmoji { heading } => &format!(
                "To add to it, give the heading {heading}. For a second section, leave --heading \
                 out, and start the text with the new heading."
            ),
            Self::PutHeadingInContent => "To start that note, put the heading in the text.",
            Self::LeaveLevelOut => "Give the new heading without # marks.",
            Self::UseSetProperties => "`jarvis-vault properties` changes that.",
            Self::SetPropertiesInstead => "`jarvis-vault properties` sets them.",
            Self::NameAProperty { .. } => "Give --set, like done=true, or --remove.",
            Self::SendValueLike { expected } => &format!("Give {expected}."),
            Self::SendValueLikeOrRetype { expected } => {
                &format!("Give {expected}. To give it another type, remove it first.")
            }
            Self::MendFrontmatter => "`jarvis-vault edit` opens it for mending.",
            Self::RewriteFrontmatter => "`jarvis-vault edit` opens it for changing.",
            Self::SendTagLike { tag } => &format!("Give one like {tag}, or a list of several."),
            Self::StartWithFrontmatter => "Make --- the first line of the text.",
            Self::SendLineInstead { line } => &format!("Write the line {line} instead."),
            Self::SendTagsWithoutHash => "Write the tags without it, like tags: [a, b].",
            Self::QuoteYamlValues => {
                "Its frontmatter and bases must be valid YAML. Put quotes around a value like \
                 title: \"A: B\", or use `jarvis-vault properties`."
            }
            Self::SendDay { today } => {
                &format!("Write it as YYYY-MM-DD, today, tomorrow or yesterday; today is {today}.")
            }
            Self::SendAnotherDate => "Give another date.",
            Self::MendWeeklyFormat { token, plugin } => &format!(
                "Put {token} in place of YYYY in the settings of {plugin}, or use `jarvis-vault \
                 append` with the note's path."
            ),
            Self::FindJournalNote => {
                "Find it with `jarvis-vault search`, and use `jarvis-vault append`."
            }
            Self::AskWhichNote => {
                "Use `jarvis-vault cat` or `jarvis-vault append` with the path of one."
            }
            Self::FindTemplate => "`jarvis-vault ls` or `jarvis-vault search` finds it.",
            Self::MendTemplate => "Mend it, or make the note with no template.",
            Self::StartNoteInObsidian => "Start the note in Obsidian.",
            Self::SendNotePath => "Give a path that ends in .md.",
            Self::ListTasks => "`jarvis-vault tasks` lists them.",
            Self::SendTaskWords => "Give some words of the task's text.",
            Self::SendOtherTask => "Give another's text. `jarvis-vault tasks` lists them.",
            Self::SendMoreOfTask => {
                "Give more of the text, its note, or \"[ ] \" and the whole text. For twins in \
                 one note, use `jarvis-vault edit`."
            }
            Self::SendFewerTaskWords => "Give fewer words. `jarvis-vault tasks` lists them.",
            Self::ChangeWithEdit => "Change it with `jarvis-vault edit`.",
            Self::OutdentFirst => {
                "Use `jarvis-vault edit` to remove or outdent them first, or to change only its \
                 box."
            }
            Self::MoveOpenOccurrence => {
                "Give the open one another due date, or use `jarvis-vault edit`."
            }
            Self::RewriteRecurrence => {
                "Use `jarvis-vault edit` to write one like \"every 2 weeks on Monday\" or \"every \
                 month on the last\"."
            }
            Self::SendDueLike => "Give one like \"today\", or FROM..TO.",
            Self::SendEarlierDayFirst => "Give the earlier day first.",
            Self::SendOneOfThem => "Give one of them.",
            Self::SendOneTag => "Give one like \"home\", or a query like \"#a OR #b\".",
            Self::UseTaskFields { .. } => {
                "Use the options instead, like --due today..2031-02-09. To find those very words, \
                 put them in quotes."
            }
            Self::GiveWordsOrBrowse => {
                "Give the words to look for, or browse with `jarvis-vault ls`."
            }
            Self::AskQuestionOrBrowse => "Ask a question, or browse with `jarvis-vault ls`.",
            Self::GiveWordsOrFilter => "Give the words to look for, or --since, --sort or --path.",
            Self::NarrowQuery => "Add a plain word or --path, or simplify the regex.",
            Self::MendRegex => "Mend it, or pass --literal to search for that text.",
            Self::ListIncomingLinks => "`jarvis-vault links --in` lists its uses.",
            Self::MendCanvas => "Mend it with `jarvis-vault edit` first.",
            Self::ReadAsText => "`jarvis-vault cat` prints its text.",
            Self::SendWholeCanvas => {
                "Give the whole canvas as JSON, or add a card with `jarvis-vault append`."
            }
            Self::AppendToNote => "Append to a .md note, or change it with `jarvis-vault edit`.",
            Self::KeepTextOutOfFile => "Text belongs in a .md note that links to it.",
            Self::NameABase => {
                "Name a .base file, or a note with a base code block. For a base that a note \
                 embeds, name the base, and give the note as --this."
            }
            Self::SettlePropertiesFirst => {
                "Keep one value of each with `jarvis-vault properties` first."
            }
            Self::NameThis => "Name the file that it stands for with --this.",
            Self::SendPageOrHeading => "Give --page or --heading.",
            Self::PageByOffset => "Leave --page out.",
            Self::ListVersions => "`jarvis-vault history` lists them.",
            Self::ListChanges => "`jarvis-vault diff` shows what it did.",
            Self::NameRun => "Name the run to undo. `jarvis-vault runs` lists them.",
            Self::ListGrants => "`jarvis-vault grants` lists them.",
            same_for_both => &same_for_both.to_string(),
        };
        words.to_owned()
    }
}
