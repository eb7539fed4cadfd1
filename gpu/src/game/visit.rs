//! What the page of a published site asks of the game. A visitor looks and walks, and can change nothing.

use borough_core::{Action, Scenario};
use glam::DVec2;

use super::View;
use super::bird::Bird;
use super::keys::Command;

#[derive(Debug, PartialEq)]
pub enum Visit {
    /// Another of the site's scenarios, from the same place.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code, reason = "only a page sends it"))]
    Show(Box<Scenario>),
    /// On the ground, or in the air at a height.
    Stand {
        at: DVec2,
        height: Option<f64>,
        look: [f64; 2],
    },
    Circle(Bird),
    /// On foot, wherever the view is.
    Walk,
}

impl Visit {
    /// `stand` takes YAW,PITCH,X,Z or YAW,PITCH,X,Y,Z; `circle` takes the numbers of a link's `bird`.
    #[cfg_attr(not(any(test, target_family = "wasm")), expect(dead_code, reason = "only a page sends these"))]
    pub fn read(verb: &str, numbers: &str) -> Option<Self> {
        let numbers: Vec<f64> = numbers.split(',').filter_map(|it| it.parse().ok()).collect();
        match (verb, &numbers[..]) {
            ("stand", &[yaw, pitch, x, z]) => {
                Some(Self::Stand { at: DVec2::new(x, z), height: None, look: [yaw, pitch] })
            }
            ("stand", &[yaw, pitch, x, y, z]) => {
                Some(Self::Stand { at: DVec2::new(x, z), height: Some(y), look: [yaw, pitch] })
            }
            ("circle", _) => View::bird_of(numbers.try_into().ok()?).map(Self::Circle),
            ("walk", _) => Some(Self::Walk),
            _ => None,
        }
    }
}

impl Command {
    pub(super) fn is_for_visitors(self) -> bool {
        !matches!(self, Self::Act(Action::Break | Action::Place))
            && matches!(self, Self::Act(_) | Self::Earlier | Self::Later | Self::DaySpeed)
    }
}

#[test]
fn a_page_names_a_place_on_the_ground_in_the_air_or_under_the_bird() {
    let stand = |height| Some(Visit::Stand { at: DVec2::new(3.0, -4.5), height, look: [90.0, 5.0] });
    assert_eq!(
        [Visit::read("stand", "90,5,3,-4.5"), Visit::read("stand", "90,5,3,70,-4.5")],
        [stand(None), stand(Some(70.0))]
    );
    assert!(matches!(Visit::read("circle", "0,64,0,30,-30,400"), Some(Visit::Circle(bird)) if bird.distance == 400.0));
    assert_eq!([Visit::read("stand", "1,2"), Visit::read("build", "")], [None, None]);
}
