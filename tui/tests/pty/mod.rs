//! A program in a pseudo-terminal, and the screen that it draws there.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

/// How long a test waits before it gives up. No test depends on anything being quicker.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Pty {
    pub child: Child,
    master: Option<File>,
    /// Kept open, so that the terminal's settings can be read after the program ends.
    slave: File,
    screen: vt100::Parser,
    pub bytes: Vec<u8>,
}

impl Pty {
    /// Without `is_controlling`, the program gets no SIGHUP when the terminal closes.
    pub fn start(
        program: &Path,
        arguments: &str,
        [columns, rows]: [u16; 2],
        environment: &[(&str, &str)],
        is_controlling: bool,
    ) -> Self {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&master).and(unlockpt(&master)).unwrap();
        tcsetwinsize(&master, Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
        let slave = File::from(
            rustix::fs::open(ptsname(&master, Vec::new()).unwrap(), flags, rustix::fs::Mode::empty()).unwrap(),
        );
        let mut command = Command::new("setsid");
        command.args(is_controlling.then_some("--ctty")).arg(program).args(arguments.split(' '));
        command
            .env_remove("NO_COLOR")
            .env_remove("COLORTERM")
            .env("TERM", "xterm-256color")
            .env("LC_ALL", "C.UTF-8")
            .envs(environment.iter().copied());
        let end = || slave.try_clone().unwrap();
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        Self {
            child,
            master: Some(master.into()),
            slave,
            screen: vt100::Parser::new(rows, columns, 0),
            bytes: Vec::new(),
        }
    }

    pub fn send(&mut self, keys: &str) {
        self.master.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
    }

    /// Takes in what comes within `wait`, and says whether anything did.
    pub fn read(&mut self, wait: Duration) -> bool {
        let Some(mut master) = self.master.as_ref() else { return false };
        if poll(&mut [PollFd::new(&master, PollFlags::IN)], Some(&Timespec::try_from(wait).unwrap())).unwrap() == 0 {
            return false;
        }
        let mut chunk = [0; 1 << 16];
        let length = master.read(&mut chunk).unwrap_or(0);
        self.screen.process(&chunk[..length]);
        self.bytes.extend(&chunk[..length]);
        length > 0
    }

    pub fn settle(&mut self) {
        while self.read(Duration::from_millis(400)) {}
    }

    pub fn text(&self) -> String {
        self.screen.screen().contents()
    }

    pub fn wait_until(&mut self, what: &str, mut test: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !test(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what:?} in\n{}", self.text());
            self.read(Duration::from_millis(20));
        }
    }

    pub fn wait_for(&mut self, text: &str) {
        self.wait_until(text, |terminal| terminal.text().contains(text));
    }

    pub fn resize(&mut self, [columns, rows]: [u16; 2]) {
        self.screen.screen_mut().set_size(rows.max(2), columns.max(2));
        tcsetwinsize(&self.slave, Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
    }

    pub fn hang_up(&mut self) {
        self.master = None;
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn exit(&mut self) -> ExitStatus {
        self.wait_until("the end", |terminal| terminal.child.try_wait().unwrap().is_some());
        while self.read(Duration::from_millis(20)) {}
        self.child.wait().unwrap()
    }

    pub fn is_restored(&self) -> bool {
        let screen = self.screen.screen();
        tcgetattr(self.master.as_ref().unwrap()).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO)
            && !screen.alternate_screen()
            && !screen.hide_cursor()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    }

    /// How often any of its threads has been woken.
    pub fn wakeups(&self) -> u64 {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let statuses: String =
            threads.map(|thread| std::fs::read_to_string(thread.unwrap().path().join("status")).unwrap()).collect();
        statuses
            .lines()
            .filter(|line| line.contains("ctxt_switches"))
            .map(|line| line.split_whitespace().last().unwrap().parse::<u64>().unwrap())
            .sum()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
