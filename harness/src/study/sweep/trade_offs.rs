//! The combinations of a sweep as options to choose among.

use borough_core::cli::{Failure, WorldFlags, write_whole};
use borough_core::space::Region;
use borough_core::{Area, Bounds, InputError, Scenario, Study, Use};
use glam::IVec2;
use rayon::prelude::*;

use super::choice::{Aim, Choice};
use super::{Options, page};
use crate::picture::{Picture, data_url};
use crate::progress::Progress;
use crate::study::{StudyArea, document, reseeded};
use crate::workers::workers;

/// The most combinations on a page.
const MOST: usize = 500;
/// Pixels along the side of a small plan.
const PLAN: i32 = 280;

pub(super) fn write(
    options: &Options,
    flags: &WorldFlags,
    base: &Scenario,
    site: &StudyArea,
    combinations: usize,
) -> Result<(), Failure> {
    if options.resume || options.shard.count > 1 {
        return Err(InputError::new("--resume and --shard act only on a CSV file")
            .within(options.out.display())
            .into());
    } else if combinations > MOST {
        return Err(InputError::new(format!("a page holds at most {MOST} combinations; write more to a .csv"))
            .within("--vary")
            .into());
    }
    let (figures, usual) =
        (site.figures(), if options.sun { "dwellings,open_2h_share" } else { "dwellings,park_m2_per_resident" });
    let keys =
        options.plot.as_deref().unwrap_or(usual).split_once(',').ok_or_else(|| InputError::new("expected KEY,KEY"));
    let aims = keys
        .and_then(|(x, y)| Ok([Aim::parse(x, &figures)?, Aim::parse(y, &figures)?]))
        .map_err(|error| error.within("--plot"))?;

    let progress = Progress::new("sweeping", combinations as f64 * f64::from(options.seeds));
    let choice = |combination: usize| -> Result<Choice, Failure> {
        let (scenario, settings) = (options.scenario(base, combination)?, options.settings(combination));
        let run = |step: u32| {
            let study = site.study(reseeded(&scenario, step));
            progress.add(1.0);
            (site.values(&study), (step == 0).then(|| small_plan(&study)))
        };
        let (runs, plans): (Vec<_>, Vec<_>) = (0..options.seeds).into_par_iter().map(run).unzip();
        let mean = |figure: usize| {
            let values: Vec<f64> = runs.iter().filter_map(|run| run[figure]).collect();
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        let plan = plans.iter().flatten().next().map(Picture::png).transpose()?.unwrap_or_default();
        let command = opening(flags, &scenario, &settings, &site.area);
        Ok(Choice { settings, means: (0..figures.len()).map(mean).collect(), plan: data_url(&plan), command })
    };
    let choices: Vec<Choice> =
        workers(flags)?.install(|| (0..combinations).into_par_iter().map(choice).collect::<Result<_, _>>())?;
    drop(progress);
    let page = page::of(base, &options.place.describe(&site.area), options.seeds, &figures, &choices, aims);
    write_whole(&options.out, |file| file.write_all(page.into_string().as_bytes()))
}

fn opening(flags: &WorldFlags, scenario: &Scenario, settings: &[String], area: &Area) -> String {
    let (mut words, middle) = (flags.scenario_words(), area.bounds().centre());
    words.extend(settings.iter().map(|setting| format!("--set={setting}")));
    words.extend([format!("--seed={}", scenario.seed()), format!("--at={:.0},{:.0}", middle.x, middle.y)]);
    // With its value as a word of its own, a flag needs no quotes.
    let apart =
        words.iter().filter_map(|word| word.split_once('=')).flat_map(|(flag, value)| [flag.into(), value.into()]);
    document::command("borough", apart)
}

/// Parks, and buildings that are the darker the taller they are.
fn small_plan(study: &Study) -> Picture {
    let around = study.area.bounds();
    let bounds = Bounds::around(around.centre(), 0.52 * around.size().max_element().max(1.0));
    let grain = bounds.size().x / f64::from(PLAN);
    let point = |pixel: IVec2| bounds.min + (pixel.as_dvec2() + 0.5) * grain;
    let mut plan =
        Picture::new(
            IVec2::splat(PLAN),
            |pixel| if study.area.contains(point(pixel)) { [255; 3] } else { [238, 238, 234] },
        );
    let mut fill = |shape: &Region, colour: [u8; 3]| {
        let corners = [shape.bounds().min, shape.bounds().max].map(|corner| ((corner - bounds.min) / grain).as_ivec2());
        plan.fill(corners, colour, |pixel| shape.contains(point(pixel)));
    };
    let lots = || study.plots.iter().map(|plot| plot.lot());
    lots().for_each(|lot| fill(&lot.shape, if lot.purpose == Use::Park { [150, 200, 140] } else { [240, 235, 220] }));
    for building in lots().flat_map(|lot| &lot.building) {
        let grey = (200.0 * 0.86f64.powi(building.floors)) as u8;
        fill(&building.shape, [grey, grey + 4, grey + 16]);
    }
    plan
}
