//! One tick of walking, swimming or flying: get free, steer, then move.

use borough_space::{BlockPos, Face, WORLD_REACH};
use borough_town::scenario::Parameters;
use glam::{DVec3, I64Vec3};

use super::body::Body;
use super::freeing::freed;
use super::lift::Shaft;
use super::solver::{Collider, Contact, SlideResult};
use super::{Action, Actions, MAX_SPEED, Mode, Player, TICKS_PER_SECOND, Terrain};
use crate::blocks::{Block, METRE, fixed, metres};

const TICK: f64 = 1.0 / TICKS_PER_SECOND as f64;
/// Within this of the wanted speed, in m/s, the player has it. Without it, speed would fade for ever and never be zero.
const SETTLED: f64 = 0.005;
/// The player swims when the water is this deep at the feet, in metres. Deeper, and a leap cannot reach the bank.
const SWIMMING_DEPTH: f64 = 0.2;
/// A swimmer can leap onto a bank once there is no water this many metres above the feet.
const SURFACE: f64 = 0.7;
/// How fast speed in water follows the keys, in 1/s, and the speed of sinking, in m/s.
const WATER_DRAG: f64 = 6.0;
const SINKING: f64 = 0.6;
/// A walker keeps to smooth ground that falls by up to this in a tick, as it does at a kerb.
const HIGHEST_DROP: i64 = METRE / 3;
/// How many times faster sprinting makes flight.
const FLIGHT_BOOST: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
enum Medium {
    Ground,
    Air,
    Water,
    Flight,
    Lift(Shaft),
}

pub(super) fn body_of(player: &Player, p: &Parameters) -> Body {
    Body::standing(player.position, p.player_width, p.player_height)
}

/// Moves the player, and gives the slide that was taken.
pub(super) fn advance<T: Terrain>(
    player: &mut Player,
    actions: Actions,
    p: &Parameters,
    collider: &mut Collider<'_, T>,
) -> SlideResult {
    let body = freed(body_of(player, p), collider.terrain);
    let medium = medium(player, body, collider.terrain);
    steer(player, actions, medium, p);
    if let Medium::Lift(shaft) = medium {
        player.velocity =
            shaft.ride(body.feet(), player.velocity, actions, TICK).unwrap_or(player.velocity.with_y(0.0));
    }
    let mut by = fixed(fall(player, actions, medium, p) * TICK);
    let step = fixed(DVec3::Y * p.step_height);
    // Going down a step, a player is in the air for some ticks, and must not drift off that step meanwhile.
    let is_over_ground =
        || medium == Medium::Ground || medium == Medium::Air && has_ground_below(body, step, collider.terrain);
    if actions.has(Action::Crouch) && by.y <= 0 && is_over_ground() {
        by = short_of_the_edge(body, by, step, collider.terrain, &mut player.velocity);
    }
    let mut slid = collider.slide("move", body, by);
    slid = round_a_lip(body, by, &slid, collider).unwrap_or(slid);
    let is_blocked = slid.contacts.iter().any(|contact| contact.face.axis() != 1);
    if is_blocked && (medium == Medium::Ground && by.y <= 0 || medium == Medium::Water && !actions.has(Action::Jump)) {
        let highest = step.y + sunk(body, collider.terrain);
        for rise in [highest].into_iter().chain(low_sill(body, by, highest, collider.terrain)) {
            let stepped = step_up(body, by, rise, collider);
            slid =
                stepped.filter(|stepped| level_distance(body, stepped) > level_distance(body, &slid)).unwrap_or(slid);
        }
    }
    slid = follow_the_ground(body, slid, by, medium == Medium::Ground, collider);
    let reach = DVec3::splat(WORLD_REACH.into());
    player.position = slid.body.feet().clamp(-reach, reach);
    for axis in (0..3).filter(|&axis| slid.is_stopped_along(axis) || player.position[axis] != slid.body.feet()[axis]) {
        player.velocity[axis] = 0.0;
    }
    for wall in slid.slanting_walls() {
        player.velocity -= wall * player.velocity.dot(wall).min(0.0);
    }
    let is_at_the_surface =
        || collider.terrain.block(BlockPos::containing(body.feet() + DVec3::Y * SURFACE)) != Block::WATER;
    if is_blocked && medium == Medium::Water && actions.has(Action::Jump) {
        player.velocity.y = if is_at_the_surface() { jump_speed(p) } else { p.swim_speed };
    }
    slid
}

