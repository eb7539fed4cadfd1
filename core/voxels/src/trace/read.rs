//! Reads and checks a whole trace before any of it is played.

use std::io::{BufRead, Read};
use std::sync::Arc;

use borough_space::WORLD_REACH;
use borough_space::document::{InputError, Node, Value, as_utf8, checked, normalised};
use borough_town::scenario::{BasemapName, GENERATOR_VERSION, Opener, ParsedScenario, Scenario};
use glam::{DVec3, IVec3};

use super::{Trace, VERSION, redraw};
use crate::blocks::{Block, Fill};
use crate::simulation::{Action, Input, Inventory, MAX_FILLED, MAX_SPEED, Mode, Solver, Stack};
use crate::world::Setup;

const MAX_LINE_BYTES: usize = 64 << 20;
const MAX_FILLED_BLOCKS: u64 = 1 << 24;
/// Any number of turns that a person or a mouse would make.
const MAX_YAW: f64 = 1e9;

impl Trace {
    /// Reads a trace file. A last line that was cut off is dropped with a warning.
    pub fn read(file: impl BufRead) -> Result<Self, InputError> {
        Self::read_with(file, &BasemapName::refuse)
    }

    /// The same for a trace that may name a basemap.
    pub fn read_with(file: impl BufRead, opener: Opener<'_>) -> Result<Self, InputError> {
        let file = &mut std::io::BufReader::new(as_utf8(file));
        let mut trace = None::<Self>;
        let mut bytes = Vec::new();
        let mut ticks = 0;
        let mut current: Option<Arc<Scenario>> = None;
        for number in 1.. {
            bytes.clear();
            let read = file.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes);
            let on_this_line = |error: InputError| error.moved_to_line(number);
            match read.map_err(|error| on_this_line(InputError::unreadable(error)))? {
                0 => break,
                length if length > MAX_LINE_BYTES => {
                    return Err(on_this_line(InputError::new("a line may hold at most 64 MB")));
                }
                _ => {}
            }
            match (parse_line(&bytes, trace.is_some()).map_err(on_this_line)?, &mut trace) {
                (ParsedLine::Whole(node), None) => trace = Some(read_header(&node, opener).map_err(on_this_line)?),
                (ParsedLine::Whole(node), Some(trace)) => {
                    let current = current.get_or_insert_with(|| trace.setup.scenario.clone());
                    let step = read_step(&node, [&trace.setup.scenario, current], opener).map_err(on_this_line)?;
                    if let Some(scenario) = &step.0.scenario {
                        current.clone_from(scenario);
                    }
                    ticks += u64::from(step.1);
                    if ticks > Self::MAX_TICKS {
                        let cause = format!("a trace may last at most 24 hours ({} ticks)", Self::MAX_TICKS);
                        return Err(on_this_line(InputError::new(cause)));
                    }
                    trace.steps.push(step);
                }
                (ParsedLine::CutOff, Some(trace)) => {
                    trace.warnings.push(format!("line {number} is cut off; playing up to the line before"))
                }
                (ParsedLine::Blank | ParsedLine::CutOff, _) => {}
            }
        }
        trace.ok_or_else(|| InputError::new("the file is empty; a trace starts with a header such as {\"version\":1}"))
    }
}

enum ParsedLine {
    Blank,
    Whole(Node),
    /// The last line, from a writer that died in the middle of it.
    CutOff,
}

fn parse_line(bytes: &[u8], is_step: bool) -> Result<ParsedLine, InputError> {
    let may_be_cut = is_step && !bytes.ends_with(b"\n");
    let text = match checked(bytes) {
        Err(_) if may_be_cut && str::from_utf8(bytes).is_err_and(|error| error.error_len().is_none()) => {
            return Ok(ParsedLine::CutOff);
        }
        // Files that were joined may each have begun with a byte-order mark.
        text => text?.trim_start_matches('\u{feff}'),
    };
    if text.trim().is_empty() {
        return Ok(ParsedLine::Blank);
    }
    match Node::from_json(if is_step { "step" } else { "header" }, text.trim_end()) {
        Ok(node) => Ok(ParsedLine::Whole(node)),
        Err(error) if may_be_cut && error.is_eof() => Ok(ParsedLine::CutOff),
        Err(error) => {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            let hint = if error.is_eof() { "; each object must stand on one line" } else { "" };
            Err(InputError::new(format!("not valid JSON at column {}: {cause}{hint}", error.column())))
        }
    }
}

