//! The event loop. It sleeps until something happens, takes everything that has happened, and then draws once.

use std::io::{self, IsTerminal, Write, stdin, stdout};
use std::path::Path;
use std::time::{Duration, Instant};

use borough_core::cli::Failure;
use borough_core::{InputError, printable};
use crossbeam_channel::{Receiver, Sender, unbounded};
use crossterm::event::{self, Event};
use notify::Watcher;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use crate::app::App;
use crate::keys::{self, Next};
use crate::paint::{Painted, Painter, Request};
use crate::{screen, tty};

/// A replay is shown at 20 frames a second.
const REPLAY_FRAME: Duration = Duration::from_millis(50);
const TICKS_PER_FRAME: u32 = 3;
/// A file is read this long after its last change, since an editor may empty it before it writes it.
const SETTLING: Duration = Duration::from_millis(60);

enum Message {
    Input(io::Result<Event>),
    Painted(Painted),
    FileChanged,
    /// With its tick.
    LateFrame(u64),
    #[cfg_attr(not(unix), expect(dead_code, reason = "only a signal sends it"))]
    Suspend,
}

pub fn run(mut app: App) -> Result<(), Failure> {
    if !stdin().is_terminal() || !stdout().is_terminal() {
        return Err(InputError::new(
            "the inspector needs a terminal (use `ssh -t`); `borough-tui print` writes a view as text",
        )
        .into());
    }
    let (sender, messages) = unbounded();
    #[cfg(unix)]
    tty::watch({
        let sender = sender.clone();
        move || drop(sender.send(Message::Suspend))
    })?;
    let watcher = app.settings.file().map(|path| watch_file(path, sender.clone()));
    if let Some(Err(error)) = &watcher {
        app.notice = Some(format!("the scenario file will not be followed: {error}"));
    }
    if let Some(search) = app.playback.as_mut().and_then(|playback| playback.search.take()) {
        let sender = sender.clone();
        std::thread::spawn(move || search.ticks().try_for_each(|tick| sender.send(Message::LateFrame(tick)).ok()));
    }
    tty::leave_on_panic();
    let outcome = tty::enter().and_then(|()| {
        let requests = start_painter(Painter::new(app.setup.clone()), sender.clone());
        std::thread::spawn(move || while sender.send(Message::Input(event::read())).is_ok() {});
        show(&mut app, &messages, &requests)
    });
    outcome.and(tty::leave())?;
    Ok(app.command.iter().try_for_each(|command| writeln!(stdout(), "{}", printable(command)))?)
}

fn show(app: &mut App, messages: &Receiver<Message>, requests: &Sender<Request>) -> io::Result<()> {
    let open = |app: &App| Terminal::new(CrosstermBackend::new(tty::Output::new(app.ink.colours)));
    let mut terminal = open(app)?;
    let mut asked = None;
    let mut next_tick = Instant::now();
    let mut reload = None;
    let mut shown = None;
    loop {
        terminal.autoresize()?;
        let area = terminal.get_frame().area();
        let request = app.request(area, true);
        if asked.as_ref() != Some(&request) {
            drop(requests.send(request.clone()));
            asked = Some(request);
        }
        // A frame like the last one is not even sent as an empty change, so that a moving mouse costs nothing.
        let mut buffer = ratatui::buffer::Buffer::empty(area);
        let cursor = screen::draw(app, &mut buffer);
        if shown.as_ref().is_none_or(|(last, at)| (last, *at) != (&buffer, cursor)) {
            terminal.draw(|frame| {
                if frame.area() == area {
                    frame.buffer_mut().clone_from(&buffer);
                    if let Some(at) = cursor {
                        frame.set_cursor_position(at);
                    }
                }
            })?;
            shown = Some((buffer, cursor));
        }

        let is_playing = app.playback.as_ref().is_some_and(|playback| playback.is_playing());
        let first = match is_playing.then_some(next_tick).into_iter().chain(reload).min() {
            Some(deadline) => messages.recv_deadline(deadline).ok(),
            None => messages.recv().ok(),
        };
        for message in first.into_iter().chain(messages.try_iter()) {
            let mut next = Next::GoOn;
            match message {
                Message::Input(event) => match event? {
                    Event::Key(key) => next = keys::press(app, key),
                    Event::Paste(text) => keys::paste(app, &text),
                    Event::Mouse(mouse) => keys::point(app, mouse),
                    Event::Resize(..) => shown = None,
                    _ => {}
                },
                Message::Painted(painted) => app.receive(painted),
                Message::FileChanged => reload = Some(Instant::now() + SETTLING),
                Message::LateFrame(tick) => {
                    if let Some(playback) = &mut app.playback {
                        playback.mark_late(tick);
                    }
                }
                Message::Suspend => next = Next::Suspend,
            }
            match next {
                Next::GoOn => {}
                Next::Quit => return Ok(()),
                Next::Suspend => {
                    tty::suspend()?;
                    terminal = open(app)?;
                    shown = None;
                }
            }
        }
        if reload.take_if(|due| *due <= Instant::now()).is_some() {
            app.settings.reload();
        }
        if is_playing
            && next_tick <= Instant::now()
            && app.playback.as_ref().is_some_and(|playback| !playback.is_paused)
        {
            next_tick = Instant::now() + REPLAY_FRAME;
            app.play(TICKS_PER_FRAME);
        }
    }
}

/// The painter skips every request but the newest.
fn start_painter(mut painter: Painter, results: Sender<Message>) -> Sender<Request> {
    let (sender, requests) = unbounded::<Request>();
    std::thread::spawn(move || {
        for first in &requests {
            let request = requests.try_iter().last().unwrap_or(first);
            painter.paint(&request, |painted| drop(results.send(Message::Painted(painted))), || !requests.is_empty());
        }
    });
    sender
}

/// Watches the file's folder, because many editors save by renaming a new file over the old one.
fn watch_file(path: &Path, changes: Sender<Message>) -> notify::Result<impl Watcher + use<>> {
    let path = path.canonicalize()?;
    let folder = path.parent().unwrap_or(&path).to_owned();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.contains(&path)) {
            drop(changes.send(Message::FileChanged));
        }
    })?;
    watcher.watch(&folder, notify::RecursiveMode::NonRecursive)?;
    Ok(watcher)
}
