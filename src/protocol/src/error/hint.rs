//! What to do about an error. Each hint stands here with the words that a model reads.

use serde::{Deserialize, Serialize};

/// `Display` gives the words for a model. They never name a command, because a model would try to
/// run it. [`Hint::for_person`] gives the words for a person at a terminal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(test, derive(strum::EnumIter))]
pub enum Hint {
    // What only the user can mend.
    #[strum(to_string = "Ask the user to set Jarvis Vault up.")]
    SetUp,
    #[strum(to_string = "Ask the user to mount it, or to set Jarvis Vault up.")]
    MountOrSetUp,
    #[strum(to_string = "Ask the user to adopt the folder as the vault.")]
    Adopt,
    #[strum(
        to_string = "Adopt that vault, and give the assistant only this folder with --folder \
                     \"{folder}\"."
    )]
    AdoptOuterVault { folder: String },
    #[strum(to_string = "The user can add an assistant of that name.")]
    AddAssistant,
    #[strum(to_string = "Ask the user to enroll it.")]
    Enroll,
    #[strum(to_string = "The user can cap them with the setting obsidianCheckpointCapMiB.")]
    CapCheckpoints,
    #[strum(
        to_string = "Tell the user; try again once that is mended. The user can cap them with the \
                     setting obsidianCheckpointCapMiB."
    )]
    FreeSpaceOrCap,
    #[strum(to_string = "It waits in the Jarvis Vault app.")]
    FindRequests,
    #[strum(to_string = "The user can install the model again, or blank obsidianEmbeddingModel.")]
    InstallModel,
    #[strum(to_string = "The Jarvis Vault app has the details.")]
    Diagnose,
    #[strum(to_string = "The tool is off until that is mended.")]
    MendSettings,
    #[strum(to_string = "Ask the user to mend or delete {file}.")]
    MendOrDelete { file: String },
    #[strum(to_string = "Tell the user; try again once that is mended.")]
    MendAndRetry,
    #[strum(to_string = "Tell the user, and try again once it does.")]
    WaitForDisk,
    #[strum(to_string = "Tell the user.")]
    TellUser,
    #[strum(to_string = "Use search, or ask the user to turn it on.")]
    TurnMemoryOn,
    #[strum(to_string = "Ask the user to give you one.")]
    AskForVault,
    #[strum(to_string = "Ask them to do it.")]
    AskUserToDoIt,
    #[strum(
        to_string = "Ask the user to change that setting in Obsidian first, and then send this \
                     call again."
    )]
    ChangeObsidianSetting,

    // Waiting, and trying again.
    #[strum(to_string = "Send the call again.")]
    SendAgain,
    #[strum(to_string = "Send the call again in a moment.")]
    SendAgainSoon,
    #[strum(to_string = "Try again.")]
    TryAgain,
    #[strum(to_string = "Try again in a moment.")]
    TryAgainSoon,
    #[strum(to_string = "Try again later.")]
    TryAgainLater,
    #[strum(to_string = "Ask again.")]
    AskAgain,
    #[strum(to_string = "Repeat the same call to wait on.")]
    RepeatToWait,
    #[strum(to_string = "Repeat the same call to wait on. Tell the user: {notice}")]
    RepeatToWaitAndTell { notice: String },
    #[strum(to_string = "Wait for the user.")]
    WaitForUser,
    #[strum(to_string = "Wait for answers, or cancel.")]
    WaitForAnswers,
    #[strum(to_string = "Wait for the reply.")]
    WaitForReply,
    #[strum(to_string = "Connect again.")]
    ConnectAgain,
    #[strum(to_string = "Ask the user before trying again.")]
    AskBeforeRetrying,
    #[strum(to_string = "Don't try again unless they ask.")]
    DoNotRetry,
    #[strum(to_string = "Use a new one.")]
    NewRequestId,

    // What is not allowed.
    #[strum(to_string = "Choose another path, or ask the user.")]
    ChooseAllowedPath,
    #[strum(to_string = "Use another note, or ask the user.")]
    UseAllowedNote,
    #[strum(to_string = "Stay within it, or ask the user.")]
    StayInScope,
    #[strum(to_string = "Write only {folder}/plan.md or contract.md.")]
    WriteOnlyPlan { folder: String },
    #[strum(to_string = "Call begin_run, then write plan.md in its planFolder.")]
    BeginPlan,
    #[strum(to_string = "Tell the user what you would change.")]
    DescribeChange,
    #[strum(to_string = "Don't work around it.")]
    DoNotWorkAround,
    #[strum(to_string = "Call the action itself.")]
    CallAction,
    #[strum(to_string = "If you are the user, use another terminal.")]
    UseAnotherTerminal,
    #[strum(to_string = "Use {tool} for others.")]
    UseTool { tool: String },

    // The fields of a call.
    #[strum(to_string = "Send it too.")]
    SendItToo,
    #[strum(to_string = "Check its spelling, or leave it out.")]
    CheckFieldName,
    #[strum(to_string = "Use one of: {choices}.")]
    UseOneOf { choices: String },
    #[strum(to_string = "Use those that {action} takes: {fields}.")]
    UseFieldsOf { action: String, fields: String },
    #[strum(to_string = "Send this instead: {call}")]
    SendInstead { call: String },
    #[strum(to_string = "Send this, and pick from its reply: {call}")]
    SendAndPick { call: String },
    #[strum(to_string = "Leave it out, or send this instead: {call}")]
    LeaveOutOrSend { call: String },
    #[strum(to_string = "Send the call again without \"{field}\"{additions}.")]
    SendWithout { field: String, additions: String },
    #[strum(to_string = "Leave \"heading\" out.")]
    LeaveHeadingOut,
    #[strum(to_string = "Call begin_run, or leave \"run\" out.")]
    BeginRun,
    #[strum(to_string = "Send the whole one that read or search gave.")]
    SendWholeRevision,
    #[strum(to_string = "Page with \"offset\".")]
    PageWithOffset,
    #[strum(to_string = "Use the nextOffset of a page.")]
    UseNextOffset,
    #[strum(to_string = "Put at least one change in it.")]
    FillBatch,
    #[strum(to_string = "Put \"vault\" on the batch, not on its actions.")]
    PutVaultOnBatch,
    #[strum(to_string = "Send it by itself.")]
    SendByItself,

    // Too much at once.
    #[strum(to_string = "Split it.")]
    Split,
    #[strum(to_string = "Send less at a time.")]
    SendLess,
    #[strum(to_string = "Ask for less.")]
    AskForLess,
    #[strum(to_string = "Use fewer.")]
    UseFewer,
    #[strum(to_string = "Use fewer and shorter globs.")]
    UseFewerGlobs,
    #[strum(to_string = "Narrow it to a folder or to fewer notes, make it simpler, or split it.")]
    NarrowCall,
    #[strum(to_string = "Remove one.")]
    RemoveOne,
    #[strum(to_string = "Replace less at a time.")]
    ReplaceLess,
    #[strum(to_string = "Send fewer at once.")]
    SendFewerEdits,
    #[strum(to_string = "Set less.")]
    SetLess,

    // Paths and files.
    #[strum(to_string = "Use list or search to find the right path.")]
    FindPath,
    #[strum(to_string = "Name a file, or use list to see what it holds.")]
    NameFileOrList,
    #[strum(to_string = "Use read.")]
    ReadFile,
    #[strum(to_string = "Read or write it with the encoding base64.")]
    UseBase64,
    #[strum(to_string = "Send it padded, with no line breaks.")]
    PadBase64,
    #[strum(to_string = "The encoding base64 gives its bytes.")]
    ReadBytesOfImage,
    #[strum(to_string = "It can only be read page by page, or moved.")]
    ReadInPages,
    #[strum(to_string = "Use trash to list it.")]
    ListTrash,
    #[strum(to_string = "Choose another name.")]
    ChooseAnotherName,
    #[strum(to_string = "Choose another.")]
    ChooseAnother,
    #[strum(to_string = "Choose another folder.")]
    ChooseAnotherFolder,
    #[strum(to_string = "Choose another destination.")]
    ChooseAnotherDestination,
    #[strum(to_string = "Use that spelling.")]
    UseThatSpelling,
    #[strum(to_string = "Move or delete its files first.")]
    EmptyFolderFirst,
    #[strum(to_string = "Read it again, and use its new revision.")]
    ReadAgain,
    #[strum(to_string = "Read it, and send the revision too.")]
    ReadForRevision,
    #[strum(to_string = "To replace it, send its revision.")]
    SendRevisionToReplace,
    #[strum(to_string = "To make it anew, leave the revision out.")]
    LeaveRevisionOut,
    #[strum(to_string = "Send the whole path.")]
    SendWholePath,
    #[strum(
        to_string = "Send the call again with that note's path, or with \"create\": true to make \
                     a new one."
    )]
    NameNoteOrCreate,
    #[strum(to_string = "Add a file name.")]
    AddFileName,
    #[strum(to_string = "Give it relative to the vault, like notes/idea.md.")]
    GiveRelativePath,
    #[strum(to_string = "Use a shorter one.")]
    UseShorterOne,
    #[strum(to_string = "Use one / between names.")]
    UseOneSlash,
    #[strum(to_string = "Separate folders with /.")]
    SeparateWithSlash,
    #[strum(to_string = "Leave it out.")]
    LeaveItOut,
    #[strum(to_string = "Give one like notes/idea.md.")]
    GiveAPath,
    #[strum(to_string = "Name a .md file, or use read and write.")]
    NameANote,
    #[strum(to_string = "To move it, leave \"updateLinks\" out.")]
    LeaveUpdateLinksOut,
    #[strum(
        to_string = "To change some words, use edit with \"find\". To replace more, first send \
                     {read}, and go on from nextOffset until it is complete."
    )]
    ReadTheRest { read: String },
    #[strum(to_string = "Choose a plain name with an extension.")]
    ChoosePlainName,

    // The text of a note.
    #[strum(to_string = "Give the text to replace, or use append to add some.")]
    GiveTextToReplace,
    #[strum(to_string = "Read the note, and copy the text exactly.")]
    CopyExactly,
    #[strum(to_string = "Send \"find\", \"heading\" or \"block\", or use append to add text.")]
    NameTarget,
    #[strum(to_string = "Send only one of \"find\", \"heading\" and \"block\".")]
    NameOneTarget,
    #[strum(to_string = "Send one like {example}.")]
    SendOneEdit { example: String },
    #[strum(to_string = "Add the text around one match to \"find\", or send \"all\": true.")]
    NarrowMatch,
    #[strum(
        to_string = "To point the query elsewhere, send \"find\" with the quotes or words around \
                     the path. To rename the folder or file itself, use move."
    )]
    FindWholeQueryPath,
    #[strum(
        to_string = "To point the link elsewhere, send \"find\" with its brackets or quotes, like \
                     \"[[Old]]\". To rename the file itself, use move."
    )]
    FindWholeLink,
    #[strum(to_string = "Edit that line first.")]
    EditThatLineFirst,
    #[strum(to_string = "Close it.")]
    CloseIt,
    #[strum(to_string = "Close it with edit first.")]
    CloseWithEdit,
    #[strum(to_string = "Send it again after a first line of {fence}.")]
    SendAfterFence { fence: String },
    #[strum(to_string = "Leave the definition out, and change that one with \"find\".")]
    LeaveDefinitionOut,
    #[strum(to_string = "The outline lists them.")]
    SeeOutline,
    #[strum(to_string = "Name one as Parent#Child or with its # marks, or edit with \"find\".")]
    NameOneHeading,
    #[strum(to_string = "Use \"heading\", or edit with \"find\".")]
    UseHeadingOrFind,
    #[strum(to_string = "Edit with \"find\".")]
    EditWithFind,
    #[strum(to_string = "Send one line of text, or Parent#Child.")]
    SendOneLineHeading,
    #[strum(to_string = "Name one higher up.")]
    NameHigherHeading,
    #[strum(
        to_string = "To add to it, send the heading {heading}. For a second section, leave \
                     \"heading\" out, and start \"content\" with the new heading."
    )]
    SendHeadingWithEmoji { heading: String },
    #[strum(to_string = "To start that note, put the heading in \"content\".")]
    PutHeadingInContent,
    #[strum(to_string = "Choose plain text that no other heading of the note has.")]
    ChooseUniqueHeading,
    #[strum(to_string = "Choose plainer text.")]
    ChoosePlainerText,
    #[strum(to_string = "Send \"to\" without # marks.")]
    LeaveLevelOut,
    #[strum(to_string = "Write it like \"work/plans\".")]
    WriteTagLike,

    // Properties.
    #[strum(to_string = "Use set_properties to change that.")]
    UseSetProperties,
    #[strum(to_string = "Use set_properties.")]
    SetPropertiesInstead,
    #[strum(to_string = "Use 1 to 1,000 bytes.")]
    UseShorterPropertyName,
    #[strum(to_string = "Set it or remove it.")]
    SetOrRemove,
    #[strum(to_string = "Keep one value of each with set_properties, and send this call again.")]
    SettlePropertiesFirst,
    #[strum(to_string = "Send \"set\", like {example}, or \"remove\".")]
    NameAProperty { example: String },
    #[strum(to_string = "Send {expected}.")]
    SendValueLike { expected: String },
    #[strum(to_string = "Send {expected}. To give it another type, set it to null first.")]
    SendValueLikeOrRetype { expected: String },
    #[strum(to_string = "Tell the user, or mend it with read and write.")]
    MendFrontmatter,
    #[strum(to_string = "Change it with read and write.")]
    RewriteFrontmatter,
    #[strum(to_string = "Send one like {tag}, or a list of several.")]
    SendTagLike { tag: String },
    #[strum(to_string = "Send the text with --- as its first line.")]
    StartWithFrontmatter,
    #[strum(to_string = "Send the line {line} instead.")]
    SendLineInstead { line: String },
    #[strum(to_string = "Send the tags without it, like tags: [a, b].")]
    SendTagsWithoutHash,
    #[strum(
        to_string = "Its frontmatter and bases must be valid YAML. Put quotes around a value like \
                     title: \"A: B\", or use set_properties."
    )]
    QuoteYamlValues,

    // Days and templates.
    #[strum(to_string = "Send YYYY-MM-DD, today, tomorrow or yesterday; today is {today}.")]
    SendDay { today: String },
    #[strum(to_string = "Send another date.")]
    SendAnotherDate,
    #[strum(
        to_string = "Ask the user to put {token} in place of YYYY in the settings of {plugin}, or \
                     use append with the note's path."
    )]
    MendWeeklyFormat { token: String, plugin: String },
    #[strum(to_string = "Find it with search, and use append.")]
    FindJournalNote,
    #[strum(to_string = "Ask the user which, and use read or append with its path.")]
    AskWhichNote,
    #[strum(to_string = "Use list or search to find it.")]
    FindTemplate,
    #[strum(to_string = "Ask the user to mend it, or make the note with write and no template.")]
    MendTemplate,
    #[strum(to_string = "Ask the user to start the note in Obsidian.")]
    StartNoteInObsidian,
    #[strum(to_string = "Send a path that ends in .md, and no base64.")]
    SendNotePath,
    #[strum(to_string = "Send it, or a \"template\".")]
    SendContentOrTemplate,

    // Tasks.
    #[strum(to_string = "Use tasks to list them.")]
    ListTasks,
    #[strum(to_string = "Send some words of the task's text.")]
    SendTaskWords,
    #[strum(to_string = "Send another's text, or use tasks to list them.")]
    SendOtherTask,
    #[strum(
        to_string = "Send more of the text, a \"path\", or \"[ ] \" and the whole text. For twins \
                     in one note, use edit."
    )]
    SendMoreOfTask,
    #[strum(to_string = "Send fewer words, or use tasks to list them.")]
    SendFewerTaskWords,
    #[strum(to_string = "Send \"done\", \"due\", \"heading\" or \"drop\".")]
    SendTaskChange,
    #[strum(to_string = "Change it with edit.")]
    ChangeWithEdit,
    #[strum(to_string = "Use edit to remove or outdent them first, or to change only its box.")]
    OutdentFirst,
    #[strum(to_string = "Send \"due\" to move the open one, or use edit.")]
    MoveOpenOccurrence,
    #[strum(
        to_string = "Ask the user, or use edit to write one like \"every 2 weeks on Monday\" or \
                     \"every month on the last\"."
    )]
    RewriteRecurrence,
    #[strum(to_string = "Mend that date first.")]
    MendDateFirst,
    #[strum(to_string = "Send one like \"today\", or FROM..TO.")]
    SendDueLike,
    #[strum(to_string = "Send the earlier day first.")]
    SendEarlierDayFirst,
    #[strum(to_string = "Send one of them.")]
    SendOneOfThem,
    #[strum(to_string = "Send one like \"home\", or a \"query\" like \"#a OR #b\".")]
    SendOneTag,
    #[strum(to_string = "To find that word itself, put it in quotes.")]
    QuoteWord,
    #[strum(
        to_string = "Use the fields instead, like {example}. To find those very words, put them \
                     in quotes."
    )]
    UseTaskFields { example: String },

    // Searching.
    #[strum(to_string = "Give the words to look for, or use list to browse.")]
    GiveWordsOrBrowse,
    #[strum(to_string = "Ask a question, or use list to browse.")]
    AskQuestionOrBrowse,
    #[strum(to_string = "Give the words to look for, or \"since\", \"sort\" or \"path\".")]
    GiveWordsOrFilter,
    #[strum(to_string = "Add a plain word or a \"path\", or simplify the regex.")]
    NarrowQuery,
    #[strum(to_string = "Use smaller repeat counts.")]
    UseSmallerRepeats,
    #[strum(to_string = "Mend it, or set \"literal\" to search for that text.")]
    MendRegex,
    #[strum(to_string = "Use links, with direction \"in\", for its uses.")]
    ListIncomingLinks,

    // Canvases, bases and PDFs.
    #[strum(to_string = "Mend it with edit first.")]
    MendCanvas,
    #[strum(to_string = "Use read to see its text.")]
    ReadAsText,
    #[strum(to_string = "Send the whole canvas as JSON, or use append to add a card.")]
    SendWholeCanvas,
    #[strum(to_string = "Append to a .md note, or change it with edit.")]
    AppendToNote,
    #[strum(to_string = "A base is YAML with filters and views. Text belongs in a .md note.")]
    KeepTextOutOfBase,
    #[strum(
        to_string = "Text belongs in a .md note that links to it. Such a file's own bytes need \
                     the encoding base64."
    )]
    KeepTextOutOfFile,
    #[strum(
        to_string = "Name a .base file, or a note with a base code block. For a base that a note \
                     embeds, send the base as \"path\" and the note as \"this\"."
    )]
    NameABase,
    #[strum(to_string = "Name the file that it stands for in \"this\".")]
    NameThis,
    #[strum(to_string = "List fewer in its \"order\".")]
    ListFewerColumns,
    #[strum(to_string = "Make it simpler, or filter out more files first.")]
    SimplifyBase,
    #[strum(to_string = "Write in a note that links to it.")]
    WriteBesidePdf,
    #[strum(to_string = "Send \"page\" or \"heading\".")]
    SendPageOrHeading,
    #[strum(to_string = "Leave out \"page\" or \"encoding\".")]
    LeavePageOrEncodingOut,
    #[strum(
        to_string = "Send the call without \"page\", and then with the reply's nextOffset as \
                     \"offset\"."
    )]
    PageByOffset,

    // Undo and requests.
    #[strum(to_string = "Use history to list them.")]
    ListVersions,
    #[strum(to_string = "Use changes to list it.")]
    ListChanges,
    #[strum(to_string = "Name files, or leave it out to undo all.")]
    NameFilesOrUndoAll,
    #[strum(to_string = "Name the \"run\" to undo.")]
    NameRun,
    #[strum(
        to_string = "Skip that move as well, or deny the request and ask for the moves one by \
                     one."
    )]
    SkipOtherMove,
    #[strum(to_string = "Use grants to list them.")]
    ListGrants,
    #[strum(to_string = "Use Answer.")]
    UseAnswer,

    // Rules, assistants and vaults.
    #[strum(to_string = "To hide all, turn the tool off.")]
    TurnToolOff,
    #[strum(to_string = "Change that instead.")]
    ChangeOuterRule,
    #[strum(to_string = "Take some of its lines out.")]
    ShortenRuleFile,
    #[strum(to_string = "Take the mark out in an editor.")]
    UnmarkInEditor,
    #[strum(to_string = "Mend it in Obsidian, and take the mark out there.")]
    UnmarkInObsidian,
    #[strum(to_string = "Use up to 64 letters, digits and - _ . like my-work.")]
    UsePlainName,
    #[strum(to_string = "Give this assistant a name of its own.")]
    NameTheAssistant,
    #[strum(to_string = "To give it nothing, set its \"see\" to [].")]
    EmptyTheShare,
    #[strum(to_string = "Change obsidianVaultPath, or turn the tool off.")]
    ChangeMainVault,
    #[strum(to_string = "Mend it first.")]
    MendItFirst,
    #[strum(to_string = "Set HOME.")]
    SetHome,
    #[strum(to_string = "Move it.")]
    MoveProgram,
}
