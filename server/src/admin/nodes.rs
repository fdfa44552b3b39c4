//! In a cluster any node takes any request, and passes it on to the nodes that it concerns.

use std::sync::Arc;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CONTENT_LENGTH};
use axum::http::{HeaderMap, Method};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::future::join_all;

use super::Admin;
use super::access::{self, Operator};
use super::routes::PREFIX;
use crate::cluster::http::{Principal, unnested, whole};
use crate::cluster::{Cluster, Role};
use crate::deploy::{self, Patch};
use crate::http::{Failure, parse};

/// Names the node that is meant, in place of the one that is asked.
pub(crate) const NODE_HEADER: &str = "throng-node";
/// Names the realm that is meant, in place of that node's own.
pub(crate) const REALM_HEADER: &str = "throng-realm";

/// Who carries a request out.
#[derive(PartialEq)]
enum Scope {
    Node,
    /// The same, if it has shards.
    World,
    /// The same, if it has shards or has been named.
    Departure,
    Realm,
    Everyone,
}

impl Scope {
    fn of(method: &Method, path: &str) -> Self {
        match Vec::from_iter(path.split('/').skip(1))[..] {
            ["players" | "accounts" | "ledger" | "orders" | "announcements" | "reports", ..]
            | ["modules", _, "commands"] => Self::Realm,
            ["teleport" | "vitals" | "saves" | "creatures" | "census" | "bodies" | "strikes"]
            | ["maps", _, "entities"] => Self::World,
            ["content", "reload"] | ["modules", _] => Self::Everyone,
            ["faults"] if method == Method::POST => Self::World,
            ["drain"] if method == Method::POST => Self::Departure,
            _ => Self::Node,
        }
    }
}

pub(super) async fn pass_on(
    State(admin): State<Arc<Admin>>,
    Extension(operator): Extension<Operator>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let [names_node, names_realm] =
        [NODE_HEADER, REALM_HEADER].map(|it| request.headers().contains_key(it));
    let cluster = match &admin.cluster {
        None if names_node || names_realm => {
            return Err(Failure::conflict(
                "this server is in no cluster; leave out --node and --realm",
            ));
        }
        Some(cluster) if request.extensions().get::<Principal>().is_none() => cluster,
        _ => return Ok(next.run(request).await),
    };
    let scope = match Scope::of(request.method(), request.uri().path()) {
        Scope::Departure if names_node => Scope::Node,
        scope if scope == Scope::Realm || names_node || !names_realm => scope,
        Scope::Node if request.method() == Method::GET => Scope::Realm,
        _ => {
            return Err(Failure::conflict(
                "that is for one node or for all, and not for a realm; leave out --realm",
            ));
        }
    };
    let run = addressee(cluster, &scope, request.headers())?;
    let is_for_all = scope == Scope::Everyone && !names_node;
    if run == cluster.run && !is_for_all {
        return Ok(next.run(request).await);
    }
    let (mut head, body) = request.into_parts();
    let mut body = whole(body).await?;
    if (&head.method, head.uri.path()) == (&Method::POST, "/deploys")
        && operator.role == access::Role::Administrator
    {
        body = ship(&admin, (cluster, run), parse(&body)?).await?;
    }
    head.uri = unnested(PREFIX, &head.uri)?;
    [AUTHORIZATION, CONTENT_LENGTH].into_iter().for_each(|name| _ = head.headers.remove(name));
    let request = || Request::from_parts(head.clone(), body.clone().into());
    let response = cluster.call(run, operator.abroad(), request()).await?;
    if is_for_all && response.status().is_success() {
        let others = Vec::from_iter(
            cluster.roster().heard().filter(|it| it.run != run).map(|it| (it.run, it.name.clone())),
        );
        let outcomes =
            join_all(others.iter().map(|it| cluster.fetch(it.0, operator.abroad(), request())))
                .await;
        let failures = others
            .iter()
            .zip(outcomes)
            .filter_map(|(node, it)| Some(format!("{}: {}", node.1, it.err()?.message())));
        if let failures @ [_, ..] = &Vec::from_iter(failures)[..] {
            return Err(Failure::conflict(format!(
                "all nodes have done it but {}",
                failures.join("; ")
            )));
        }
    }
    Ok(response)
}

/// The run of the node that is to carry it out.
fn addressee(cluster: &Cluster, scope: &Scope, headers: &HeaderMap) -> Result<u64, Failure> {
    let (roster, header) =
        (cluster.roster(), |name| Some(String::from_utf8_lossy(headers.get(name)?.as_bytes())));
    let names = |role: Option<Role>| {
        let fitting = roster.heard().filter(|it| role.is_none_or(|role| role == it.role));
        Vec::from_iter(fitting.map(|it| &it.name[..]).take(40)).join(", ")
    };
    let node = match header(NODE_HEADER).filter(|it| *it != roster.own.name) {
        Some(name) => roster.named(&name).ok_or_else(|| {
            Failure::not_found(format!(
                "no node called {name:?} is heard; choose from {}",
                names(None)
            ))
        })?,
        None => &roster.own,
    };
    match scope {
        Scope::Realm => {
            let number = header(REALM_HEADER).map_or(Ok(roster.usual_realm(node)), |it| it.parse());
            let number =
                number.map_err(|_| Failure::bad_request("a realm's number is 0 to 255"))?;
            // While NATS is away, the realm's own node still takes requests.
            let own = Some(&roster.own).filter(|it| it.realms == [number] && it.term().is_some());
            let active = roster.active(number).or(own).map(|it| it.run);
            active.ok_or_else(|| {
                let known = Vec::from_iter(roster.realms().into_keys());
                Failure::unavailable(match roster.is_connected() {
                    true => format!("realm {number} has no active node; the realms are {known:?}, see `throng status`"),
                    false => format!("{} does not reach NATS; bring that back", roster.own.name),
                })
            })
        }
        Scope::World if node.role != Role::World => Err(Failure::conflict(format!(
            "that is for a world node; name one of {} with --node",
            names(Some(Role::World))
        ))),
        Scope::Departure if node.role != Role::World => Err(Failure::conflict(format!(
            "that would stop {}; name the node with --node, from {}",
            node.name,
            names(None)
        ))),
        _ => Ok(node.run),
    }
}

/// A deploy's world is on this machine, so it goes ahead. Returns the body that names it there.
async fn ship(
    admin: &Admin,
    (cluster, run): (&Cluster, u64),
    mut patch: Patch,
) -> Result<Vec<u8>, Failure> {
    deploy::check(admin, &patch)?;
    if let Some(world) = patch.world {
        deploy::load(admin, world.clone()).await?;
        patch.world = Some(cluster.ship(run, world).await?);
    }
    Ok(serde_json::json!(patch).to_string().into())
}
