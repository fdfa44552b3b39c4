//! `throng admin`. Each of its commands is one request to the API.

mod moderation;
mod modules;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use ureq::http::Method;

pub(crate) use self::moderation::Moderation;
use self::moderation::{Goods, account, seconds};
use crate::admin::access::Role;
use crate::admin_client::{Call, Target, encoded};
use crate::live::settings::Overrides;
use crate::report::print;

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    target: Target,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Position {
    On,
    Off,
}

#[derive(clap::Subcommand)]
enum Command {
    #[command(flatten)]
    Moderation(Moderation),
    /// Show an account. WHO is a character's name, or account:ID
    Account { who: String },
    /// Make an account, and get a code with which its player sets the password
    Register { name: String },
    /// Void an account's password, and get a code for a new one
    Reset { who: String },
    /// Make an account a player, a game_master or an administrator
    Role { who: String, role: String },
    /// Print all that the database has about an account, as JSON
    Export { who: String },
    /// Erase an account and its characters for good
    Erase {
        who: String,
        /// It cannot be undone
        #[arg(long)]
        yes: bool,
    },
    /// List the transactions of item:ID, or of a holder such as character:ID
    History {
        subject: String,
        /// Go on from the `next` of the page before
        #[arg(long, value_name = "N")]
        from: Option<u64>,
    },
    /// Show each currency by source and by sink
    Gold {
        /// What counts as recent
        #[arg(long, value_name = "N", default_value_t = 60)]
        minutes: u32,
    },
    /// Undo transactions: first as a dry run, and then with --confirm and its plan
    Reverse {
        #[arg(required = true, value_name = "NUMBER")]
        transactions: Vec<u64>,
        /// Leave out what a holder no longer has
        #[arg(long)]
        partial: bool,
        #[arg(long, value_name = "PLAN")]
        confirm: Option<String>,
    },
    /// Deliver a shop's order, once
    Order {
        id: String,
        who: String,
        #[command(flatten)]
        goods: Goods,
    },
    /// Take an order back, once
    Refund {
        id: String,
        /// Take what is left, if the player no longer has all of it
        #[arg(long)]
        partial: bool,
    },
    /// List what is switched off
    Switches,
    /// Switch an item, a spell, a quest, a vendor or a way of trading
    Switch {
        position: Position,
        #[arg(value_parser = ["item", "spell", "quest", "vendor", "way"])]
        kind: String,
        id: String,
    },
    /// Show the live settings, or change them. KEY=default goes back to the config's
    Settings {
        #[arg(value_name = "KEY=VALUE")]
        changes: Vec<String>,
    },
    /// Admit staff alone, and disconnect all others
    Maintenance { position: Position },
    /// Let nobody new in, and stop once the server is empty or the time is up
    Drain {
        /// Such as 90s or 10m
        #[arg(long = "for", value_name = "TIME", value_parser = seconds, default_value = "5m")]
        seconds: u32,
        /// Announce this
        #[arg(long, value_name = "TEXT")]
        message: Option<String>,
        /// Call the drain off
        #[arg(long, conflicts_with_all = ["seconds", "message"])]
        cancel: bool,
    },
    /// Show each shard's last second
    Shards,
    /// Show where regions and instances run
    Instances,
    /// Show each module's state, cost, errors and counts, or steer one
    Modules {
        #[command(subcommand)]
        action: Option<modules::Action>,
    },
    /// List the API's tokens, make one, or revoke one
    Tokens {
        /// Make one of this name
        #[arg(long, value_name = "NAME", requires = "role", conflicts_with = "revoke")]
        add: Option<String>,
        #[arg(long, requires = "add")]
        role: Option<Role>,
        #[arg(long, value_name = "NAME")]
        revoke: Option<String>,
    },
    /// Replace a key, or take changed keys and certificates at once
    Keys {
        #[arg(value_parser = ["reload", "token", "service"])]
        which: String,
    },
    /// Show the newest changes, and who has made them
    Audit {
        #[arg(long, value_name = "NAME")]
        who: Option<String>,
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
    /// Call any route of /openapi.json, such as `GET stats`
    Api {
        method: Method,
        route: String,
        #[arg(value_name = "JSON")]
        body: Option<String>,
    },
}

pub(crate) fn run(Flags { command, target }: &Flags) -> Result<()> {
    let call = command.call()?;
    let answer = target.connect()?.send(&call)?;
    match command {
        Command::Modules { action } if !target.is_json() => {
            print(&modules::render(action.as_ref(), answer)?)
        }
        Command::Export { .. } if !target.is_json() => print(&format!("{answer:#}")),
        _ if answer.is_array() => target.format.print(&json!({ call.route: answer })),
        _ => target.format.print(&answer),
    }
}

/// A value is JSON, or else text.
pub(crate) fn settings_of(words: &[String]) -> Result<Overrides> {
    let setting = |word: &String| {
        let (key, value) = word
            .split_once('=')
            .with_context(|| format!("{word:?} has no value; write KEY=VALUE"))?;
        let value =
            if value == "default" { Value::Null } else { value.parse().unwrap_or(value.into()) };
        Ok((key.to_owned(), value))
    };
    words.iter().map(setting).collect()
}

impl Command {
    fn call(&self) -> Result<Call> {
        let change = |settings| Call::new(Method::PATCH, "settings", settings);
        Ok(match self {
            Self::Moderation(command) => command.call(None)?,
            Self::Account { who } => Call::get(account(who, "")),
            Self::Register { name } => Call::post("accounts", json!({ "name": name })),
            Self::Reset { who } => Call::post(account(who, "/reset"), Value::Null),
            Self::Role { who, role } => Call::put(account(who, "/role"), json!({ "role": role })),
            Self::Export { who } => Call::get(account(who, "/export")),
            Self::Erase { who, yes } => {
                ensure!(yes, "erasing cannot be undone; add --yes");
                Call::delete(account(who, ""))
            }
            Self::History { subject, from } => {
                let (shelf, id) = subject
                    .strip_prefix("item:")
                    .map_or(("holders", subject.as_str()), |id| ("items", id));
                let from = from.map(|it| format!("?from={it}")).unwrap_or_default();
                Call::get(format!("ledger/{shelf}/{}/history{from}", encoded(id)))
            }
            Self::Gold { minutes } => Call::get(format!("ledger/flows?minutes={minutes}")),
            Self::Reverse { transactions, partial, confirm } => Call::post(
                "ledger/reversals",
                json!({ "transactions": transactions, "partial": partial, "confirm": confirm }),
            ),
            Self::Order { id, who, goods } => {
                let mut order = goods.with_id(id)?;
                match who.strip_prefix("account:") {
                    Some(id) => {
                        order["account"] =
                            id.parse::<u64>().context("write account:ID with a number")?.into()
                    }
                    None => order["player"] = json!(who),
                }
                Call::post("orders", order)
            }
            Self::Refund { id, partial } => {
                Call::post(format!("orders/{}/refund", encoded(id)), json!({ "partial": partial }))
            }
            Self::Switches => Call::get("switches"),
            Self::Switch { position, kind, id } => Call::put(
                format!("switches/{kind}/{}", encoded(id)),
                json!({ "enabled": *position == Position::On }),
            ),
            Self::Settings { changes } if changes.is_empty() => Call::get("settings"),
            Self::Settings { changes } => change(settings_of(changes)?.into()),
            Self::Maintenance { position } => {
                change(json!({ "maintenance": *position == Position::On }))
            }
            Self::Drain { cancel: true, .. } => Call::delete("drain"),
            Self::Drain { seconds, message, .. } => {
                Call::post("drain", json!({ "seconds": seconds, "message": message }))
            }
            Self::Shards => Call::get("shards"),
            Self::Instances => Call::get("instances"),
            Self::Modules { action } => modules::call(action.as_ref()),
            Self::Tokens { add: Some(name), role, .. } => {
                Call::post("tokens", json!({ "name": name, "role": role }))
            }
            Self::Tokens { revoke: Some(name), .. } => {
                Call::delete(format!("tokens/{}", encoded(name)))
            }
            Self::Tokens { .. } => Call::get("tokens"),
            Self::Keys { which } if which == "reload" => Call::post("keys/reload", Value::Null),
            Self::Keys { which } => Call::post(format!("keys/{which}/rotate"), Value::Null),
            Self::Audit { who, limit } => Call::get(format!(
                "audit?limit={limit}{}",
                who.as_ref().map(|it| format!("&who={}", encoded(it))).unwrap_or_default()
            )),
            Self::Api { method, route, body } => {
                let body =
                    body.as_deref().map(str::parse).transpose().context("the body is no JSON")?;
                let route = route.trim_start_matches("/api/v1").trim_start_matches('/');
                Call::new(method.as_str().to_uppercase().parse()?, route, body.unwrap_or_default())
            }
        })
    }
}
