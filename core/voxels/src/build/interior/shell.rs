//! An empty building, whichever way it is made: where it has floors, and where its door, its stairs and its lift are.

use std::ops::Range;

use borough_space::work::Budget;
use borough_space::{Bounds, NEIGHBOURS, Region, Window, sample_point};
use borough_town::layout::{Building, Construction, Massing, Raster, Role, STOREY, Style};
use glam::IVec2;

use super::occupancy::Occupancy;

/// A building whose rectangle has more columns stays empty, since each of its chunks plans all of it.
const MOST_COLUMNS: usize = 60_000;
/// The fewest floors that have a lift.
const LIFT_FROM: i32 = 5;
/// Columns inside the door that stay clear.
const PORCH: usize = 2;

pub(super) struct Shell {
    pub(super) window: Window,
    /// For each column, the heights above the ground floor's slab at which it is indoors.
    indoors: Vec<Range<i32>>,
    level: i32,
    storey: i32,
    /// The columns of the stairs, in climbing order.
    pub(super) stairs: Vec<IVec2>,
    /// Whether the stairs leave both their landings open on every floor.
    has_twin_landings: bool,
    /// From the door inward: the columns that stay clear, and the step between them.
    way_in: Vec<IVec2>,
    pub(super) inward: IVec2,
    /// Its column, and the step out of it.
    pub(super) lift: Option<(IVec2, IVec2)>,
}

/// All that the plan of one floor depends on.
#[derive(PartialEq)]
pub(super) struct Outline {
    /// For each column, whether it can be stood on.
    pub(super) is_open: Vec<bool>,
    /// The columns that people arrive and leave by. Any landing comes first.
    pub(super) ways: Vec<IVec2>,
    pub(super) occupancy: Occupancy,
}

impl Shell {
    pub(super) async fn of(building: &Building, has_smooth_walls: bool, budget: &Budget) -> Option<Self> {
        let window = Window::over(building.bounds());
        let doorway = building.doorway()?;
        if window.len() > MOST_COLUMNS || building.style == Style::Canopy {
            return None;
        }
        let onward = (2..).map(|step| doorway.outside + doorway.inward * step);
        let (indoors, stairs, way_in) = match &building.construction {
            Construction::Massed(massed) => {
                let massing = Massing::new(&building.shape, &building.parts, massed, window);
                budget.spend(2 * window.len() * building.parts.len().min(4)).await;
                let stairs = massed.stairs.as_ref().map(|it| it.ring.clone());
                (window.columns().map(|it| massing.indoors(it)).collect(), stairs, onward.take(PORCH).collect())
            }
            Construction::Styled(styled) => {
                let raster = Raster::new(&styled.footprint);
                let is_room = |column: &IVec2| raster.role(*column) == Role::Room;
                let indoors = window.columns().map(|it| 0..if is_room(&it) { building.floors * STOREY } else { 0 });
                // A court has its own door, in line with the street's.
                let length = if styled.footprint.court.is_some() { usize::MAX } else { PORCH };
                let stairs = styled.stairs.map(|it| it.ring().collect());
                (indoors.collect(), stairs, onward.take_while(is_room).take(length).collect())
            }
        };
        budget.spend(10 * window.len()).await;
        let [level, next] = [0, 1].map(|floor| building.floor_height(floor) as i32);
        let mut shell = Self {
            window,
            indoors,
            level,
            storey: next - level,
            stairs: stairs.unwrap_or_default(),
            has_twin_landings: building.as_styled().is_some(),
            way_in,
            inward: doorway.inward,
            lift: None,
        };
        if has_smooth_walls {
            shell.close_inner_corners(&building.shape);
        }
        shell.lift = shell.room_for_a_lift(building.built_floors());
        Some(shell)
    }

