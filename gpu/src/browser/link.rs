//! The scenario and the viewpoint in a URL's fragment, which never reaches a server.

use borough_core::town::scenario::Linked;
use borough_core::{GENERATOR_VERSION, InputError, Mode, Moment, Player, Scenario, Setup, WORLD_REACH};
use glam::{DVec2, DVec3};

use crate::game::View;

const CUT_OFF: &str = "its end has been cut off, as some mail and chat programs do. Ask for the whole link again";
/// The newest version of a link. One that names no generator has that of its version.
pub(super) const VERSION: u32 = 3;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Link {
    pub(super) scenario: Scenario,
    /// Whether it leaves the generator open, so that a world of an older one will do.
    pub(super) is_open: bool,
    /// Whether it names a scenario or a seed, and not just a town or nothing.
    pub(super) names_a_scenario: bool,
    day: Option<u32>,
    hour: Option<f64>,
    bird: Option<[f64; 6]>,
    /// The keys that mean nothing here, as trackers add them.
    pub(super) ignored: Vec<String>,
    /// X and Z, or X, Y and Z.
    at: Vec<f64>,
    /// Yaw and pitch.
    look: Option<[f64; 2]>,
    mode: Option<Mode>,
}

impl Link {
    pub(super) fn write(scenario: &Scenario, player: &Player, View { moment, bird }: View) -> String {
        let is_bare = scenario.marks().is_empty() && scenario.district_list().is_empty();
        let is_preset = is_bare && scenario.with_preset(scenario.base()).is_ok_and(|preset| preset == *scenario);
        let mut link = form_urlencoded::Serializer::new(String::new());
        link.extend_pairs(scenario.linked_basemap().map(|town| ("basemap", &town.name)));
        if is_preset {
            link.extend_pairs(scenario.basemap().map(|town| ("basemap_hash", town.hash())));
            link.append_pair("scenario", scenario.base()).append_pair("seed", scenario.seed());
        } else {
            link.append_pair("scenario", &scenario.to_brief_json());
        }
        let version = match scenario.generator() {
            1 => "version=1".into(),
            generator => format!("generator={generator}&version={}", generator.min(VERSION)),
        };
        let DVec3 { x, y, z } = player.position;
        let mode = if player.mode == Mode::Fly { "&mode=fly" } else { "" };
        let view = format!("at={x:.2},{y:.2},{z:.2}&look={:.1},{:.1}{mode}", player.yaw, player.pitch);
        let bird = View { moment, bird }
            .bird_numbers()
            .map(|it| format!("&bird={}", it.map(|number| number.to_string()).join(",")));
        let view = view + &bird.unwrap_or_default();
        format!("#{}&{view}&date={}&time={}&{version}", link.finish(), moment.date(), moment.time())
    }

