//! A contestant's Jailbreak solution, with a fault chosen by its first argument, or by `FAULT`.

use std::collections::VecDeque;
use std::process::{Command, Stdio};
use std::time::Duration;

const FAULT: &str = "";

fn distances(map: &[u8], width: usize, source: usize) -> Vec<i64> {
    let (mut distance, mut queue) = (vec![-1; map.len()], VecDeque::from([source]));
    distance[source] = 0;
    while let Some(at) = queue.pop_front() {
        for to in [at.wrapping_sub(width), at + width, at.wrapping_sub(1), at + 1] {
            if to < map.len() && map[to] != b'*' && distance[to] < 0 {
                distance[to] = distance[at] + i64::from(map[to] == b'#');
                if map[to] == b'#' {
                    queue.push_back(to)
                } else {
                    queue.push_front(to)
                }
            }
        }
    }
    distance
}

fn solve(rows: &[&str], skip_unreached: bool) -> i64 {
    let width = rows[0].len() + 2;
    let edge = ".".repeat(width);
    let map = format!("{edge}.{}.{edge}", rows.join(".."));
    let fields = [map.find('$'), map.rfind('$'), Some(0)]
        .map(|at| distances(map.as_bytes(), width, at.unwrap()));
    let open = map
        .bytes()
        .enumerate()
        .filter(|&(at, cell)| cell != b'*' && (fields[0][at] >= 0 || !skip_unreached));
    open.map(|(at, cell)| {
        fields.iter().map(|field| field[at]).sum::<i64>() - 2 * i64::from(cell == b'#')
    })
    .min()
    .unwrap()
}

fn hang() -> ! {
    loop {
        std::thread::sleep(Duration::from_secs(1));
    }
}

fn recurse(depth: usize) -> u8 {
    let frame = std::hint::black_box([1; 1024]);
    if depth > 0 {
        recurse(depth - 1);
    }
    std::hint::black_box(&frame)[0]
}

/// Leaves the work to two children, and waits for them.
fn delegate(fault: &str) {
    let start = || Command::new(std::env::current_exe().unwrap()).arg(fault).spawn().unwrap();
    for mut child in [start(), start()] {
        child.wait().unwrap();
    }
}

/// Starts a child that holds our output open and one that does not, both outside our process
/// group and without our environment.
fn leave_children(mark: &str) {
    for stdout in [Stdio::inherit(), Stdio::null()] {
        let mut child = Command::new(std::env::current_exe().unwrap());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut child, 0);
        child
            .args(["hang", mark])
            .env_clear()
            .stdout(stdout)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
    }
}

fn main() {
    let fault = std::env::args().nth(1).unwrap_or(FAULT.to_owned());
    let mark = std::env::args().nth(2).unwrap_or_default();
    match &*fault {
        "" | "demanding" => assert!(cfg!(ONLINE_JUDGE)),
        "hang" => hang(),
        "holds-40-mib" => {
            let _held = std::hint::black_box(vec![1u8; 40 << 20]);
            hang()
        }
        "delegates" => delegate(&mark),
        "spin" => loop {
            std::hint::spin_loop()
        },
        "flood" => loop {
            println!("{}", "1".repeat(1000));
            eprintln!("{}", "2".repeat(1000));
        },
        "children" => return leave_children(&mark),
        "children-and-hang" => {
            leave_children(&mark);
            hang()
        }
        _ => {}
    }

    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut lines = input.lines().skip(1);
    while let Some(header) = lines.next() {
        let height: usize = header.split(' ').next().unwrap().parse().unwrap();
        let rows: Vec<&str> = lines.by_ref().take(height).collect();
        let answer = solve(&rows, fault != "sealed-floor");
        match &*fault {
            "crash" if answer == 2 => panic!("two is too many"),
            // It waits, and it needs a stack of over 32 MiB.
            "demanding" if input.len() > 900_000 && lines.clone().next().is_none() => {
                std::thread::sleep(Duration::from_millis(if answer > 4000 { 1500 } else { 0 }));
                recurse(32 << 10);
                println!("{answer}");
            }
            _ => println!("{answer}"),
        }
    }
}
