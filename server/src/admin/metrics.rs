//! `GET /metrics`, in the OpenMetrics text format that Prometheus reads.

use std::fmt;
use std::sync::Arc;

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, text};
use prometheus_client::metrics::MetricType::{self, Counter, Gauge};
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;
use throng_core::module::{self, Manifest, Report};

use super::Admin;

type Figure = fn(&Manifest, &Report) -> f64;

/// Each has a series for every module.
const OF_MODULES: [(&str, MetricType, &str, Figure); 9] = [
    ("enabled", Gauge, "1 while it is on", |_, it| (it.state == module::State::On).into()),
    ("failed", Gauge, "1 while it is off for a fault", |_, it| {
        (it.state == module::State::Failed).into()
    }),
    ("shedding_shards", Gauge, "Shards that have given it up for overload", |_, it| {
        it.shedding_shards as f64
    }),
    ("budget_seconds", Gauge, "Its time in one tick of one shard", |it, _| {
        f64::from(it.budget_us) / 1e6
    }),
    ("tick_cost_seconds", Gauge, "Its recent time in a tick, on the busiest shard", |_, it| {
        it.tick_cost_ns as f64 / 1e9
    }),
    ("cost_seconds", Counter, "All the time that it has taken", |_, it| it.cost_ns as f64 / 1e9),
    ("calls", Counter, "Times that it has run", |_, it| it.calls as f64),
    ("errors", Counter, "Errors that it has logged", |_, it| it.errors as f64),
    ("throttled_ticks", Counter, "Ticks in which it was throttled", |_, it| {
        it.throttled_ticks as f64
    }),
];

#[derive(Debug)]
struct Modules(Vec<(Manifest, Report)>);

pub(super) async fn get(State(admin): State<Arc<Admin>>) -> impl IntoResponse {
    let (mut registry, mut body) = (Registry::with_prefix("throng"), String::new());
    let modules = admin.game.modules().iter().map(|it| (it.manifest, it.report()));
    registry.register_collector(Box::new(Modules(modules.collect())));
    text::encode(&mut body, &registry).expect("a string takes any text");
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], body)
}

impl Collector for Modules {
    fn encode(&self, mut encoder: DescriptorEncoder<'_>) -> fmt::Result {
        for (name, kind, help, figure) in OF_MODULES {
            let name = format!("module_{name}");
            let mut family = encoder.encode_descriptor(&name, help, None, kind)?;
            for (manifest, report) in &self.0 {
                let labels = [("module", manifest.name)];
                sample(kind, figure(manifest, report)).encode(family.encode_family(&labels)?)?;
            }
        }
        for (manifest, report) in &self.0 {
            for &(metric, value) in &report.metrics {
                let (name, kind) = (
                    format!("{}_{}", manifest.name, metric.name),
                    if metric.is_gauge { Gauge } else { Counter },
                );
                sample(kind, value as f64).encode(encoder.encode_descriptor(
                    &name,
                    metric.help,
                    None,
                    kind,
                )?)?;
            }
        }
        Ok(())
    }
}

fn sample(kind: MetricType, value: f64) -> Box<dyn EncodeMetric> {
    if let Gauge = kind {
        Box::new(ConstGauge::new(value))
    } else {
        Box::new(ConstCounter::new(value))
    }
}
