//! Judging a right output of 500 MB, against `cmp` on two files that hold it.

use crate::figures::{compare_times, report};
use crate::workspace::Workspace;

pub const PRINTS: &str = r#"#include <string.h>
#include <unistd.h>
char block[100000];
int main() {
    for (int at = 0; at < sizeof block; at += 10) memcpy(block + at, "123456789\n", 10);
    for (int i = 0; i < 5000; i++) if (write(1, block, sizeof block) < 0) return 1;
}"#;
const TEST: &str = "test prints -t 30";

pub fn run(workspace: &Workspace) {
    workspace.compile("prints", PRINTS);
    workspace.cases(1, "", "");
    workspace.run("sh -c './prints > test/0.out; ./prints > copy'");
    compare_times(
        "500 MB",
        5,
        2.0,
        || _ = workspace.run(&format!("tribunal {TEST}")),
        || _ = workspace.run("cmp copy test/0.out"),
    );
    report("peak memory", workspace.peak_mib(TEST), "MiB", 64.0);
}
