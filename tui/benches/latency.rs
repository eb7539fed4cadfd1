//! How soon the real program answers in a pseudo-terminal of 200 × 50, and in how many bytes.

#[cfg(target_os = "linux")]
#[path = "../tests/pty/mod.rs"]
#[allow(dead_code, reason = "the benchmark needs only a part of the rig")]
mod pty;

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("this benchmark runs on Linux");
}

#[cfg(target_os = "linux")]
fn main() {
    use std::time::{Duration, Instant};

    /// Milliseconds until a whole frame has come after `key`. A frame ends by showing the cursor.
    fn answer(terminal: &mut pty::Pty, key: &str) -> f64 {
        let start = Instant::now();
        let before = terminal.bytes.len();
        terminal.send(key);
        while !terminal.bytes[before.max(terminal.bytes.len().saturating_sub(1 << 17))..]
            .windows(6)
            .rev()
            .take(1 << 13)
            .any(|bytes| bytes == b"\x1b[?25h")
        {
            terminal.read(Duration::from_secs(1));
        }
        start.elapsed().as_secs_f64() * 1000.0
    }

    for (colours, environment) in [
        ("true colour", ("COLORTERM", "truecolor")),
        ("256 colours", ("TERM", "xterm-256color")),
        ("no colour", ("NO_COLOR", "1")),
    ] {
        let start = Instant::now();
        let mut terminal =
            pty::Pty::start(env!("CARGO_BIN_EXE_borough-tui").as_ref(), "--zoom 1", [200, 50], &[environment], true);
        terminal.wait_for("q quit");
        let first = start.elapsed();
        terminal.wait_for("| megachunk");
        println!("{colours}: first frame {first:.1?}, with the city {:.1?}", start.elapsed());
        for zoom in (0..10).map(|power| 1 << power) {
            let mut slowest = 0f64;
            let mut bytes = 0;
            for key in ["l", "j", "h", "k"] {
                terminal.settle();
                let before = terminal.bytes.len();
                slowest = slowest.max(answer(&mut terminal, key));
                terminal.settle();
                bytes += terminal.bytes.len() - before;
            }
            let zoomed = answer(&mut terminal, if zoom < 512 { "-" } else { "+" });
            println!("  {zoom:3} m: slowest pan {slowest:4.1} ms, zoom {zoomed:4.1} ms, {:3} kB a pan", bytes / 4000);
        }
    }
}
