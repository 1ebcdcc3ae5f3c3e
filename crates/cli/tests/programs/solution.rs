//! A contestant's Jailbreak solution, with a fault chosen by its first argument.

use std::collections::VecDeque;
use std::process::{Command, Stdio};
use std::time::Duration;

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

/// Starts a child that holds our output open and one that does not, both outside our process group.
fn leave_children(mark: &str) {
    for stdout in [Stdio::inherit(), Stdio::null()] {
        let mut child = Command::new(std::env::current_exe().unwrap());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut child, 0);
        child.args(["hang", mark]).stdout(stdout).stderr(Stdio::null()).spawn().unwrap();
    }
}

fn main() {
    let (fault, mark) =
        (std::env::args().nth(1).unwrap_or_default(), std::env::args().nth(2).unwrap_or_default());
    match &*fault {
        "" => assert!(cfg!(ONLINE_JUDGE)),
        "hang" => hang(),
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
    let (mut lines, mut previous) = (input.lines().skip(1), 0);
    while let Some(header) = lines.next() {
        let height: usize = header.split(' ').next().unwrap().parse().unwrap();
        let rows: Vec<&str> = lines.by_ref().take(height).collect();
        let answer = solve(&rows, fault != "sealed-floor");
        match &*fault {
            "crash" if answer == 2 => panic!("two is too many"),
            "chatty" => println!("Answer: {answer}"),
            "odd" if answer == 2 && height % 2 == 1 => println!("1"),
            "remembers" => println!("{}", answer.max(previous)),
            "wide" if rows[0].len() > 90 => println!("{}", answer + 1),
            "sluggish" if rows.len() == 100 && rows[0].len() == 100 && answer > 4000 => {
                std::thread::sleep(Duration::from_millis(2500));
                println!("{answer}");
            }
            "slow" if input.len() > 900_000 => hang(),
            _ => println!("{answer}"),
        }
        previous = answer;
    }
}
