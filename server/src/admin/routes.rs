//! The API's routes by the least role that may use them, and their OpenAPI description.

use std::sync::Arc;

use axum::Router;
use axum::body::to_bytes;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};
use utoipa_axum::routes;

use super::access::Role;
use super::*;

pub(super) const PREFIX: &str = "/api/v1";

macro_rules! by_role {
    ($($role:ident: $($($handler:ident)::+),*;)*) => {
        [$($((Role::$role, routes!($($handler)::+)),)*)*]
    };
}

fn all() -> impl IntoIterator<Item = (Role, UtoipaMethodRouter<Arc<Admin>>)> {
    by_role! {
        Viewer:
            health::status, health::telemetry, health::shards, health::instances, stats::get,
            modules::list, map::maps, map::view, map::terrain, settings::get, settings::switches,
            deploys::list, faults::list, access::me;
        GameMaster:
            players::search, players::inspect, players::kick, players::teleport, accounts::search,
            accounts::find, accounts::ban, accounts::unban, accounts::freeze, accounts::thaw,
            chat::announce, chat::find_mute, chat::mute, chat::unmute, chat::list_reports,
            chat::close_report, census::get, bodies::list, teleport::post, ledger::holdings,
            ledger::journal::of_holder, ledger::journal::of_item, ledger::journal::by_number,
            ledger::journal::by_id;
        Support:
            players::grant, ledger::orders::grant, ledger::orders::refund, ledger::flows::get,
            privacy::export, privacy::erase;
        Administrator:
            accounts::create, accounts::reset, accounts::set_role, ledger::posting::post,
            ledger::reversals::post, settings::change, settings::switch, modules::switch,
            modules::command, content::reload, deploys::begin, deploys::promote, deploys::roll_back,
            course::drain, course::undrain, course::restart, levers::post_vitals, levers::put_saves,
            levers::put_creatures, faults::start, faults::end, faults::end_all, faults::strike,
            keys::reload, keys::rotate_token, keys::rotate_service, access::list, access::create,
            access::revoke, audit::list, health::logs, editor::world, editor::schema,
            editor::revision, editor::sector, editor::check, editor::save;
    }
}

pub(super) fn api(admin: &Arc<Admin>) -> (Router<Arc<Admin>>, Value) {
    let (mut api, mut roles) = (OpenApiRouter::new(), Vec::new());
    for (role, (schemas, paths, route)) in all() {
        roles.push((role, json!(paths)));
        api = api.routes((
            schemas,
            paths,
            route.route_layer(from_fn_with_state(role, access::require)),
        ));
    }
    let (router, description) = api.split_for_parts();
    let router = router
        .fallback(async || Failure::not_found("no route has that path; /openapi.json lists them"))
        .layer(map_response(explain))
        .layer(from_fn_with_state(Arc::clone(admin), nodes::pass_on))
        .layer(from_fn_with_state(Arc::clone(admin), audit::record))
        .layer(from_fn_with_state(Arc::clone(admin), access::identify));
    (router, describe(json!(description), &roles))
}

/// Adds what all operations share.
fn describe(mut api: Value, roles: &[(Role, Value)]) -> Value {
    api["info"] = json!({ "title": "Throng's admin API", "version": env!("CARGO_PKG_VERSION") });
    (api["servers"], api["security"]) = (json!([{ "url": PREFIX }]), json!([{ "token": [] }]));
    api["components"]["securitySchemes"] =
        json!({ "token": { "type": "http", "scheme": "bearer" } });
    let properties = json!({ "error": { "type": "string" }, "message": { "type": "string" } });
    api["components"]["responses"]["Problem"] = json!({
        "description": "A name for programs, and the cause and the cure",
        "content": { "application/json": { "schema": { "type": "object", "required": ["error", "message"], "properties": properties } } },
    });
    for (role, paths) in roles {
        for (path, item) in paths.as_object().into_iter().flatten() {
            for method in item.as_object().into_iter().flat_map(|it| it.keys()) {
                let words = Vec::from_iter(path.split(['/', '{', '}']).filter(|it| !it.is_empty()));
                let operation = &mut api["paths"][path][method];
                operation["operationId"] = format!("{method}_{}", words.join("_")).into();
                (operation["tags"], operation["x-role"]) = (json!([words[0]]), json!(role));
                operation["responses"]["default"] =
                    json!({ "$ref": "#/components/responses/Problem" });
            }
        }
    }
    api
}

/// Gives the refusals of the library's extractors the form of all others.
async fn explain(response: Response) -> Response {
    let (status, kind) = (response.status(), response.headers().get(CONTENT_TYPE));
    if !status.is_client_error() || kind.is_some_and(|it| it == "application/json") {
        return response;
    }
    let text = to_bytes(response.into_body(), 1 << 16).await.unwrap_or_default();
    let text =
        if text.is_empty() { status.to_string().into() } else { String::from_utf8_lossy(&text) };
    Failure::new(status, "bad_request", text).into_response()
}
