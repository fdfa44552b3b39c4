//! One report from several runs of a workload.

use serde_json::Value;

/// One bad run spoils these, so they are not given as medians.
const WORST: [&str; 3] = ["dropped_connections", "shed_ticks", "witness_errors"];

/// These are also given for each run, under their name with `_by_run`.
const LISTED: [&str; 2] = ["floor_ratio", "tick_p99_ms"];

/// Each number is the median of the runs', and of an even count the higher of the middle two.
pub(super) fn of(reports: &[&Value]) -> Value {
    merge(reports, reports.len() / 2)
}

/// Of each number, takes the one that has that rank.
fn merge(values: &[&Value], rank: usize) -> Value {
    match values[0] {
        Value::Object(first) => {
            let mut merged = first.clone();
            for key in first.keys() {
                let values: Vec<_> = values.iter().map(|it| &it[key]).collect();
                let rank = if WORST.contains(&key.as_str()) { values.len() - 1 } else { rank };
                merged[key] = merge(&values, rank);
                if values.len() > 1 && LISTED.contains(&key.as_str()) {
                    merged.insert(format!("{key}_by_run"), values.into_iter().cloned().collect());
                }
            }
            merged.into()
        }
        Value::Array(first) => (0..first.len())
            .map(|index| merge(&Vec::from_iter(values.iter().map(|it| &it[index])), rank))
            .collect(),
        _ => ranked(values)[rank].clone(),
    }
}

fn ranked<'a>(values: &[&'a Value]) -> Vec<&'a Value> {
    let (mut values, number) = (values.to_vec(), |it: &Value| it.as_f64().unwrap_or_default());
    values.sort_by(|one, other| number(one).total_cmp(&number(other)));
    values
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn each_figure_has_its_own_median_and_one_bad_run_shows() {
        let run = |ratio: f64, shed: u64, rate: u64| json!({ "io": "uring", "floor_ratio": ratio, "shed_ticks": shed, "sqlite": { "rate": rate } });
        let runs = [run(1.9, 0, 20), run(1.5, 7, 10), run(1.6, 0, 30)];
        let mut expected = run(1.6, 7, 20);
        expected["floor_ratio_by_run"] = json!([1.9, 1.5, 1.6]);
        assert_eq!(super::of(&runs.each_ref()), expected);
        assert_eq!(super::of(&[&runs[0]]), runs[0]);
    }

    #[test]
    fn lists_are_merged_place_by_place() {
        let run =
            |shed: [u64; 2], ms: [u64; 2]| json!({ "shed_ticks": { "with": shed }, "ms": ms });
        let runs = [run([4, 0], [2, 9]), run([0, 3], [3, 1]), run([0, 0], [1, 5])];
        assert_eq!(super::of(&runs.each_ref()), run([4, 3], [2, 5]));
    }
}
