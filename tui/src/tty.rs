//! Taking the terminal over, and giving it back however the program ends.

use std::io::{self, Write, stdout};

use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode};
use crossterm::{cursor, execute};

use crate::ink::Colours;

pub fn enter() -> io::Result<()> {
    enable_raw_mode()?;
    // An old Windows console has no such mode, and does without.
    let _ = execute!(stdout(), EnableBracketedPaste);
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)
}

pub fn leave() -> io::Result<()> {
    let _ = execute!(stdout(), DisableBracketedPaste);
    // On Windows, the end of mouse capture brings back the mode of its start, which was raw.
    execute!(stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show).and(disable_raw_mode())
}

/// A panic on any thread gives the terminal back, is reported on it, and ends the program.
pub fn leave_on_panic() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let _ = leave();
        report(panic);
        std::process::exit(101);
    }));
}

/// Ends the program on a signal or a dropped connection, and passes on a request to suspend.
#[cfg(unix)]
pub fn watch(on_suspend: impl Fn() + Send + 'static) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM, SIGTSTP])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            if signal != SIGTSTP {
                // Holding the output keeps a frame from being drawn after this. A terminal that has gone needs nothing.
                let _output = stdout().lock();
                let _ = leave();
                std::process::exit(128 + signal);
            }
            on_suspend();
        }
    });
    std::thread::spawn(|| {
        // crossterm would read a dead terminal for ever. Asked for no events, `poll` returns only on a hang-up.
        let input = io::stdin();
        while poll(&mut [PollFd::new(&input, PollFlags::empty())], None).is_err() {}
        std::process::exit(1);
    });
    Ok(())
}

/// Stops as Ctrl-Z stops any program, and comes back when the shell says so.
pub fn suspend() -> io::Result<()> {
    leave()?;
    #[cfg(unix)]
    signal_hook::low_level::raise(signal_hook::consts::SIGSTOP)?;
    enter()
}

/// Standard output, written a whole frame at a time.
pub struct Output {
    frame: Vec<u8>,
    colours: Colours,
}

impl Output {
    pub fn new(colours: Colours) -> Self {
        Self { frame: Vec::new(), colours }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.frame.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let frame = std::mem::take(&mut self.frame);
        let mut out = stdout().lock();
        match self.colours {
            Colours::Basic => out.write_all(in_basic_codes(&String::from_utf8_lossy(&frame)).as_bytes())?,
            _ => out.write_all(&frame)?,
        }
        out.flush()
    }
}

/// crossterm names even the first 16 colours by 256-colour codes, which a 16-colour terminal takes for blinking.
fn in_basic_codes(frame: &str) -> String {
    let convert = |rest: &str| {
        let digits = rest.find(|c: char| !c.is_ascii_digit())?;
        let index: u8 = rest[..digits].parse().ok()?;
        Some(format!("\x1b[{}{}", if index < 8 { 30 + index } else { 82 + index }, &rest[digits..]))
    };
    let mut parts = frame.split("\x1b[38;5;");
    parts.next().map(str::to_owned).into_iter().chain(parts.filter_map(convert)).collect()
}

#[cfg(all(test, target_os = "linux"))]
#[path = "../tests/pty/mod.rs"]
#[allow(dead_code, reason = "this test needs only a part of the rig")]
mod pty;

#[cfg(all(test, target_os = "linux"))]
#[test]
fn a_panic_on_any_thread_gives_the_terminal_back() {
    if std::env::var_os("BOROUGH_TEST_PANIC").is_some() {
        leave_on_panic();
        enter().unwrap();
        std::thread::spawn(|| panic!("on purpose")).join().unwrap();
    }
    let program = std::env::current_exe().unwrap();
    let arguments = "a_panic_on_any_thread --nocapture";
    let mut terminal =
        pty::Pty::start(&program, arguments, [80, 24], &[("BOROUGH_TEST_PANIC", "1"), ("RUST_BACKTRACE", "0")], true);
    terminal.wait_for("on purpose");
    assert!(terminal.exit().code() == Some(101) && terminal.is_restored());
}
