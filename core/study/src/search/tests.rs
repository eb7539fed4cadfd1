use super::*;

fn search_with(variables: &[&str], limits: &[&str], seed: u64, is_random: bool) -> Search {
    let base =
        Scenario::from_toml("version = 3\n[[district]]\nname = 'A. B'\ncentre = [0, 0]\nradius_m = 90\nrebuild = true")
            .unwrap();
    let usual = Question::usual(base.clone(), base.district_list()[0].clone()).unwrap();
    Search::new(Question {
        variables: variables.iter().map(|text| Variable::parse(text, &base, "A. B").unwrap()).collect(),
        goals: ["new_dwellings", "jobs:min"].map(|text| Aim::parse(text).unwrap()).into(),
        limits: limits.iter().map(|text| Limit::parse(text).unwrap()).collect(),
        seed,
        is_random,
        ..usual
    })
    .unwrap()
}

/// Homes and jobs are made up from the values. The front is where all but the first are 0.
fn run(search: &mut Search, designs: usize) {
    while let Some(design) = search.upcoming().first().cloned().filter(|design| design.number <= designs) {
        let values: Vec<f64> = design.values.iter().map(|value| value.parse().unwrap()).collect();
        let mut figures = vec![None; search.figures.len()];
        figures[0] = Some(values[0]);
        figures[1] = Some(values[0] * values[0] + values[1..].iter().sum::<f64>());
        search.record(figures);
    }
}

fn hypervolume(search: &Search) -> f64 {
    let front: Vec<Vec<f64>> = search.front().iter().map(|design| search.merits_of(design).unwrap()).collect();
    let widths = front.iter().zip(front.iter().skip(1).map(|next| next[0]).chain([0.0]));
    widths.map(|(merits, next)| (merits[0] - next) * (1.0 + merits[1]).max(0.0)).sum()
}

#[test]
fn it_beats_chance_and_comes_near_the_true_front() {
    let variables = ["mix.flat=0..1", "mix.semi=0..1", "mix.terrace=0..1", "mix.detached=0..1"];
    for seed in 0..5 {
        let [searched, drawn] = [false, true].map(|is_random| {
            let mut search = search_with(&variables, &[], seed, is_random);
            run(&mut search, 500);
            hypervolume(&search)
        });
        assert!(searched > 0.6 && searched > drawn, "{searched} of 2/3, and {drawn} by chance");
    }
}

#[test]
fn it_tries_each_design_once_and_keeps_its_limits() {
    let mut search = search_with(&["homes=10..49", "seed=0,1"], &["jobs <= 400"], 1, false);
    run(&mut search, 1000);
    assert_eq!(search.tried.iter().map(|design| &design.values).collect::<FxHashSet<_>>().len(), 80);
    assert_eq!(search.tried.len(), 80);
    let front: Vec<String> = search.front().iter().map(|design| design.values.join(" ")).collect();
    assert_eq!(front, (10..=20).rev().map(|homes| format!("{homes} 0")).collect::<Vec<String>>());
    assert_eq!(search.scenario_of(search.front()[0]).unwrap().district_list()[0].homes, Some(20));
}

#[test]
fn what_cannot_be_searched_is_refused() {
    let base = search_with(&[], &[], 1, false).question.base;
    for text in
        ["homes", "homes=9..1", "homes=1..x", "buildings.max_floors=1..999", "streets.pattern=grid,maze", "hats=1"]
    {
        assert!(Variable::parse(text, &base, "A. B").is_err(), "{text}");
    }
    for text in ["jobs", "jobs>=many", "hats>=1", "park_share>=20"] {
        assert!(Limit::parse(text).is_err(), "{text}");
    }
    assert_eq!(Limit::parse("Park_Share >= 20%").unwrap().words(), "park_share>=0.2");
}
