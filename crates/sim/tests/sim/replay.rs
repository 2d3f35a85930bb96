//! A seed is the whole of a run's input.

use jobsheet_sim::{Simulator, Template};
use std::process::{Command, Output};

fn simulate(arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jobsheet-sim"));
    command.args(arguments).output().unwrap()
}

#[test]
fn a_seed_has_the_same_trace_in_another_process() {
    let simulator = Simulator::new(&Template::prepare().unwrap()).unwrap();
    let mut traces = Vec::new();
    for seed in 0..10 {
        let trace = simulator.run(seed, true).trace;
        let printed = simulate(&["--seed", &seed.to_string()]).stdout;
        let expected = format!("{trace}seed {seed} passed\n");
        assert_eq!(String::from_utf8(printed).unwrap(), expected);
        assert!(!traces.contains(&trace), "seed {seed} repeats another");
        traces.push(trace);
    }
}

#[test]
fn neither_threads_nor_tracing_change_the_totals() {
    let simulator = Simulator::new(&Template::prepare().unwrap()).unwrap();
    let mut totals = simulator.run(10, true).totals;
    (11..14).for_each(|seed| totals += simulator.run(seed, true).totals);
    let printed = simulate(&["--seeds", "10..14", "--jobs", "3"]).stdout;
    assert_eq!(String::from_utf8(printed).unwrap(), format!("\n{totals}"));
}

#[test]
fn an_empty_range_is_refused_and_not_passed() {
    let output = simulate(&["--seeds", "5..5"]);
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("the smaller first"));
}
