//! `throng top`.

mod panels;

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Result, ensure};
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyModifiers};
use ratatui::{DefaultTerminal, Terminal};
use serde::Serialize;

use crate::admin::health::{Overview, Shards, Status};
use crate::admin_client::{AdminClient, Target};
use crate::report::print;

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Print one screen as plain text, and end
    #[arg(long)]
    once: bool,
    #[command(flatten)]
    target: Target,
}

/// All that one screen shows.
#[derive(Serialize)]
struct Scene {
    status: Status,
    telemetry: Overview,
    #[serde(flatten)]
    shards: Shards,
    /// Why it is out of date, if it is.
    #[serde(skip)]
    problem: Option<String>,
}

impl Scene {
    fn fetch(admin: &AdminClient) -> Result<Self> {
        let (status, telemetry, shards) =
            (admin.fetch("status")?, admin.fetch("telemetry")?, admin.fetch("shards")?);
        Ok(Self { status, telemetry, shards, problem: None })
    }
}

pub(crate) fn run(Flags { once, target }: &Flags) -> Result<()> {
    let admin = target.connect()?;
    let scene = Scene::fetch(&admin)?;
    if target.is_json() {
        return target.format.print(&serde_json::json!(scene));
    } else if *once {
        let Ok(mut screen) = Terminal::new(TestBackend::new(150, 48));
        let Ok(frame) = screen.draw(|frame| panels::draw(frame, &scene));
        let mut rows = frame.buffer.content.chunks(frame.area.width.into());
        return rows.try_for_each(|row| {
            print(String::from_iter(row.iter().map(|it| it.symbol())).trim_end())
        });
    }
    ensure!(std::io::stdout().is_terminal(), "this is no terminal; add --once or --json");
    let watched = ratatui::try_init()
        .map_err(Into::into)
        .and_then(|mut terminal| watch(&mut terminal, admin, scene));
    ratatui::restore();
    watched
}

/// Keys work also while the server does not answer.
fn watch(terminal: &mut DefaultTerminal, admin: AdminClient, mut scene: Scene) -> Result<()> {
    let (sender, scenes) = mpsc::channel();
    std::thread::spawn(move || {
        while sender.send(Scene::fetch(&admin)).is_ok() {
            std::thread::sleep(Duration::from_secs(1));
        }
    });
    let must_end = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(&must_end))?;
    while !must_end.load(Ordering::Relaxed) {
        match scenes.try_iter().last() {
            Some(Ok(new)) => scene = new,
            Some(Err(error)) => scene.problem = Some(error.to_string()),
            None => {}
        }
        terminal.draw(|frame| panels::draw(frame, &scene))?;
        if event::poll(Duration::from_millis(250))?
            && let Event::Key(key) = event::read()?
            && (matches!(key.code, KeyCode::Char('q') | KeyCode::Esc)
                || (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL))
        {
            break;
        }
    }
    Ok(())
}
