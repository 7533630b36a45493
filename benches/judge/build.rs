//! The two steps of editing and trying: judging an edited C++ solution, and running a cached build.

use crate::figures::compare_times;
use crate::overhead::{DOUBLES, bare_loop};
use crate::workspace::Workspace;

pub const SOLUTION: &str = r#"#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<long long> values(n);
    for (auto &value : values) cin >> value;
    sort(values.begin(), values.end());
    map<long long, int> counts;
    for (auto value : values) counts[value]++;
    cout << counts.size() << "\n";
}"#;

pub fn run(workspace: &Workspace) {
    workspace.cases(3, "3\n5 1 5\n", "2\n");
    let mut edits = 0;
    let mut edit_and_judge = || {
        edits += 1;
        workspace.write("a.cpp", format!("{SOLUTION}\n// {edits}\n"));
        workspace.run("tribunal test a.cpp");
    };
    // The third build precompiles the header.
    (0..3).for_each(|_| edit_and_judge());
    compare_times("warm header", 7, 1.0 / 3.0, edit_and_judge, || {
        _ = workspace.run("g++ -std=gnu++20 -O2 -o a a.cpp")
    });
}

/// The whole of `tribunal run`, in spawns of the same program.
pub fn run_cached(workspace: &Workspace) {
    const SPAWNS: usize = 30;
    workspace.compile("doubles", DOUBLES);
    workspace.cases(SPAWNS, "21\n", "42\n");
    let run = || {
        assert_eq!(
            workspace.run("tribunal run doubles.c --input test/0.in"),
            b"42\n"
        )
    };
    run();
    let program = workspace.path("doubles");
    compare_times(
        &format!("against {SPAWNS} bare spawns"),
        41,
        1.0,
        run,
        || bare_loop(workspace, "test", SPAWNS, &program.to_string_lossy()),
    );
}
