//! OpenTelemetry spans for logins, across nodes too, and for the ledger, if `otlp_endpoint` is set.

use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use axum::extract::{MatchedPath, Request};
use axum::middleware::Next;
use axum::response::Response;
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::{Span, SpanKind, Status, TraceContextExt, Tracer, TracerProvider};
use opentelemetry::{Context, KeyValue};
use opentelemetry_http::{Bytes, HeaderExtractor, HeaderInjector, HttpClient, HttpError};
use opentelemetry_otlp::{SpanExporter, WithExportConfig, WithHttpConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::{Sampler, SdkTracer, SdkTracerProvider};
use throng_realm::store::{Job, Value};
use ureq::http;

use crate::cluster::http::Principal;
use crate::config::Config;

const PATIENCE: Duration = Duration::from_secs(3);

static TRACING: OnceLock<(SdkTracerProvider, SdkTracer)> = OnceLock::new();

fn tracer() -> Option<&'static SdkTracer> {
    TRACING.get().map(|it| &it.1)
}

/// `node` is the server's name in a cluster.
///
/// Spans leave in batches, from a thread of their own. Those that the collector has no time for are dropped.
pub(crate) fn start(config: &Config, node: Option<String>) -> Result<()> {
    let Some(endpoint) = &config.otlp_endpoint else { return Ok(()) };
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds anywhere")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(provider.into());
    let agent =
        ureq::Agent::config_builder().tls_config(tls.build()).timeout_global(Some(PATIENCE));
    let exporter = SpanExporter::builder()
        .with_http()
        .with_http_client(Courier(agent.proxy(None).http_status_as_error(false).build().into()))
        .with_endpoint(format!("{}/v1/traces", endpoint.trim_end_matches('/')))
        .build()
        .map_err(|error| config.blame("otlp_endpoint", error))?;
    let role = config.role.map(|it| KeyValue::new("throng.role", it.to_string()));
    let place = node.map(|it| KeyValue::new("service.instance.id", it)).into_iter().chain(role);
    let provider = SdkTracerProvider::builder()
        .with_resource(
            Resource::builder().with_service_name("throng").with_attributes(place).build(),
        )
        .with_sampler(Sampler::ParentBased(Sampler::TraceIdRatioBased(config.trace_share).into()))
        .with_batch_exporter(exporter)
        .build();
    TRACING.get_or_init(|| (provider.clone(), provider.tracer("throng")));
    Ok(())
}

/// Sends the spans that wait.
pub(crate) fn finish() {
    if let Some((provider, _)) = TRACING.get() {
        let _ = provider.shutdown_with_timeout(PATIENCE);
    }
}

/// A span names the route and the status, and nothing that a player has sent.
pub(crate) async fn trace_request(mut request: Request, next: Next) -> Response {
    let Some((tracer, route)) = tracer().zip(request.extensions().get::<MatchedPath>()) else {
        return next.run(request).await;
    };
    let (method, route) = (request.method().to_string(), route.as_str().to_owned());
    // Only another node may say which trace a request is part of.
    let propagator = TraceContextPropagator::new();
    let parent = request
        .extensions()
        .get::<Principal>()
        .map(|_| propagator.extract(&HeaderExtractor(request.headers())));
    let span = tracer.span_builder(format!("{method} {route}")).with_kind(SpanKind::Server);
    let context =
        Context::new().with_span(span.start_with_context(tracer, &parent.unwrap_or_default()));
    propagator.inject_context(&context, &mut HeaderInjector(request.headers_mut()));
    let span = context.span();
    let response = next.run(request).await;
    span.set_attributes([
        KeyValue::new("http.request.method", method),
        KeyValue::new("http.route", route),
        KeyValue::new("http.response.status_code", i64::from(response.status().as_u16())),
    ]);
    if response.status().is_server_error() {
        span.set_status(Status::error(""));
    }
    response
}

/// The attributes of each transaction that a job commits.
pub(crate) fn transactions_in(job: &Job) -> Vec<Vec<KeyValue>> {
    let (Job::Commit(writes), Some(_)) = (job, tracer()) else { return Vec::new() };
    let writes = writes.iter().filter(|it| it.table.name == "transactions");
    let rows = writes.flat_map(|it| it.inserts.iter().map(|row| it.table.columns.iter().zip(row)));
    let attribute = |(column, cell): (&throng_realm::store::Column, &Value)| {
        let key = format!("throng.transaction.{}", column.name);
        match (column.name, cell) {
            ("number" | "moves", Value::Integer(number)) => Some(KeyValue::new(key, *number)),
            (_, Value::Text(text)) => Some(KeyValue::new(key, text.clone())),
            _ => None,
        }
    };
    rows.map(|row| row.filter_map(attribute).collect()).collect()
}

/// For a round that has just been committed, and has taken so long in all and to commit.
pub(crate) fn trace_round(transactions: Vec<Vec<KeyValue>>, [whole, commit]: [Duration; 2]) {
    let Some(tracer) = tracer() else { return };
    let now = SystemTime::now();
    for attributes in transactions {
        let span = tracer.span_builder("ledger transaction").with_start_time(now - whole);
        let parent = Context::new().with_span(span.with_attributes(attributes).start(tracer));
        for (name, start, end) in
            [("read and decide", now - whole, now - commit), ("commit", now - commit, now)]
        {
            tracer
                .span_builder(name)
                .with_start_time(start)
                .start_with_context(tracer, &parent)
                .end_with_timestamp(end);
        }
        parent.span().end_with_timestamp(now);
    }
}

#[derive(Debug)]
struct Courier(ureq::Agent);

#[async_trait::async_trait]
impl HttpClient for Courier {
    async fn send_bytes(
        &self,
        request: http::Request<Bytes>,
    ) -> Result<http::Response<Bytes>, HttpError> {
        let answer = self.0.run(request.map(|body| body.to_vec()));
        let (head, mut body) =
            answer.inspect_err(|error| tracing::warn!("traces are lost: {error}"))?.into_parts();
        Ok(http::Response::from_parts(head, body.read_to_vec()?.into()))
    }
}
