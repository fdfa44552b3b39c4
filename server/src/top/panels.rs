//! Draws the screen of `throng top`.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::symbols::Marker;
use ratatui::text::Line;
use ratatui::widgets::{
    Axis, Block, BorderType, Chart, Dataset, GraphType, Paragraph, Row, Table, Wrap,
};

use super::Scene;
use crate::cluster::View;
use crate::cluster::member::Member;
use crate::diagnosis::Level;
use crate::report::one_line;
use crate::telemetry::sample::Point;
use crate::telemetry::timeline::Kind;

const SECONDS: f64 = 120.0;

/// The least that a column without a width should get.
const NAME_WIDTH: u16 = 18;

type Series = (&'static str, Color, fn(&Point) -> f64);

pub(super) fn draw(frame: &mut Frame<'_>, scene: &Scene) {
    let alerts_height = 2 + 2 * scene.status.alerts.len().min(3) as u16;
    let rows = [
        Length(1),
        Length(if scene.status.alerts.is_empty() { 0 } else { alerts_height }),
        Length(scene.status.cluster.as_ref().map_or(0, |it| 3 + it.nodes.len().min(10) as u16)),
        Fill(3),
        Fill(if frame.area().height < 40 { 7 } else { 4 }),
        Fill(3),
    ];
    let [head, alerts, nodes, graphs, middle, bottom] = Layout::vertical(rows).areas(frame.area());
    frame.render_widget(headline(scene), head);
    let raised = scene.status.checks.iter().filter(|it| it.level > Level::Healthy);
    let raised = raised.map(|it| {
        Line::from(one_line(&format!("{}: {}", it.name, it.evidence))).fg(colour(it.level))
    });
    frame.render_widget(
        Paragraph::new(Vec::from_iter(raised)).wrap(Wrap { trim: true }).block(boxed("Alerts")),
        alerts,
    );

    if let Some(view) = &scene.status.cluster {
        frame.render_widget(self::nodes(view, nodes), nodes);
    }
    let [ticks, events, errors] = Layout::horizontal([Fill(1); 3]).areas(graphs);
    let (points, title) =
        (&scene.telemetry.points, format!("Tick, ms of {}", scene.telemetry.budget_ms));
    graph(
        frame,
        ticks,
        &title,
        points,
        &[("longest", Color::Yellow, |it| it.tick_max_ms), ("mean", Color::Cyan, |it| it.tick_ms)],
    );
    let played: [Series; 3] = [
        ("hits", Color::Cyan, |it| it.hits as f64),
        ("casts", Color::Green, |it| it.casts as f64),
        ("ledger", Color::Magenta, |it| it.transactions as f64),
    ];
    graph(frame, events, "Events a second", points, &played);
    let failed: [Series; 2] = [
        ("failed casts", Color::Yellow, |it| it.failed_casts as f64),
        ("errors", Color::Red, |it| it.errors as f64),
    ];
    graph(frame, errors, "Errors a second", points, &failed);

    let [left, checks] = Layout::horizontal([Fill(3), Fill(2)]).areas(middle);
    let [zones, shards] =
        Layout::vertical([Fill(1), Length(3 + scene.shards.shards.len().min(4) as u16)])
            .areas(left);
    let [threats, timeline] = Layout::horizontal([Fill(2), Fill(3)]).areas(bottom);
    frame.render_widget(self::zones(scene, zones), zones);
    frame.render_widget(self::shards(scene, shards), shards);
    frame.render_widget(self::checks(scene, checks), checks);
    frame.render_widget(self::threats(scene, threats), threats);
    frame.render_widget(self::timeline(scene, timeline), timeline);
}

fn colour(level: Level) -> Color {
    [Color::Green, Color::Yellow, Color::Red][level as usize]
}

fn boxed(title: &str) -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(Color::DarkGray)
        .title(format!(" {title} ").reset().bold())
}

