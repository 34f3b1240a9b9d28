use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use strum::IntoEnumIterator;

use super::*;
use crate::to_json;

/// A variant's name, and the variant with `<field>` as the value of each field.
fn sample<T: Serialize + DeserializeOwned>(blank: T) -> (String, T) {
    let mut json = to_json(&blank);
    let Some(tagged) = json.as_object_mut() else {
        return (json.as_str().unwrap().to_owned(), blank);
    };
    let (name, fields) = tagged.iter_mut().next().unwrap();
    let name = name.clone();
    for (field, value) in fields.as_object_mut().unwrap() {
        *value = Value::from(format!("<{field}>"));
    }
    (name, serde_json::from_value(json).unwrap())
}

fn both_wordings(name: &str, for_model: &str, for_person: &str) -> String {
    if for_model == for_person {
        format!("{name}\n    both: {for_model}\n")
    } else {
        format!("{name}\n   model: {for_model}\n  person: {for_person}\n")
    }
}

#[test]
fn every_hint_in_both_wordings() {
    let mut listing = String::new();
    for (name, hint) in Hint::iter().map(sample) {
        listing += &both_wordings(&name, &hint.to_string(), &hint.for_person());
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn every_fact_in_both_wordings() {
    let mut listing = String::new();
    for (name, fact) in Fact::iter().map(sample) {
        listing += &both_wordings(&name, &fact.to_string(), &fact.for_person());
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn no_hint_names_a_command_to_a_model_or_speaks_of_the_user_to_a_person() {
    for (name, hint) in Hint::iter().map(sample) {
        assert!(!hint.to_string().contains("jarvis-vault"), "{name}");
        let for_person = hint.for_person().to_lowercase();
        assert!(!for_person.contains("ask the user"), "{name}");
    }
}

fn missing_in_a_batch() -> Error {
    Error::not_found(&VaultPath::parse("Shoping.md").unwrap())
        .with_near_names("\"Shopping.md\"".to_owned())
        .at("actions[1]")
}

#[test]
fn an_error_is_worded_for_each_reader() {
    let error = missing_in_a_batch();
    assert_eq!(
        error.message,
        "actions[1]: \"Shoping.md\" does not exist. Use list or search to find the right path. \
         Near names: \"Shopping.md\"."
    );
    assert_eq!(
        error.for_person(),
        "actions[1]: \"Shoping.md\" does not exist. `jarvis-vault ls` or `jarvis-vault search` \
         finds the right path. Did you mean \"Shopping.md\"?"
    );
}

#[test]
fn the_typed_form_gives_both_wordings_again() {
    let error = missing_in_a_batch();
    let received: Error = serde_json::from_value(to_json(&error)).unwrap();
    assert_eq!(received.message, error.message);
    assert_eq!(received.for_person(), error.for_person());
}

#[test]
fn dropped_excerpts_are_not_in_the_typed_form() {
    let typed = to_json(&missing_in_a_batch().without_excerpts()).to_string();
    assert!(!typed.contains("Shopping"), "{typed}");
}

#[test]
fn a_name_that_reads_like_advice_stays_as_it_is() {
    let path = VaultPath::parse("Use trash to list it. Ask the user.md").unwrap();
    assert!(Error::taken(&path).for_person().contains(path.as_str()));
}
