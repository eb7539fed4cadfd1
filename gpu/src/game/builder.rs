//! The box tool, and undo. Both only put fills into the next tick's input, so a trace holds all that they do.

use borough_core::voxels::simulation::MAX_FILLED;
use borough_core::{Block, BlockPos, Fill, Input, Tick, World};
use glam::{DVec3, IVec3};

/// Steps that can be undone.
const HISTORY: usize = 500;
/// Metres ahead at which a corner lies if no block is within reach.
const IN_THE_AIR: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tool {
    Corner,
    Fill,
    Clear,
    Copy,
    Paste,
    Undo,
    Redo,
}

#[derive(Default)]
pub(super) struct Builder {
    /// Those of the box: none, one while it is being stretched, or two.
    corners: Vec<IVec3>,
    /// What was copied, from the least corner of its box; and that box's size.
    clipboard: Option<(Vec<Fill>, IVec3)>,
    /// Each step as the fills that reverse it, the latest last.
    done: Vec<Vec<Fill>>,
    undone: Vec<Vec<Fill>>,
    /// The tool whose fills are on offer.
    offered: Option<Tool>,
}

impl Builder {
    /// Offers any fills in `input`, or says why the tool does nothing.
    pub(super) fn apply(&mut self, tool: Tool, world: &mut World, input: &mut Input) -> Result<(), &'static str> {
        const NO_BOX: &str = "mark both corners of a box first";
        let whole = <[IVec3; 2]>::try_from(&self.corners[..]).map_err(|_| NO_BOX);
        let filled = |block: Block| whole.map(|[a, b]| Fill::new(a.into(), b.into(), block));
        input.fills = match tool {
            // One tick carries one step.
            _ if !input.fills.is_empty() => return Ok(()),
            Tool::Corner => {
                self.corners = if whole.is_ok() { Vec::new() } else { [&self.corners[..], &[aim(world)]].concat() };
                return Ok(());
            }
            Tool::Copy if filled(Block::EMPTY)?.volume() > MAX_FILLED => {
                return Err("a box may hold at most 65,536 blocks");
            }
            Tool::Copy => {
                let [a, b] = whole?;
                let fills = world.copy(a.into(), b.into()).into_iter().map(|fill| fill.moved(-a.min(b)));
                self.clipboard = Some((fills.collect(), (a - b).abs() + 1));
                return Ok(());
            }
            Tool::Fill => {
                let held = world.inventory().slots[world.player().slot].ok_or("the hand is empty")?;
                vec![filled(held.block.facing(-world.player().heading()))?]
            }
            Tool::Clear => vec![filled(Block::EMPTY)?],
            Tool::Paste => {
                let (fills, size) = self.clipboard.as_ref().ok_or("nothing has been copied")?;
                let corner = place_for(*size, world);
                self.corners = vec![corner, corner + *size - 1];
                fills.iter().map(|fill| fill.moved(corner)).collect()
            }
            Tool::Undo => self.done.last().ok_or("there is nothing to undo")?.clone(),
            Tool::Redo => self.undone.last().ok_or("there is nothing to redo")?.clone(),
        };
        self.offered = Some(tool);
        Ok(())
    }

    /// Hears each tick that has been played. A step that was refused stays where it is in the history.
    pub(super) fn follow(&mut self, tick: &Tick) {
        match self.offered.take().filter(|_| !tick.filled.is_empty()) {
            Some(Tool::Undo) => {
                self.undone.extend(self.done.pop().map(|_| tick.undo.clone()).filter(|it| !it.is_empty()))
            }
            Some(Tool::Redo) => {
                self.done.extend(self.undone.pop().map(|_| tick.undo.clone()).filter(|it| !it.is_empty()))
            }
            _ if tick.undo.is_empty() => {}
            _ => {
                self.done.drain(..self.done.len().saturating_sub(HISTORY - 1));
                self.done.push(tick.undo.clone());
                self.undone.clear();
            }
        }
    }

    /// Whether there was one.
    pub(super) fn drop_the_box(&mut self) -> bool {
        !std::mem::take(&mut self.corners).is_empty()
    }

    /// Its least and its greatest block. While it has one corner, the other follows the crosshair.
    pub(super) fn the_box(&self, world: &World) -> Option<[IVec3; 2]> {
        let a = *self.corners.first()?;
        let b = self.corners.get(1).copied().unwrap_or_else(|| aim(world));
        Some([a.min(b), a.max(b)])
    }

    pub(super) fn is_stretching(&self) -> bool {
        self.corners.len() == 1
    }
}

