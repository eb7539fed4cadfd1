//! Takes streets out of a drawing until one street block is large enough for a school.

use borough_space::{Region, Segment, turn};
use glam::DVec2;

use super::Sketch;
use crate::graph::Chain;
use crate::layout::StreetClass;

impl Sketch<'_> {
    /// Leaves at least `area` m² of land in the block nearest to `point`, if the cell has that much.
    pub(super) async fn clear(&mut self, point: DVec2, area: f64) {
        let shape = self.context.shape;
        let street = self.context.parameters.local_section().half_width();
        let main_road = self.context.generator.parameters().main_section().half_width();
        let middle = shape.middle();
        let outward = (point - shape.middle()).normalize_or(DVec2::X);
        let point = middle.move_towards(point, shape.chord(middle, outward).map_or(0.0, |(_, edge)| edge - 1.0));
        loop {
            self.spend(30).await;
            let (links, corners): (Vec<usize>, Vec<DVec2>) = self.face_around(point).into_iter().unzip();
            let paved = |&link: &usize| {
                let link = &self.links[link];
                link.segment.length()
                    * if link.class == Some(StreetClass::Main) || link.is_avenue { main_road } else { street }
            };
            let face = Region::new([[corners]]);
            let is_large = face.area() - links.iter().map(paved).sum::<f64>() >= area;
            let around = |chain: &Chain| links.iter().filter(|link| **link == chain.edges[0]).count();
            let chains = self.chains(StreetClass::Local).into_iter();
            let bounding = chains.filter(|chain| around(chain) > 0 && !self.links[chain.edges[0]].is_avenue);
            // A dead end goes whatever the size. Joining blocks along their longest sides keeps the whole compact.
            let length = |chain: &Chain| chain.edges.iter().map(|&it| self.links[it].segment.length()).sum::<f64>();
            let next =
                bounding.filter(|it| !is_large || around(it) == 2).max_by_key(|it| (around(it), length(it) as u32));
            match next {
                Some(chain) => self.reclass(&chain, None),
                None => {
                    let crosses =
                        |links: &[usize]| links.iter().any(|&it| face.contains(self.links[it].segment.at(0.5)));
                    let paths: Vec<_> =
                        self.chains(StreetClass::Path).into_iter().filter(|it| crosses(&it.edges)).collect();
                    return paths.iter().for_each(|path| self.reclass(path, None));
                }
            }
        }
    }

    /// The links around the block that holds `point`, each with the corner at which it starts.
    fn face_around(&self, point: DVec2) -> Vec<(usize, DVec2)> {
        let is_street = |link: &usize| matches!(self.links[*link].class, Some(StreetClass::Main | StreetClass::Local));
        // The first link in any one direction is a side of that block.
        let ray = Segment::new(point, point + DVec2::new(0.83, 0.56) * 4.0 * self.context.generator.cells.frame.size);
        let hits =
            (0..self.links.len()).filter(is_street).filter_map(|it| Some((ray.crossing(self.links[it].segment)?, it)));
        let first = hits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, link)| link);
        let Segment { from, to } = self.links[first].segment;
        let start = (first, self.links[first].ends[usize::from((to - from).perp_dot(point - from) < 0.0)]);
        let next = |&(link, from): &(usize, usize)| {
            let at = self.links[link].other_end(from);
            let here = self.nodes[at].at;
            let heading = self.nodes[at].at - self.nodes[from].at;
            let angle = |&onward: &usize| turn(heading, self.nodes[self.links[onward].other_end(at)].at - here);
            let onward = self.nodes[at].links.iter().copied().filter(|it| *it != link && is_street(it));
            Some((onward.max_by(|a, b| angle(a).total_cmp(&angle(b))).unwrap_or(link), at)).filter(|&it| it != start)
        };
        let round = std::iter::successors(Some(start), next).take(2 * self.links.len());
        round.map(|(link, from)| (link, self.nodes[from].at)).collect()
    }
}
