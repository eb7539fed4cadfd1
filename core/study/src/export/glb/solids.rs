//! Triangles, each anticlockwise from outside.

use std::f64::consts::{PI, TAU};

use borough_space::Field;
use glam::{DVec2, DVec3, IVec2, Vec3};
use rustc_hash::FxHashMap;

use super::ground::GroundMesh;
use crate::model::Tree;

pub(super) struct Solid {
    origin: DVec2,
    pub(super) corners: Vec<Vec3>,
    pub(super) triangles: Vec<[u32; 3]>,
}

fn raised(point: DVec2, y: f64) -> DVec3 {
    DVec3::new(point.x, y, point.y)
}

impl Solid {
    pub(super) fn around(origin: DVec2) -> Self {
        Self { origin, corners: Vec::new(), triangles: Vec::new() }
    }

    pub(super) fn add_ground(&mut self, heights: &Field<f32>) {
        let GroundMesh { corners, triangles, .. } = GroundMesh::of(heights);
        self.add_triangles(corners.into_iter(), triangles.into_iter());
    }

    /// Equal corners become one.
    pub(super) fn of(origin: DVec2, triangles: impl Iterator<Item = [DVec3; 3]>) -> Self {
        let mut solid = Self::around(origin);
        let mut numbers = FxHashMap::default();
        for triangle in triangles {
            let number = |corner: DVec3| {
                let corner = (corner - raised(origin, 0.0)).as_vec3();
                *numbers.entry(corner.to_array().map(f32::to_bits)).or_insert_with(|| {
                    solid.corners.push(corner);
                    solid.corners.len() as u32 - 1
                })
            };
            let triangle = triangle.map(number);
            solid.triangles.push(triangle);
        }
        solid
    }

    pub(super) fn add_crown(&mut self, tree: &Tree) {
        const SQUARES: IVec2 = IVec2::new(8, 4);
        /// Its corners stand out by this much, since its faces cut inside the true crown.
        const SWELLING: f64 = 1.08;
        self.add_sheet(SQUARES, |index| {
            let share = index.as_dvec2() / SQUARES.as_dvec2();
            // It stops short of the poles, where triangles would have no area.
            let section = DVec2::from_angle(0.97 * PI * (share.y - 0.5)) * tree.radii * SWELLING;
            tree.foot + raised(DVec2::from_angle(TAU * share.x) * section.x, tree.lift + section.y)
        });
    }

    pub(super) fn add_trunk(&mut self, tree: &Tree) {
        const RADIUS: f64 = 0.15;
        self.add_sheet(IVec2::new(3, 1), |index| {
            let y = if index.y == 0 { -0.5 } else { tree.lift };
            tree.foot + raised(DVec2::from_angle(TAU * f64::from(index.x) / 3.0) * RADIUS, y)
        });
    }

    /// So many squares each way, between the corners that `place` gives.
    fn add_sheet(&mut self, squares: IVec2, place: impl Fn(IVec2) -> DVec3) {
        let all = |last: IVec2| (0..=last.y).flat_map(move |y| (0..=last.x).map(move |x| IVec2::new(x, y)));
        let stride = squares.x as u32 + 1;
        let firsts = all(squares - 1).map(|square| square.y as u32 * stride + square.x as u32);
        let halves = firsts.flat_map(|it| [[it, it + stride, it + stride + 1], [it, it + stride + 1, it + 1]]);
        self.add_triangles(all(squares).map(place), halves);
    }

    fn add_triangles(&mut self, corners: impl Iterator<Item = DVec3>, triangles: impl Iterator<Item = [u32; 3]>) {
        let first = self.corners.len() as u32;
        let origin = raised(self.origin, 0.0);
        self.corners.extend(corners.map(|corner| (corner - origin).as_vec3()));
        self.triangles.extend(triangles.map(|triangle| triangle.map(|index| first + index)));
    }
}
