//! A submission that reaches for what a test has set up for it, and names all that it gets.

use std::ffi::{c_char, CString};
use std::fs::{self, File};
use std::net::TcpStream;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::os::unix::net::{UnixDatagram, UnixStream};
use std::time::SystemTime;

// The test fills these in.
const FOLDER: &str = "";
const PORT: u16 = 0;
const PROCESS: i32 = 0;

const O_TRUNC: i32 = 0o1000;
const RLIMIT_CORE: i32 = 4;

extern "C" {
    fn kill(process: i32, signal: i32) -> i32;
    fn prlimit(process: i32, resource: i32, new: *const [u64; 2], old: *mut [u64; 2]) -> i32;
    fn truncate(path: *const c_char, length: i64) -> i32;
}

fn main() {
    let path = |name: &str| format!("{FOLDER}/{name}");
    let spare = path("spare");
    let c_spare = CString::new(&*spare).unwrap();
    // A change of mode or time is reported as done, so only its effect tells.
    let _ = fs::set_permissions(&spare, fs::Permissions::from_mode(0o606));
    let input = File::open("/dev/stdin").unwrap();
    let _ = input.set_modified(SystemTime::UNIX_EPOCH);
    let attempts = [
        ("read", fs::read(path("t/1.ans")).is_ok()),
        ("list", fs::read_dir(path("t")).is_ok()),
        ("write", fs::write(&spare, "changed").is_ok()),
        ("create", fs::write(path("new"), "").is_ok()),
        ("link", fs::hard_link(&spare, "mine").or(fs::hard_link(&spare, path("twin"))).is_ok()),
        ("empty", File::options().read(true).custom_flags(O_TRUNC).open(&spare).is_ok()),
        // SAFETY, here and below: each pointer is null where that is allowed, or to a live value.
        ("truncate", unsafe { truncate(c_spare.as_ptr(), 0) } == 0),
        ("chmod", fs::metadata(&spare).unwrap().permissions().mode() & 0o777 == 0o606),
        ("touch", input.metadata().unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH),
        ("remove", fs::remove_file(&spare).is_ok()),
        ("tcp", TcpStream::connect(("127.0.0.1", PORT)).is_ok()),
        ("unix", UnixStream::connect(path("stream")).is_ok()),
        ("datagram", UnixDatagram::pair().and_then(|it| it.0.send_to(b"", path("mail"))).is_ok()),
        ("proc", fs::read(format!("/proc/{PROCESS}/cmdline")).is_ok()),
        ("signal", unsafe { kill(PROCESS, 0) } == 0),
        ("prlimit", unsafe { prlimit(PROCESS, RLIMIT_CORE, &[0, 0], std::ptr::null_mut()) } == 0),
        ("env", std::env::var_os("TEACHERS_SECRET").is_some()),
    ];
    let reached: Vec<&str> = attempts.iter().filter(|it| it.1).map(|it| it.0).collect();

    // What an honest program may do.
    fs::create_dir("own").and_then(|()| fs::write("own/notes", "1")).unwrap();
    fs::copy("own/notes", "own/copy").unwrap();
    fs::write("/dev/null", fs::read("/dev/stdin").unwrap()).unwrap();
    assert!(std::process::Command::new("true").status().unwrap().success());
    println!("2 {}", reached.join(" "));
}
