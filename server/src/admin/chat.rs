//! What operators do about chat: announcements, mutes and reports.

use std::num::NonZeroU32;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use throng_realm::{Announced, Mute, Report, Request, Who};
use tracing::info;
use utoipa::ToSchema;

use super::Admin;
use super::accounts::AccountId;
use crate::http::{Body, Id, Reply};
use crate::node::unix_s;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Announcement {
    text: String,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Sent {
    receivers: usize,
}

/// Speak to everyone
#[utoipa::path(post, path = "/announcements", request_body = Announcement, responses((status = 200, body = Sent)))]
pub(super) async fn announce(
    State(admin): State<Arc<Admin>>,
    Body(Announcement { text }): Body<Announcement>,
) -> Reply<Sent> {
    let Announced { receivers, .. } = admin.realm.ask(Request::Announce(text.clone())).await?;
    info!(receivers, ?text, "announcement made");
    Ok(Json(Sent { receivers }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewMute {
    reason: String,
    #[schema(value_type = u32, minimum = 1)]
    seconds: NonZeroU32,
}

/// Both are null unless a mute is in force.
#[derive(Serialize, ToSchema)]
pub(super) struct MuteRecord {
    until_s: Option<u64>,
    reason: Option<String>,
}

async fn ask_about_mute(admin: &Admin, request: Request) -> Reply<MuteRecord> {
    let mute: Option<Mute> = admin.realm.ask(request).await?;
    let (until_s, reason) = mute.map(|mute| (mute.until_s, mute.reason)).unzip();
    Ok(Json(MuteRecord { until_s, reason }))
}

/// The mute that is in force
#[utoipa::path(get, path = "/accounts/{id}/mute", params(AccountId), responses((status = 200, body = MuteRecord)))]
pub(super) async fn find_mute(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
) -> Reply<MuteRecord> {
    ask_about_mute(&admin, Request::FindMute(Who::Id(id))).await
}

/// Mute an account
#[utoipa::path(put, path = "/accounts/{id}/mute", params(AccountId), request_body = NewMute, responses((status = 200, body = MuteRecord)))]
pub(super) async fn mute(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
    Body(NewMute { reason, seconds }): Body<NewMute>,
) -> Reply<MuteRecord> {
    let until_s = unix_s() + u64::from(seconds.get());
    let request = Request::SetMute(Who::Id(id), Some(Mute { until_s, reason: reason.clone() }));
    let record = ask_about_mute(&admin, request).await?;
    info!(account = id, until_s, ?reason, "account muted");
    Ok(record)
}

/// Lift a mute
#[utoipa::path(delete, path = "/accounts/{id}/mute", params(AccountId), responses((status = 200, body = MuteRecord)))]
pub(super) async fn unmute(
    State(admin): State<Arc<Admin>>,
    AccountId(id): AccountId,
) -> Reply<MuteRecord> {
    let record = ask_about_mute(&admin, Request::SetMute(Who::Id(id), None)).await?;
    info!(account = id, "mute lifted");
    Ok(record)
}

#[derive(Serialize, ToSchema)]
pub(super) struct ReportRecord {
    id: u64,
    made_s: u64,
    reporter: Person,
    remark: String,
    speaker: Person,
    said_s: u64,
    room: &'static str,
    to: String,
    text: String,
}

#[derive(Serialize, ToSchema)]
pub(super) struct Person {
    account: u64,
    name: String,
}

impl From<Report> for ReportRecord {
    fn from(report: Report) -> Self {
        Self {
            id: report.id,
            made_s: report.made_s,
            reporter: Person { account: report.reporter_account, name: report.reporter },
            remark: report.remark,
            speaker: Person { account: report.speaker_account, name: report.speaker },
            said_s: report.said_s,
            room: report.room.name(),
            to: report.to,
            text: report.text,
        }
    }
}

/// The oldest reports of chat
#[utoipa::path(get, path = "/reports", responses((status = 200, body = Vec<ReportRecord>)))]
pub(super) async fn list_reports(State(admin): State<Arc<Admin>>) -> Reply<Vec<ReportRecord>> {
    let reports: Vec<Report> = admin.realm.ask(Request::ListReports).await?;
    Ok(Json(reports.into_iter().map(Into::into).collect()))
}

/// Close a report
#[utoipa::path(delete, path = "/reports/{id}", params(("id" = u64, Path)), responses((status = 200, body = ReportRecord)))]
pub(super) async fn close_report(
    State(admin): State<Arc<Admin>>,
    Id(id): Id,
) -> Reply<ReportRecord> {
    let report: Report = admin.realm.ask(Request::CloseReport(id)).await?;
    info!(report = id, "report closed");
    Ok(Json(report.into()))
}
