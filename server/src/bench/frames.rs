//! Runs a few whole clients, beside the bots.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

pub(super) const FRAME: Duration = Duration::from_micros(16_667);
const PATIENCE: Duration = Duration::from_secs(600);

pub(super) trait Frames {
    /// Updates each client, and takes its events.
    fn frame(&mut self) -> Result<()>;

    /// Before each frame, `act` is given the time so far.
    fn run_for(
        &mut self,
        duration: Duration,
        mut act: impl FnMut(&mut Self, Duration) -> Result<()>,
    ) -> Result<()> {
        let start = Instant::now();
        while start.elapsed() < duration {
            act(self, start.elapsed())?;
            self.frame()?;
            sleep(FRAME);
        }
        Ok(())
    }

    /// Looks every `interval`, and at most once a frame.
    fn run_until(
        &mut self,
        interval: Duration,
        mut is_done: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<()> {
        let start = Instant::now();
        while !is_done(self)? {
            ensure!(start.elapsed() < PATIENCE, "the players got nowhere; see the server's log");
            self.run_for(interval, |_, _| Ok(()))?;
        }
        Ok(())
    }
}

/// One that stands still and heeds nothing.
impl Frames for throng_client::Client {
    fn frame(&mut self) -> Result<()> {
        self.update(throng_client::Input::default());
        while self.next_event().is_some() {}
        Ok(())
    }
}
