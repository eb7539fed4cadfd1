//! The panels, laid out without a window.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use borough_core::town::basemap::Basemap;
use borough_core::town::scenario::Linked;
use borough_core::{Loading, Scenario, Setup, VirtualClock};
use egui::{Context, Id, Pos2, RawInput, Rect, Vec2, vec2};
use glam::DVec2;

use super::panels::Panels;
use super::{FrameStats, style};
use crate::desktop::host::Desktop;
use crate::game::keys::Command;
use crate::game::minimap::Minimap;
use crate::game::session::sketch::{Selection, Snap, Tool, Viewport, resized, size_of_a_mark};
use crate::game::session::{Panel, Session};
use crate::game::touch::{self, BUTTON, Fingers, STICK};
use crate::game::{Launch, Options};

const CARDS: [&str; 16] = [
    "thumbs",
    "hotbar",
    "planner",
    "tools",
    "tools beside the planner",
    "credit",
    "selection",
    "notices",
    "menu",
    "worlds",
    "inventory",
    "find",
    "help",
    "hint",
    "name",
    "loading",
];

fn session_in(scenario: Scenario) -> Session {
    let options = Options { help_at_start: false, ..Options::default() };
    Session::new(Launch::new(Setup::new(scenario), options, Desktop::new(None, 0)))
}

fn on_the_map(session: &mut Session, tool: Tool) {
    if session.bird.is_none() {
        session.obey(Command::Birdseye, true);
    }
    session.sketch.take_up(tool);
}

fn click(session: &mut Session, [x, z]: [f64; 2]) {
    let at = DVec2::new(x, z);
    session.sketch.hover = Some(Snap { at, on: None, street: None });
    session.click(at);
}

fn draw(session: &mut Session, tool: Tool, [x, z]: [f64; 2]) {
    on_the_map(session, tool);
    for at in [[x, z], [x + 60.0, z], [x + 60.0, z + 60.0], [x, z + 60.0]] {
        click(session, at);
    }
    session.sketch_key(winit::keyboard::KeyCode::Enter);
}

/// Each card that shows in a window of so many logical pixels, once the layout has settled.
fn cards(session: &mut Session, window: Vec2, pixel_ratio: f32) -> (Rect, Vec<(&'static str, Rect)>) {
    let context: Context = style::context();
    let zoom: f32 = style::zoom(window);
    let mut panels = Panels::new(&context);
    let screen = Rect::from_min_size(Pos2::ZERO, window / zoom);
    let mut loaded = session.play.world.load(&VirtualClock::default(), Duration::ZERO, drop);
    loaded.is_complete = false;
    let stats = FrameStats {
        frame_times: &VecDeque::new(),
        allowance: Duration::ZERO,
        loaded: &loaded,
        loading: Loading::default(),
        drawn: Default::default(),
        gpu_bytes: 0,
        target: None,
        name: Some("Rill School".into()),
        viewport: Viewport { camera: session.camera(), size: glam::Vec2::new(window.x, window.y), reach: 12.0 },
        fingers: &Fingers::default(),
        has_pointer: false,
        quality: crate::render::Quality::Low,
    };
    for _ in 0..4 {
        let mut input = RawInput { screen_rect: Some(screen), ..RawInput::default() };
        for it in input.viewports.values_mut() {
            it.native_pixels_per_point = Some(pixel_ratio * zoom);
        }
        let mut output = context.run_ui(input, |_| panels.show(&context, session, &mut Minimap::default(), &stats));
        output.textures_delta.clear();
    }
    let shown = |name: &'static str| {
        context.memory(|memory| {
            let is_shown = memory.areas().visible_layer_ids().iter().any(|layer| layer.id == Id::unique(name));
            Some((name, memory.area_rect(Id::unique(name)).filter(|_| is_shown)?))
        })
    };
    (screen, CARDS.into_iter().filter_map(shown).collect())
}

