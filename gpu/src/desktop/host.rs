//! The user's folders, and the work on files that is done off the main thread.

use std::fs::File;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use borough_core::cli::{Failure, cannot_write, keep_basemap_beside, note, read_text, write_whole};
use borough_core::{InputError, Scenario, Setup};
use directories::ProjectDirs;
use image::RgbImage;
use image::codecs::png::PngEncoder;
use winit::window::Window;

use super::worlds::{self, Opened};
use crate::game::{Contents, Destination, Host, Launch, Options, SavedWorld};

type BackgroundJob = Box<dyn FnOnce() -> Option<String> + Send>;

pub struct Desktop {
    /// The folder of the world that is played, and the workers that it has.
    world: Option<PathBuf>,
    threads: usize,
    /// The next world while it is being opened, and the options that it starts with.
    journey: Option<(JoinHandle<Result<Opened, InputError>>, Options)>,
    /// One thread runs the jobs in order, and answers with what the player should hear.
    jobs: Option<(Sender<BackgroundJob>, JoinHandle<()>)>,
    answers: Receiver<String>,
}

impl Desktop {
    pub fn new(world: Option<PathBuf>, threads: usize) -> Self {
        let (jobs, inbox) = channel::<BackgroundJob>();
        let (outbox, answers) = channel();
        let runner = std::thread::spawn(move || {
            for answer in inbox.into_iter().filter_map(|job| job()) {
                note(&answer);
                drop(outbox.send(answer));
            }
        });
        Self { world, threads, journey: None, jobs: Some((jobs, runner)), answers }
    }

    pub fn read_options() -> Result<Options, InputError> {
        let Some(path) = Self::options_file().filter(|path| path.exists()) else { return Ok(Options::default()) };
        Options::read(&read_text(&path)?).map_err(|error| error.within(path.display()))
    }

    fn options_file() -> Option<PathBuf> {
        ProjectDirs::from("", "", "Borough").map(|folders| folders.config_dir().join("options.toml"))
    }

    fn run(&self, job: impl FnOnce() -> Option<String> + Send + 'static) {
        if let Some((jobs, _)) = &self.jobs {
            drop(jobs.send(Box::new(job)));
        }
    }
}

impl Host for Desktop {
    fn keep_options(&mut self, text: String) {
        let Some(path) = Self::options_file() else { return };
        self.run(move || {
            // If the folder cannot be made, writing says so.
            drop(path.parent().map(std::fs::create_dir_all));
            write_whole(&path, |file| file.write_all(text.as_bytes())).err().map(|failure| failure.to_string())
        });
    }

    fn deliver(&mut self, what: &'static str, extension: &'static str, contents: Contents) {
        self.run(move || {
            Some(
                write_under_a_new_name(extension, contents)
                    .map_or_else(|it| it.to_string(), |name| format!("saved {what} as {name}")),
            )
        });
    }

    fn keep_basemap(&mut self, scenario: &Scenario) {
        let scenario = scenario.clone();
        self.run(move || keep_basemap_beside("trace".as_ref(), &scenario).err().map(|failure| failure.to_string()));
    }

    fn worlds(&self) -> Vec<SavedWorld> {
        worlds::list(self.world.as_deref())
    }

    fn delete_world(&mut self, name: &str) -> Result<(), String> {
        worlds::delete(name)
    }

    fn keep_picture(&mut self, picture: RgbImage) {
        let Some(path) = self.world.as_ref().map(|folder| folder.join(worlds::PICTURE)) else { return };
        self.run(move || {
            // Where this fails, so does saving, which says so.
            drop(write_whole(&path, |file| {
                picture.write_with_encoder(PngEncoder::new(file)).map_err(std::io::Error::other)
            }));
            None
        });
    }

    fn real_places(&self) -> &'static str {
        "LAT,LON to download, as in 48.137,11.575; or a map file"
    }

    fn travel(&mut self, to: Destination, options: &Options) {
        self.journey = Some((std::thread::spawn(|| Opened::at(to)), options.clone()));
    }

    fn arrival(&mut self) -> Option<Result<Launch, String>> {
        let (opening, options) = self.journey.take_if(|(opening, _)| opening.is_finished())?;
        let arrive = |opened: Opened| {
            if self.world.as_ref() == Some(&opened.folder) {
                return Err("You are in that world now. Another seed makes another.".into());
            }
            let host = Self::new(Some(opened.folder.clone()), self.threads);
            let mut launch =
                Launch { threads: self.threads, ..Launch::new(Setup::new(Scenario::default()), options, host) };
            opened.claim(&mut launch).map(|()| launch).map_err(|failure| failure.to_string())
        };
        let opened = opening.join().unwrap_or_else(|_| Err(InputError::new("that world could not be opened")));
        Some(opened.map_err(|error| error.to_string()).and_then(arrive))
    }

    fn news(&mut self) -> Option<String> {
        self.answers.try_recv().ok()
    }

    fn show_status(&mut self, window: &Window, status: &str) {
        window.set_title(status);
    }
}

impl Drop for Desktop {
    /// A screenshot taken just before quitting is still written.
    fn drop(&mut self) {
        if let Some((jobs, runner)) = self.jobs.take() {
            drop(jobs);
            drop(runner.join());
        }
    }
}

/// As `borough-N` in the current folder.
fn write_under_a_new_name(extension: &str, contents: Contents) -> Result<String, Failure> {
    let bytes = contents();
    let is_taken =
        |name: &String| File::open(name).map_or_else(|error| error.kind() == ErrorKind::PermissionDenied, |_| true);
    let name = (1..100_000).map(|number| format!("borough-{number}.{extension}")).find(|name| !is_taken(name));
    let name = name.ok_or_else(|| cannot_write(".".as_ref(), &ErrorKind::PermissionDenied.into()))?;
    write_whole(name.as_ref(), |file| file.write_all(&bytes?))?;
    Ok(name)
}
