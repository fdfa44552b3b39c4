//! Chat and friends.

use super::bounds::*;

records! {
    /// The numbers of chat and friends.
    Social {
        /// How far a line carries that is said to those nearby.
        say_range_m: f32 = 30.0 => REACH,
        /// The longest line, in bytes of UTF-8.
        line_bytes: u32 = 255 => between(1.0, MAX_LINE_BYTES as f64),
        /// The lines that a character can say at once, after a pause.
        burst: u32 = 5 => between(1.0, 100.0),
        /// After those it can say one in this time.
        line_interval_s: f32 = 1.0 => LASTING,
        /// The channels that a character can be in.
        channels: u32 = 10 => between(0.0, MAX_CHANNELS as f64),
        /// Its friends, with those whom it has asked.
        friends: u32 = 100 => between(0.0, MAX_CONTACTS as f64),
        /// The characters that it can ignore.
        ignores: u32 = 100 => between(0.0, MAX_CONTACTS as f64),
        /// A report that no operator has closed is erased after this time.
        report_s: f32 = 2_592_000.0 => LASTING,
    }
}
