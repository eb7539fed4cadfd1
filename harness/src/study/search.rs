//! `search`: the designs of a district that no other beats.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use borough_core::cli::{Failure, WorldFlags, cannot_write, warn, write_whole};
use borough_core::space::work::{self, finish};
use borough_core::study::export::spreadsheet::as_text;
use borough_core::study::page::options::{Card, Choice, OptionsPage};
use borough_core::study::page::{counted, listed};
use borough_core::study::search::{Aim, Design, Evaluator, Limit, Question, Search, Variable};
use borough_core::{Figure, InputError, Town};
use serde_json::{Map, Value, json};

use super::table::Table;
use super::{command, this_command};
use crate::area::{AreaFlags, district_named};
use crate::progress::Progress;
use crate::report::Report;
use crate::sun::Day;

/// The most designs whose plans are on the page, and the most that are dots on it.
const MOST_CARDS: usize = 60;
const MOST_DOTS: usize = 2000;

#[derive(clap::Args)]
pub struct Options {
    /// The rebuilt district to design
    #[arg(long, value_name = "NAME")]
    district: String,
    /// A key and its values or its range; repeatable. A key that a district may have is this district's [default: its seed, and the heights, parks and street pattern that it leaves open]
    #[arg(long, value_name = "KEY=V1,V2…|KEY=LO..HI")]
    vary: Vec<String>,
    /// A figure of which more is better, or less with `:min`; repeatable [default: new_dwellings, park_m2_per_resident, homes_90min_share, harmed_windows:min]
    #[arg(long, value_name = "KEY[:min]")]
    goal: Vec<String>,
    /// A limit that a design must keep, such as "harmed_windows<=0"; repeatable
    #[arg(long, value_name = "KEY>=V")]
    keep: Vec<String>,
    /// How many designs to try
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=20_000))]
    designs: u32,
    /// The folder for the page, the table of all designs, and a scenario for each of the best
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Keeps the designs that the folder has from an earlier run of this search, and tries the rest
    #[arg(long)]
    resume: bool,
    /// Chooses among the ways that the search may go
    #[arg(long, value_name = "N", default_value_t = 1)]
    search_seed: u64,
    /// Draws every design at random, to show what searching gains
    #[arg(long)]
    random: bool,
    #[command(flatten)]
    day: Day,
}

pub fn run(options: &Options, flags: &WorldFlags, report: &mut Report<'_>) -> Result<(), Failure> {
    let search = Search::new(question_of(options, flags)?).map_err(|it| it.within("--vary"))?;
    let threads = flags.threads(0);
    let designs = u64::from(options.designs).min(search.possible()) as usize;
    if designs < options.designs as usize {
        warn(&format!("there are only {designs} different designs; for more, add --vary seed=1..1000"));
    }
    std::fs::create_dir_all(&options.out).map_err(|error| cannot_write(&options.out, &error))?;
    let folder = std::path::absolute(&options.out).map_err(|error| cannot_write(&options.out, &error))?;
    let town = Town::new(search.question.base.clone());
    let evaluator = finish(async |budget| search.question.evaluator(town, budget).await);

    let (mut search, mut table) = open_table(&options.out.join("designs.csv"), search, &evaluator, options.resume)?;
    let progress = Progress::new("searching", designs.saturating_sub(table.len()) as f64);
    while table.len() < designs {
        let batch: Vec<Design> = search.upcoming().iter().take(designs - table.len()).cloned().collect();
        for figures in work::map(&batch, threads, |design| figures_of(design, &search, &evaluator)) {
            search.record(figures);
            table.put(table.len(), row_of(&search.tried[table.len()], &search))?;
            progress.add(1.0);
        }
    }
    drop(progress);

    let front = search.front();
    let mut listed = Vec::new();
    for design in &front {
        let path = file_of(design, &folder);
        let scenario = search.scenario_of(design)?;
        write_whole(&path, |file| file.write_all(scenario.to_brief_toml().as_bytes()))?;
        let figures: Map<String, Value> =
            search.figures.iter().map(|it| it.key.clone()).zip(design.figures.iter().map(|it| json!(it))).collect();
        listed.push(json!({ "scenario": path.to_string_lossy(), "figures": figures }));
    }
    let path = options.out.join("index.html");
    let page = page_of(&search, &evaluator, &options.out, threads)?;
    write_whole(&path, |file| file.write_all(page.as_bytes()))?;
    for warning in why_none_is_left(&search).into_iter().chain(search.question.base.idle_keys()) {
        warn(&warning);
    }
    let mut result = json!({ "tried": search.tried.len(), "front": listed, "page": path.to_string_lossy() });
    if let Some(credit) = search.question.base.attribution() {
        result["credit"] = credit.into();
    }
    Ok(report.print(&result)?)
}

