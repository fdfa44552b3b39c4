//! One report from several runs of a workload.

use serde_json::Value;

/// One bad run spoils these, so they are not given as medians.
const WORST: [&str; 2] = ["shed_ticks", "witness_errors"];

/// These are also given for each run, under their name with `_by_run`.
const LISTED: [&str; 2] = ["floor_ratio", "tick_p99_ms"];

/// Each number is the median of the runs', and of an even count the higher of the middle two.
pub(super) fn of(reports: &[&Value]) -> Value {
    let Value::Object(first) = reports[0] else {
        return ranked(reports)[reports.len() / 2].clone();
    };
    let mut merged = first.clone();
    for key in first.keys() {
        let values: Vec<_> = reports.iter().map(|report| &report[key]).collect();
        let is_worst = WORST.contains(&key.as_str());
        merged[key] =
            if is_worst { ranked(&values)[values.len() - 1].clone() } else { of(&values) };
        if values.len() > 1 && LISTED.contains(&key.as_str()) {
            merged.insert(format!("{key}_by_run"), values.into_iter().cloned().collect());
        }
    }
    merged.into()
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
}
