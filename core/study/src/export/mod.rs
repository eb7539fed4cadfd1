//! An area as a map, a model or a drawing for other tools. Each format writes to any stream.

pub mod cad;
pub mod cityjson;
pub mod daylight;
pub mod drawing;
mod features;
pub mod geojson;
mod geometry;
pub mod geopackage;
pub mod geotiff;
pub mod glb;
mod globe;
pub mod graphml;
mod grid;
mod isolines;
pub mod json;
pub mod npy;
pub mod picture;
pub mod plan;
mod reach;
pub mod spreadsheet;
pub mod sun;

pub use globe::Globe;
pub use grid::Grid;