fn headline(Scene { status, telemetry, problem, .. }: &Scene) -> Line<'static> {
    let Point { rss_bytes, rtt_ms, ledger_ms, .. } =
        telemetry.points.last().copied().unwrap_or_default();
    let (badge, level, text) = match problem {
        Some(problem) => ("unknown".into(), Level::Critical, problem.clone()),
        None if status.is_blind() => ("unknown".into(), Level::Degraded, "telemetry is off".into()),
        None => (
            status.health.to_string(),
            status.health,
            format!(
                "{}, {}  {} players  {} MiB  round trip {rtt_ms} ms  ledger {ledger_ms} ms  up {} min",
                status.realm,
                status.entry,
                status.players,
                rss_bytes >> 20,
                status.uptime_s / 60
            ),
        ),
    };
    Line::from(vec![
        format!(" {} ", badge.to_uppercase()).black().bg(colour(level)),
        "  q quits".dark_gray(),
        one_line(&format!("  {text}")).into(),
    ])
}

fn graph(frame: &mut Frame<'_>, area: Rect, title: &str, points: &[Point], series: &[Series]) {
    let now_s = points.last().map_or(0, |it| it.at_s) as f64;
    let lines = Vec::from_iter(series.iter().map(|(.., figure)| {
        Vec::from_iter(points.iter().map(|it| (it.at_s as f64 - now_s, figure(it))))
    }));
    let top = lines.iter().flatten().map(|it| it.1).fold(1.0, f64::max).ceil();
    let sets = series.iter().zip(&lines).map(|(&(_, colour, _), line)| {
        Dataset::default().marker(Marker::Braille).graph_type(GraphType::Line).fg(colour).data(line)
    });
    let legend = series.iter().zip(&lines).map(|(&(name, colour, _), line)| {
        format!(" {name} {} ", line.last().map_or(0.0, |it| crate::report::rounded(it.1, 2)))
            .fg(colour)
    });
    let chart = Chart::new(sets.collect())
        .block(boxed(title).title_bottom(Line::from_iter(legend)))
        .x_axis(Axis::default().bounds([-SECONDS, 0.0]));
    frame.render_widget(
        chart.y_axis(
            Axis::default().bounds([0.0, top]).labels(["0".into(), top.to_string()]).dark_gray(),
        ),
        area,
    );
}

/// A column without a width takes what is left. Columns that do not fit are left out, from the right.
fn table<const N: usize>(
    area: Rect,
    title: &str,
    columns: [(&'static str, u16); N],
    rows: impl Iterator<Item = ([String; N], Style)>,
) -> Table<'static> {
    let mut used = 1;
    let fitting = columns.iter().enumerate().take_while(|&(place, &(_, width))| {
        used += 1 + if width == 0 { NAME_WIDTH } else { width };
        place < 2 || used <= area.width
    });
    let widths = fitting.map(|(_, &(_, width))| if width == 0 { Fill(1) } else { Length(width) });
    let widths: Vec<Constraint> = widths.collect();
    let rows = rows.map(|(cells, style)| Row::new(cells.map(|it| one_line(&it))).style(style));
    Table::new(rows, widths)
        .header(Row::new(columns.map(|it| it.0)).dark_gray())
        .block(boxed(title))
}

fn nodes(view: &View, area: Rect) -> Table<'static> {
    let level = |it: &Member| if it.is_ready() { it.health } else { Level::Critical };
    let mut nodes = Vec::from_iter(&view.nodes);
    nodes.sort_by_key(|it| std::cmp::Reverse(level(it)));
    let rows = nodes.into_iter().map(|it| {
        let cells = [
            it.name.clone(),
            it.role.to_string(),
            it.state(),
            it.players.to_string(),
            format!("{:.2}", it.tick_ms),
            it.duty(),
        ];
        (cells, Style::new().fg(colour(level(it))))
    });
    let columns =
        [("node", 24), ("role", 6), ("state", 11), ("players", 8), ("tick ms", 8), ("duty", 0)];
    let title = format!(
        "{} players in the cluster; the rest is of {}, or of --node",
        view.players(),
        one_line(&view.node)
    );
    table(area, &title, columns, rows)
}

