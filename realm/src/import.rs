//! Takes in an account from another server, whole or not at all.

use throng_codec::Refusal;

use crate::accounts::{self, Account, Ban, Who};
use crate::characters;
use crate::desk::{Decided, Desk};
use crate::ledger::{self, Goods, Holder, Move, Transaction};
use crate::limits::MOVES;

/// An account, with its characters and all that they own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Immigrant {
    /// The studio's id for it, by which tickets name it.
    pub external: String,
    /// The name that it logs in with, once it has a password.
    pub name: Option<String>,
    /// The ban that it is under.
    pub ban: Option<Ban>,
    /// What the account holds.
    pub goods: Vec<Goods>,
    /// Each one's name, its encoded state, and what it holds. None gets a kit or starting gold.
    pub characters: Vec<(String, Vec<u8>, Vec<Goods>)>,
}

/// It is refused as [`Refusal::ID_REUSED`] if the realm has an account with that id.
pub(crate) fn take_in(desk: &mut Desk, immigrant: &Immigrant) -> Decided<Account> {
    let Immigrant { external, name, ban, goods, characters } = immigrant;
    let account = accounts::register_external(desk, external, name.as_deref())?;
    let account = account.ok_or(Refusal::ID_REUSED)?;
    endow(desk, Holder::Account(account.login.account), goods)?;
    for (name, state, goods) in characters {
        let id = characters::add(desk, account.login, name, state)?.id;
        endow(desk, Holder::Character(id), goods)?;
    }
    match ban {
        Some(ban) => accounts::set_ban(desk, &Who::Id(account.login.account), Some(ban)),
        None => Ok(account),
    }
}

fn endow(desk: &mut Desk, taker: Holder, goods: &[Goods]) -> Decided<()> {
    for (part, goods) in goods.chunks(MOVES).enumerate() {
        let to_move = |goods: &Goods| Move {
            giver: Holder::source("import"),
            taker: taker.clone(),
            goods: goods.clone(),
        };
        let (id, moves) = (format!("import/{taker}/{part}"), goods.iter().map(to_move).collect());
        ledger::post_for_operator(desk, &Transaction { id, reason: "import".into(), moves })?;
    }
    Ok(())
}