fn read_header(header: &Node, opener: Opener<'_>) -> Result<Trace, InputError> {
    // A newer file may hold anything, so its version is the first thing to report.
    let entries = if let Value::Table(entries) = &header.value { &entries[..] } else { &[] };
    let version = entries.iter().find(|entry| normalised(&entry.key) == "version");
    let version = version.map(|version| version.check_version(VERSION)).transpose()?;
    if version.is_none() && entries.iter().any(|entry| entry.key == "ticks") {
        return Err(header.error("this is a step, but a trace starts with a header such as {\"version\":1}"));
    }
    let [_, generator, scenario, start, fill, solver, inventory, restored] =
        header.fields(["version", "generator", "scenario", "start", "fill", "solver", "inventory", "restored"])?;
    let recorded_by = generator.map(|version| version.whole(0..=i32::MAX)).transpose()?.map(|version| version as u32);
    // What a bare preset's name means.
    let unversioned = match version {
        None | Some(1) => 1,
        Some(version) => recorded_by.unwrap_or(version as u32).clamp(1, GENERATOR_VERSION),
    };
    let mut setup = Setup::new(match scenario {
        Some(scenario) => ParsedScenario::read(scenario, unversioned)?.open(opener)?,
        None => Scenario::default().with_generator(unversioned)?,
    });
    if let Some(start) = start {
        read_start(start, &mut setup)?;
    }
    setup.fills = fill.map(|list| read_fills(list, setup.scenario.ceiling())).transpose()?.unwrap_or_default();
    setup.restored = restored.map(|list| read_fills(list, setup.scenario.ceiling())).transpose()?.unwrap_or_default();
    setup.solver = solver
        .map(|name| name.choice(Solver::ALL.iter().map(|&solver| (solver.name(), solver))))
        .transpose()?
        .unwrap_or_default();
    setup.inventory = inventory.map(read_inventory).transpose()?.unwrap_or_default();
    let made_by = setup.scenario.generator();
    let warnings = recorded_by.filter(|&version| version != made_by).map(|version| {
        format!("recorded with generator version {version}, and this is version {made_by}; the world may differ")
    });
    Ok(Trace { setup, warnings: warnings.into_iter().collect(), steps: Vec::new() })
}

fn read_start(start: &Node, setup: &mut Setup) -> Result<(), InputError> {
    let [position, velocity, yaw, pitch, mode, fly_speed, slot] =
        start.fields(["position", "velocity", "yaw", "pitch", "mode", "fly_speed", "slot"])?;
    let player = &mut setup.player;
    if let Some(position) = position {
        player.position = read_position(position)?;
        setup.spawn_near = None;
    }
    if let Some(velocity) = velocity {
        let [x, y, z] = velocity.tuple("[x, y, z]")?.each_ref().map(|speed| speed.number(-MAX_SPEED..=MAX_SPEED));
        player.velocity = DVec3::new(x?, y?, z?);
    }
    let settings = read_settings(yaw, pitch, fly_speed, slot)?;
    player.yaw = settings.yaw.unwrap_or_default();
    player.pitch = settings.pitch.unwrap_or_default();
    player.fly_speed = settings.fly_speed;
    player.slot = settings.slot.unwrap_or_default();
    player.mode = mode
        .map(|name| name.choice([Mode::Walk, Mode::Fly].map(|mode| (mode.name(), mode))))
        .transpose()?
        .unwrap_or_default();
    Ok(())
}

/// The keys that a start and a step share.
fn read_settings(
    yaw: Option<&Node>,
    pitch: Option<&Node>,
    fly_speed: Option<&Node>,
    slot: Option<&Node>,
) -> Result<Input, InputError> {
    Ok(Input {
        yaw: yaw.map(|yaw| yaw.number(-MAX_YAW..=MAX_YAW)).transpose()?,
        pitch: pitch.map(|pitch| pitch.number(-90.0..=90.0)).transpose()?,
        fly_speed: fly_speed.map(|speed| speed.number(0.0..=MAX_SPEED)).transpose()?,
        slot: slot.map(read_slot).transpose()?,
        ..Input::default()
    })
}