    /// `town` is the basemap that the page has found under the link's name.
    pub(super) fn read(fragment: &str, town: Option<&Linked>) -> Result<Self, InputError> {
        if fragment.len() > 3 * Scenario::MAX_BYTES {
            return Err(InputError::new("it is longer than the 3 MB that a link may be"));
        }
        let mut pairs: Vec<(String, String)> =
            form_urlencoded::parse(unpunctuated(fragment).trim_start_matches('#').as_bytes()).into_owned().collect();
        // A newer link may hold anything, and the seed wins over the scenario's.
        pairs.sort_by_key(|(key, _)| {
            ["version", "scenario"].iter().position(|first| key.eq_ignore_ascii_case(first)).unwrap_or(2)
        });
        let value = |wanted: &str| pairs.iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted)).map(|it| it.1.trim());
        let names_nothing = ["version", "scenario", "generator"].iter().all(|key| value(key).is_none());
        let scenario = Scenario::oldest_preset("default")?;
        let mut link = Self { scenario, is_open: names_nothing, ..Self::default() };
        link.names_a_scenario = ["scenario", "seed", "generator"].iter().any(|key| value(key).is_some());
        let is_json = value("scenario").is_some_and(|text| text.starts_with('{'));
        for (key, value) in &pairs {
            link.set(&key.to_lowercase(), value.trim(), town).map_err(|error| {
                match serde_json::from_str::<serde_json::Value>(value) {
                    Err(cause) if cause.is_eof() && value.starts_with('{') => InputError::new(CUT_OFF),
                    _ => InputError::new(format!("`{key}`: {error}")),
                }
            })?;
        }
        let version = value("version").and_then(|version| version.parse::<u32>().ok());
        if names_nothing {
            link.scenario = link.scenario.with_generator(GENERATOR_VERSION)?;
        } else if let Some(version @ 2..) = version.filter(|_| value("generator").is_none() && !is_json) {
            link.scenario = link.scenario.with_generator(version)?;
        }
        link.scenario = town.cloned().into_iter().try_fold(link.scenario, Scenario::with_basemap)?;
        Ok(link)
    }

    fn set(&mut self, key: &str, value: &str, town: Option<&Linked>) -> Result<(), InputError> {
        let found = || town.cloned().ok_or_else(|| InputError::new("the link's `basemap` must name the town's file"));
        let within_reach =
            |part: &str| part.trim().parse().ok().filter(|number: &f64| number.abs() <= WORLD_REACH.into());
        let numbers: Vec<f64> = value.split(',').map(within_reach).collect::<Option<_>>().unwrap_or_default();
        match (key, &numbers[..]) {
            ("version", _) if value.parse().is_ok_and(|version| (1..=VERSION).contains(&version)) => {}
            ("version", _) => {
                return Err(InputError::new(format!("this release reads links of version 1 to {VERSION}")));
            }
            ("scenario", _) if value.starts_with('{') => self.scenario = Scenario::from_json_with(value, &|_| found())?,
            ("scenario", _) => self.scenario = Scenario::oldest_preset(value)?,
            // The page has used these to find the town.
            ("basemap" | "basemap_hash", _) => drop(found()?),
            ("generator", _) => self.scenario = self.scenario.clone().with_generator(value.parse().unwrap_or(0))?,
            ("seed", _) => self.scenario = self.scenario.clone().with_seed(value),
            ("at", [_, _] | [_, (0.0..), _]) => self.at = numbers,
            ("at", _) => return Err(InputError::new("expected X,Z or X,Y,Z, within a billion metres")),
            ("look", &[yaw, pitch @ -90.0..=90.0]) => self.look = Some([yaw, pitch]),
            ("look", _) => return Err(InputError::new("expected YAW,PITCH in degrees")),
            ("mode", _) if value.eq_ignore_ascii_case("walk") => self.mode = Some(Mode::Walk),
            ("mode", _) if value.eq_ignore_ascii_case("fly") => self.mode = Some(Mode::Fly),
            ("mode", _) => return Err(InputError::new("expected walk or fly")),
            ("date", _) => self.day = Some(Moment::parse_day(value)?),
            ("time", _) => self.hour = Some(Moment::parse_hour(value)?),
            ("bird", _) => {
                self.bird = Some(numbers.try_into().map_err(|_| InputError::new("expected X,Y,Z,YAW,PITCH,DISTANCE"))?)
            }
            _ => self.ignored.push(key.into()),
        }
        Ok(())
    }

    /// What it does not name stays as it was saved.
    pub(super) fn view(&self, View { moment, bird }: View) -> View {
        View {
            moment: Moment { day: self.day.unwrap_or(moment.day), hour: self.hour.unwrap_or(moment.hour) },
            bird: self
                .bird
                .and_then(View::bird_of)
                .or(bird.filter(|_| self.at.is_empty() && self.look.is_none() && self.mode.is_none())),
        }
    }

    /// A link without a viewpoint leaves a saved world's player where they were.
    pub(super) fn applied_to(&self, mut setup: Setup) -> Setup {
        match self.at[..] {
            [x, y, z] => {
                setup.player.position = DVec3::new(x, y, z);
                setup.spawn_near = None;
            }
            [x, z] => setup.spawn_near = Some(DVec2::new(x, z)),
            _ => {}
        }
        let player = &mut setup.player;
        [player.yaw, player.pitch] = self.look.unwrap_or([player.yaw, player.pitch]);
        if !self.at.is_empty() || self.mode.is_some() {
            player.mode = self.mode.unwrap_or(Mode::Walk);
            player.velocity = DVec3::ZERO;
        }
        setup
    }
}

