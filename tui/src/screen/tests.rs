use clap::Parser;
use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::*;
use crate::keys::{Next, press};
use crate::paint::Painter;

fn app(arguments: &str) -> App {
    let crate::Arguments { view, world, replay, .. } =
        crate::Arguments::parse_from(["borough-tui"].into_iter().chain(arguments.split(' ')));
    App::new(&view, world, &replay).unwrap()
}

fn type_keys(app: &mut App, keys: &str) {
    for key in keys.chars() {
        assert_eq!(
            press(app, KeyEvent::from(if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) })),
            Next::GoOn
        );
    }
}

fn frame(app: &mut App, painter: Option<&mut Painter>, width: u16, height: u16) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    let request = app.request(buffer.area, true);
    if let Some(painter) = painter {
        painter.paint(&request, |painted| app.receive(painted), || false);
    }
    let cursor = draw(app, &mut buffer);
    assert!(cursor.is_none_or(|at| buffer.area.contains(at)));
    buffer
}

#[test]
fn every_view_and_panel_survives_every_small_size_and_the_resize_to_it() {
    let mut painter = Painter::new(borough_core::Setup::new(Default::default()));
    for keys in [
        "",
        "gg",
        "g",
        "s",
        "ss",
        "sss",
        "?",
        "p",
        "p\n1234567890",
        ":12",
        ":x\n",
        "c",
        "f",
        "FF",
        "bvvB",
        "tttt",
        "sttT+",
        "#9",
        "rr",
    ] {
        let mut app = app("--replay ../snapshots/traces/jump.jsonl --ascii");
        type_keys(&mut app, keys);
        for (width, height) in (0..=40).flat_map(|width| (0..=15).map(move |height| (width, height))) {
            let stale = frame(&mut app, None, width, height);
            let fresh = frame(&mut app, Some(&mut painter), width, height);
            assert!(
                stale.content.iter().chain(&fresh.content).all(|cell| cell.symbol().is_ascii()),
                "{keys:?} at {width}x{height}"
            );
        }
    }
}

#[test]
fn a_pan_is_answered_from_the_last_painting_before_the_next_one_exists() {
    let mut app = app("--scenario grid");
    let mut painter = Painter::new(borough_core::Setup::new(Default::default()));
    frame(&mut app, Some(&mut painter), 100, 30);
    type_keys(&mut app, "l");
    let at_once = frame(&mut app, None, 100, 30);
    let refined = frame(&mut app, Some(&mut painter), 100, 30);
    let agree = |columns: std::ops::Range<u16>| {
        columns.flat_map(|x| (1..27).map(move |y| (x, y))).all(|at| at_once[at].symbol() == refined[at].symbol())
    };
    assert!(agree(0..92) && !agree(92..100));
}

#[test]
fn a_key_release_does_nothing() {
    let mut app = app("--seed 1");
    for key in ['q', '.'] {
        assert_eq!(
            press(&mut app, KeyEvent::new_with_kind(KeyCode::Char(key), KeyModifiers::NONE, KeyEventKind::Release)),
            Next::GoOn
        );
    }
    assert_eq!(app.settings.scenario.seed(), "1");
}

#[test]
fn the_command_holds_every_change_and_a_refused_value_changes_nothing() {
    let mut app = app("--scenario grid --set streets.spacing_m=90");
    type_keys(&mut app, "..,pl");
    type_keys(&mut app, "jl");
    type_keys(&mut app, "j\n5\n");
    assert!(app.settings.error.as_ref().unwrap().contains("from 32 to 8192"));
    type_keys(&mut app, "p:-500, 20\nc");
    let wanted = "borough --scenario grid --seed 2 --set terrain.relief_m=41 --set terrain.noise=simplex --set streets.spacing_m=90 --at -500,20";
    assert_eq!(app.command.as_deref(), Some(wanted));
    let mut quoted = self::app("--seed a;$(b)");
    type_keys(&mut quoted, "c");
    assert!(quoted.command.unwrap().contains("--seed 'a;$(b)' "));
}

#[test]
fn the_next_city_is_a_new_one_each_time() {
    let mut app = app("--seed 1");
    let mut centres = std::collections::BTreeSet::from([[0, 0]]);
    for _ in 0..6 {
        type_keys(&mut app, "n");
        assert!(centres.insert(app.view.centre.as_ivec2().to_array()));
    }
    let mut empty = self::app("--scenario wilderness");
    type_keys(&mut empty, "n");
    assert!(empty.notice.unwrap().contains("no other city"));
}

#[test]
fn the_figures_tell_once_of_a_pinned_place_that_finds_no_lot() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "city.radius_m = 200\n[[place]]\nuse = 'school'\nat = [580, 0]\n").unwrap();
    let mut app = app(&format!("--scenario {}", file.path().display()));
    type_keys(&mut app, "p");
    let mut painter = Painter::new(borough_core::Setup::new(Default::default()));
    frame(&mut app, Some(&mut painter), 120, 30);
    assert!(app.notice.as_ref().unwrap().contains("school that is pinned at 580,0"));
    type_keys(&mut app, "j");
    frame(&mut app, Some(&mut painter), 120, 30);
    assert_eq!(app.notice, None);
}

#[test]
fn a_paste_and_a_control_key_never_act_as_letters() {
    let mut app = app("--seed 5");
    let control = |app: &mut App, letter| press(app, KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL));
    assert_eq!(['q', 'l', 's'].map(|letter| control(&mut app, letter) == Next::GoOn), [true; 3]);
    crate::keys::paste(&mut app, "120.5, -40.57\nq");
    control(&mut app, 'h');
    assert!(app.view.centre == glam::DVec2::ZERO && app.view.kind == Kind::Map);
    type_keys(&mut app, "\n");
    assert_eq!((app.view.centre, app.settings.scenario.seed()), ([120.5, -40.5].into(), "5"));
}

#[test]
fn a_real_town_is_named_credited_and_searched() {
    let mut app = app("--basemap ../snapshots/towns/riverside-1.basemap --ascii");
    let mut painter = Painter::new(borough_core::Setup::new(Default::default()));
    type_keys(&mut app, ":north str\nH");
    let text: String = frame(&mut app, Some(&mut painter), 120, 30).content.iter().map(|cell| cell.symbol()).collect();
    assert!(text.contains("name      North Street") && text.contains("(c) OpenStreetMap contributors"), "{text}");
}

#[test]
fn a_replay_steps_back_and_its_slice_has_the_blocks_of_that_tick() {
    let mut app = app("--replay ../snapshots/traces/break-and-place.jsonl --ascii");
    let mut painter = Painter::new(app.setup.clone());
    let mut after = |keys: &str| {
        type_keys(&mut app, keys);
        frame(&mut app, Some(&mut painter), 120, 36);
        let blocks: String = app.painting.slice.iter().flat_map(|(_, marks)| marks).map(|mark| mark.0).collect();
        (app.playback.as_ref().unwrap().tick, blocks)
    };
    let [edited, before, again] = ["se", "T", "t"].map(&mut after);
    assert!(before.0 + 1 == edited.0 && before.1 != edited.1, "{} and {}", before.0, edited.0);
    assert!((again.0, &again.1) == (edited.0, &edited.1));
    assert_eq!(["#0:00\n", "#3\n", "("].map(|keys| after(keys).0), [0, 3, 0]);
}
