//! Programs as people really write them, in the languages that need more than Rust.

use std::fs;

use crate::{assert_never_says, assert_says, folder_with, jailbreak, judge};

const CPP: &str = include_str!("../programs/right.cpp");
const PYTHON: &str = include_str!("../programs/right.py");
const JAVA: &str = include_str!("../programs/Main.java");
const GO: &str = include_str!("../programs/right.go");
/// It counts the walls of the first row, which is right on the test of `assert_judged`.
const JS: &str = r#"const text = require("fs").readFileSync("/dev/stdin", "utf8");
// LOCAL
console.log(text.split("\n")[1].split("1").length - 1);"#;

/// A Korean word in CP949.
const CP949: &[u8] = b"\xc5\xbb\xbf\xc1\xc5";

/// A right program with more lines at the top level, and more after it has read its input.
fn with(program: &str, global: &str, local: &str) -> Vec<u8> {
    program
        .replace("// GLOBAL", global)
        .replace("# GLOBAL", global)
        .replace("// LOCAL", local)
        .into()
}

/// Judges the programs together, and checks the start of each one's page for its verdict and the
/// rest for its words.
fn assert_judged(programs: &[(&str, Vec<u8>, &str, &str)]) {
    let sources = programs.iter().map(|(name, text, ..)| (format!("class/{name}"), &text[..]));
    let others = [("t/1.in", "3 2\n011\n110\n"), ("t/1.ans", "2"), ("class/own.h", "int own;")];
    let folder =
        folder_with(sources.chain(others.map(|(name, text)| (name.into(), text.as_bytes()))));
    judge(folder.path(), "class --tests t --out graded")
        .env("FORCE_COLOR", "1")
        .env("LC_ALL", "C")
        .assert()
        .code(1);
    for (name, _, verdict, words) in programs {
        let page = fs::read_to_string(folder.path().join(format!("graded/{name}.txt"))).unwrap();
        assert!(page.starts_with(verdict) && page.contains(words), "{name}:\n{page}");
    }
}

#[test]
#[ignore = "needs gcc and g++"]
fn c_and_cpp() {
    let debug = "#if !defined(BOJ) || !defined(ONLINE_JUDGE)\nstd::cout << \"debug\\n\";\n#endif";
    let visit = "#include <variant>\nusing namespace std;\nbool visit[9];";
    let stack =
        "volatile char big[100 << 20]; for (int i = 0; i < 100 << 20; i += 4096) big[i] = 1;";
    let noisy =
        format!("int first = oops;\n{}", format!("#error {}\n", "x".repeat(9000)).repeat(20));
    let c =
        "#include <stdio.h>\nint main() { scanf(\"%*d\"); printf(\"%d\", BOJ + ONLINE_JUDGE); }";
    let mapped = "#include <sys/mman.h>\n#include <stdio.h>\n\
                  int main() { printf(\"%c\", *(char *)mmap(0, 1, PROT_READ, MAP_PRIVATE, 0, 0)); }";
    let calls = "for (int i = 0; i < 200; i++) system(\"true\");";
    let forks = "#include <unistd.h>\nstd::string big(90 << 20, 'x'); int first = getpid();";
    let outlives_main = "#include <thread>\n#include <unistd.h>\nvoid grow() { \
        for (int i = 0; i < 300; i++) { new std::string(1 << 20, 'x'); usleep(2000); } }";
    let utf16 = format!("\u{feff}{CPP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_judged(&[
        ("OK.CPP", with(CPP, "#include \"own.h\"", debug), "accepted", "C++17"),
        ("utf16.cc", utf16, "accepted", "C++17"),
        ("17.cpp", with(CPP, "", "char rest[9]; std::cin >> (rest + 1);"), "accepted", "C++17"),
        ("20.cpp", with(CPP, "", "maze.starts_with('0');"), "accepted", "C++20"),
        ("14.cpp", with(CPP, visit, "visit[0] = true;"), "accepted", "C++14"),
        ("stack.cpp", with(CPP, "", stack), "accepted", ""),
        ("a.c", c.into(), "accepted", "as C,"),
        ("mapped.c", mapped.into(), "wrong-answer", "Input:"),
        ("system.cpp", with(CPP, "std::string big(90 << 20, 'x');", calls), "accepted", ""),
        (
            "forks.cpp",
            with(CPP, forks, "fork(); fork(); usleep(300000); if (getpid() != first) return 0;"),
            "accepted",
            "",
        ),
        (
            "thread.cpp",
            with(CPP, outlives_main, "std::thread(grow).detach(); pthread_exit(0);"),
            "memory-limit",
            "It had reached 1",
        ),
        ("heap.cpp", with(CPP, "std::string big(300 << 20, 'x');", ""), "memory-limit", "128 MiB"),
        ("header.cpp", with(CPP, "#include <conio.h>", ""), "compile-error", "conio.h is missing"),
        ("noisy.cpp", noisy.into(), "compile-error", "noisy.cpp:2"),
        (
            "file.cpp",
            with(CPP, "auto f = freopen(\"input.txt\", \"r\", stdin); int x = (exit(0), 0);", ""),
            "wrong-answer",
            "never read its input",
        ),
    ]);
}