/// Without the punctuation of a sentence that the link stood at the end of.
fn unpunctuated(fragment: &str) -> &str {
    let bare = fragment.trim_end_matches(['.', ',', ';', '!', '?', ')']);
    let last = bare.rsplit('&').next().unwrap_or_default().trim_start_matches('#').to_lowercase();
    // A seed may be any text, so only a number is trusted to end before it.
    let is_text = last.strip_prefix("seed=").is_some_and(|seed| seed.parse::<i128>().is_err());
    if is_text { fragment } else { bare }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_carries_any_scenario_and_the_viewpoint() {
        let district =
            "seed = 'a&b=#%'\nstreets.width_m = 9.5\n[[district]]\nname = 'Ö + x'\ncentre = [1, 2]\nradius_m = 50";
        let old = [Scenario::preset("old-town").unwrap().with_seed("7"), Scenario::from_toml(district).unwrap()];
        for scenario in
            old.iter().flat_map(|it| [1, 2, 3].map(|generator| it.clone().with_generator(generator).unwrap()))
        {
            let mut player = Player::default();
            let moment = Moment { day: 355, hour: 15.5 };
            player.position = DVec3::new(-1e9, 70.5, 3.25);
            player.yaw = 200.5;
            player.pitch = -8.0;
            player.mode = Mode::Fly;
            let view = View { moment, bird: View::bird_of([5.0, 70.0, -3.5, 120.0, -40.0, 300.0]) };
            let link = Link::read(&format!("{}&utm_source=x).", Link::write(&scenario, &player, view)), None).unwrap();
            let setup = link.applied_to(Setup::new(Scenario::default()));
            assert_eq!((&link.scenario, setup.player, link.view(View::default())), (&scenario, player, view));
        }
    }

    #[test]
    fn a_link_of_release_1_keeps_its_generator_and_a_bare_one_gets_the_newest() {
        let generator = |fragment| Link::read(fragment, None).unwrap().scenario.generator();
        assert_eq!(["#scenario=grid", "#seed=4&version=1", "#generator=1"].map(generator), [1; 3]);
        assert_eq!(
            ["#seed=2).", "#seed=a.", "#seed=2&mode=fly)"].map(|it| Link::read(it, None)
                .unwrap()
                .scenario
                .seed()
                .to_owned()),
            ["2", "a.", "2"]
        );
        assert_eq!(["", "#seed=4"].map(generator), [GENERATOR_VERSION; 2]);
        assert_eq!(["#scenario=grid&version=2", "#scenario=grid&version=3"].map(generator), [2, 3]);
        assert_eq!(
            Link::read("#SEED=3&Scenario=Grid&", None).unwrap().scenario,
            Scenario::oldest_preset("grid").unwrap().with_seed("3")
        );
    }

    #[test]
    fn a_link_that_release_2_wrote_opens_the_same_world_at_the_same_spot() {
        let link = Link::read(include_str!("../../../snapshots/releases/2/link.txt").trim(), None).unwrap();
        assert_eq!(link.scenario.file_name(), "perimeter-e452ad28b1c79c80");
        let player = link.applied_to(Setup::new(Scenario::default())).player;
        assert_eq!((player.position, player.yaw, player.mode), (DVec3::new(20.5, 90.0, 12.25), 135.0, Mode::Fly));
        assert_eq!(link.view(View::default()).moment, Moment { day: 172, hour: 18.5 });
    }

    #[test]
    fn look_and_mode_need_no_place() {
        let player =
            Link::read("#look=45,-10&mode=fly", None).unwrap().applied_to(Setup::new(Scenario::default())).player;
        assert_eq!((player.yaw, player.pitch, player.mode), (45.0, -10.0, Mode::Fly));
    }

    #[test]
    fn a_bad_link_names_its_fault() {
        for (fragment, words) in [
            ("#scenario=gird", "grid"),
            ("#scenario=%7B%22streets%22:%7B%22spacing_m%22:1%7D%7D", "30 to 400"),
            ("#scenario=%7B%22seed", "has been cut off"),
            ("#at=NaN,0", "`at`"),
            ("#look=0,100", "`look`"),
            ("#hue=3&version=4", "version 1 to 3"),
            ("#generator=9", "`generator`"),
            ("#basemap=town.basemap", "`basemap`"),
        ] {
            assert!(Link::read(fragment, None).is_err_and(|error| error.to_string().contains(words)), "{fragment}");
        }
    }
}
