//! Measures the release binary beside a baseline. `cargo bench -- NAME...` runs only those named.

mod accuracy;
mod build;
#[cfg(feature = "cluster")]
mod cluster;
mod commands_side_by_side;
mod fault_soak;
mod figures;
mod grade;
mod output;
mod overhead;
mod peers;
mod release;
mod side_by_side;
mod soak;
mod stress;
mod stress_runtimes;
mod timing;
#[cfg(feature = "cluster")]
#[path = "../../tests/cli/waiting.rs"]
mod waiting;
mod workspace;

type Benchmark = fn(&workspace::Workspace);

const BENCHMARKS: &[(&str, Benchmark)] = &[
    ("peers", peers::run),
    ("cold-class", peers::cold_class),
    ("overhead", overhead::run),
    ("side-by-side", side_by_side::run),
    ("commands-side-by-side", commands_side_by_side::run),
    ("cores", overhead::cores),
    ("many-cases", overhead::many_cases),
    ("accuracy", accuracy::run),
    ("grade", grade::run),
    ("grade-large", grade::run_large),
    #[cfg(feature = "cluster")]
    ("cluster", cluster::run),
    ("output", output::run),
    ("build", build::run),
    ("run", build::run_cached),
    ("stress", stress::speed),
    ("stress-side-by-side", stress::side_by_side),
    ("stress-python", stress_runtimes::python),
    ("stress-java", stress_runtimes::java),
    ("stress-memory", stress::memory),
    ("slow-inputs", timing::slow_inputs),
    ("predictions", timing::predictions),
    ("soak", soak::run),
    ("fault-soak", fault_soak::run),
];

fn main() {
    let names: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    if let Some(unknown) = names
        .iter()
        .find(|name| BENCHMARKS.iter().all(|(known, _)| known != name))
    {
        let known: Vec<&str> = BENCHMARKS.iter().map(|(name, _)| *name).collect();
        eprintln!(
            "there is no benchmark `{unknown}`; choose from {}",
            known.join(", ")
        );
        std::process::exit(2);
    }
    for (name, run) in BENCHMARKS {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            println!("{name}");
            run(&workspace::Workspace::new());
        }
    }
}
