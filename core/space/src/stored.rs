//! How lengths are stored: as whole centimetres, so that a file gives the same bits everywhere.

use glam::{DVec2, IVec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub fn centimetres(point: DVec2) -> IVec2 {
    (point * 100.0).round().as_ivec2()
}

pub fn metres(centimetres: IVec2) -> DVec2 {
    centimetres.as_dvec2() / 100.0
}

/// For `#[serde(with)]` on a length.
pub mod length {
    use super::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(metres: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        ((metres * 100.0).round() as i32).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        Ok(f64::from(i32::deserialize(deserializer)?) / 100.0)
    }
}

/// For `#[serde(with)]` on a point.
pub mod point {
    use super::{DVec2, Deserialize, Deserializer, IVec2, Serialize, Serializer, centimetres, metres};

    pub fn serialize<S: Serializer>(point: &DVec2, serializer: S) -> Result<S::Ok, S::Error> {
        centimetres(*point).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DVec2, D::Error> {
        IVec2::deserialize(deserializer).map(metres)
    }
}

/// For `#[serde(with)]` on a line or a ring. Each point is a step from the last, which takes few bytes.
pub mod points {
    use super::{DVec2, Deserialize, Deserializer, IVec2, Serialize, Serializer, centimetres, metres};

    pub fn serialize<S: Serializer>(points: &[DVec2], serializer: S) -> Result<S::Ok, S::Error> {
        let mut last = IVec2::ZERO;
        let step = |&point: &DVec2| centimetres(point) - std::mem::replace(&mut last, centimetres(point));
        points.iter().map(step).collect::<Vec<IVec2>>().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<DVec2>, D::Error> {
        let mut last = IVec2::ZERO;
        let point = |step: IVec2| {
            last = last.wrapping_add(step);
            metres(last)
        };
        Ok(Vec::<IVec2>::deserialize(deserializer)?.into_iter().map(point).collect())
    }
}
