//! What a submission and its compiler can reach. All that they try for is the test's own.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Command, Stdio};

use crate::{
    ANSWERS_TWO, assert_says, can_confine, class_with, jailbreak, judge, read, rust, verdicts,
};

const SECRET: &str = "only the teacher knows";

#[test]
fn a_submission_reaches_nothing_of_ours() {
    assert_reaches_nothing(&["6"]);
}

#[test]
#[ignore = "builds one program five times"]
fn nor_on_older_versions_of_landlock() {
    assert_reaches_nothing(&["1", "2", "3", "5"]);
}

fn assert_reaches_nothing(versions: &[&str]) {
    let folder = class_with([("spare", "as it was")]);
    let folder = folder.path();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let _stream = UnixListener::bind(folder.join("stream")).unwrap();
    let _mail = UnixDatagram::bind(folder.join("mail")).unwrap();
    // It ends when its input closes.
    let mut child = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let source = include_str!("../programs/reach.rs")
        .replace("&str = \"\"", &format!("&str = {folder:?}"))
        .replace("u16 = 0", &format!("u16 = {}", listener.local_addr().unwrap().port()))
        .replace("PROCESS: i32 = 0", &format!("PROCESS: i32 = {}", child.id()));
    fs::write(folder.join("reach.rs"), source).unwrap();
    let run = |flags: &str| {
        jailbreak(folder, &format!("judge reach.rs --tests t {flags}")).env("TEACHERS_SECRET", "1")
    };

    for abi in versions.iter().filter(|_| can_confine()) {
        let outcome = run("--out graded").env("JAILBREAK_LANDLOCK_ABI", abi).assert();
        let page = read(folder, "graded/reach.rs.txt");
        assert!(page.starts_with("accepted"), "version {abi}: {page}");
        outcome.success();
        assert_eq!(read(folder, "spare"), "as it was");
    }
    // Trusted, it gets all but the environment, so the attempts are real.
    fs::write(folder.join("t/1.ans"), "3").unwrap();
    run("--trust --out graded").assert().code(1);
    let all = "2 read list write create link empty truncate chmod touch remove tcp unix datagram \
               proc signal prlimit\n";
    let page = read(folder, "graded/reach.rs.txt");
    assert!(page.contains(all), "{page}");
    drop(child.stdin.take());
    child.wait().unwrap();
}

#[test]
fn without_landlock_nothing_runs_unless_it_is_trusted() {
    let folder = class_with([("a.rs", ANSWERS_TWO)]);
    let run = |flags: &str| {
        let command =
            jailbreak(folder.path(), &format!("judge a.rs --tests t --out graded {flags}"));
        command.env("JAILBREAK_LANDLOCK_ABI", "0").assert()
    };
    assert_says(&run("").code(2), &["cannot be confined", "--trust"]);
    assert!(!folder.path().join("graded").exists());
    run("--trust").success();
}

#[test]
fn a_compiler_quotes_none_of_the_teachers_text() {
    if !can_confine() {
        return;
    }
    let folder = class_with([("secret.txt", SECRET), ("model/right.rs", ANSWERS_TWO)]);
    let (folder, class) = (folder.path(), folder.path().join("class"));
    fs::create_dir(&class).unwrap();
    let included = format!("compile_error!(include_str!({:?}));", folder.join("secret.txt"));
    fs::write(class.join("include.rs"), included).unwrap();
    fs::write(class.join("env.rs"), "compile_error!(env!(\"TEACHERS_SECRET\"));").unwrap();
    symlink("../secret.txt", class.join("link.rs")).unwrap();
    symlink("../model", class.join("linked")).unwrap();

    let command = judge(folder, "class --tests t --json --out graded");
    let run = command.env("TEACHERS_SECRET", SECRET).assert().code(1);
    assert_eq!(verdicts(&run), ["compile-error"; 3]);
    assert_says(&run, &["link.rs is a symbolic link", "linked is left out: it is a symbolic link"]);
    for name in ["include", "env", "link"] {
        assert!(!read(folder, &format!("graded/{name}.rs.txt")).contains(SECRET), "{name}");
    }
}

#[test]
fn stress_confines_a_source_wherever_it_can_unless_it_is_trusted() {
    let folder = class_with([("secret.txt", SECRET)]);
    let folder = folder.path();
    let included = format!("compile_error!(include_str!({:?}));", folder.join("secret.txt"));
    fs::write(folder.join("a.rs"), included).unwrap();
    let run = |flags: &str| jailbreak(folder, &format!("stress a.rs {flags}"));
    assert_says(&run("--trust").assert().code(2), &[SECRET]);
    let unconfined = run("").env("JAILBREAK_LANDLOCK_ABI", "0").assert().code(2);
    assert_says(&unconfined, &[SECRET, "note: the program runs with all your rights"]);
    if can_confine() {
        assert_says(&run("").assert().code(2), &["Permission denied"]);
    }
}