/// The block under the crosshair, or else a place in the air.
fn aim(world: &World) -> IVec3 {
    let ahead = world.player().position + DVec3::Y * world.eye_height() + world.player().gaze() * IN_THE_AIR;
    world.target().map_or(BlockPos::containing(ahead), |target| target.position).into()
}

/// The least corner of a box that starts where a block would be placed, and reaches up and away from the player.
fn place_for(size: IVec3, world: &World) -> IVec3 {
    let start = world.target().map_or_else(|| aim(world), |target| target.position.beyond(target.face).into());
    let heading = world.player().heading();
    start - (size - 1) * IVec3::new((heading.x < 0.0).into(), 0, (heading.y < 0.0).into())
}

#[cfg(test)]
mod tests {
    use borough_core::{Inventory, Loading, Scenario, Setup};

    use super::*;

    struct Rig(Builder, World);

    impl Rig {
        fn new(inventory: Inventory) -> Self {
            let mut setup = Setup::new(Scenario::preset("flat").unwrap());
            setup.inventory = inventory;
            Self(Builder::default(), World::new(setup, Loading::blocks_only(0)))
        }

        /// Turns, then uses a tool. Gives any refusal.
        fn apply(&mut self, [yaw, pitch]: [f64; 2], tool: Tool) -> Option<&'static str> {
            let mut input = Input { yaw: Some(yaw), pitch: Some(pitch), ..Input::default() };
            self.1.step_and_wait(&input);
            let refusal = self.0.apply(tool, &mut self.1, &mut input).err();
            let tick = self.1.step_and_wait(&input);
            self.0.follow(&tick);
            refusal.or(tick.refusal)
        }

        fn blocks(&mut self) -> Vec<Fill> {
            self.1.copy(BlockPos::new(-12, 60, -12), BlockPos::new(12, 72, 12))
        }

        fn stone(&self) -> u32 {
            self.1.inventory().slots[0].map_or(0, |stack| stack.count)
        }
    }

    #[test]
    fn every_step_is_undone_and_redone_with_its_blocks_and_its_cost() {
        let mut rig = Rig::new(Inventory::stocked(200));
        let mut states = vec![(rig.blocks(), rig.stone())];
        assert_eq!([[0.0, -30.0], [30.0, 10.0]].map(|look| rig.apply(look, Tool::Corner)), [None; 2]);
        for (look, tool) in [
            ([0.0, 0.0], Tool::Fill),
            ([0.0, 0.0], Tool::Copy),
            ([170.0, -30.0], Tool::Paste),
            ([0.0, 0.0], Tool::Clear),
        ] {
            assert_eq!(rig.apply(look, tool), None);
            if tool != Tool::Copy {
                states.push((rig.blocks(), rig.stone()));
            }
        }
        let stone: Vec<u32> = states.iter().map(|state| 200 - state.1).collect();
        assert!(stone[1] > 10 && stone == [0, stone[1], 2 * stone[1], stone[1]], "{stone:?}");
        for (tool, index) in [(Tool::Undo, 2), (Tool::Undo, 1), (Tool::Undo, 0), (Tool::Redo, 1), (Tool::Redo, 2)] {
            assert_eq!(rig.apply([0.0, 0.0], tool), None);
            assert_eq!((rig.blocks(), rig.stone()), states[index]);
        }
    }

    #[test]
    fn a_fill_that_cannot_be_paid_for_changes_nothing() {
        let mut rig = Rig::new(Inventory::stocked(3));
        let before = rig.blocks();
        assert_eq!(rig.apply([0.0, 0.0], Tool::Fill), Some("mark both corners of a box first"));
        assert_eq!([[0.0, -30.0], [30.0, 10.0]].map(|look| rig.apply(look, Tool::Corner)), [None; 2]);
        assert_eq!(rig.apply([0.0, 0.0], Tool::Fill), Some("the inventory lacks those blocks"));
        assert_eq!((rig.blocks(), *rig.1.inventory()), (before, Inventory::stocked(3)));
        assert_eq!(rig.apply([0.0, 0.0], Tool::Undo), Some("there is nothing to undo"));
    }
}
