//! `/gm` in chat. It takes the words of `throng admin`, and goes through the same routes, roles and audit.

use std::sync::Arc;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::Request as HttpRequest;
use clap::{CommandFactory, Parser};
use serde_json::Value;
use throng_realm::limits::ANNOUNCEMENT_BYTES;
use throng_realm::{Account, Announced, Request, StaffCommand, Who};
use tokio::sync::{Semaphore, mpsc};
use tower::ServiceExt;

use super::Admin;
use super::access::{Operator, Role};
use crate::admin_client::{Call, problem_in};
use crate::admin_command::Moderation;
use crate::report::render;

const AT_ONCE: usize = 16;
const ANSWER_LINES: usize = 40;

#[derive(Parser)]
#[command(name = "/gm", no_binary_name = true, disable_help_subcommand = true)]
struct Line {
    #[command(subcommand)]
    command: Moderation,
}

pub(super) async fn obey(
    admin: Arc<Admin>,
    routes: Router,
    mut commands: mpsc::Receiver<StaffCommand>,
) {
    let seats = Arc::new(Semaphore::new(AT_ONCE));
    while let (Ok(seat), Some(command)) =
        (Arc::clone(&seats).acquire_owned().await, commands.recv().await)
    {
        let (admin, routes) = (Arc::clone(&admin), routes.clone());
        tokio::spawn(async move {
            let answer =
                carry_out(&admin, routes, &command).await.unwrap_or_else(|problem| problem);
            for line in answer.lines().filter(|it| !it.trim().is_empty()).take(ANSWER_LINES) {
                let text = line[..line.floor_char_boundary(ANNOUNCEMENT_BYTES)]
                    .replace(char::is_control, " ");
                let _ = admin
                    .realm
                    .ask::<Announced>(Request::Tell { character: command.character, text })
                    .await;
            }
            drop(seat);
        });
    }
}

async fn carry_out(
    admin: &Admin,
    routes: Router,
    command: &StaffCommand,
) -> Result<String, String> {
    let account: Account = admin
        .realm
        .ask(Request::FindAccount(Who::Id(command.account)))
        .await
        .map_err(|it| it.to_string())?;
    let role = match account.role {
        throng_realm::Role::GameMaster => Role::GameMaster,
        throng_realm::Role::Administrator => Role::Administrator,
        _ => return Err("/gm is for staff".into()),
    };
    let Call { method, route, body } = parse(command)?;
    let request = HttpRequest::builder()
        .method(method)
        .uri(format!("{}/{route}", super::routes::PREFIX))
        .extension(Operator {
            name: format!("{} (account {})", command.name, command.account),
            role,
        })
        .body(if body.is_null() { String::new() } else { body.to_string() });
    let Ok(response) = routes.oneshot(request.map_err(|it| it.to_string())?).await;
    let (status, bytes) =
        (response.status(), to_bytes(response.into_body(), usize::MAX).await.unwrap_or_default());
    if status.is_success() {
        Ok(render(&serde_json::from_slice(&bytes).unwrap_or(Value::Null)))
    } else {
        Err(problem_in(&bytes))
    }
}

/// `me` stands for the speaker. Only double quotes group words, since names have apostrophes.
fn parse(StaffCommand { character, words, .. }: &StaffCommand) -> Result<Call, String> {
    let parts = words.split('"').enumerate();
    let words = Vec::from_iter(parts.flat_map(|(index, it)| {
        if index % 2 == 1 { vec![it] } else { it.split_whitespace().collect() }
    }));
    if matches!(words[..], [] | ["help"]) {
        let line = Line::command();
        let names = Vec::from_iter(line.get_subcommands().map(|it| it.get_name())).join(", ");
        return Err(format!("/gm takes {names}. Add --help for one's words."));
    }
    let line = Line::try_parse_from(words).map_err(|error| error.to_string())?;
    line.command.call(Some(&format!("id:{character}"))).map_err(|error| error.to_string())
}