/// Smooth ground counts as level during a move. This lifts the body onto it where it has risen meanwhile, and takes a
/// walker down where it has fallen.
fn follow_the_ground<T: Terrain>(
    from: Body,
    mut slid: SlideResult,
    by: I64Vec3,
    is_walking: bool,
    collider: &mut Collider<'_, T>,
) -> SlideResult {
    let terrain = collider.terrain;
    if (slid.body.min - from.min).with_y(0) == I64Vec3::ZERO {
        return slid;
    }
    let mut ground = None;
    let moved_to = slid.body;
    // Under a low ceiling, a slope is a wall.
    let blocked = |at: BlockPos| {
        let contacts = [0, 2].map(|axis| Contact::new(at, Face::on(axis, by[axis] < 0), 0.0));
        SlideResult { body: from, contacts: contacts.into() }
    };
    while let Some((at, solid)) = slid.body.solids(terrain).max_by_key(|(_, solid)| solid.max.y) {
        if !is_smooth(at, terrain) {
            return blocked(at);
        }
        slid.body = slid.body.moved(I64Vec3::Y * (solid.max.y - slid.body.min.y));
        ground = Some(at);
    }
    match ground {
        Some(block) if moved_to.swept(slid.body.min - moved_to.min).hulls(terrain).next().is_some() => {
            return blocked(block);
        }
        Some(block) if by.y <= 0 && !slid.has_landed() => slid.contacts.push(Contact::new(block, Face::Up, 1.0)),
        None if is_walking
            && by.y <= 0
            && is_on_smooth_ground(from, terrain)
            && slid.body.moved(I64Vec3::NEG_Y).is_clear(terrain) =>
        {
            let lowered = collider.slide("follow", slid.body, I64Vec3::NEG_Y * HIGHEST_DROP);
            if lowered.has_landed() {
                slid.contacts.retain(|contact| contact.face != Face::Up);
                slid.contacts.extend(lowered.contacts);
                slid.body = lowered.body;
            }
        }
        _ => {}
    }
    slid
}

fn is_on_smooth_ground(body: Body, terrain: &impl Terrain) -> bool {
    body.moved(I64Vec3::NEG_Y).solids(terrain).any(|(at, _)| is_smooth(at, terrain)) || body.is_on_a_shell(terrain)
}

/// How far smooth ground has the feet below the top of its blocks. A step counts from there, so that smoothing closes no way.
fn sunk(body: Body, terrain: &impl Terrain) -> i64 {
    let surfaces = body.moved(I64Vec3::NEG_Y).solids(terrain).filter_map(|(at, _)| terrain.block_and_surface(at).1);
    surfaces.map(|surface| fixed(DVec3::Y * f64::from(surface.top) / 2.0).y - body.min.y).fold(0, i64::max)
}

fn is_smooth(at: BlockPos, terrain: &impl Terrain) -> bool {
    terrain.block_and_surface(at).1.is_some()
}

fn medium(player: &Player, body: Body, terrain: &impl Terrain) -> Medium {
    if player.mode == Mode::Fly {
        Medium::Flight
    } else if let Some(shaft) = Shaft::around(body.feet(), terrain) {
        Medium::Lift(shaft)
    } else if terrain.block(BlockPos::containing(body.feet() + DVec3::Y * SWIMMING_DEPTH)) == Block::WATER {
        Medium::Water
    } else if player.velocity.y <= 0.0 && (!body.moved(I64Vec3::NEG_Y).is_clear(terrain) || body.is_on_a_shell(terrain))
    {
        Medium::Ground
    } else {
        Medium::Air
    }
}

/// Brings the velocity toward what the keys ask for. This is friction and acceleration in one.
fn steer(player: &mut Player, actions: Actions, medium: Medium, p: &Parameters) {
    let heading = player.heading();
    let level = heading * actions.axis(Action::Forward, Action::Back)
        + heading.perp() * actions.axis(Action::Right, Action::Left);
    let level = DVec3::new(level.x, 0.0, level.y);
    let rise = actions.axis(Action::Jump, Action::Crouch);
    let on_foot = match (actions.has(Action::Crouch), actions.has(Action::Sprint)) {
        (true, _) => p.crouch_speed,
        (false, true) => p.sprint_speed,
        (false, false) => p.walk_speed,
    };
    let in_flight =
        player.fly_speed.unwrap_or(p.fly_speed) * if actions.has(Action::Sprint) { FLIGHT_BOOST } else { 1.0 };
    let (wish, rate) = match medium {
        Medium::Ground | Medium::Lift(_) => {
            ((level.normalize_or_zero() * on_foot).with_y(player.velocity.y), p.ground_friction)
        }
        Medium::Air => ((level.normalize_or_zero() * on_foot).with_y(player.velocity.y), p.air_damping),
        Medium::Water if rise == 0.0 => ((level.normalize_or_zero() * p.swim_speed).with_y(-SINKING), WATER_DRAG),
        Medium::Water => (level.normalize_or_zero().with_y(rise).normalize() * p.swim_speed, WATER_DRAG),
        Medium::Flight => (level.normalize_or_zero().with_y(rise).normalize_or_zero() * in_flight, p.ground_friction),
    };
    let lag = (player.velocity - wish) * (1.0 - rate * TICK);
    let velocity = wish + DVec3::select(lag.abs().cmplt(DVec3::splat(SETTLED)), DVec3::ZERO, lag);
    player.velocity = velocity.clamp(DVec3::splat(-MAX_SPEED), DVec3::splat(MAX_SPEED));
}

