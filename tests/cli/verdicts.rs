//! Each verdict, and the figures that come with it.

use crate::processes::{Running, unique_name};
use crate::sandboxed::{
    assert_mentions, cases_of, cpu_ms, in_best_tier, in_every_tier, memory_mib,
};
use crate::support::{Run, skip};
use crate::waiting::send;
use rustix::process::Signal;

#[test]
fn each_way_to_end_has_its_verdict() {
    for workspace in in_every_tier() {
        let requests = [
            "finish",
            "say no",
            "spin 30000",
            "print 1000",
            "finish-and-exit 3",
            "exit 3",
            "abort",
            "raise 11",
        ];
        workspace.set_cases("act", &requests.map(|request| (request, "done")));
        let cases =
            workspace.assert_verdicts("AC WA TLE OLE RE RE RE RE", "act -t 200ms --output-limit 1");
        let words = [
            "",
            "got `no`",
            "time limit",
            "output limit",
            "code 3",
            "code 3",
            "SIGABRT",
            "SIGSEGV",
        ];
        cases
            .iter()
            .zip(words)
            .for_each(|(case, words)| assert_mentions(case, words));
        assert!(cpu_ms(&cases[2]) >= 200.0);
    }
}

#[test]
fn a_source_is_built_or_rejected() {
    needs!("gcc");
    for workspace in in_every_tier() {
        workspace.write("test/1.in", "").write("test/1.out", "");
        workspace
            .write("bad.c", "int main() { return missing; }")
            .write("empty.c", "int main() {}");
        let document = Run::of(&mut workspace.test("bad.c")).exits(1).json();
        assert_eq!(document["verdict"], "CE");
        assert_mentions(&document, "bad.c:1");
        let memory = memory_mib(&workspace.assert_verdicts("AC", "empty.c")[0]);
        // The figure starts from init's size, to which unoptimised code adds 2 MiB.
        let most = if cfg!(debug_assertions) { 5.0 } else { 3.0 };
        assert!(memory < most, "an empty program shows {memory} MiB");
    }
}

#[test]
fn a_memory_overrun_is_told_from_a_crash() {
    for workspace in in_every_tier() {
        let requests = [
            "global 128",
            "abort",
            "global-and-abort 34",
            "heap 128",
            "global 10",
        ];
        workspace.set_cases("act", &requests.map(|request| (request, "done")));
        let cases = workspace.assert_verdicts("MLE RE MLE MLE AC", "act -m 32 -t 10");
        assert!(memory_mib(&cases[0]) > 32.0);
        assert_mentions(&cases[1], "SIGABRT");
        assert!((9.0..14.0).contains(&memory_mib(&cases[4])), "{cases:?}");
    }
}

#[test]
fn memory_is_what_is_touched_not_what_is_declared() {
    let workspace = in_best_tier();
    assert!(
        memory_mib(
            &workspace
                .set_cases("act", &[("global 300", "done")])
                .assert_verdicts("MLE", "act -m 64")[0]
        ) > 64.0
    );
    workspace
        .set_cases("act", &[("global 10", "done")])
        .assert_verdicts("AC", "act -m 256");
}

#[test]
fn memory_is_measured_beyond_two_gibibytes() {
    let machine = rustix::system::sysinfo();
    if machine.totalram * u64::from(machine.mem_unit) < 6 << 30 {
        return skip("this machine has less than 6 GiB of memory");
    }
    let cases = in_best_tier()
        .set_cases("act", &[("heap 2560", "done")])
        .assert_verdicts("AC", "act -m 4GiB -t 50");
    assert!(
        (2555.0..2570.0).contains(&memory_mib(&cases[0])),
        "{cases:?}"
    );
}

#[test]
fn large_outputs_swell_neither_tribunal_nor_later_figures() {
    let workspace = in_best_tier();
    let name = unique_name();
    let wait = format!("wait {name}");
    // The second figure is the baseline, since the first one lacks the code that init loads to end a run.
    let requests = [
        "finish",
        "finish",
        "print 300",
        "print 1000",
        "complain 100",
        "finish",
        &wait,
    ];
    workspace.set_cases("act", &requests.map(|request| (request, "done")));
    workspace.write("test/3.out", vec![b'z'; 300 << 20]);
    let judge = Running::start(&mut workspace.test("act -t 50"));
    let last = judge.next_named(&name, None);
    assert!(
        judge.peak_mib() < 64,
        "tribunal took {} MiB",
        judge.peak_mib()
    );
    send(last, Signal::USR1);
    let cases = cases_of(&judge.finish(), "AC AC AC OLE AC AC AC");
    assert!(
        memory_mib(&cases[5]) < memory_mib(&cases[1]) + 1.5,
        "{cases:?}"
    );
}

#[test]
fn a_sleeping_program_is_stopped_as_idle() {
    std::thread::scope(|scope| {
        for workspace in in_every_tier() {
            scope.spawn(move || {
                let cases = workspace
                    .set_cases("act", &[("sleep", "done")])
                    .assert_verdicts("TLE", "act -t 100ms");
                assert_mentions(&cases[0], "idle");
                assert!(
                    cpu_ms(&cases[0]) < 100.0 && cases[0]["wall_ms"].as_f64().unwrap() >= 1200.0
                );
            });
        }
    });
}

#[test]
fn system_time_is_judged_and_shown() {
    // Nearly all of this program's time is spent in the kernel.
    let workspace = in_best_tier();
    workspace.set_cases("act", &[("flush 2000000", &*"1\n".repeat(2_000_000))]);
    let cases = workspace.assert_verdicts("TLE", "act -t 100ms");
    assert!(
        cpu_ms(&cases[0]) >= 100.0 && cases[0]["wall_ms"].is_number(),
        "{cases:?}"
    );
}

#[test]
fn without_a_stated_limit_the_default_applies_and_is_named() {
    let workspace = in_best_tier();
    workspace
        .set_cases("act", &[("spin 30000", "done")])
        .run("test act")
        .exits(1)
        .says("TLE")
        .says("2 s (default)");
}

#[test]
fn the_standard_streams_behave_as_files() {
    in_every_tier().for_each(|workspace| workspace.assert_answers("act", &["streams"], "done"));
}
