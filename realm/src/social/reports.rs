//! Lines that players show to the operators.

use throng_codec::deal::{ReportLine, Room, Said};
use throng_codec::messages::Request;
use throng_codec::{Envelope, Envelopes, Message, Refusal, Wire, wire_structs};
use throng_core::realm::Ask;

use super::Lounge;
use crate::deal::Deal;
use crate::desk::{Decided, Desk, require};
use crate::limits::{LISTED_REPORTS, OPEN_REPORTS, TEXT_BYTES};
use crate::player::Player;
use crate::rows;
use crate::text::check_prose;

wire_structs! {
    /// What the lounge knows of a line.
    pub(crate) struct Evidence<'a> {
        account: u64,
        said_s: u64,
        message: &'a [u8],
    }

    /// It takes the place of every [`ReportLine`] on arrival, so no client can write one.
    pub(crate) struct Filing<'a> = 71 {
        remark: &'a str,
        evidence: Option<Evidence<'a>>,
    }
}

const _: () = assert!(Filing::TAG == ReportLine::TAG);

/// A line that a player has reported. The names are those of the time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// No other ever gets it.
    pub id: u64,
    /// When it was made, in seconds since 1970.
    pub made_s: u64,
    /// The account that has made it.
    pub reporter_account: u64,
    /// The name of its character.
    pub reporter: String,
    /// What that has to say.
    pub remark: String,
    /// The account that has said the line.
    pub speaker_account: u64,
    /// The name of its character.
    pub speaker: String,
    /// When it was said.
    pub said_s: u64,
    /// To whom.
    pub room: Room,
    /// The name of the character or of the channel, or nothing.
    pub to: String,
    /// The line.
    pub text: String,
}

impl From<rows::Report> for Report {
    fn from(row: rows::Report) -> Self {
        let said = read(&row.said);
        Self {
            id: row.id,
            made_s: row.made_at,
            reporter_account: row.account,
            reporter: row.name,
            remark: row.remark,
            speaker_account: row.speaker_account,
            speaker: said.name.into(),
            said_s: row.said_at,
            room: said.room,
            to: said.to.into(),
            text: said.text.into(),
        }
    }
}

/// Bytes that were changed by hand read as an empty line.
fn read(message: &[u8]) -> Said<'_> {
    let said = Envelopes::new(message).flatten().next().and_then(|it| it.decode().ok());
    said.unwrap_or(Said::new(0, Room::default(), "", 0, "", ""))
}

impl Lounge {
    /// The fields of the same [`Ask`] with a [`Filing`]. One without evidence still goes to a round,
    /// because it may be the repeat of one that has been committed.
    pub fn substantiate(&self, ask: &Ask<'_>) -> Decided<Vec<u8>> {
        let Request { number, tag, body, .. } = ask.request;
        let report: ReportLine<'_> = Envelope { tag, body }.decode().or(Err(Refusal::MALFORMED))?;
        let mut heard = self.guests.get(&ask.character).into_iter().flat_map(|it| &it.heard);
        let line = heard.find(|line| line.number == report.line);
        let evidence = line.map(|line| Evidence::new(line.account, line.said_s, &line.message));
        let body = Filing::new(report.remark, evidence).to_bytes();
        let request = Request::new(number, None, tag, &body);
        Ok(Ask::new(ask.character, ask.lease, request, ask.situation).to_bytes())
    }
}

pub(crate) fn file(deal: &mut Deal<'_>, player: &Player<'_>, filing: Filing<'_>) -> Decided<()> {
    check_prose(filing.remark, TEXT_BYTES, false)?;
    let evidence = filing.evidence.ok_or(Refusal::NO_SUCH_LINE)?;
    let open: Vec<rows::Report> = deal.all(rows::Report::ACCOUNT, player.account)?;
    require(open.iter().all(|it| it.said != evidence.message), Refusal::ALREADY_LISTED)?;
    require(open.len() < OPEN_REPORTS, Refusal::LIST_FULL)?;
    let report = rows::Report {
        id: deal.next_id(),
        account: player.account,
        name: player.name.clone(),
        remark: filing.remark.into(),
        speaker_account: evidence.account,
        said: evidence.message.into(),
        said_at: evidence.said_s,
        made_at: deal.now_s,
        erase_at: deal.now_s + deal.content.social.report_s.ceil() as u64,
    };
    deal.put(report);
    Ok(())
}

/// The oldest.
pub(crate) fn list(desk: &mut Desk) -> Decided<Vec<Report>> {
    let rows = desk.due::<rows::Report>(rows::Report::MADE_AT, LISTED_REPORTS)?;
    Ok(rows.into_iter().map(Report::from).collect())
}

pub(crate) fn close(desk: &mut Desk, id: u64) -> Decided<Report> {
    let row: rows::Report = desk.get(id)?.ok_or(Refusal::NO_SUCH_REPORT)?;
    desk.remove(row.clone());
    Ok(row.into())
}

/// Says whether there may be more to do.
pub(crate) fn expire(desk: &mut Desk) -> Decided<bool> {
    desk.sweep::<rows::Report>(rows::Report::ERASE_AT)
}
