//! What a desktop or a browser hands to the game.

use std::io::{self, Write};

use borough_core::voxels::pipeline::Schedule;
use borough_core::{Inventory, Player, Save, Scenario, Setup, Store, Trace};
use image::RgbImage;
use winit::window::Window;

use super::{Options, Planner, View, Visit};

/// Blocks of each kind in the hotbar of a new game.
pub(super) const STACK: u32 = 64;

/// Makes a file's bytes, which may take longer than a frame.
pub type Contents = Box<dyn FnOnce() -> io::Result<Vec<u8>> + Send>;

/// A world that the menu lists.
pub struct SavedWorld {
    /// What its host knows it by.
    pub name: String,
    pub title: String,
    pub detail: String,
    pub picture: Option<RgbImage>,
    pub is_current: bool,
}

/// A world to go to. The last two are made, unless they have been before.
pub enum Destination {
    Saved(String),
    Generated {
        preset: &'static str,
        seed: String,
    },
    /// As the player typed it.
    Real(String),
}

/// All in which a desktop and a browser differ.
pub trait Host {
    fn keep_options(&mut self, text: String);

    /// Gives the player a file.
    fn deliver(&mut self, what: &'static str, extension: &'static str, contents: Contents);

    /// Puts a real town where the traces that are delivered will look for it.
    fn keep_basemap(&mut self, _: &Scenario) {}

    /// What the player should hear of the above.
    fn news(&mut self) -> Option<String>;

    /// Shows one line of state outside the picture.
    fn show_status(&mut self, window: &Window, status: &str);

    /// The one that is played comes first.
    fn worlds(&self) -> Vec<SavedWorld>;

    /// Deletes one of the others for good.
    fn delete_world(&mut self, name: &str) -> Result<(), String>;

    /// Keeps a small picture with the world that is being played.
    fn keep_picture(&mut self, picture: RgbImage);

    /// What may be typed for a real place.
    fn real_places(&self) -> &'static str;

    /// Sets off for another world, after this one has been saved.
    fn travel(&mut self, to: Destination, options: &Options);

    /// The start of that world, or why it has none. A browser loads the page anew instead.
    fn arrival(&mut self) -> Option<Result<Launch, String>>;

    /// Hears where the player is, a few times a second.
    fn follow(&mut self, _: &Scenario, _: &Player, _: View) {}
}

pub struct Launch {
    pub setup: Setup,
    pub options: Options,
    pub host: Box<dyn Host>,
    /// Where to save, and what is there.
    pub store: Option<(Box<dyn Store>, Option<Save>)>,
    /// Its inputs are played first.
    pub trace: Option<Trace>,
    /// A file to record into, and its name.
    pub recording: Option<(String, Box<dyn Write>)>,
    /// The same for a timeline of its frames.
    pub timeline: Option<(String, Box<dyn Write>)>,
    pub schedule: Schedule,
    /// Wins over the options' view distance until that is changed.
    pub radius: Option<f64>,
    pub threads: usize,
    pub view: View,
    /// Without one, both scenarios are that of `setup`.
    pub planner: Option<Planner>,
    pub notices: Vec<String>,
    /// Whether the device is known to be worked with fingers.
    pub has_touch: bool,
    /// For a published site, what its page has asked for so far.
    pub visit: Option<Vec<Visit>>,
}

impl Launch {
    pub fn new(setup: Setup, options: Options, host: impl Host + 'static) -> Self {
        Self {
            setup,
            options,
            host: Box::new(host),
            store: None,
            trace: None,
            recording: None,
            timeline: None,
            schedule: Schedule::default(),
            radius: None,
            threads: 0,
            view: View::default(),
            planner: None,
            notices: Vec::new(),
            has_touch: false,
            visit: None,
        }
    }

    /// Goes on with the scenarios and the view of a save, but shows the scenario of `setup`.
    pub fn resume(&mut self, save: &Save) {
        let mut planner = Planner::of(save, &self.setup.scenario);
        self.notices.extend(save.warning().into_iter().chain(planner.show(&self.setup.scenario).map(str::to_owned)));
        self.view = View::of(save);
        self.planner = Some(planner);
    }
}

impl SavedWorld {
    /// The size of its picture.
    pub const PICTURE: [u32; 2] = [192, 108];

    pub fn new(name: String, save: &Save) -> Self {
        let (title, detail) = save.description();
        Self { name, title, detail, picture: None, is_current: false }
    }
}

/// The start of a world that nobody has played in.
pub fn new_game(mut setup: Setup) -> Setup {
    setup.inventory = Inventory::stocked(STACK);
    setup.with_a_view()
}
