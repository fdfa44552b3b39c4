//! What is read from a few measurements.

/// The least value that `share` of them do not exceed.
pub(super) fn quantile<T: Copy + PartialOrd>(values: &[T], share: f64) -> T {
    let mut values = values.to_vec();
    values.sort_by(|one, other| one.partial_cmp(other).expect("a measurement is a number"));
    values[((values.len() as f64 * share).ceil() as usize).max(1) - 1]
}
