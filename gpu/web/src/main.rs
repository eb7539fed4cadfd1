//! Turns the WebAssembly of the game and of its importer into a static folder. This is `wasm-bindgen --target web` as a
//! library, so that `Cargo.lock` keeps its version the same as theirs, and there is nothing to install.

use std::error::Error;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

/// The page and its scripts.
const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/site");

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [game, importer, folder] = &arguments[..] else {
        return Err("usage: borough-web-bundle GAME.wasm IMPORTER.wasm FOLDER".into());
    };
    add_module(game, "borough", folder)?;
    add_module(importer, "importer", folder)?;
    for file in fs::read_dir(PAGE)? {
        let file = file?;
        fs::copy(file.path(), folder.join(file.file_name()))?;
    }
    let licences = [
        include_str!("../../../LICENSE.md"),
        include_str!("../../../LICENSE-MIT"),
        include_str!("../../../LICENSE-APACHE"),
        include_str!("../../LICENSE-FONT"),
    ];
    Ok(fs::write(folder.join("licences.txt"), licences.join("\n\n"))?)
}

/// Writes `NAME.js`, and the module as `NAME.gzip`, which `loading.js` unpacks.
fn add_module(module: &Path, name: &str, folder: &Path) -> Result<(), Box<dyn Error>> {
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.remove_name_section(true).generate(folder)?;
    let plain = folder.join(format!("{name}_bg.wasm"));
    let mut packed = GzEncoder::new(File::create(folder.join(format!("{name}.gzip")))?, Compression::best());
    io::copy(&mut File::open(&plain)?, &mut packed)?;
    packed.finish()?;
    Ok(fs::remove_file(plain)?)
}