#[test]
#[ignore = "needs python3, a JDK, Node.js and Go"]
fn languages_with_a_runtime() {
    let declared = [b"# -*- coding: cp949 -*-\n# ", CP949, b"\n", PYTHON.as_bytes()].concat();
    let named = [b"# coding: euc-kr\n", &CP949[..4], b" = 1\n", PYTHON.as_bytes()].concat();
    let scratch = "class Scratch { public static void main(String[] a) { System.out.print(7); } }";
    let hold =
        |mib: u32| format!("byte[] big = new byte[{mib} << 20]; Arrays.fill(big, (byte) 1);");
    let garbage = "for (int i = 0; i < 999; i++) Arrays.fill(new int[99999 + i], i);";
    let deep = "(function down(n) { return n && 1 + down(n - 1); })(200000);";
    let reads_a_file = "import sys; sys.stdin = open('input.txt')";
    let copies = "import os, shutil; os.mkdir('a'); shutil.copy(__file__, 'a/b'); \
                  shutil.copy2('a/b', 'a/c'); shutil.copytree('a', 'd'); assert open('d/c').read()";
    assert_judged(&[
        ("copies.py", with(PYTHON, copies, ""), "accepted", ""),
        ("heapq.py", PYTHON.into(), "accepted", "Python"),
        ("beside.py", PYTHON.into(), "accepted", ""),
        ("cp949.py", declared, "accepted", ""),
        ("named.py", named, "accepted", ""),
        ("waits.py", with(PYTHON, "import time; time.sleep(6)", ""), "accepted", ""),
        ("syntax.py", with(PYTHON, "print 1", ""), "compile-error", "\"syntax.py\", line 5"),
        ("file.py", with(PYTHON, reads_a_file, ""), "crash", "never read its input"),
        ("Cp949.java", [b"// ", CP949, b"\n", JAVA.as_bytes()].concat(), "accepted", "Java"),
        ("Scratch.java", with(JAVA, scratch, &(hold(110) + garbage)), "accepted", ""),
        ("Korean.java", JAVA.replace("Main", "탈옥").into(), "accepted", ""),
        ("Greedy.java", with(JAVA, "", &hold(300)), "memory-limit", "asked for too much"),
        ("deep.js", with(JS, "", deep), "accepted", "JavaScript"),
        ("greedy.js", with(JS, "", "Buffer.alloc(300 << 20, 1);"), "memory-limit", ""),
        // It reads through /dev/stdin, which leaves the file's position where it was.
        ("crash.js", with(JS, "", "null.x;"), "crash", "Input:"),
        ("right.go", GO.into(), "accepted", "Go"),
    ]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs a JDK and Node.js"]
fn a_command_gets_a_deep_stack_and_its_crash_shows_the_exception() {
    // Each goes deep, and then without end.
    let java = "class Main { static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); } \
                public static void main(String[] a) { System.out.println(down(100000)); down(-1); } }";
    let js = "const down = n => n && 1 + down(n - 1); console.log(`${down(100000)}`); down(-1);";
    let folder = folder_with([("Main.java", java), ("a.js", js)]);
    snapbox::cmd::Command::new("javac").arg("Main.java").current_dir(&folder).assert().success();
    for (command, exception) in [("java Main", "StackOverflowError"), ("node a.js", "RangeError")] {
        let arguments = format!("stress --problem algospot --memory-limit 32 -- {command}");
        let run = jailbreak(folder.path(), &arguments).assert().code(1);
        assert_says(&run, &["Actual:\n100000\n", exception]);
    }
}

#[test]
#[ignore = "needs g++"]
fn a_solution_to_the_other_problem_is_told_so() {
    let folder =
        folder_with([("maze.cpp", CPP), ("prison.rs", include_str!("../programs/solution.rs"))]);
    for (arguments, flag) in [
        ("maze.cpp", "--problem algospot"),
        ("prison.rs --problem algospot", "--problem jailbreak"),
    ] {
        let run = jailbreak(folder.path(), &format!("stress {arguments}")).assert().code(1);
        assert_says(&run, &["It solves the other problem", &format!("Test it with {flag}")]);
        assert_never_says(&run, "behaves like");
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs python3"]
fn a_python_that_only_offers_an_installation_is_passed_over() {
    use std::os::unix::fs::PermissionsExt;

    let stub =
        "#!/bin/sh\necho 'Python was not found; run without arguments to install' >&2\nexit 49";
    let folder = folder_with([
        ("python3", stub),
        ("a.py", PYTHON),
        ("t/1.in", "1 1\n0\n"),
        ("t/1.ans", "0"),
    ]);
    fs::set_permissions(folder.path().join("python3"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    judge(folder.path(), "a.py --tests t").env("PATH", path).assert().success();
}