fn zones(scene: &Scene, area: Rect) -> Table<'static> {
    let rows = scene.telemetry.zones.iter().map(|it| {
        let name = format!("{}{}", it.name, if it.canary { " (canary)" } else { "" });
        let success = it.cast_success.map_or("-".into(), |it| format!("{:.0}%", 100.0 * it));
        let [players, casts, blocked, damage, errors] =
            [it.players, it.casts, it.blocked_casts, it.damage, it.errors].map(|it| it.to_string());
        (
            [name, players, casts, success, blocked, damage, errors],
            if it.canary { Style::new().magenta() } else { Style::new() },
        )
    });
    let columns = [
        ("zone", 0),
        ("players", 7),
        ("casts", 6),
        ("success", 7),
        ("blocked", 7),
        ("damage", 9),
        ("errors", 6),
    ];
    table(area, "Zones, last 30 s", columns, rows)
}

fn shards(scene: &Scene, area: Rect) -> Table<'static> {
    let mut shards = Vec::from_iter(&scene.shards.shards);
    shards.sort_by(|one, other| other.tick_ms.total_cmp(&one.tick_ms));
    let rows = shards.into_iter().map(|it| {
        let most = it
            .systems_ms
            .iter()
            .max_by(|a, b| a.1.total_cmp(b.1))
            .map(|(name, ms)| format!("{name} {ms:.2}"));
        let [shard, players, entities, shedding] =
            [it.shard as u64, it.players, it.entities, it.shedding].map(|it| it.to_string());
        let [mean, longest] = [it.tick_ms, it.tick_max_ms].map(|it| format!("{it:.2}"));
        (
            [shard, players, entities, mean, longest, shedding, most.unwrap_or_default()],
            if it.shedding > 0 { Style::new().yellow() } else { Style::new() },
        )
    });
    let columns = [
        ("shard", 6),
        ("players", 8),
        ("entities", 9),
        ("tick ms", 8),
        ("longest", 8),
        ("shed", 5),
        ("most in", 0),
    ];
    table(area, "Shards, slowest first", columns, rows)
}

fn checks(scene: &Scene, area: Rect) -> Table<'static> {
    let mut checks = Vec::from_iter(&scene.status.checks);
    checks.sort_by(|one, other| {
        (other.value / other.threshold).total_cmp(&(one.value / one.threshold))
    });
    let rows = checks.into_iter().map(|it| {
        let filled = (10.0 * it.value / it.threshold).min(10.0) as usize;
        let bar = "■".repeat(filled) + &"·".repeat(10 - filled);
        (
            [it.name.clone(), bar, it.value.to_string(), it.threshold.to_string()],
            Style::new().fg(colour(it.level)),
        )
    });
    table(
        area,
        "Checks, nearest to an alert first",
        [("check", 0), ("", 10), ("value", 7), ("threshold", 9)],
        rows,
    )
}

fn threats(scene: &Scene, area: Rect) -> Table<'static> {
    let rows = scene.telemetry.threats.iter().map(|it| {
        let enemies = it.enemies.iter().map(|it| match it.character {
            Some(character) => format!("id:{character} {}", it.threat),
            None => format!("#{} {}", it.entity, it.threat),
        });
        (
            [format!("{} #{}", it.kind, it.creature), Vec::from_iter(enemies).join(", ")],
            Style::new(),
        )
    });
    table(area, "Threat", [("creature", 20), ("enemies, highest first", 0)], rows)
}

fn timeline(scene: &Scene, area: Rect) -> Table<'static> {
    let rows = scene.telemetry.timeline.iter().map(|it| {
        let colour = match it.kind {
            Kind::Server => Color::Reset,
            Kind::Fault => Color::Red,
            Kind::Deploy => Color::Magenta,
            Kind::Alert => Color::Yellow,
            Kind::Recovery => Color::Green,
        };
        let time =
            format!("{:02}:{:02}:{:02}", it.at_s / 3600 % 24, it.at_s / 60 % 60, it.at_s % 60);
        ([time, it.text.clone()], Style::new().fg(colour))
    });
    table(area, "Timeline", [("UTC", 8), ("", 0)], rows)
}
