//! The daemon words its advice for a model. People get it in the command line's terms.

use protocol::Remedy;

const ADVICE: &[(&str, &str)] = &[
    (
        "Send the call again with that note's path, or with \"create\": true",
        "Give that note's path, or add --create",
    ),
    ("Send the whole path.", "Give the whole path."),
    (
        "is off until that is mended.",
        "is off until you mend that and run `jarvis-vault config --reload`.",
    ),
    (
        "\"path\" is empty. Give one",
        "that is the whole vault. Give a path",
    ),
    (
        "is a file. Use read.",
        "is a file. `jarvis-vault cat` prints it.",
    ),
    (
        "Use list or search to find the right path.",
        "`jarvis-vault ls` or `jarvis-vault search` finds the right path.",
    ),
    (
        "use list to see what it holds",
        "see what it holds with `jarvis-vault ls`",
    ),
    ("use list to browse", "browse with `jarvis-vault ls`"),
    ("Use trash to list it.", "`jarvis-vault trash` lists it."),
    (
        "Use changes to list it.",
        "`jarvis-vault diff` shows what it did.",
    ),
    (
        "Use set_properties to change that.",
        "`jarvis-vault properties` changes that.",
    ),
    (
        "Read it again, and use its new revision.",
        "Nothing was written. Look at it, then try again.",
    ),
    (
        "exists, so its revision is needed. Read it, and send the revision too.",
        "has just appeared. Look at it first.",
    ),
    (
        "Choose another path, or ask the user.",
        "It is hidden or protected by a rule, or in memory/ while that is off.",
    ),
    (
        "Use another note, or ask the user.",
        "It is hidden or protected by a rule.",
    ),
    (
        "Use search, or ask the user to turn it on.",
        "`jarvis-vault config memory-enabled on` turns it on.",
    ),
    ("the obsidian tool is off", "the tool is off"),
    (
        "Ask the user to save it as UTF-8, or read it as base64.",
        "Save it as UTF-8 first.",
    ),
    ("Tell the user; try again", "Try again"),
    (
        "Tell the user, or mend it with read and write.",
        "`jarvis-vault edit` opens it for mending.",
    ),
    (
        "to \"find\", or send \"all\": true",
        "to --find, or pass --all",
    ),
    ("\"find\" is empty", "--find is empty"),
    ("Use \"heading\", or", "Use --heading, or"),
    ("dit with \"find\"", "dit with --find"),
    ("Leave \"heading\" out", "Leave --heading out"),
    ("the heading in \"content\"", "the heading in the text"),
    ("set \"literal\"", "pass --literal"),
    ("or a \"path\"", "or --path"),
    ("\"since\" must", "--since must"),
    ("\"query\" is empty", "the query is empty"),
    ("Send YYYY-MM-DD", "Write it as YYYY-MM-DD"),
];

pub fn for_people(message: &str) -> String {
    let message = match message.split_once(" Near names: ") {
        Some((missing, names)) => {
            format!("{missing} Did you mean {}?", names.trim_end_matches('.'))
        }
        None => message.to_owned(),
    };
    ADVICE.iter().fold(
        Remedy::with_commands(&message),
        |message, (for_models, for_people)| message.replace(for_models, for_people),
    )
}
