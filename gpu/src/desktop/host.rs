//! The user's folders, and files written off the main thread.

use std::fs::File;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use borough_core::cli::{Failure, cannot_write, keep_basemap_beside, note, read_text, write_whole};
use borough_core::{InputError, Scenario};
use directories::ProjectDirs;
use winit::window::Window;

use crate::game::{Contents, Host, Options};

type Errand = Box<dyn FnOnce() -> Option<String> + Send>;

pub struct Desktop {
    folders: Option<ProjectDirs>,
    /// One thread runs the errands in order, and answers with what the player should hear.
    errands: Option<(Sender<Errand>, JoinHandle<()>)>,
    answers: Receiver<String>,
}

impl Desktop {
    pub fn new() -> Self {
        let ((errands, inbox), (outbox, answers)) = (channel::<Errand>(), channel());
        let runner = std::thread::spawn(move || {
            for answer in inbox.into_iter().filter_map(|errand| errand()) {
                note(&answer);
                drop(outbox.send(answer));
            }
        });
        Self { folders: ProjectDirs::from("", "", "Borough"), errands: Some((errands, runner)), answers }
    }

    pub fn world_folder(&self, scenario: &Scenario) -> Result<PathBuf, InputError> {
        let folders =
            self.folders.as_ref().ok_or_else(|| InputError::new("there is no home folder to save in; give --world"))?;
        Ok(folders.data_dir().join("worlds").join(scenario.file_name()))
    }

    pub fn read_options(&self) -> Result<Options, InputError> {
        let Some(path) = self.options_file().filter(|path| path.exists()) else { return Ok(Options::default()) };
        Options::read(&read_text(&path)?).map_err(|error| error.within(path.display()))
    }

    fn options_file(&self) -> Option<PathBuf> {
        self.folders.as_ref().map(|folders| folders.config_dir().join("options.toml"))
    }

    fn run(&self, errand: impl FnOnce() -> Option<String> + Send + 'static) {
        if let Some((errands, _)) = &self.errands {
            drop(errands.send(Box::new(errand)));
        }
    }
}

impl Host for Desktop {
    fn keep_options(&mut self, text: String) {
        let Some(path) = self.options_file() else { return };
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
        if let Some((errands, runner)) = self.errands.take() {
            drop(errands);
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
