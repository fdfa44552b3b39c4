//! Takes in an account from another server, whole or not at all.

use throng_codec::Refusal;

use crate::accounts::{self, Account, Ban, Who};
use crate::characters;
use crate::desk::{Decided, Desk};
use crate::ledger::{self, Goods, Holder, Move, Transaction};
use crate::limits::MOVES;
use crate::names::{Name, check_label, check_text};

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

impl Immigrant {
    /// The account, its characters, and their stacks and balances.
    pub fn size(&self) -> usize {
        1 + self.goods.len() + self.characters.iter().map(|it| 1 + it.2.len()).sum::<usize>()
    }

    /// Checks what needs no database, or names the text that is refused. Returns what no other account
    /// may have: the kind of each, and the form in which it is compared.
    pub fn claims(&self) -> Result<Vec<(&'static str, String)>, (&str, Refusal)> {
        let about = |text| move |refusal| (text, refusal);
        for text in [&self.external].into_iter().chain(self.ban.iter().map(|it| &it.reason)) {
            check_text(text).map_err(about(&text[..]))?;
        }
        for (currency, _) in self.amounts() {
            check_label(currency).map_err(about(currency))?;
        }
        let mut claims = vec![("id", self.external.clone())];
        if let Some(name) = &self.name {
            claims.push(("account name", Name::of_account(name).map_err(about(name))?.key));
        }
        for (name, ..) in &self.characters {
            claims.push(("character name", Name::of_character(name).map_err(about(name))?.key));
        }
        Ok(claims)
    }

    /// Each balance that it or one of its characters has.
    pub fn amounts(&self) -> impl Iterator<Item = (&str, u64)> {
        self.goods.iter().chain(self.characters.iter().flat_map(|it| &it.2)).filter_map(|goods| {
            match goods {
                Goods::Currency { currency, amount } => Some((&currency[..], *amount)),
                _ => None,
            }
        })
    }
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
