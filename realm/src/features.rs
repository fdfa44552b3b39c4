//! Takes each request, deed, login and chore to the features that it concerns.

use throng_codec::deal::*;
use throng_codec::messages::Request;
use throng_codec::{Envelope, Message, Refusal};
use throng_core::realm::{Ask, Deed, Situation, deeds};

use crate::deal::Deal;
use crate::desk::{Decided, Desk, gather, require};
use crate::ledger::Holder;
use crate::player::Player;
use crate::*;

type Hook = fn(&mut Deal<'_>, u64) -> Decided<()>;

/// Tell a new connection of a character, and its rules, all that they are to know.
pub(crate) const ON_ENTERING: &[Hook] = &[
    items::send_outfit,
    trade::end,
    mail::greet,
    loot::rolls::greet,
    social::greet,
    groups::send_allegiance,
    invitations::greet,
    parties::presence::notice,
    guilds::greet,
    quests::greet,
];

/// For a character that has left the world. After a crash they do not run.
pub(crate) const ON_LEAVING: &[Hook] = &[trade::end, parties::presence::notice];

/// Remove all of a character that is being erased, before its holdings go.
pub(crate) const ON_ERASING: &[Hook] = &[
    |deal, character| grants::forget_up_to(deal, character, u64::MAX),
    trade::end,
    loot::rolls::erase,
    social::erase,
    parties::erase,
    guilds::members::erase,
    guilds::bank::erase,
    quests::erase,
];

/// Each does some of what has fallen due, and says whether there may be more.
pub(crate) const CHORES: &[fn(&mut Desk) -> Decided<bool>] = &[
    characters::erase_due,
    marks::expire,
    ledger::prune,
    vendors::expire,
    mail::expire,
    auctions::settle_due,
    loot::expire,
    loot::rolls::settle_due,
    social::reports::expire,
    invitations::expire,
    parties::presence::replace_leaders,
    guilds::wars::expire,
    cluster::tidy,
];

/// Defines a function that gives a tag's reason in the journal, and one that decides it.
macro_rules! handlers {
    ($reason_of:ident, $decide:ident { $($message:ty, $reason:literal => $($handler:path),+;)* }) => {
        fn $reason_of(tag: u32) -> Decided<&'static str> {
            $(if tag == <$message>::TAG { return Ok($reason); })*
            Err(Refusal::MALFORMED.into())
        }

        fn $decide(deal: &mut Deal<'_>, player: &Player<'_>, envelope: Envelope<'_>) -> Decided<()> {
            $(if let Ok(message) = envelope.decode::<$message>() {
                return gather([$($handler(deal, player, message)),+].into_iter()).map(drop);
            })*
            Err(Refusal::MALFORMED.into())
        }
    };
}

handlers!(reason_of_request, decide_request {
    Give, "gift" => items::give;
    Shift, "shift" => items::shift;
    Equip, "equip" => items::equip;
    Consume, "consume" => items::consume;
    Destroy, "destroy" => items::destroy;
    Repair, "repair" => items::repair;

    // Vendors, trade, mail and auctions, from tag 16.
    Browse, "browse" => vendors::browse;
    Buy, "purchase" => vendors::buy;
    Sell, "sale" => vendors::sell;
    BuyBack, "buy_back" => vendors::buy_back;
    Train, "training" => vendors::train;
    ProposeTrade, "trade_proposal" => trade::propose;
    OfferTrade, "trade_offer" => trade::offer;
    ConfirmTrade, "trade" => trade::confirm;
    CancelTrade, "trade_cancelled" => trade::cancel;
    SendMail, "mail_sent" => mail::send;
    ListMail, "mail_listed" => mail::list;
    OpenMail, "mail_opened" => mail::open;
    TakeMail, "mail_taken" => mail::take;
    ReturnMail, "mail_returned" => mail::send_back;
    DiscardMail, "mail_discarded" => mail::discard;
    ListAuction, "auction_listed" => auctions::list;
    PlaceBid, "bid" => auctions::bid;
    BuyOut, "buyout" => auctions::buy_out;
    CancelAuction, "auction_cancelled" => auctions::cancel;
    SearchAuctions, "auction_search" => auctions::search;
    ReviewAuctions, "auction_review" => auctions::review;

    // Loot and crafting, from 48.
    OpenLoot, "loot" => loot::open;
    TakeLoot, "loot" => loot::take;
    LeaveLoot, "loot_left" => loot::leave;
    Skin, "skinning" => loot::skin;
    AnswerRoll, "roll" => loot::rolls::answer;
    Craft, "craft" => crafting::craft;
    ListRecipes, "craft" => crafting::list;

    // Chat and friends, from 64.
    JoinChannel, "channel" => social::channels::join;
    LeaveChannel, "channel" => social::channels::leave;
    Befriend, "friend" => social::friends::befriend;
    Unfriend, "friend" => social::friends::unfriend;
    Ignore, "ignore" => social::ignores::ignore;
    Unignore, "ignore" => social::ignores::unignore;
    social::reports::Filing, "report" => social::reports::file;

    // Parties, from 88.
    InviteToParty, "invitation" => parties::invite;
    AnswerInvitation, "invitation" => invitations::answer;
    LeaveParty, "party" => parties::leave;
    KickFromParty, "party" => parties::kick;
    PassLead, "party" => parties::pass_lead;
    ConvertParty, "party" => parties::convert;
    SetLootMode, "party" => parties::set_loot_mode;

    // Guilds, from 104.
    FoundGuild, "guild_founding" => guilds::charter::found;
    InviteToGuild, "invitation" => guilds::members::invite;
    LeaveGuild, "guild" => guilds::members::leave;
    KickFromGuild, "guild" => guilds::members::kick;
    AssignRank, "guild" => guilds::members::assign_rank;
    HandOverGuild, "guild" => guilds::members::hand_over;
    DisbandGuild, "guild_disbanding" => guilds::charter::disband;
    SetNotice, "guild" => guilds::charter::set_notice;
    DefineRank, "guild" => guilds::charter::define_rank;
    ListGuild, "guild" => guilds::members::list;
    NameGuilds, "guild" => guilds::charter::name;
    OpenGuildBank, "guild" => guilds::bank::open;
    DepositInGuild, "guild_deposit" => guilds::bank::deposit;
    WithdrawFromGuild, "guild_withdrawal" => guilds::bank::withdraw;
    ReadGuildLog, "guild" => guilds::log::read;
    DeclareWar, "war" => guilds::wars::declare;
    AcceptWar, "war" => guilds::wars::accept;
    EndWar, "war" => guilds::wars::end;
    ListWars, "war" => guilds::wars::list;

    // Quests, from 128.
    Talk, "talk" => quests::talk;
    AcceptQuest, "quest_accepted" => quests::accept;
    CompleteQuest, "quest" => quests::complete;
    AbandonQuest, "quest_abandoned" => quests::abandon;
    ReplaceParcel, "parcel" => quests::replace_parcels;
    SeekQuests, "talk" => quests::seek;
});

