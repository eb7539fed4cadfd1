//! The light at one window, and BRE 209's tests of a change to it.

use borough_town::daylight::{ADVISED_RATIO, ADVISED_VSC, WindowView, is_harmed, vsc_of};

use super::probable_sun::{Hours, ProbableSun, per_cent};

/// It is in whole units, so that a slice can be taken out and put in again without a trace.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Light {
    sky: i32,
    /// `None` for a window that faces away from the sun.
    sun: Option<Hours>,
}

impl Light {
    /// The vertical sky component, in per cent.
    pub fn vsc(self) -> f64 {
        vsc_of(self.sky)
    }

    /// Its per cent of a year's probable sunlight hours: in all, and in winter. `None` if it faces away from the sun.
    pub fn sunlight(self) -> Option<[f64; 2]> {
        self.sun.map(per_cent)
    }

    pub(super) fn dark(faces_the_sun: bool) -> Self {
        Self { sky: 0, sun: faces_the_sun.then_some([0; 2]) }
    }

    /// Adds `times` what an window_view has in one slice to each of its windows.
    #[inline]
    pub(super) fn add(
        lights: &mut [Self],
        window_view: &mut WindowView<'_>,
        slice: usize,
        sun: &ProbableSun,
        times: i32,
    ) {
        let angle = window_view.angle;
        for (light, &seen) in lights.iter_mut().zip(window_view.look(slice)) {
            light.sky += times * seen.light();
            if let Some([year, winter]) = &mut light.sun {
                let hours = sun.in_slice(angle, slice, seen);
                *year += times * hours[0];
                *winter += times * hours[1];
            }
        }
    }
}

/// One window's light, today and with a proposal.
#[derive(Clone, Copy, Debug)]
pub struct LightChange {
    pub before: Light,
    pub after: Light,
}

impl LightChange {
    /// The vertical sky component as a share of its former value. It is 1 for a window that had none.
    pub fn ratio(self) -> f64 {
        if self.before.sky > 0 { self.after.vsc() / self.before.vsc() } else { 1.0 }
    }

    /// Whether it fails the test of daylight.
    pub fn is_harmed(self) -> bool {
        is_harmed(self.before.vsc(), self.after.vsc())
    }

    /// Whether it fails the test of sunlight. `None` if it faces away from the sun, and so is not tested.
    pub fn loses_its_sun(self) -> Option<bool> {
        /// The per cent that are advised in all and in winter, and the least loss over the year that counts.
        const ADVISED: [f64; 2] = [25.0, 5.0];
        const NOTICED: f64 = 4.0;
        let (before, after) = self.before.sunlight().zip(self.after.sunlight())?;
        let fails = |period: usize| after[period] < ADVISED[period] && after[period] < ADVISED_RATIO * before[period];
        Some((fails(0) || fails(1)) && before[0] - after[0] > NOTICED)
    }
}

/// One colour of a picture of daylight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DaylightBand {
    /// For a legend.
    pub label: &'static str,
    /// As sRGB. Each band is darker than the one before, so that they read without colour too.
    pub colour: [u8; 3],
}

impl DaylightBand {
    /// By the vertical sky component.
    pub const OF_LIGHT: [Self; 4] = [
        Self { label: "27% or more", colour: [255, 236, 140] },
        Self { label: "15 to 27", colour: [238, 158, 80] },
        Self { label: "5 to 15", colour: [150, 88, 160] },
        Self { label: "under 5", colour: [34, 38, 110] },
    ];
    /// By what a proposal does to it.
    pub const OF_LOSS: [Self; 4] = [
        Self { label: "as today", colour: [228, 230, 226] },
        Self { label: "less, but passes", colour: [132, 190, 236] },
        Self { label: "harmed", colour: [240, 128, 40] },
        Self { label: "harmed, under 0.6", colour: [160, 20, 30] },
    ];

    pub fn of_light(vsc: f64) -> Self {
        Self::OF_LIGHT[[ADVISED_VSC, 15.0, 5.0].iter().filter(|&&least| vsc < least).count()]
    }

    pub fn of_loss(change: LightChange) -> Self {
        let band = if change.is_harmed() {
            2 + usize::from(change.ratio() < 0.6)
        } else {
            usize::from(change.ratio() < super::DaylightLoss::NOTICED)
        };
        Self::OF_LOSS[band]
    }
}
