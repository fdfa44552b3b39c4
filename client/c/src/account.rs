//! Logging in, and characters. These calls block.

use std::mem::MaybeUninit;

use serde_json::json;
use throng_client::login::{Account, NewCharacter, Portal};

use crate::boundary::{ThrongBytes, ThrongText, free, give, given};
use crate::failure::{Failure, ThrongResult, guard};

/// A server's player address. Any thread may use it.
pub struct ThrongPortal(pub(crate) Portal);

/// An account that has logged in. Any thread may use it.
pub struct ThrongAccount(pub(crate) Account);

/// How to get into an account.
pub type ThrongProof = u32;

/// With its name and its password.
pub const THRONG_LOG_IN: ThrongProof = 0;
/// Makes one of that name and password.
pub const THRONG_REGISTER: ThrongProof = 1;
/// With a ticket from the studio's back end.
pub const THRONG_TICKET: ThrongProof = 2;
/// With a guest's key. A null one makes a guest, whose profile then has the key.
pub const THRONG_GUEST: ThrongProof = 3;
/// With an operator's one-time code, and a new password.
pub const THRONG_RESET: ThrongProof = 4;
/// With the session of an earlier profile.
pub const THRONG_SESSION: ThrongProof = 5;

/// Takes a URL such as `https://play.example.com`, and null or more certificates to trust, in PEM.
#[unsafe(no_mangle)]
pub extern "C" fn throng_portal_new(
    url: ThrongText,
    roots: ThrongText,
    out: Option<&mut MaybeUninit<Box<ThrongPortal>>>,
) -> ThrongResult {
    give(out, || {
        let (url, roots) = (url.get("url")?, roots.optional("roots")?);
        Ok(ThrongPortal(
            roots.map_or_else(|| Portal::new(url), |pem| Portal::with_roots(url, pem))?,
        )
        .into())
    })
}

/// What has been made from it lives on.
#[unsafe(no_mangle)]
pub extern "C" fn throng_portal_free(portal: Option<Box<ThrongPortal>>) {
    free(portal);
}

/// The realms and how full each is, as an answer in JSON.
#[unsafe(no_mangle)]
pub extern "C" fn throng_portal_realms(
    portal: Option<&ThrongPortal>,
    out: Option<&mut MaybeUninit<ThrongBytes>>,
) -> ThrongResult {
    give(out, || Ok(ThrongBytes::answer(json!(given(portal, "portal")?.0.realms()?).to_string())))
}

/// What a new character can choose from, as an answer in JSON. The language may be empty.
#[unsafe(no_mangle)]
pub extern "C" fn throng_portal_creation(
    portal: Option<&ThrongPortal>,
    language: ThrongText,
    out: Option<&mut MaybeUninit<ThrongBytes>>,
) -> ThrongResult {
    give(out, || {
        Ok(ThrongBytes::answer(
            json!(given(portal, "portal")?.0.creation(language.get("language")?)?).to_string(),
        ))
    })
}

/// `who` is the name, ticket, key, code or session. A password takes about a second to stretch.
#[unsafe(no_mangle)]
pub extern "C" fn throng_portal_enter(
    portal: Option<&ThrongPortal>,
    proof: ThrongProof,
    who: ThrongText,
    password: ThrongText,
    out: Option<&mut MaybeUninit<Box<ThrongAccount>>>,
) -> ThrongResult {
    give(out, || {
        let (portal, password, who) =
            (&given(portal, "portal")?.0, password.get("password"), who.optional("who")?);
        let entered = match (proof, given(who, "who")) {
            (THRONG_GUEST, Err(_)) => portal.register_guest(),
            (THRONG_GUEST, key) => portal.log_in_as_guest(key?),
            (THRONG_LOG_IN, name) => portal.log_in(name?, password?),
            (THRONG_REGISTER, name) => portal.register(name?, password?),
            (THRONG_TICKET, ticket) => portal.log_in_with_ticket(ticket?),
            (THRONG_RESET, code) => portal.reset_password(code?, password?),
            (THRONG_SESSION, session) => portal.continue_session(session?),
            _ => return Err(Failure::argument(format!("{proof} is no proof"))),
        };
        Ok(ThrongAccount(entered?).into())
    })
}

