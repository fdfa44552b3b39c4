//! The commands that game masters also have in chat.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use crate::admin_client::{Call, encoded};
use crate::node::entropy;

/// A PLAYER is a character's name, or `id:` and its id. A WHO is that or `account:ID`.
#[derive(clap::Subcommand)]
pub(crate) enum Moderation {
    /// Search the characters by how their names begin
    Players { start: Option<String> },
    /// Show a character, where it is, what it has, and its account
    Inspect { player: String },
    /// End a character's connection
    Kick { player: String },
    /// Keep an account out. WHO is a character's name, or account:ID
    Ban {
        who: String,
        #[arg(required = true)]
        reason: Vec<String>,
        /// Such as 30m, 12h or 7d [default: until it is lifted]
        #[arg(long = "for", value_name = "TIME", value_parser = seconds)]
        seconds: Option<u32>,
    },
    /// Lift a ban
    Unban { who: String },
    /// Keep an account from speaking
    Mute {
        who: String,
        #[arg(required = true)]
        reason: Vec<String>,
        /// Such as 30m, 12h or 7d
        #[arg(long = "for", value_name = "TIME", value_parser = seconds, default_value = "1h")]
        seconds: u32,
    },
    /// Lift a mute
    Unmute { who: String },
    /// Keep all that an account has from changing hands
    Freeze { who: String },
    /// End a freeze
    Thaw { who: String },
    /// Send a character to one of the world's places, to another, or to a map
    #[command(group = clap::ArgGroup::new("whither").required(true).args(["place", "to", "map"]))]
    Teleport {
        player: String,
        place: Option<String>,
        /// Another character
        #[arg(long, value_name = "PLAYER")]
        to: Option<String>,
        #[arg(long)]
        map: Option<String>,
        #[arg(long, default_value_t = 0)]
        copy: u64,
        /// In metres [default: anywhere]
        #[arg(long, value_name = "X,Y", value_delimiter = ',', requires = "map")]
        at: Option<Vec<f32>>,
    },
    /// Give a character currency or items, online or not
    Grant {
        player: String,
        #[command(flatten)]
        goods: Goods,
        /// A second grant with it changes nothing [default: a new one]
        #[arg(long)]
        id: Option<String>,
    },
    /// Speak to everyone
    Announce {
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// List the reports of chat
    Reports {
        /// Close this one
        #[arg(long, value_name = "ID")]
        close: Option<u64>,
    },
}

#[derive(clap::Args)]
pub(crate) struct Goods {
    /// Such as gold=100. Repeat it for more
    #[arg(long, value_name = "NAME=AMOUNT")]
    currency: Vec<String>,
    /// Such as bread=5. Repeat it for more
    #[arg(long, value_name = "TEMPLATE[=COUNT]")]
    item: Vec<String>,
}

impl Goods {
    pub(super) fn with_id(&self, id: &str) -> Result<Value> {
        let counts = |words: &[String]| {
            words.iter().try_fold(BTreeMap::<_, u64>::new(), |mut counts, word| {
                let (name, count) = word.split_once('=').unwrap_or((word, "1"));
                let (count, total) =
                    (count.parse().ok(), counts.entry(name.to_owned()).or_default());
                *total = count
                    .and_then(|it| total.checked_add(it))
                    .with_context(|| format!("{word:?} has no count; write it like {name}=5"))?;
                anyhow::Ok(counts)
            })
        };
        if self.currency.is_empty() && self.item.is_empty() {
            bail!("there is nothing to give; add --currency gold=100 or --item TEMPLATE");
        }
        Ok(json!({ "id": id, "currencies": counts(&self.currency)?, "items": counts(&self.item)? }))
    }
}

pub(super) fn seconds(text: &str) -> Result<u32, &'static str> {
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let factor = [("", 1), ("s", 1), ("m", 60), ("h", 3600), ("d", 86_400)]
        .into_iter()
        .find(|it| it.0 == unit);
    let seconds = number
        .parse::<u32>()
        .ok()
        .zip(factor)
        .and_then(|(number, (_, factor))| number.checked_mul(factor));
    seconds.filter(|&it| it > 0).ok_or("write a number above 0 and s, m, h or d")
}

/// The route of the account that a WHO names.
pub(super) fn account(who: &str, rest: &str) -> String {
    let id = who.strip_prefix("account:").map_or_else(|| format!("player:{who}"), Into::into);
    format!("accounts/{}{rest}", encoded(&id))
}

impl Moderation {
    /// In chat, `me` stands for the speaker.
    pub fn call(&self, me: Option<&str>) -> Result<Call> {
        let named = |name: &str| me.filter(|_| name == "me").unwrap_or(name).to_owned();
        let player = |name: &str, rest: &str| format!("players/{}{rest}", encoded(&named(name)));
        let account = |who: &str, rest: &str| account(&named(who), rest);
        Ok(match self {
            Self::Players { start } => {
                Call::get(format!("players?search={}", encoded(start.as_deref().unwrap_or(""))))
            }
            Self::Inspect { player: name } => Call::get(player(name, "")),
            Self::Kick { player: name } => Call::post(player(name, "/kick"), Value::Null),
            Self::Ban { who, reason, seconds } => Call::put(
                account(who, "/ban"),
                json!({ "reason": reason.join(" "), "seconds": seconds }),
            ),
            Self::Unban { who } => Call::delete(account(who, "/ban")),
            Self::Mute { who, reason, seconds } => Call::put(
                account(who, "/mute"),
                json!({ "reason": reason.join(" "), "seconds": seconds }),
            ),
            Self::Unmute { who } => Call::delete(account(who, "/mute")),
            Self::Freeze { who } => Call::put(account(who, "/freeze"), Value::Null),
            Self::Thaw { who } => Call::delete(account(who, "/freeze")),
            Self::Teleport { at: Some(at), .. } if at.len() != 2 => bail!("write --at X,Y"),
            Self::Teleport { player: name, place, to, map, copy, at } => {
                let other = to.as_deref().map(named);
                Call::post(
                    player(name, "/teleport"),
                    json!({ "place": place, "player": other, "map": map, "copy": copy, "position_m": at }),
                )
            }
            Self::Grant { player: name, goods, id } => Call::post(
                player(name, "/grant"),
                goods.with_id(&id.clone().unwrap_or(hex::encode(entropy::<8>()?)))?,
            ),
            Self::Announce { text } => {
                Call::post("announcements", json!({ "text": text.join(" ") }))
            }
            Self::Reports { close: None } => Call::get("reports"),
            Self::Reports { close: Some(id) } => Call::delete(format!("reports/{id}")),
        })
    }
}
