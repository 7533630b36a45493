//! The files that `grade --out` writes for teachers and contestants.

use super::class::{GRADE, class};
use crate::browser::rendered;
use crate::support::{Run, Workspace};
use std::fs;
use std::process::Command;

#[test]
fn feedback_hides_secret_cases_unless_asked() {
    needs!("bash");
    let workspace = class();
    workspace
        .write(
            "class/leak/sum.sh",
            "read a b; echo $a $b >&2; echo $((a + a))",
        )
        .write("class/zero/sum.sh", "echo 0");
    workspace.run(GRADE).exits(0);
    let hidden = workspace.read("out/feedback/leak.txt");
    assert!(
        hidden.contains("which is secret")
            && ["1234", "5555", "2468", "hard"]
                .iter()
                .all(|secret| !hidden.contains(secret)),
        "{hidden}"
    );
    workspace.run(&format!("{GRADE} --reveal")).exits(0);
    assert!(
        workspace
            .read("out/feedback/leak.txt")
            .contains("1234 4321")
    );

    workspace
        .run("test class/leak/sum.sh -p sum --gradescope scope.json")
        .exits(1);
    let scope = workspace.read("scope.json");
    assert!(
        scope.contains("\"score\": 0.0") && scope.contains("failed") && !scope.contains("1234"),
        "{scope}"
    );
}

#[test]
fn names_sources_and_outputs_stay_text() {
    needs!("bash", "chromium");
    let workspace = class();
    let attack = "</script><img src=x onerror=\"document.title='pwned'\"><!--";
    workspace.write(
        "class/=1+1<b>/sum.sh",
        format!("cat <<'E'\n{attack}\x1b[2J\nE"),
    );
    let run = workspace.run(GRADE);
    assert!(!run.exits(0).stdout.contains('\x1b'));
    let sheet = workspace.read("out/gradebook.csv");
    assert!(
        sheet.starts_with('\u{feff}')
            && sheet.contains("\r\n'=1+1<b>,")
            && sheet.contains("김철수"),
        "{sheet}"
    );
    assert!(workspace.read("out/junit.xml").contains("=1+1&lt;b&gt;"));

    // The page is driven by a script of the test's own, appended to a copy of it.
    let clicks = "<script>document.querySelectorAll('th button')[1].click();
        const first = document.querySelector('tbody tr'); first.querySelector('button').click();
        document.body.textContent = `${document.title}|${document.images.length}|${first.cells[1].textContent}|${document.querySelector('dialog[open]').textContent}`</script>";
    workspace.write("driven.html", workspace.read("out/index.html") + clicks);
    rendered(&workspace, "driven.html")
        .says("Results|0|=1+1&lt;b&gt;|")
        .says("&lt;/script&gt;&lt;img src=x onerror");
}

#[test]
fn the_page_shows_a_source_in_the_encoding_that_it_was_built_in() {
    needs!("bash");
    let workspace = class();
    // In Windows-1252 this comment says `Größe`, but a guess takes it for Korean.
    workspace.write("class/jo/sum.sh", b"# Gr\xf6\xdfe\r\necho 0\r\n");
    let shows_german = |flags: &str| {
        let run = workspace.run(&format!("{GRADE} {flags}"));
        let page = workspace.read("out/index.html");
        let has_note = run.exits(0).stderr.contains("which is a guess");
        let is_german = page.contains("<code># Größe\necho 0\n</code>");
        assert_ne!(has_note, is_german, "{}", run.stderr);
        is_german
    };
    assert!(!shows_german(""));
    assert!(shows_german("--encoding windows-1252"));
    workspace.write("sum/tribunal.yaml", "encoding: windows-1252\n");
    assert!(shows_german(""));
}

#[test]
fn a_regrade_leaves_no_outdated_feedback() {
    needs!("bash");
    let workspace = class();
    workspace.run(&format!("{GRADE} --reveal")).exits(0);
    workspace.write("out/feedback/notes.txt", "the teacher's own");
    fs::rename(
        workspace.path("class/half"),
        workspace.path("class/Half Kim"),
    )
    .unwrap();
    workspace.run(&format!("{GRADE} --weight sum=1.1")).exits(0);
    assert!(
        !workspace.path("out/feedback/half.txt").exists()
            && workspace.path("out/feedback/notes.txt").exists()
    );
    assert!(
        workspace
            .read("out/feedback/Half Kim.txt")
            .contains("Total: 0 of 110\n")
    );
}

#[test]
fn a_word_in_a_name_does_not_give_a_secret_case_away() {
    needs!("bash");
    let workspace = crate::support::Workspace::new();
    for name in ["1", "secret/example_overflow"] {
        workspace
            .write(format!("sample_mean/{name}.in"), "7771\n")
            .write(format!("sample_mean/{name}.out"), "8882\n");
    }
    workspace.write("class/kim/main.sh", "echo 0");
    workspace
        .run("grade class -p sample_mean --scoring cases --out out")
        .exits(0);
    let feedback = workspace.read("out/feedback/kim.txt");
    assert_eq!(feedback.matches("which is secret").count(), 2, "{feedback}");
}

/// Runs its arguments in a terminal of 30 columns.
const IN_NARROW_TERMINAL: &str = "import fcntl, os, pty, struct, sys, termios
pid, terminal = pty.fork()
if pid == 0:
    fcntl.ioctl(1, termios.TIOCSWINSZ, struct.pack('4H', 24, 30, 0, 0))
    os.execv(sys.argv[1], sys.argv[1:])
try:
    while shown := os.read(terminal, 4096):
        sys.stdout.buffer.write(shown)
except OSError:
    pass
os.waitpid(pid, 0)";

#[test]
fn only_the_terminal_gets_lines_that_are_broken_to_its_width() {
    needs!("bash", "python3");
    let workspace = Workspace::new();
    workspace
        .write("yes/sample-1.in", "")
        .write("yes/sample-1.ans", "YES\n")
        .write("class/kim/yes.sh", "echo yes");
    let in_terminal = |line: &str| {
        let tribunal = workspace.command(line);
        let settings = tribunal.get_envs();
        let mut python = Command::new("python3");
        python
            .args(["-c", IN_NARROW_TERMINAL])
            .arg(tribunal.get_program())
            .args(tribunal.get_args())
            .envs(settings.filter_map(|(name, value)| Some((name, value?))))
            .env_remove("TRIBUNAL_CLUSTER")
            .current_dir(workspace.path(""));
        Run::of(&mut python).stdout
    };
    let hint = "only the letter case differs; --ignore-case would accept it";
    let shown = in_terminal("test class/kim/yes.sh -p yes --gradescope results.json");
    assert!(
        shown.contains("--ignore-case") && !shown.contains(hint),
        "{shown}"
    );
    in_terminal("grade class -p yes --out out");
    for file in ["results.json", "out/feedback/kim.txt", "out/index.html"] {
        assert!(workspace.read(file).contains(hint), "{file}");
    }
}