fn assert_clear(session: &mut Session, needed: &[&str]) {
    let sizes = [[360, 640], [390, 844], [480, 800], [600, 960], [900, 560], [768, 1024], [1280, 720], [1920, 1080]];
    for (index, [width, height]) in sizes.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]).enumerate() {
        let (screen, mut shown) = cards(session, vec2(width as f32, height as f32), [1.0, 2.0, 3.0, 1.5][index % 4]);
        let case = format!("{width} x {height}, touch {}: {shown:?}", session.has_touch);
        for name in needed.iter().chain(&["credit", "notices"]).chain(session.has_touch.then_some(&"thumbs")) {
            assert!(shown.iter().any(|(it, _)| it == name), "no {name} at {case}");
        }
        if session.has_touch && session.is_on_foot() {
            let size = glam::Vec2::new(screen.width(), screen.height());
            let square = |middle: glam::Vec2, radius: f32| {
                Rect::from_center_size(middle.to_array().into(), Vec2::splat(2.0 * radius))
            };
            shown.push(("stick", square(touch::stick_at_rest(session, size), STICK)));
            shown.extend(
                touch::buttons(session, size).into_iter().map(|(_, middle, name)| (name, square(middle, BUTTON))),
            );
        }
        for (index, (name, rect)) in shown.iter().enumerate() {
            assert!(screen.contains_rect(*rect), "{name} leaves the window at {case}");
            let covered = shown[..index].iter().find(|(_, other)| other.shrink(1.0).intersects(*rect));
            assert!(covered.is_none(), "{name} covers {covered:?} at {case}");
            let share = rect.area() / screen.area();
            assert!(*name != "planner" || share < 0.55, "the planner hides the town at {case}");
        }
    }
}

#[test]
fn no_card_covers_another_or_a_control_in_any_window() {
    let town = Basemap::open(include_bytes!("../../../../snapshots/towns/riverside-1.basemap").to_vec()).unwrap();
    let scenario = Scenario::default().with_basemap(Linked::to_file(Arc::new(town), "town.basemap".as_ref())).unwrap();
    for has_touch in [false, true] {
        let mut session = session_in(scenario.clone());
        session.has_touch = has_touch;
        let notice = "This world's scenario has changed. Undo in the planner's panel brings the last one back.";
        session.notices = vec![(notice.into(), 9.0); 2];
        assert_clear(&mut session, &["hotbar"]);
        for (panel, name) in
            [(Panel::Menu, "menu"), (Panel::Inventory, "inventory"), (Panel::Planner, "planner"), (Panel::Find, "find")]
        {
            session.panel = Some(panel);
            assert_clear(&mut session, &[name]);
        }
        session.panel = None;
        on_the_map(&mut session, Tool::Street);
        assert_clear(&mut session, &["tools"]);
        draw(&mut session, Tool::District, [0.0, 0.0]);
        assert_clear(&mut session, &["selection"]);
        session.panel = Some(Panel::Planner);
        assert_clear(&mut session, &["planner"]);
    }
}

#[test]
fn a_selection_stays_with_its_thing_and_drawing_never_changes_a() {
    let mut session = session_in(Scenario::preset("flat").unwrap());
    draw(&mut session, Tool::Building, [0.0, 0.0]);
    draw(&mut session, Tool::Building, [100.0, 0.0]);
    session.planner.copy_over();
    let today = session.planner.current().clone();
    // A street goes before the buildings in the list of marks.
    draw(&mut session, Tool::Street, [0.0, 200.0]);
    on_the_map(&mut session, Tool::Select);
    click(&mut session, [30.0, 30.0]);
    session.planner.flip();
    assert_eq!(session.selected_mark().unwrap().points[0], DVec2::ZERO);
    session.delete_selection();
    let corners: Vec<DVec2> = session.planner.current().marks().iter().map(|mark| mark.points[0]).collect();
    assert_eq!(corners, [DVec2::new(0.0, 200.0), DVec2::new(100.0, 0.0)]);
    assert!(!session.planner.is_flipped && session.planner.other.scenario == today);
}

