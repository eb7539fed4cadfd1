//! What the marks of each layer mean.

use borough_core::study::measure::TravelMode;

use crate::view::Layer;

pub fn legend(layer: Layer) -> &'static str {
    match layer {
        Layer::Surface => "# building  = road  + pavement  ~ water  \" grass  . sand  _ snow  % town",
        Layer::Streets => "= road  + pavement or path  : trail  ~ water",
        Layer::Graph => super::graph::LEGEND,
        Layer::Lots => {
            "h home  s shop  m mixed  o office  S school  C clinic  T town hall  p park  q square  g garden  w works"
        }
        Layer::Floors => "1-9 floors  A 10 to 19  B 20 to 29 ...",
        Layer::Walk => "minutes on foot from the cursor: 1-9, a-f for 10 to 15, > for more",
        Layer::Reach(TravelMode::Transit) => "minutes from the cursor at 08:00, up to:  . 5  : 10  + 15  * 30  # 45",
        Layer::Reach(_) => "minutes from the cursor, up to:  . 5  : 10  + 15  * 30  # 45",
        Layer::Sun => "hours of sun on 03-21 within 600 m: 0-9, a-c for 10 to 12  # building",
        Layer::Daylight => "darkest window's sky within 300 m: 0-9 in steps of 3%, + 30 or more  ! harmed  # building",
        Layer::Cells => "@ site  a letter for each cell",
        Layer::Flood(_) => "a letter for the site heard of, blank for none  @a its site  <a ^a >a va one out of view",
        Layer::Making(_) => super::making::LEGEND,
        Layer::Biome => ". desert  \" plains  ^ taiga  ~ water",
        Layer::Height => "~ water  low .:-=+*#%@ high",
        Layer::Octave(_) | Layer::Octaves => "-1 .:-=+*#%@ +1",
    }
}
