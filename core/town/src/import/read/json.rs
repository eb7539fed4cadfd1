//! A JSON file: Overpass's, GeoJSON or CityJSON. A long list of elements or features is read an item at a time.

use std::fmt;
use std::io::BufReader;

use borough_space::document::InputError;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::cityjson::City;
use super::collection::Collection;
use super::overpass;
use super::store::Store;
use crate::import::layers::row_of;
use crate::import::source::Text;

pub(super) fn read(text: Text, store: &mut Store, collection: &mut Collection<'_>) -> Result<(), InputError> {
    let blank_lines = text.line - 1;
    let mut reader = serde_json::Deserializer::from_reader(BufReader::new(text));
    let mut refusal = None;
    let mut city = City::default();
    let outcome = loop {
        match reader.deserialize_map(Document { store, collection, city: &mut city, refusal: &mut refusal }) {
            Ok(Sequel::MayFollow) if reader.end().is_err() => {}
            outcome => break outcome.and_then(|_| reader.end()),
        }
    };
    outcome.map_err(|error| {
        refusal.unwrap_or_else(|| {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            let cause = if error.is_eof() {
                "the file is cut off".into()
            } else {
                format!("the file is damaged at column {}: {cause}", error.column())
            };
            InputError::new(cause).on_line(Some(error.line() + blank_lines))
        })
    })
}

/// Whether another document may follow one, as in CityJSONSeq and in GeoJSON with a feature on each line.
enum Sequel {
    MayFollow,
    Never,
}

fn add_feature(mut feature: Value, collection: &mut Collection<'_>) -> Result<(), InputError> {
    let id = feature.get_mut("id").map(Value::take).unwrap_or_default();
    collection.add(row_of(feature), &id)
}

struct Document<'a, 'b> {
    store: &'a mut Store,
    collection: &'a mut Collection<'b>,
    city: &'a mut City,
    /// An error of Borough's own, which cannot travel through the parser.
    refusal: &'a mut Option<InputError>,
}

fn refuse<E: Error>(refusal: &mut Option<InputError>, outcome: Result<(), InputError>) -> Result<(), E> {
    *refusal = outcome.err();
    if refusal.is_some() { Err(E::custom("refused")) } else { Ok(()) }
}

impl<'de> Visitor<'de> for Document<'_, '_> {
    type Value = Sequel;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Sequel, A::Error> {
        let Self { store, collection, city, refusal } = self;
        let mut has_a_list = false;
        let mut rest = Map::new();
        while let Some(key) = access.next_key::<String>()? {
            has_a_list |= key == "elements" || key == "features";
            match &*key {
                "elements" => access.next_value_seed(Each(refusal, |item| overpass::add(&item, store)))?,
                "features" => access.next_value_seed(Each(refusal, |item| add_feature(item, collection)))?,
                "crs" => refuse(refusal, collection.use_crs_member(&access.next_value()?))?,
                "CityObjects" => city.objects = Some(access.next_value()?),
                "vertices" => city.vertices = access.next_value()?,
                "transform" => city.transform = serde_json::from_value(access.next_value()?).ok(),
                "metadata" => city.metadata = access.next_value()?,
                "remark" => {
                    refuse(refusal, overpass::check_remark(access.next_value::<Value>()?.as_str().unwrap_or("")))?
                }
                "bounds" => refuse(refusal, overpass::add_edges(&access.next_value()?, store))?,
                "type" | "id" | "properties" | "geometry" => {
                    rest.insert(key, access.next_value()?);
                }
                _ => drop(access.next_value::<IgnoredAny>()?),
            }
        }
        let outcome = match has_a_list {
            true => return Ok(Sequel::Never),
            false if city.objects.is_some() => city.add_to(collection),
            false if rest.contains_key("geometry") => add_feature(rest.into(), collection),
            false => Err(InputError::new(
                "this JSON has neither GeoJSON's `features` nor Overpass's `elements` nor CityJSON's `CityObjects`",
            )),
        };
        refuse(refusal, outcome).map(|()| Sequel::MayFollow)
    }
}

/// Hands each item of a list to a function.
struct Each<'a, F: FnMut(Value) -> Result<(), InputError>>(&'a mut Option<InputError>, F);

impl<'de, F: FnMut(Value) -> Result<(), InputError>> DeserializeSeed<'de> for Each<'_, F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, F: FnMut(Value) -> Result<(), InputError>> Visitor<'de> for Each<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut access: A) -> Result<(), A::Error> {
        while let Some(item) = access.next_element()? {
            refuse(self.0, (self.1)(item))?;
        }
        Ok(())
    }
}
