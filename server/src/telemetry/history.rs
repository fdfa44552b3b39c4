//! The samples that are kept: few in full, more as points, and hours as a trend.

use std::collections::{BTreeMap, VecDeque};

use super::sample::{Place, Point, Sample, ZoneSample};

const SAMPLES: usize = 120;
pub(crate) const POINTS: usize = 900;

/// The trend has a point for every so many seconds, and goes back six hours.
pub(crate) const TREND_STEP_S: usize = 30;
const TREND_POINTS: usize = 6 * 3600 / TREND_STEP_S;

/// Each list is oldest first.
#[derive(Default)]
pub(crate) struct History {
    samples: VecDeque<Sample>,
    points: VecDeque<Point>,
    pub trend: VecDeque<Point>,
    /// As it was at the latest sample, if the server is a node of one.
    pub cluster: Option<crate::cluster::View>,
    /// The samples so far.
    pub count: usize,
    /// Since the start, by map and zone.
    pub totals: BTreeMap<(String, String), ZoneSample>,
}

impl History {
    pub fn push(&mut self, sample: Sample) {
        self.totals.values_mut().for_each(|total| total.players = 0);
        for (place, zone) in &sample.zones {
            let total = self.totals.entry((place.map.clone(), place.zone.clone())).or_default();
            total.players += zone.players;
            total.tally += zone.tally;
        }
        if self.count.is_multiple_of(TREND_STEP_S) {
            keep(&mut self.trend, sample.point, TREND_POINTS);
        }
        keep(&mut self.points, sample.point, POINTS);
        keep(&mut self.samples, sample, SAMPLES);
        self.count += 1;
    }

    pub fn latest(&self) -> Option<&Sample> {
        self.samples.back()
    }

    pub fn last_samples(&self, seconds: usize) -> impl DoubleEndedIterator<Item = &Sample> + Clone {
        self.samples.range(self.samples.len().saturating_sub(seconds)..)
    }

    pub fn last_points(&self, seconds: usize) -> impl Iterator<Item = &Point> + Clone {
        self.points.range(self.points.len().saturating_sub(seconds)..)
    }

    /// The sums of the last seconds, with the players of the latest.
    pub fn zones(&self, seconds: usize) -> BTreeMap<&Place, ZoneSample> {
        let mut sums = BTreeMap::<_, ZoneSample>::new();
        for sample in self.last_samples(seconds) {
            sums.values_mut().for_each(|sum| sum.players = 0);
            sample
                .zones
                .iter()
                .for_each(|(place, it)| sums.entry(place).or_default().follow_with(it));
        }
        sums
    }
}

fn keep<T>(list: &mut VecDeque<T>, item: T, most: usize) {
    if list.len() == most {
        list.pop_front();
    }
    list.push_back(item);
}
