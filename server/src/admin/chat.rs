//! What operators do about chat: announcements, mutes and reports.

use std::num::NonZeroU32;
use std::sync::Arc;

use axum::extract::State;
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use throng_realm::{Announced, Mute, Report, Request, Who};
use tracing::info;

use super::Admin;
use crate::login::failure::Reply;
use crate::login::request::{Body, Id};
use crate::node::unix_s;

pub(super) fn routes() -> Router<Arc<Admin>> {
    Router::new()
        .route("/announcements", post(announce))
        .route("/accounts/{id}/mute", get(find_mute).put(mute).delete(unmute))
        .route("/reports", get(list_reports))
        .route("/reports/{id}", delete(close_report))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Announcement {
    text: String,
}

#[derive(Serialize)]
struct Sent {
    receivers: usize,
}

async fn announce(
    State(admin): State<Arc<Admin>>,
    Body(Announcement { text }): Body<Announcement>,
) -> Reply<Sent> {
    let Announced { receivers, .. } = admin.realm.ask(Request::Announce(text.clone())).await?;
    info!(receivers, ?text, "announcement made");
    Ok(Json(Sent { receivers }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewMute {
    reason: String,
    seconds: NonZeroU32,
}

/// Both are null unless a mute is in force.
#[derive(Serialize)]
struct MuteRecord {
    until_s: Option<u64>,
    reason: Option<String>,
}

async fn ask_about_mute(admin: &Admin, request: Request) -> Reply<MuteRecord> {
    let mute: Option<Mute> = admin.realm.ask(request).await?;
    let (until_s, reason) = mute.map(|mute| (mute.until_s, mute.reason)).unzip();
    Ok(Json(MuteRecord { until_s, reason }))
}

async fn find_mute(State(admin): State<Arc<Admin>>, Id(id): Id) -> Reply<MuteRecord> {
    ask_about_mute(&admin, Request::FindMute(Who::Id(id))).await
}

async fn mute(
    State(admin): State<Arc<Admin>>,
    Id(id): Id,
    Body(NewMute { reason, seconds }): Body<NewMute>,
) -> Reply<MuteRecord> {
    let until_s = unix_s() + u64::from(seconds.get());
    let request = Request::SetMute(Who::Id(id), Some(Mute { until_s, reason: reason.clone() }));
    let record = ask_about_mute(&admin, request).await?;
    info!(account = id, until_s, ?reason, "account muted");
    Ok(record)
}

async fn unmute(State(admin): State<Arc<Admin>>, Id(id): Id) -> Reply<MuteRecord> {
    let record = ask_about_mute(&admin, Request::SetMute(Who::Id(id), None)).await?;
    info!(account = id, "mute lifted");
    Ok(record)
}

#[derive(Serialize)]
struct ReportRecord {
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

#[derive(Serialize)]
struct Person {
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

async fn list_reports(State(admin): State<Arc<Admin>>) -> Reply<Vec<ReportRecord>> {
    let reports: Vec<Report> = admin.realm.ask(Request::ListReports).await?;
    Ok(Json(reports.into_iter().map(Into::into).collect()))
}

async fn close_report(State(admin): State<Arc<Admin>>, Id(id): Id) -> Reply<ReportRecord> {
    let report: Report = admin.realm.ask(Request::CloseReport(id)).await?;
    info!(report = id, "report closed");
    Ok(Json(report.into()))
}