fn question_of(options: &Options, flags: &WorldFlags) -> Result<Question, InputError> {
    fn parsed<T>(
        texts: &[String],
        flag: &str,
        parse: impl Fn(&str) -> Result<T, InputError>,
    ) -> Result<Vec<T>, InputError> {
        texts.iter().map(|text| parse(text).map_err(|error| error.within(format!("{flag} {text}")))).collect()
    }
    let base = flags.scenario()?;
    let district = base.district_list()[district_named(&base, &options.district)?].clone();
    AreaFlags { district: Some(options.district.clone()) }.check_can_be_modelled(&district.area, "for a search")?;
    let variables = parsed(&options.vary, "--vary", |text| Variable::parse(text, &base, &district.name))?;
    let goals = parsed(&options.goal, "--goal", Aim::parse)?;
    let limits = parsed(&options.keep, "--keep", Limit::parse)?;
    let usual = Question::usual(base, district).map_err(|error| error.within("--district"))?;
    let question = Question {
        variables: if variables.is_empty() { usual.variables } else { variables },
        goals: if goals.is_empty() { usual.goals } else { goals },
        limits,
        day: options.day.get(),
        seed: options.search_seed,
        is_random: options.random,
        ..usual
    };
    if options.day.check_acts(question.figures().iter().any(|figure| figure.group == "Sun")).is_err() {
        return Err(InputError::new("the flags of the sun act only with a figure of the sun as a --goal or a --keep"));
    }
    Ok(question)
}

fn figures_of(design: &Design, search: &Search, evaluator: &Evaluator) -> Vec<Option<f64>> {
    match search.scenario_of(design) {
        Ok(scenario) => finish(async |budget| evaluator.figures_in(&mut evaluator.town_of(scenario), budget).await),
        Err(_) => vec![None; search.figures.len()],
    }
}

fn row_of(design: &Design, search: &Search) -> Vec<String> {
    let figures = design.figures.iter().map(|value| value.map(|it| it.to_string()).unwrap_or_default());
    let values = design.values.iter().map(|value| as_text(value));
    [design.number.to_string()]
        .into_iter()
        .chain(values)
        .chain(figures)
        .chain(search.question.base.attribution())
        .collect()
}

/// With `resumes`, the search takes in the designs that the table has. The last is measured again, which tells another scenario.
fn open_table(path: &Path, search: Search, evaluator: &Evaluator, resumes: bool) -> Result<(Search, Table), Failure> {
    let keys = search.question.variables.iter().map(|it| &*it.key).chain(search.figures.iter().map(|it| &*it.key));
    let heading: Vec<String> = ["design"]
        .into_iter()
        .chain(keys)
        .chain(search.question.base.credit().map(|_| "credit"))
        .map(as_text)
        .collect();
    let search = RefCell::new(search);
    let belongs = |index: usize, cells: &[String]| {
        let search = &mut *search.borrow_mut();
        let figures = &cells[1 + search.question.variables.len()..][..search.figures.len()];
        if !search.upcoming().is_empty() {
            search.record(figures.iter().map(|cell| cell.parse().ok()).collect());
        }
        search.tried.get(index).is_some_and(|design| row_of(design, search) == cells)
    };
    let is_right = |index: usize, _: &[String]| {
        let search = &*search.borrow();
        figures_of(&search.tried[index], search, evaluator) == search.tried[index].figures
    };
    let table =
        if resumes { Table::resume(path, &heading, belongs, is_right)? } else { Table::create(path, &heading)? };
    Ok((search.into_inner(), table))
}