handlers!(reason_of_deed, decide_deed {
    deeds::Wore, "wear" => items::wear;
    deeds::Slew, "kill" => quests::count_kill, loot::fill_corpse;
    deeds::Opened, "chest" => loot::open_chest;
    deeds::Gathered, "gathering" => loot::gather_node;
    deeds::Entered, "party" => parties::bindings::enter;
    deeds::Lent, "party" => parties::bindings::lend;
    deeds::Reset, "party" => parties::bindings::reset;
    deeds::Fell, "war" => guilds::wars::score;
    deeds::Explored, "explore" => quests::count_visit;
    deeds::Reloaded, "reload" => follow_reload;
});

/// Returns the number of the request's transaction, or zero if it has only read.
pub(crate) fn take_request(desk: &mut Desk, ask: &Ask<'_>) -> Decided<u64> {
    let Request { number, tag, body, .. } = ask.request;
    let id = format!("player/{}/{number}", ask.character);
    let done = desk.find::<rows::Transaction>(rows::Transaction::ID, id.clone());
    let character = characters::leased(desk, ask.character, ask.lease);
    // A repeat gets the first answer, whatever has changed since.
    if let Some(done) = done? {
        return Ok(done.number);
    }
    let player = player(character?, ask.situation);
    require(tag != Ask::VETOED, Refusal::VETOED)?;
    if let Some(module) = desk.module_for_request(tag) {
        return Deal::run_as(desk, id, module.manifest.name, &player.name, |deal| {
            restrictions::police(deal, &player, Envelope { tag, body })?;
            modules::take_request(deal, &module, &player, Envelope { tag, body })
        });
    }
    Deal::run_as(desk, id, reason_of_request(tag)?, &player.name, |deal| {
        restrictions::police(deal, &player, Envelope { tag, body })?;
        decide_request(deal, &player, Envelope { tag, body })
    })
}

pub(crate) fn take_deed(desk: &mut Desk, deed: &Deed<'_>) -> Decided<()> {
    let Deed { character, tag, body, situation, .. } = *deed;
    let player = player(desk.get(character)?.ok_or(Refusal::NO_SUCH_CHARACTER)?, situation);
    let envelope = Envelope { tag, body };
    if let Ok(sealed) = envelope.decode() {
        return modules::take_deed(desk, &player, sealed);
    } else if let Ok(fought) = envelope.decode() {
        return matches::reward(desk, &player, fought);
    } else if let Ok(enlisting) = envelope.decode() {
        return matches::tell_marshal(desk, character, enlisting);
    }
    Deal::run(desk, reason_of_deed(tag)?, |deal| decide_deed(deal, &player, envelope))
}

fn follow_reload(deal: &mut Deal<'_>, player: &Player<'_>, _: deeds::Reloaded) -> Decided<()> {
    items::send_outfit(deal, player.id).and(quests::greet(deal, player.id))
}

/// Runs them all as one deal.
pub(crate) fn run_hooks(
    desk: &mut Desk,
    hooks: &[Hook],
    reason: &str,
    character: u64,
) -> Decided<()> {
    Deal::run(desk, reason, |deal| gather(hooks.iter().map(|hook| hook(deal, character))).map(drop))
}

fn player(
    rows::Character { id, account, name, .. }: rows::Character,
    situation: Situation<'_>,
) -> Player<'_> {
    Player { id, account, name, holder: Holder::Character(id), situation }
}
