//! Keeps a child's output pipe empty, so that the child never blocks on it.

use std::io::{ErrorKind, Read};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::messages::Keep;

pub(super) struct Capture {
    text: Arc<Mutex<Vec<u8>>>,
    most: usize,
    /// Never gets a message, and disconnects when the pipe closes.
    open: Receiver<()>,
}

impl Capture {
    /// Reads `pipe` on a thread of its own, and keeps at most `most` bytes of one end of it.
    pub(super) fn new(pipe: Option<impl Read + Send + 'static>, keep: Keep, most: usize) -> Self {
        let (text, (sender, open)) = (Arc::new(Mutex::new(Vec::new())), mpsc::channel());
        let shared = Arc::clone(&text);
        std::thread::spawn(move || {
            let _sender = sender;
            let mut pipe = pipe?;
            let mut block = vec![0; 1 << 16];
            loop {
                let count = match pipe.read(&mut block) {
                    Ok(count @ 1..) => count,
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    _ => return Some(()),
                };
                let mut text = shared.lock().ok()?;
                text.extend_from_slice(&block[..count]);
                let excess = text.len().saturating_sub(most);
                match keep {
                    Keep::Start => text.truncate(most),
                    Keep::End => drop(text.drain(..excess)),
                }
            }
        });
        Self { text, most, open }
    }

    pub(super) fn is_full(&self) -> bool {
        self.text.lock().is_ok_and(|text| text.len() == self.most)
    }

    /// Waits for the pipe to close, but not for ever: a process that escaped us may hold it open.
    pub(super) fn finish(&self) -> String {
        let _ = self.open.recv_timeout(Duration::from_secs(2));
        self.text.lock().map(|text| String::from_utf8_lossy(&text).into_owned()).unwrap_or_default()
    }
}