/// Jumps and gravity. It gives the mean velocity over the tick, with which the arc of a jump is exact.
fn fall(player: &mut Player, actions: Actions, medium: Medium, p: &Parameters) -> DVec3 {
    if medium == Medium::Ground && actions.has(Action::Jump) {
        player.velocity.y = jump_speed(p);
    }
    let before = player.velocity;
    if matches!(medium, Medium::Ground | Medium::Air) {
        player.velocity.y = (before.y - p.gravity * TICK).max(-MAX_SPEED);
    }
    before.midpoint(player.velocity)
}

fn jump_speed(p: &Parameters) -> f64 {
    (2.0 * p.gravity * p.jump_height).sqrt()
}

fn has_ground_below(body: Body, step: I64Vec3, terrain: &impl Terrain) -> bool {
    !body.swept(-step - I64Vec3::Y).is_clear(terrain)
}

/// As much of a move as keeps ground within a step below.
fn short_of_the_edge(body: Body, by: I64Vec3, step: I64Vec3, terrain: &impl Terrain, velocity: &mut DVec3) -> I64Vec3 {
    let is_supported = |kept: &I64Vec3| has_ground_below(body.moved((by * *kept).with_y(0)), step, terrain);
    let kept = [I64Vec3::ONE, I64Vec3::ONE.with_z(0), I64Vec3::ONE.with_x(0)]
        .into_iter()
        .find(is_supported)
        .unwrap_or(I64Vec3::Y);
    *velocity *= kept.as_dvec3();
    by * kept
}

/// The rise onto the highest shell in a body's way that is lower than `highest`. In a doorway a whole step would put the
/// head against the lintel.
fn low_sill(body: Body, by: I64Vec3, highest: i64, terrain: &impl Terrain) -> Option<i64> {
    let rises = body.swept(by.with_y(0)).hulls(terrain).map(|hull| hull.max.y - body.min.y);
    rises.filter(|&rise| rise < highest).max()
}

/// Raise, slide, lower. It counts only if it ends on the ground.
fn step_up<T: Terrain>(body: Body, by: I64Vec3, rise: i64, collider: &mut Collider<'_, T>) -> Option<SlideResult> {
    // Beyond a kerb, smooth ground may fall again.
    let drop = if is_on_smooth_ground(body, collider.terrain) { HIGHEST_DROP } else { 1 };
    let raised = collider.slide("raise", body, I64Vec3::Y * rise).body;
    let mut across = collider.slide("step", raised, by.with_y(0));
    let lowered = collider.slide("lower", across.body, body.min - raised.min - I64Vec3::Y * drop);
    across.contacts.extend(&lowered.contacts);
    lowered.has_landed().then_some(SlideResult { body: lowered.body, contacts: across.contacts })
}

/// The fronts of two houses are seldom quite in line. A body that slides along one and is stopped by the edge of the next
/// moves out, on, and back in.
fn round_a_lip<T: Terrain>(
    body: Body,
    by: I64Vec3,
    slid: &SlideResult,
    collider: &mut Collider<'_, T>,
) -> Option<SlideResult> {
    /// The deepest lip, in metres.
    const LIP: f64 = 0.08;
    let (floors, walls): (Vec<Contact>, Vec<Contact>) = slid.contacts.iter().partition(|it| it.face.axis() == 1);
    // The way round is level. A move down could start inside sloping ground, and would pass through it.
    let is_level = slid.body.min.y == body.min.y;
    let wall = slid.slanting_walls().next().filter(|_| walls.len() > 1 && is_level)?;
    let by = by.with_y(0);
    let out = fixed(wall * LIP);
    let into_it = fixed(wall * metres(by).dot(wall));
    let moved_out = collider.slide("out", body, out).body;
    let mut onward = collider.slide("on", moved_out, by - into_it);
    let back = collider.slide("in", onward.body, into_it - out);
    onward.contacts.extend(back.contacts.into_iter().chain(floors));
    let gain = metres(back.body.min - slid.body.min).dot(metres(by - into_it).with_y(0.0).normalize_or_zero());
    (gain > 0.002).then_some(SlideResult { body: back.body, contacts: onward.contacts })
}

fn level_distance(from: Body, to: &SlideResult) -> i64 {
    (to.body.min - from.min).with_y(0).length_squared()
}
