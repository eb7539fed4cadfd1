//! The live screen. It draws only after an event, and takes all waiting keys before it draws.

use std::io::{IsTerminal, stdin, stdout};
use std::time::Duration;

use borough_core::InputError;
use borough_core::cli::Failure;
use crossterm::event::{self, Event};

use crate::inspector::Inspector;
use crate::keys;

pub fn run(inspector: Inspector) -> Result<(), Failure> {
    if !stdin().is_terminal() || !stdout().is_terminal() {
        return Err(InputError::new(
            "the inspector needs a terminal (use `ssh -t`); `borough-tui print` writes a view as text",
        )
        .into());
    }
    #[cfg(unix)]
    leave_with_the_terminal()?;
    let outcome = ratatui::try_init().and_then(|terminal| show(terminal, inspector));
    Ok(outcome.and(ratatui::try_restore())?)
}

fn show(mut terminal: ratatui::DefaultTerminal, mut inspector: Inspector) -> std::io::Result<()> {
    let hints = keys::hints();
    loop {
        terminal.draw(|frame| {
            if let Some(cursor) = inspector.draw(frame.buffer_mut(), Some(&hints)) {
                frame.set_cursor_position(cursor);
            }
        })?;
        loop {
            if matches!(event::read()?, Event::Key(key) if !keys::press(&mut inspector, key)) {
                return Ok(());
            }
            if !event::poll(Duration::ZERO)? {
                break;
            }
        }
    }
}

/// Ends the program on a signal, or when the connection drops: crossterm would read the dead terminal for ever.
#[cfg(unix)]
fn leave_with_the_terminal() -> std::io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // If the terminal has gone there is nothing to restore.
            let _ = ratatui::try_restore();
            let _ = crossterm::execute!(stdout(), crossterm::cursor::Show);
            std::process::exit(128 + signal);
        }
    });
    std::thread::spawn(|| {
        // Asked for no events, `poll` returns only on a hang-up or an error.
        let input = stdin();
        while poll(&mut [PollFd::new(&input, PollFlags::empty())], None).is_err() {}
        std::process::exit(1);
    });
    Ok(())
}