/// It stays logged in, and its client plays on.
#[unsafe(no_mangle)]
pub extern "C" fn throng_account_free(account: Option<Box<ThrongAccount>>) {
    free(account);
}

fn of(account: Option<&ThrongAccount>) -> Result<&Account, Failure> {
    Ok(&given(account, "account")?.0)
}

/// An answer in JSON: `id`, `name`, `role`, `is_guest`, and the secrets `guest_key` and `session`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_account_profile(
    account: Option<&ThrongAccount>,
    out: Option<&mut MaybeUninit<ThrongBytes>>,
) -> ThrongResult {
    give(out, || {
        let it = of(account)?;
        let profile = json!({
            "id": it.id(), "name": it.name(), "role": it.role(), "is_guest": it.is_guest(),
            "guest_key": it.guest_key(), "session": it.session(),
        });
        Ok(ThrongBytes::answer(profile.to_string()))
    })
}

/// Its characters, as an answer in JSON.
#[unsafe(no_mangle)]
pub extern "C" fn throng_account_characters(
    account: Option<&ThrongAccount>,
    out: Option<&mut MaybeUninit<ThrongBytes>>,
) -> ThrongResult {
    give(out, || Ok(ThrongBytes::answer(json!(of(account)?.characters()?).to_string())))
}

/// The id of its character of that name, or `THRONG_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_account_find(
    account: Option<&ThrongAccount>,
    name: ThrongText,
    out: Option<&mut MaybeUninit<u64>>,
) -> ThrongResult {
    give(out, || {
        let name = name.get("name")?;
        of(account)?
            .characters()?
            .iter()
            .find(|it| it.name == name)
            .map(|it| it.id)
            .ok_or_else(Failure::none)
    })
}

/// Makes a character, and gives its id. `choices` is null, or JSON such as `{"class": "mage"}`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_account_create(
    account: Option<&ThrongAccount>,
    name: ThrongText,
    choices: ThrongText,
    out: Option<&mut MaybeUninit<u64>>,
) -> ThrongResult {
    give(out, || {
        let unfit = |error| Failure::argument(format!("choices is unfit ({error})"));
        let mut choices: serde_json::Map<_, _> =
            serde_json::from_str(choices.optional("choices")?.unwrap_or("{}")).map_err(unfit)?;
        choices.insert("name".into(), name.get("name")?.into());
        let character: NewCharacter = serde_json::from_value(choices.into()).map_err(unfit)?;
        Ok(of(account)?.create_with(&character)?.id)
    })
}

/// Renames a character.
#[unsafe(no_mangle)]
pub extern "C" fn throng_account_rename(
    account: Option<&ThrongAccount>,
    character: u64,
    name: ThrongText,
) -> ThrongResult {
    guard(|| Ok(of(account)?.rename(character, name.get("name")?).map(drop)?))
}

/// Deletes a character, or restores one within its time of grace.
#[unsafe(no_mangle)]
pub extern "C" fn throng_account_set_deleted(
    account: Option<&ThrongAccount>,
    character: u64,
    is_deleted: bool,
) -> ThrongResult {
    let change = if is_deleted { Account::delete } else { Account::restore };
    guard(|| Ok(change(of(account)?, character).map(drop)?))
}

/// Replaces the password.
#[unsafe(no_mangle)]
pub extern "C" fn throng_account_change_password(
    account: Option<&ThrongAccount>,
    before: ThrongText,
    after: ThrongText,
) -> ThrongResult {
    guard(|| Ok(of(account)?.change_password(before.get("before")?, after.get("after")?)?))
}

/// Gives an account without a name one, and a password.
#[unsafe(no_mangle)]
pub extern "C" fn throng_account_take_name(
    account: Option<&ThrongAccount>,
    name: ThrongText,
    password: ThrongText,
) -> ThrongResult {
    guard(|| Ok(of(account)?.take_name(name.get("name")?, password.get("password")?)?))
}

/// Ends its session and its connection. The handle must still be freed.
#[unsafe(no_mangle)]
pub extern "C" fn throng_account_log_out(account: Option<&ThrongAccount>) -> ThrongResult {
    guard(|| Ok(of(account)?.log_out()?))
}