/// `first` is the header's scenario, and `current` the one that this step follows.
fn read_step(step: &Node, [first, current]: [&Scenario; 2], opener: Opener<'_>) -> Result<(Input, u32), InputError> {
    let [
        ticks,
        hold,
        press,
        yaw,
        pitch,
        fly_speed,
        slot,
        teleport,
        give,
        pick,
        swap,
        discard,
        creative,
        fill,
        scenario,
        redraw,
    ] = step.fields([
        "ticks",
        "hold",
        "press",
        "yaw",
        "pitch",
        "fly_speed",
        "slot",
        "teleport",
        "give",
        "pick",
        "swap",
        "discard",
        "creative",
        "fill",
        "scenario",
        "redraw",
    ])?;
    let mut input = read_settings(yaw, pitch, fly_speed, slot)?;
    for (names, actions) in [(hold, Action::HELD), (press, Action::PRESSED)] {
        for name in names.map_or(Ok(&[][..]), Node::list)? {
            input.actions.set(name.choice(actions.iter().map(|&action| (action.name(), action)))?, true);
        }
    }
    input.teleport = teleport.map(read_position).transpose()?;
    input.give = give.map(read_stack).transpose()?;
    input.pick = pick.map(|name| Block::named(name.text()?)).transpose()?;
    if let Some(slots) = swap {
        let [a, b] = slots.tuple("two slots")?;
        input.swap = Some([read_slot(a)?, read_slot(b)?]);
    }
    input.discard = discard.map(read_slot).transpose()?;
    input.creative = creative.map(Node::flag).transpose()?;
    input.fills = fill.map(|list| read_fills(list, current.ceiling())).transpose()?.unwrap_or_default();
    if let Some(fill) = fill.filter(|_| input.fills.iter().map(|it| it.volume()).sum::<u64>() > MAX_FILLED) {
        return Err(fill.error("a step's `fill` may hold at most 65,536 blocks; the header's may hold more"));
    }
    let known = |name: &BasemapName| match first.linked_basemap() {
        Some(linked) if name.hash == Some(linked.map.hash()) => Ok(linked.clone()),
        _ => opener(name),
    };
    if redraw.and(scenario).is_some() {
        return Err(step.error("a step has either `scenario` or `redraw`"));
    }
    let redrawn = redraw.map(|redraw| redraw::applied(current, redraw)).transpose()?;
    input.scenario = scenario
        .or(redrawn.as_ref())
        .map(|node| ParsedScenario::read(node, first.generator())?.open(&known))
        .transpose()?
        .map(Arc::new);
    let ticks = ticks.map_or(Ok(1), |ticks| {
        ticks
            .whole(1..=Trace::MAX_TICKS as i32)
            .map_err(|_| ticks.must_be(&format!("a whole number from 1 to {} (24 hours)", Trace::MAX_TICKS)))
    })?;
    Ok((input, ticks as u32))
}

fn read_slot(node: &Node) -> Result<usize, InputError> {
    Ok(node.whole(0..=Inventory::SLOTS as i32 - 1)? as usize)
}

fn read_position(node: &Node) -> Result<DVec3, InputError> {
    let [x, y, z] = node.tuple("[x, y, z]")?;
    let reach = f64::from(WORLD_REACH);
    Ok(DVec3::new(x.number(-reach..=reach)?, y.number(0.0..=reach)?, z.number(-reach..=reach)?))
}

fn read_fills(list: &Node, ceiling: i32) -> Result<Vec<Fill>, InputError> {
    let mut filled: u64 = 0;
    let within_the_limit = |node: &Node| {
        let fill = read_fill(node, ceiling)?;
        filled += fill.volume();
        if filled > MAX_FILLED_BLOCKS { Err(too_many_blocks(node)) } else { Ok(fill) }
    };
    list.list()?.iter().map(within_the_limit).collect()
}

fn too_many_blocks(fill: &Node) -> InputError {
    fill.error(format!("`fill` may set at most {MAX_FILLED_BLOCKS} blocks (2^24)"))
}

pub(crate) fn read_fill(node: &Node, ceiling: i32) -> Result<Fill, InputError> {
    let corner = |node: &Node| {
        let [x, y, z] = node.tuple("[x, y, z]")?;
        let across = -WORLD_REACH..=WORLD_REACH;
        Ok::<_, InputError>(IVec3::new(x.whole(across.clone())?, y.whole(0..=ceiling - 1)?, z.whole(across)?))
    };
    let [from, to, block] = node.fields(["from", "to", "block"])?;
    let from = corner(node.needs("from", from)?)?;
    let to = corner(node.needs("to", to)?)?;
    let fill = Fill::new(from.into(), to.into(), Block::named(node.needs("block", block)?.text()?)?);
    if fill.volume() > MAX_FILLED_BLOCKS { Err(too_many_blocks(node)) } else { Ok(fill) }
}

fn read_stack(node: &Node) -> Result<Stack, InputError> {
    let [block, count] = node.fields(["block", "count"])?;
    let count = count.map_or(Ok(1), |count| count.whole(1..=Stack::MAX_COUNT as i32))?;
    Ok(Stack { block: Block::named(node.needs("block", block)?.text()?)?, count: count as u32 })
}

/// `"creative"`, `"empty"`, a list of slots, or `{"creative": true, "slots": [...]}`.
fn read_inventory(node: &Node) -> Result<Inventory, InputError> {
    let (creative, slots) = match &node.value {
        Value::Text(_) => return node.choice([("creative", Inventory::default()), ("empty", Inventory::EMPTY)]),
        Value::Table(_) => node
            .fields(["creative", "slots"])
            .and_then(|[creative, slots]| Ok((creative, node.needs("slots", slots)?)))?,
        _ => (None, node),
    };
    if slots.list()?.len() > Inventory::SLOTS {
        return Err(slots.must_be(&format!("a list of at most {} slots", Inventory::SLOTS)));
    }
    let mut inventory = Inventory { is_creative: creative.map_or(Ok(false), Node::flag)?, ..Inventory::EMPTY };
    for (slot, node) in
        inventory.slots.iter_mut().zip(slots.list()?).filter(|(_, node)| !matches!(node.value, Value::Nothing))
    {
        *slot = Some(read_stack(node)?);
    }
    Ok(inventory)
}
