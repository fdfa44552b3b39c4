//! Turns events into JSON lines, and holds each place in the code to a rate. No shard ever logs.

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use serde_json::{Map, Value, json};
use tracing::callsite::Identifier;
use tracing::field::{Field, Visit};
use tracing::{Event, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};
use tracing_subscriber::layer::{Context, Layer};

use super::files::Files;
use crate::node::unix_s;

/// What one place in the code may log: so many lines at once, and then so many a second.
const BURST: f64 = 200.0;
const LINES_PER_S: f64 = 20.0;

/// The newest lines, which the API serves.
const KEPT_LINES: usize = 2000;

/// The lines that were beyond a rate, or that the files had no time for.
pub(crate) static SUPPRESSED: AtomicU64 = AtomicU64::new(0);

static OUTPUT: Mutex<Output> =
    Mutex::new(Output { recent: VecDeque::new(), count: 0, files: None });

struct Output {
    recent: VecDeque<Value>,
    count: u64,
    files: Option<Files>,
}

fn output() -> std::sync::MutexGuard<'static, Output> {
    OUTPUT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes the lines so far, and all that follow, into a data folder.
pub(crate) fn keep_in(data: &Path) -> std::io::Result<()> {
    let (files, mut output) = (Files::start(data)?, output());
    output.recent.iter().for_each(|line| files.write(line));
    output.files = Some(files);
    Ok(())
}

/// Waits until the files have every line.
pub(crate) fn flush() {
    let files = output().files.take();
    files.into_iter().for_each(Files::finish);
}

/// The lines that are kept after the first `after` of this run, and the count up to the last of them.
pub(crate) fn lines_after(after: u64) -> (Vec<Value>, u64) {
    let Output { recent, count, .. } = &*output();
    // A reader that is ahead has read an earlier run.
    let wanted = count.checked_sub(after).unwrap_or(*count) as usize;
    (recent.iter().skip(recent.len().saturating_sub(wanted)).cloned().collect(), *count)
}

struct Allowance {
    lines: f64,
    at: Instant,
    suppressed: u64,
}

pub(super) struct Recorder {
    is_on_stderr: bool,
    allowances: Mutex<HashMap<Identifier, Allowance>>,
}

impl Recorder {
    pub fn new(is_on_stderr: bool) -> Self {
        Self { is_on_stderr, allowances: Mutex::default() }
    }

    fn with_allowance<T>(&self, event: &Event<'_>, work: impl FnOnce(&mut Allowance) -> T) -> T {
        let mut all = self.allowances.lock().unwrap_or_else(PoisonError::into_inner);
        let fresh = || Allowance { lines: BURST, at: Instant::now(), suppressed: 0 };
        work(all.entry(event.metadata().callsite()).or_insert_with(fresh))
    }
}

impl<S: Subscriber> Layer<S> for Recorder {
    fn event_enabled(&self, event: &Event<'_>, _: Context<'_, S>) -> bool {
        self.with_allowance(event, |it| {
            let waited = std::mem::replace(&mut it.at, Instant::now()).elapsed();
            it.lines = BURST.min(it.lines + LINES_PER_S * waited.as_secs_f64());
            let may = it.lines >= 1.0;
            it.lines -= f64::from(may);
            it.suppressed += u64::from(!may);
            SUPPRESSED.fetch_add((!may).into(), Relaxed);
            may
        })
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let (mut time, level) = (String::new(), event.metadata().level().as_str().to_lowercase());
        let _ = SystemTime.format_time(&mut Writer::new(&mut time));
        let head = [("time", json!(time)), ("at_s", json!(unix_s())), ("level", json!(level))];
        let mut fields = Fields(head.map(|(key, value)| (key.into(), value)).into_iter().collect());
        event.record(&mut fields);
        if let suppressed @ 1.. =
            self.with_allowance(event, |it| std::mem::take(&mut it.suppressed))
        {
            fields.0.insert("suppressed".into(), suppressed.into());
        }

        let line = Value::Object(fields.0);
        if self.is_on_stderr {
            let _ = writeln!(std::io::stderr(), "{}", crate::report::harmless(&line.to_string()));
        }
        let Output { recent, count, files } = &mut *output();
        files.iter().for_each(|files| files.write(&line));
        recent.drain(..(recent.len() + 1).saturating_sub(KEPT_LINES));
        recent.push_back(line);
        *count += 1;
    }
}

struct Fields(Map<String, Value>);

macro_rules! record_as_they_are {
    ($($method:ident $type:ty),*) => {$(
        fn $method(&mut self, field: &Field, value: $type) {
            self.0.insert(field.name().into(), value.into());
        }
    )*};
}

impl Visit for Fields {
    record_as_they_are!(record_bool bool, record_f64 f64, record_i64 i64, record_u64 u64, record_str &str);

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.record_str(field, &format!("{value:?}"));
    }
}

#[cfg(test)]
mod tests {
    use tracing_subscriber::prelude::*;

    use super::*;

    #[test]
    fn a_flood_from_one_place_is_cut_and_counted_and_silences_no_other() {
        tracing::subscriber::with_default(
            tracing_subscriber::registry().with(Recorder::new(false)),
            || {
                (0..100_000).for_each(|number| tracing::info!(number, "flood"));
                tracing::warn!(name = "\"\u{1b}[31m", "other");
            },
        );
        let (lines, count) = lines_after(0);
        assert!(lines.len() >= BURST as usize && count + SUPPRESSED.load(Relaxed) == 100_001);
        assert!(SUPPRESSED.load(Relaxed) > 90_000);
        assert_eq!(lines_after(count - 1).0[0]["name"], "\"\u{1b}[31m");
    }
}
