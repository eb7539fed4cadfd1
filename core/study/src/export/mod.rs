//! An area as a map, a model or a drawing for other tools. Each format writes to any stream.

pub mod cad;
mod features;
pub mod geojson;
pub mod geotiff;
pub mod glb;
mod globe;
pub mod graphml;
mod isolines;
pub mod json;
pub mod npy;
pub mod picture;
pub mod plan;
mod reach;
pub mod sun;

pub use globe::Globe;