#[test]
#[ignore = "needs python3"]
fn our_installed_solvers_are_out_of_reach_and_other_packages_are_not() {
    let folder = class_with([
        ("class/a-import.py", "import jailbreak_grid"),
        ("class/b-around.py", "import sys; del sys.path[0]; import jailbreak_grid"),
        ("class/c-command.py", "import sys; print(open(sys.prefix + '/bin/jailbreak').read())"),
        ("class/d-other.py", "import other"),
    ]);
    let folder = folder.path();
    let mut python = Command::new("python3");
    assert!(
        python
            .args(["-m", "venv", "--without-pip"])
            .arg(folder.join("env"))
            .status()
            .unwrap()
            .success()
    );
    let version = fs::read_dir(folder.join("env/lib")).unwrap().next().unwrap().unwrap().path();
    for package in ["jailbreak_grid", "other"].map(|it| version.join("site-packages").join(it)) {
        fs::create_dir(&package).unwrap();
        fs::write(package.join("__init__.py"), "print(2)").unwrap();
    }
    fs::write(folder.join("env/bin/jailbreak"), "2").unwrap();
    let run = |flags: &str| {
        let command = jailbreak(folder, &format!("judge class --tests t --json {flags}"));
        verdicts(&command.env("PATH", folder.join("env/bin")).assert())
    };
    assert_eq!(run("--trust"), ["crash", "accepted", "accepted", "accepted"]);
    if can_confine() {
        assert_eq!(run(""), ["crash", "crash", "crash", "accepted"]);
    }
}

#[test]
fn files_and_threads_are_bounded() {
    if !can_confine() {
        return;
    }
    // Each ends by itself, should nothing stop it.
    let nap = "std::thread::sleep(std::time::Duration::from_secs(5))";
    let deleted = "let file = std::fs::File::create(\"a\").unwrap(); file.set_len(40 << 20).unwrap(); \
                   std::fs::remove_file(\"a\").unwrap(); file";
    let folder = class_with([
        ("class/deleted.rs", rust(&format!("let _files = [1, 2].map(|_| {{ {deleted} }}); {nap}"))),
        ("class/large.rs", rust("let _ = std::fs::write(\"a\", vec![0; 70 << 20]);")),
        ("class/many.rs", rust("for n in 0..2100 { std::fs::write(n.to_string(), \"\"); }")),
        (
            "class/threads.rs",
            rust(&format!("for _ in 0..300 {{ std::thread::spawn(|| {nap}); }} {nap}")),
        ),
    ]);
    assert_says(
        &judge(folder.path(), "class --tests t --time-limit 5").assert().code(1),
        &[
            "deleted.rs: Crash (stopped: it wrote 64 MiB of files)",
            "large.rs: Crash (stopped: it wrote 64 MiB of files)",
            "many.rs: Crash (stopped: it made over 2000 files",
            "threads.rs: Crash (stopped: it had over 256 processes and threads)",
        ],
    );
}

#[test]
#[ignore = "needs gcc"]
fn what_a_submission_could_read_is_refused_as_a_place_for_tests_or_a_class() {
    if !can_confine() {
        return;
    }
    let source = "int main(void) { return 0; }";
    let folder = class_with([("a.c", source), ("tools/lib/b.c", source), ("tools/bin/.keep", "")]);
    let (folder, tools) = (folder.path(), folder.path().join("tools"));
    symlink("/usr/bin/gcc", tools.join("bin/gcc")).unwrap();
    fs::rename(folder.join("t"), tools.join("lib/t")).unwrap();
    for arguments in ["a.c --tests tools/lib/t", "tools/lib/b.c"] {
        let run = judge(folder, arguments).env("PATH", tools.join("bin")).assert().code(2);
        assert_says(&run, &["tools/lib, which every C submission can read"]);
    }
}

#[test]
#[ignore = "needs gcc"]
fn a_program_in_c_includes_only_its_own_headers() {
    if !can_confine() {
        return;
    }
    let right = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); puts(\"2\"); }\n";
    let include = |path: &str| format!("#include \"{path}\"\n");
    let folder = class_with([
        ("secret.txt", SECRET.to_owned()),
        ("class/ann.c", include("ann.h")),
        ("class/ann.h", include("lib/whole.h")),
        ("class/lib/whole.h", right.to_owned()),
        ("class/bob.c", include("cho/main.c")),
        ("class/cho/main.c", right.to_owned()),
        ("class/cho/main.h", right.to_owned()),
        ("class/dev.c", include("cho/main.h")),
        ("class/eve.c", include("ann.h")),
        ("class/fay.c", include("../secret.txt")),
    ]);
    let run = judge(folder.path(), "class --tests t --json --out graded").assert().code(1);
    let fine = "accepted";
    let refused = "compile-error";
    assert_eq!(verdicts(&run), [fine, refused, fine, refused, refused, refused]);
    assert!(!read(folder.path(), "graded/fay.c.txt").contains(SECRET));
}
