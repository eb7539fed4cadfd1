//! Squares that know how high their contents reach, so that a ray can pass over most of them.

use borough_space::indices;
use borough_space::work::Budget;
use glam::{IVec2, Vec2, Vec3Swizzles};

use super::body::Obstacle;
use super::sky::Ray;

/// The side of the largest squares, in metres.
const LARGEST: f32 = 40.0;
/// A square with more obstacles than this is divided into so many each way, unless it is under so many metres.
const CROWDED: usize = 40;
const DIVISIONS: i32 = 4;
const SMALLEST: f32 = 2.0;

/// Equal squares, side by side.
#[derive(Clone, Copy)]
pub(super) struct Squares {
    pub(super) min: Vec2,
    pub(super) side: f32,
    pub(super) counts: IVec2,
}

impl Squares {
    /// They start at the origin.
    pub(super) fn covering(size: Vec2, side: f32) -> Self {
        Self { min: Vec2::ZERO, side, counts: (size / side).floor().as_ivec2() + 1 }
    }

    pub(super) fn len(self) -> usize {
        self.counts.element_product() as usize
    }

    /// The one that is nearest to a point.
    #[inline]
    pub(super) fn at(self, point: Vec2) -> IVec2 {
        ((point - self.min) / self.side).as_ivec2().clamp(IVec2::ZERO, self.counts - 1)
    }

    #[inline]
    pub(super) fn index(self, square: IVec2) -> usize {
        (square.y * self.counts.x + square.x) as usize
    }

    /// Each square that a line passes between two distances: its index, and the distances at which the line enters and leaves.
    #[inline]
    pub(super) fn along(
        self,
        from: Vec2,
        way: Vec2,
        [start, end]: [f32; 2],
    ) -> impl Iterator<Item = (usize, [f32; 2])> {
        let mut square = self.at(from + way * start);
        let mut entered = start;
        let steps = way.signum().as_ivec2();
        let per_metre = 1.0 / way.abs().max(Vec2::splat(1e-9));
        let next_lines = self.min + (square + steps.max(IVec2::ZERO)).as_vec2() * self.side;
        let mut exits = (next_lines - from) * way.signum() * per_metre;
        let strides = self.side * per_metre;
        std::iter::from_fn(move || {
            if entered >= end || square.as_uvec2().cmpge(self.counts.as_uvec2()).any() {
                return None;
            }
            let index = self.index(square);
            let start = entered;
            if exits.x < exits.y {
                entered = exits.x;
                exits.x += strides.x;
                square.x += steps.x;
            } else {
                entered = exits.y;
                exits.y += strides.y;
                square.y += steps.y;
            }
            Some((index, [start, entered.min(end)]))
        })
    }
}

pub(super) struct Grid<T> {
    squares: Squares,
    /// For each square, the highest y of anything in it.
    tops: Vec<f32>,
    contents: Vec<Contents<T>>,
    top: f32,
}

enum Contents<T> {
    /// From the highest down.
    List(Vec<T>),
    Finer(Box<Grid<T>>),
}

impl<T: Obstacle> Grid<T> {
    /// Over a rectangle from the origin to `size`.
    pub(super) async fn new<'a>(size: Vec2, lists: impl Iterator<Item = &'a [T]>, budget: &Budget) -> Self
    where
        T: 'a,
    {
        let squares = Squares::covering(size, LARGEST);
        let mut sorted = vec![Vec::new(); squares.len()];
        for list in lists.flat_map(|list| list.chunks(1000)) {
            sort_into(squares, list, &mut sorted);
            budget.spend(30 * list.len()).await;
        }
        let mut grid = Self::empty(squares);
        for list in sorted {
            budget.spend(20 + 100 * list.len()).await;
            grid.push(list);
        }
        grid
    }

    fn empty(squares: Squares) -> Self {
        Self { squares, tops: Vec::new(), contents: Vec::new(), top: f32::MIN }
    }

    /// Adds the next square.
    fn push(&mut self, mut list: Vec<T>) {
        list.sort_by(|a, b| b.top().total_cmp(&a.top()));
        let Squares { min, side, counts } = self.squares;
        let index = self.tops.len() as i32;
        let top = list.first().map_or(f32::MIN, T::top);
        self.tops.push(top);
        self.top = self.top.max(top);
        if list.len() <= CROWDED || side < SMALLEST {
            return self.contents.push(Contents::List(list));
        }
        let min = min + IVec2::new(index % counts.x, index / counts.x).as_vec2() * side;
        let squares = Squares { min, side: side / DIVISIONS as f32, counts: IVec2::splat(DIVISIONS) };
        let mut sorted = vec![Vec::new(); squares.len()];
        let mut finer = Self::empty(squares);
        sort_into(squares, &list, &mut sorted);
        for list in sorted {
            finer.push(list);
        }
        self.contents.push(Contents::Finer(finer.into()));
    }

    /// Has a ray meet all that may hide some sky between two distances.
    pub(super) fn follow(&self, ray: &mut Ray<'_>, span: [f32; 2]) {
        // This only ever rises, so an old value is safe, and is worked out anew only when a square passes it.
        let mut lowest_seen = ray.lowest_seen(span[0]);
        if self.top <= lowest_seen {
            return;
        }
        for (index, span) in self.squares.along(ray.from, ray.way, span) {
            if self.tops[index] <= lowest_seen {
                continue;
            }
            lowest_seen = ray.lowest_seen(span[0]);
            if self.top <= lowest_seen {
                return;
            } else if self.tops[index] <= lowest_seen {
                continue;
            }
            match &self.contents[index] {
                Contents::List(list) => {
                    for it in list.iter().take_while(|it| it.top() > lowest_seen) {
                        it.meet(ray);
                    }
                }
                Contents::Finer(grid) => grid.follow(ray, span),
            }
        }
    }
}

/// Adds each obstacle to the list of every square that it may touch.
fn sort_into<T: Obstacle>(squares: Squares, obstacles: &[T], lists: &mut [Vec<T>]) {
    for obstacle in obstacles {
        let corners = || obstacle.corners().iter().map(|corner| corner.xz());
        let min = corners().fold(Vec2::MAX, Vec2::min);
        let max = corners().fold(Vec2::MIN, Vec2::max);
        // It lies in a strip along its first side, which rules out most squares around a long, slanting one.
        let across = (obstacle.corners()[1] - obstacle.corners()[0]).xz().perp();
        let depths = || corners().map(|corner| across.dot(corner - min));
        let slack = across.abs().element_sum() * (squares.side / 2.0 + 0.01);
        let strip = depths().fold(f32::MAX, f32::min) - slack..=depths().fold(f32::MIN, f32::max) + slack;
        for square in indices(squares.at(min), squares.at(max)) {
            let middle = squares.min + (square.as_vec2() + 0.5) * squares.side;
            if strip.contains(&across.dot(middle - min)) {
                lists[squares.index(square)].push(*obstacle);
            }
        }
    }
}