#[test]
fn a_name_goes_to_the_district_that_it_was_typed_for() {
    let mut session = session_in(Scenario::preset("flat").unwrap());
    draw(&mut session, Tool::District, [0.0, 0.0]);
    let first = session.sketch.selection.clone().unwrap();
    draw(&mut session, Tool::District, [100.0, 0.0]);
    session.rename(&first, "Wharf".into());
    let names: Vec<&str> = session.planner.current().districts().map(|(name, _)| name).collect();
    assert_eq!((names, &*session.selected_district().unwrap().name), (vec!["Wharf", "Site 2"], "Site 2"));
}

#[test]
fn undo_takes_back_a_corner_first_and_a_double_click_drops_one_park() {
    let mut session = session_in(Scenario::preset("flat").unwrap());
    on_the_map(&mut session, Tool::Park);
    for at in [[0.0, 0.0], [1.0, 0.0]] {
        click(&mut session, at);
    }
    on_the_map(&mut session, Tool::District);
    for at in [[200.0, 0.0], [260.0, 0.0]] {
        click(&mut session, at);
    }
    session.undo();
    assert_eq!((session.planner.current().marks().len(), session.sketch.corners.len()), (1, 1));
}

#[test]
fn a_drop_beside_a_wall_faces_away_from_it() {
    let wall = "version = 3\nbase = 'flat'\n[[building]]\npolygon = [[-40, -20], [40, -20], [40, -2], [-40, -2]]";
    let mut session = session_in(Scenario::from_toml(wall).unwrap());
    assert_eq!(session.viewer().heading().round(), DVec2::NEG_Y);
    session.drop_at(DVec2::ZERO);
    let yaw = session.play.controls.pending.yaw.unwrap();
    assert!((75.0..=285.0).contains(&yaw), "{yaw}");
}

#[test]
fn a_frozen_district_is_moved_copied_resized_and_laid_out_again_around_what_is_selected() {
    let site = "version = 3\nbase = 'flat'\n[[street]]\npoints = [[-90, 0], [90, 0]]
[[district]]\nname = 'Site'\nrebuild = true\npolygon = [[-90, -60], [90, -60], [90, 60], [-90, 60]]";
    let mut session = session_in(Scenario::from_toml(site).unwrap());
    on_the_map(&mut session, Tool::Select);
    session.sketch.selection = Some(Selection::District(session.planner.current().district_list()[0].clone().into()));
    session.freeze();
    let frozen = session.planner.current().clone();
    let buildings: Vec<_> = frozen.marks().iter().filter(|mark| mark.subject.table() == "building").take(2).collect();
    for (building, is_adding) in buildings.iter().zip([false, true]) {
        session.sketch.is_adding = is_adding;
        click(&mut session, borough_core::space::Region::inside(building.points.clone()).centroid().into());
    }
    session.move_marks(0.0, DVec2::new(2.0, 0.0));
    let moved = session.selected_marks();
    assert_eq!(moved.len(), 2);
    assert!(
        moved.iter().zip(&buildings).all(|(new, old)| new.points[0].distance(old.points[0] + DVec2::X * 2.0) < 0.01)
    );
    session.undo();
    assert_eq!(*session.planner.current(), frozen);
    session.planner.redo();
    assert!(size_of_a_mark(&resized(moved[0].clone(), DVec2::new(20.0, 11.0))).distance(DVec2::new(20.0, 11.0)) < 0.02);
    session.copy_marks();
    assert_eq!(session.planner.current().marks().len(), frozen.marks().len() + 2);
    session.move_marks(0.0, -session.selected_bounds().unwrap().centre());
    let locked = session.selected_marks();
    session.lay_out_again();
    assert!(session.selected_district().unwrap().is_laid_out());
    assert!(locked.iter().all(|own| session.planner.current().marks().iter().any(|mark| **mark == *own)));
    assert_eq!(session.planner.current().marks().len(), 3);
}
