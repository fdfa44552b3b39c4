//! Tells the steward how busy the shard is, and where on its maps that cost arises.

use throng_core::Kind;

use super::Shard;
use crate::lanes::STEWARD;
use crate::layout::blurred;
use crate::steward::RegionReport;
use crate::zone::Zone;

/// Only a shard's whole cost is measured. In dividing it, a player counts as this many other
/// entities, for its datagrams.
const PLAYER_WEIGHT: usize = 40;

const SAMPLES_PER_REGION: usize = 256;

impl Shard {
    /// `busy` is there at the end of each window of measuring.
    pub(super) fn govern(&mut self, busy: Option<f32>) {
        if let Some(busy) = busy {
            self.report(busy * self.governor.shed.hidden_cost());
        }
        if let Some(steward) = &mut self.steward {
            steward.decide(self.tick, &mut self.zones, &mut self.peers);
        }
        self.report_copies();
    }

    fn report(&mut self, busy: f32) {
        let regions = if self.peers.count() == 1 { 0 } else { self.zones.regions().len() };
        let Some(batch) = self.peers[STEWARD].lossy.outlet.batch() else { return };
        let report = &mut batch.report;
        (report.busy, report.shed) = (Some(busy), self.governor.shed);
        let total: usize = self.zones.awake().iter().map(|&id| weight(&self.zones[id])).sum();
        for index in 0..regions {
            let id = self.zones.regions()[index];
            let (zone, before) = (&self.zones[id], report.samples.len());
            sample(zone, &mut report.samples);
            let (map, busy) =
                (zone.world.instance.map, busy * weight(zone) as f32 / total.max(1) as f32);
            let settled = self.zones.frontier_mut(map).take_settled();
            report.regions.push(RegionReport {
                map,
                settled,
                busy,
                samples: report.samples.len() - before,
            });
        }
    }
}

fn weight(zone: &Zone) -> usize {
    zone.world.entities.awake().len() + (PLAYER_WEIGHT - 1) * zone.players
}

/// Adds the anchors of entities at even steps of weight.
fn sample(zone: &Zone, samples: &mut Vec<[i32; 2]>) {
    let (entities, total) = (&zone.world.entities, weight(zone));
    let ([xs, ys], end) = (entities.motion().positions(), samples.len() + SAMPLES_PER_REGION);
    samples.reserve(SAMPLES_PER_REGION);
    let mut owed = total / 2;
    for (row, &kind) in
        entities.column(zone.world.game.kind).iter().enumerate().skip(entities.awake().start)
    {
        owed += SAMPLES_PER_REGION * if kind == Kind::PLAYER { PLAYER_WEIGHT } else { 1 };
        while owed >= total && samples.len() < end {
            owed -= total;
            samples.push(blurred(entities.ids()[row], [xs[row], ys[row]]));
        }
    }
}