fn file_of(design: &Design, folder: &Path) -> PathBuf {
    folder.join(format!("design-{}.toml", design.number))
}

/// A sentence, if the front is empty.
fn why_none_is_left(search: &Search) -> Option<String> {
    let nearest = search
        .tried
        .iter()
        .min_by(|a, b| search.miss_of(a).total_cmp(&search.miss_of(b)))
        .filter(|_| search.front().is_empty())?;
    let shown = |(figure, value): (&&Figure, &Option<f64>)| format!("{} {}", figure.key, figure.show(*value));
    let figures: Vec<String> = search.figures.iter().zip(&nearest.figures).map(shown).collect();
    Some(match search.scenario_of(nearest) {
        Err(refusal) => format!("no design could be made: {refusal}"),
        Ok(_) => format!(
            "no design has every goal's figure and keeps every limit; the nearest is design {}, with {}",
            nearest.number,
            figures.join(", ")
        ),
    })
}

fn page_of(search: &Search, evaluator: &Evaluator, folder: &Path, threads: usize) -> Result<String, Failure> {
    let Question { base, district, goals, limits, .. } = &search.question;
    let front = search.front();
    let shown: Vec<&Design> = front.iter().copied().step_by(front.len().div_ceil(MOST_CARDS).max(1)).collect();
    let choice = |design: &Design, card: Option<Card>| Choice {
        number: design.number,
        settings: search.settings_of(design),
        values: design.figures.clone(),
        card,
    };
    let middle = district.area.bounds().centre();
    let mut choices = work::try_map(&shown, threads, |design| -> Result<Choice, Failure> {
        let mut town = evaluator.town_of(search.scenario_of(design)?);
        let plan = finish(async |budget| evaluator.plan_of(&mut town, budget).await);
        let words = [
            "--scenario".into(),
            file_of(design, folder).display().to_string(),
            format!("--at={:.0},{:.0}", middle.x, middle.y),
        ];
        Ok(choice(design, Some(Card::new(&plan, command("borough", words.into_iter()))?)))
    })?;
    let others =
        search.tried.iter().filter(|it| search.miss_of(it) == 0.0 && shown.iter().all(|card| card.number != it.number));
    choices.extend(others.rev().take(MOST_DOTS).map(|design| choice(design, None)));

    let second = Aim { figure: search.figures[1], is_less_better: false };
    let names: Vec<String> = goals.iter().map(|goal| goal.figure.name.to_lowercase()).collect();
    let within: Vec<String> = limits.iter().map(|limit| limit.words()).collect();
    let page = OptionsPage {
        base,
        figures: &search.figures,
        choices: &choices,
        aims: [goals[0], goals.get(1).copied().unwrap_or(second)],
        question: format!(
            "{} for “{}” were tried. Of those{}, {} cannot be beaten on {}.",
            counted(search.tried.len() as f64, "design"),
            borough_core::printable(&district.name),
            if within.is_empty() { String::new() } else { format!(" that keep {}", listed(&within, "and")) },
            front.len(),
            listed(&names, "and")
        ),
        method: why_none_is_left(search).map_or(
            format!(
                "{} of them have a plan here. Small dots are the other designs that keep every limit.",
                shown.len()
            ),
            |why| format!("None is left: {why}."),
        ),
        command: &this_command(),
    };
    Ok(page.html())
}
