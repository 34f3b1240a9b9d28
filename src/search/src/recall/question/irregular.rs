//! English forms that no stemmer joins. A question says "did I buy" where the note says "bought".

use std::collections::HashMap;
use std::sync::LazyLock;

const FAMILIES: &str = "\
    become became, begin began begun, bite bitten, blow blew blown, break broke broken, \
    bring brought, build built, burn burnt, buy bought, catch caught, choose chose chosen, \
    come came, deal dealt, die dying, dig dug, draw drew drawn, dream dreamt, \
    drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, \
    feel felt, fight fought, find found, fly flew flown, forget forgot forgotten, \
    forgive forgave forgiven, freeze froze frozen, get got gotten, give gave given, \
    go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, \
    keep kept, know knew known, lay laid, lead led, learn learnt, leave left, lend lent, \
    light lit, lose lost, make made, mean meant, meet met, pay paid, ride rode ridden, \
    ring rang rung, rise risen, run ran, say said, see saw seen, seek sought, sell sold, \
    send sent, shake shook shaken, shoot shot, show shown, sing sang sung, sink sank sunk, \
    sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen, \
    stick stuck, sting stung, strike struck, sweep swept, swim swam swum, take took taken, \
    teach taught, tear tore torn, tell told, think thought, throw threw thrown, \
    understand understood, wake woke woken, wear wore worn, win won, write wrote written, \
    child children, foot feet, knife knives, man men, mouse mice, person people, shelf shelves, \
    tooth teeth, wife wives, woman women";

/// The forms of the word that `is_form` accepts one of.
pub fn family<'a>(is_form: impl Fn(&str) -> bool) -> impl Iterator<Item = &'a str> {
    let mut families = FAMILIES.split(", ").map(|family| family.split(' '));
    families
        .find(|family| family.clone().any(&is_form))
        .into_iter()
        .flatten()
}

/// "Buy" for "bought". A word that has no irregular forms stays as it is.
pub fn base_form(word: &str) -> &str {
    static BASES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let mut bases = HashMap::new();
        for (base, others) in FAMILIES.split(", ").filter_map(|it| it.split_once(' ')) {
            bases.extend(others.split(' ').map(|form| (form, base)));
        }
        bases
    });
    BASES.get(word).copied().unwrap_or(word)
}
