//! The decision over every combination, against the protocol's rules written out a second way.

use storage::Config;

use super::*;
use crate::grant_store::{combine, configured};
use crate::{AssistantId, Reach, VaultKey};

fn vault(identity: &str) -> VaultKey {
    VaultKey {
        name: "main".into(),
        identity: identity.into(),
    }
}

fn grant(effect: Effect, subject: Option<&str>, reach: Reach) -> Grant {
    Grant {
        subject: subject.map(str::to_owned),
        reach,
        vault: Some(vault("vault")),
        ..Grant::always(effect, AssistantId::default()).unwrap()
    }
}

fn decide_as(
    principal: &Principal,
    needs: &[Need],
    settings: &Settings,
    grants: &[Grant],
) -> Verdict {
    let config = Config {
        settings: settings.clone(),
        ..Config::default()
    };
    let configured = configured::grants_of(&config, &[], &["write", "move"]);
    let grants = &combine(configured, grants.to_vec());
    let origin = Origin {
        run: Some("run"),
        connection: ":1.1",
        vault: Some(&vault("vault")),
    };
    Policy {
        settings,
        principal,
        grants,
        origin,
    }
    .decide(needs)
}

fn decide(needs: &[Need], settings: &Settings, grants: &[Grant]) -> Verdict {
    decide_as(&Principal::default(), needs, settings, grants)
}

/// Each reach, and whether it includes the origin in [`decide_as`].
fn reaches() -> Vec<(Reach, bool)> {
    let scoped = [
        (Reach::Run as fn(String) -> Reach, "run"),
        (Reach::Session, ":1.1"),
    ];
    let both = scoped
        .into_iter()
        .flat_map(|(reach, own)| [(reach(own.into()), true), (reach("other".into()), false)]);
    both.chain([(Reach::Here, true), (Reach::Always, true)])
        .collect()
}

#[test]
fn a_grant_serves_one_assistant_in_one_vault() {
    let id = |token: &str| AssistantId {
        name: "coder".into(),
        token: token.into(),
    };
    let coder = Principal {
        id: id("1"),
        ..Principal::default()
    };
    let needs = [Need::of(Effect::NoteEdit, "write")];
    let trusting = Settings {
        auto_approve: true,
        auto_approve_effects: vec!["note_edit".into()],
        ..Settings::default()
    };
    let own = Grant {
        assistant: id("1"),
        ..grant(Effect::NoteEdit, None, Reach::Always)
    };
    let others = [
        Grant {
            assistant: id("2"),
            ..own.clone()
        },
        Grant {
            assistant: AssistantId::default(),
            ..own.clone()
        },
        Grant {
            vault: Some(vault("copy")),
            ..own.clone()
        },
    ];
    assert_eq!(decide_as(&coder, &needs, &trusting, &others), Verdict::Ask);
    assert_eq!(
        decide_as(&coder, &needs, &trusting, &[own]),
        Verdict::Allow("grant:always".into())
    );
}

#[test]
fn every_combination_follows_the_protocol() {
    let mut seen = BTreeSet::new();
    for (effect, switches) in
        Effect::iter().flat_map(|effect| (0..256).map(move |switches| (effect, switches)))
    {
        let [
            master,
            listed,
            allowed,
            additions,
            ask_reads,
            paranoid,
            only_adds,
            same_effect,
        ] = std::array::from_fn(|bit| switches >> bit & 1 == 1);
        let settings = Settings {
            auto_approve: master,
            auto_approve_effects: Effect::iter()
                .filter(|e| (*e == effect) == listed)
                .map(|e| e.to_string())
                .collect(),
            allowed_actions: vec![if allowed { "write" } else { "move" }.to_owned()],
            allow_memory_additions: additions,
            ask_for_reads: ask_reads,
            always_ask: paranoid,
            ..Settings::default()
        };
        let action = effect.is_in_vault().then_some("write");
        let need = Need {
            effect,
            action,
            subject: Some("it.example".into()),
            only_adds,
        };
        let other_effect = if effect == Effect::Mcp {
            Effect::Skill
        } else {
            Effect::Mcp
        };
        for ((reach, reaches_us), subject) in reaches().into_iter().flat_map(|reach| {
            [None, Some("it.example"), Some("another")].map(|subject| (reach.clone(), subject))
        }) {
            let live = same_effect && reaches_us;
            let exact = live && subject == Some("it.example");
            let wide = live && subject.is_none() && reach != Reach::Always;
            let by_settings = master && (listed || (allowed && action.is_some()));
            let name = effect.to_string();
            let covered = match name.as_str() {
                "read" => !ask_reads || by_settings || exact || wide,
                "memory" => additions && only_adds,
                "high_risk" | "settings" | "self_modify" => false,
                "script" | "command" => exact,
                "web" => exact || by_settings,
                _ => by_settings || exact || wide,
            };
            let expected = match (name.as_str(), covered) {
                ("command", false) => "forbid",
                ("read", true) => "allow",
                (_, true) if !paranoid => "allow",
                ("memory" | "high_risk" | "settings" | "self_modify", _) => "once deny",
                _ if paranoid => "once deny",
                ("note_edit", _) => "once run session here always deny",
                _ => "once run session always deny",
            };
            let grants = [grant(
                if same_effect { effect } else { other_effect },
                subject,
                reach,
            )];
            let got = match decide(std::slice::from_ref(&need), &settings, &grants) {
                Verdict::Allow(_) => "allow".to_owned(),
                Verdict::NotEnrolled => "forbid".to_owned(),
                Verdict::Ask => offered(std::slice::from_ref(&need), &settings, true)
                    .iter()
                    .map(Decision::to_string)
                    .collect::<Vec<_>>()
                    .join(" "),
            };
            assert_eq!(got, expected, "{need:?} {settings:?} {grants:?}");
            seen.insert(expected);
        }
    }
    assert_eq!(seen.len(), 5);
}

#[test]
fn a_plan_needs_all_of_its_effects() {
    let needs = [
        Need::of(Effect::VaultChange, "move"),
        Need::of(Effect::NoteEdit, "move"),
    ];
    let grants = [Effect::VaultChange, Effect::NoteEdit]
        .map(|effect| grant(effect, None, Reach::Run("run".into())));
    let settings = Settings::default();
    assert_eq!(
        decide(&needs, &settings, &grants),
        Verdict::Allow("grant:run".into())
    );
    assert_eq!(
        offered(&needs, &settings, false),
        [
            Decision::Once,
            Decision::Session,
            Decision::Always,
            Decision::Deny
        ]
    );
    assert_eq!(decide(&needs, &settings, &grants[..1]), Verdict::Ask);
}
