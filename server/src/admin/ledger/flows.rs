//! `GET /api/v1/ledger/flows`: where gold comes from, and where it goes.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, State};
use serde::{Deserialize, Serialize};
use throng_realm::store::sql::Flow;
use utoipa::{IntoParams, ToSchema};

use super::{Admin, Reply};
use crate::admin::reading;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(in crate::admin) struct Period {
    /// What counts as recent. The default is 60.
    minutes: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub(in crate::admin) struct Flows {
    minutes: u32,
    /// By currency, all that has come in and not gone out.
    #[schema(value_type = BTreeMap<String, u64>)]
    in_circulation: BTreeMap<String, i128>,
    /// Each has its `holder`, `currency`, `total` and `recent`. The highest recent amount is first.
    #[schema(value_type = Vec<Object>)]
    sources: Vec<Flow>,
    #[schema(value_type = Vec<Object>)]
    sinks: Vec<Flow>,
}

/// Each currency by source and by sink
#[utoipa::path(get, path = "/ledger/flows", params(Period), responses((status = 200, body = Flows)))]
pub(in crate::admin) async fn get(
    State(admin): State<Arc<Admin>>,
    Query(period): Query<Period>,
) -> Reply<Flows> {
    let minutes = period.minutes.unwrap_or(60);
    let since_s = crate::node::unix_s().saturating_sub(60 * u64::from(minutes));
    let mut flows = reading::read(&admin, async move |it| it.flows(since_s).await).await?;
    flows.sort_by_key(|it| std::cmp::Reverse((it.recent, it.total)));
    let (sources, sinks): (Vec<_>, Vec<_>) =
        flows.into_iter().partition(|it| it.holder.starts_with("source:"));
    let mut in_circulation = BTreeMap::new();
    for (sign, flow) in sources.iter().map(|it| (1, it)).chain(sinks.iter().map(|it| (-1, it))) {
        *in_circulation.entry(flow.currency.clone()).or_default() += sign * i128::from(flow.total);
    }
    Ok(Json(Flows { minutes, in_circulation, sources, sinks }))
}