    /// At an inner corner a smooth wall reaches into columns that its blocks leave to the rooms. No way may count on those.
    fn close_inner_corners(&mut self, shape: &Region) {
        /// In metres: how far from a corner that happens, and how near to a wall the middle of such a column lies.
        const REACH: f64 = 2.5;
        const CLEARANCE: f64 = 0.55;
        for sides in shape.corners().into_iter().filter(|[a, b]| a.direction().perp_dot(b.direction()) < 0.0) {
            for column in Window::over(Bounds::around(sides[0].to, REACH)).within(self.window).columns() {
                let is_needed = self.stairs.contains(&column) || self.way_in.contains(&column);
                if let Some(index) = self.window.index(column)
                    && !is_needed
                    && sides.iter().any(|side| side.distance_to(sample_point(column)) < CLEARANCE)
                {
                    self.indoors[index] = 0..0;
                }
            }
        }
    }

    /// The y of a floor's slab.
    pub(super) fn level_of(&self, floor: i32) -> i32 {
        self.level + floor * self.storey
    }

    pub(super) fn outline(&self, floor: i32, occupancy: Occupancy) -> Outline {
        let mut is_open: Vec<bool> = self.indoors.iter().map(|heights| self.has_floor(heights, floor)).collect();
        let turns = if self.has_twin_landings { floor..floor + 2 } else { floor..floor + 1 };
        let landing = |floor: i32| self.stairs.get((2 * self.storey * floor) as usize % self.stairs.len().max(1));
        let mut ways: Vec<IVec2> = turns.filter_map(landing).copied().collect();
        let closed = self.stairs.iter().filter(|it| !ways.contains(it)).chain(self.lift.as_ref().map(|it| &it.0));
        for index in closed.filter_map(|&column| self.window.index(column)) {
            is_open[index] = false;
        }
        ways.extend(self.way_in.iter().filter(|_| floor == 0));
        ways.extend(self.lift.map(|(column, out)| column + out));
        ways.retain(|&column| self.window.index(column).is_some_and(|index| is_open[index]));
        Outline { is_open, ways, occupancy }
    }

    /// The stairs and the lift, with a way around them; or else the way in.
    pub(super) fn lobby(&self) -> Window {
        let core = if self.stairs.is_empty() { &self.way_in } else { &self.stairs };
        let corners = core.iter().flat_map(|&it| [it - 1, it + 1]).chain(self.lift.map(|it| it.0));
        let (first, last) = corners.fold((IVec2::MAX / 2, IVec2::MIN / 2), |(min, max), it| (min.min(it), max.max(it)));
        Window { first, size: (last - first + 1).max(IVec2::ZERO) }
    }

    fn has_floor(&self, indoors: &Range<i32>, floor: i32) -> bool {
        indoors.start <= floor * self.storey && floor * self.storey + STOREY <= indoors.end
    }

    /// Near the stairs, on every floor, and where all that could be walked between around it still can.
    fn room_for_a_lift(&self, floors: i32) -> Option<(IVec2, IVec2)> {
        let foot = *self.stairs.first().filter(|_| floors >= LIFT_FROM)?;
        let is_free = |column: IVec2| {
            let indoors = self.window.index(column).map(|index| &self.indoors[index]);
            indoors.is_some_and(|it| self.has_floor(it, 0) && self.has_floor(it, floors - 1))
                && !self.stairs.contains(&column)
        };
        let is_apart = |column: IVec2| {
            let mut near = self.stairs.iter().chain(&self.way_in);
            near.all(|other| (other - column).abs().max_element() > 1)
        };
        let lobby = self.lobby();
        let fits = |&(column, out): &(IVec2, IVec2)| {
            let around = [IVec2::ZERO, out, out + out.perp(), out - out.perp()];
            lobby.index(column + out).is_some()
                && around.into_iter().all(|step| is_free(column + step))
                && is_apart(column)
        };
        let places = lobby.grown(1).columns().flat_map(|column| NEIGHBOURS.map(|out| (column, out)));
        let beside = places.filter(fits).min_by_key(|(column, _)| (column - foot).length_squared());
        // Else in the eye of the stairs, where it has floor on two sides.
        let in_the_eye = || {
            let eye = lobby.grown(-2);
            let column = eye.first + IVec2::X;
            (eye.size == IVec2::splat(2) && eye.columns().all(is_free) && !self.has_twin_landings)
                .then_some((column, IVec2::Y))
        };
        beside.or_else(in_the_eye)
    }
}
