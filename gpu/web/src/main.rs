//! Turns the game's WebAssembly into a static folder. This is `wasm-bindgen --target web` as a library, so that
//! `Cargo.lock` keeps its version the same as the game's, and there is nothing to install.

use std::error::Error;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [module, folder] = &arguments[..] else { return Err("usage: borough-web-bundle MODULE.wasm FOLDER".into()) };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.omit_default_module_path(false).remove_name_section(true).generate(folder)?;
    let licences = [
        include_str!("../../../LICENSE.md"),
        include_str!("../../../LICENSE-MIT"),
        include_str!("../../../LICENSE-APACHE"),
        include_str!("../../LICENSE-FONT"),
    ];
    std::fs::write(folder.join("licences.txt"), licences.join("\n\n"))?;
    Ok(std::fs::write(folder.join("index.html"), include_str!("../index.html"))?)
}
