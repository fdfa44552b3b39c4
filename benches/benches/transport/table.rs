//! The results, as a Markdown table.

use crate::harness::Measurement;
use crate::workload::{CLIENTS, INPUT_BYTES, SNAPSHOT_BYTES, SNAPSHOT_HZ, TICK_HZ};

const HEADINGS: [&str; 8] = [
    "Transport       ",
    "Encrypted",
    "Server CPU, µs per player-second",
    "× floor",
    "× renet",
    "Players per core",
    "Delivered in",
    "Delivered out",
];

/// A run that falls below this share of the tick rate gets a note.
const FULL_PACE: f64 = 0.95;

#[derive(Clone, Copy)]
pub struct Row {
    pub name: &'static str,
    pub encrypted: bool,
    pub measurement: Measurement,
}

pub fn print(rows: &[Row], floor: &Measurement, renet: &Measurement) {
    println!(
        "\n{CLIENTS} clients on loopback. Each sends {TICK_HZ} messages of {INPUT_BYTES} B a \
         second, and gets {SNAPSHOT_HZ} of {SNAPSHOT_BYTES} B.\n"
    );
    print_line(HEADINGS.map(String::from));
    print_line(HEADINGS.map(|heading| "-".repeat(heading.chars().count())));
    for Row { name, encrypted, measurement } in rows {
        let cpu_us = measurement.cpu_us_per_player_s;
        print_line([
            format!("{name:<width$}", width = HEADINGS[0].len()),
            if *encrypted { "yes" } else { "no" }.into(),
            format!("{cpu_us:.0}"),
            format!("{:.2}", cpu_us / floor.cpu_us_per_player_s),
            format!("{:.2}", cpu_us / renet.cpu_us_per_player_s),
            format!("{:.0}", 1e6 / cpu_us),
            format!("{:.1}%", 100.0 * measurement.delivered_in),
            format!("{:.1}%", 100.0 * measurement.delivered_out),
        ]);
    }
    println!();
    for Row { name, measurement: Measurement { tick_hz, .. }, .. } in rows {
        if *tick_hz < FULL_PACE * TICK_HZ as f64 {
            println!(
                "{name} and its clients, taking turns, reached only {tick_hz:.0} Hz. Its row is \
                 the cost of {TICK_HZ} ticks."
            );
        }
    }
}

fn print_line(cells: [String; HEADINGS.len()]) {
    for (cell, heading) in cells.iter().zip(HEADINGS) {
        print!("| {cell:>width$} ", width = heading.chars().count());
    }
    println!("|");
}
