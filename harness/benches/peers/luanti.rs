//! Generation beside Luanti's v7, which is Debian's `minetest-server`.

use std::net::UdpSocket;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::programs::HARNESS;
use super::{Row, Target, medians, seconds};

/// The flags of each world, with the radius that is generated.
const WORLDS: [&str; 11] = [
    "wilderness --radius 1500",
    "default --radius 700",
    "grid --radius 700",
    "suburb --radius 700",
    "towers --radius 700",
    "perimeter --radius 700",
    "manhattan --radius 700",
    "eixample --radius 700",
    "garden-city --radius 700",
    "old-town --radius 700",
    "old-town --seed 88 --set city.radius_m=1200 --radius 800",
];
/// The side of the square that Luanti generates, in its map chunks of 80 m.
const SIDE: i32 = 8;

/// Everything is off that Borough does not do either.
const SETTINGS: &str = "
mg_name = v7
fixed_map_seed = 1
mg_flags = biomes, decorations, nocaves, nodungeons, nolight, noores
mgv7_spflags = mountains, ridges, nocaverns, nofloatlands
num_emerge_threads = 1
server_map_save_interval = 3600
server_announce = false
ipv6_server = false
bind_address = 127.0.0.1
";

/// Makes one column of map chunks to warm up, then times a square beside it, three map chunks high.
const MOD: &str = r#"
minetest.register_on_mods_loaded(minetest.clear_registered_ores)
local function emerge(from, side, afterwards)
    local to = from + 80 * side - 1
    minetest.emerge_area({x = from, y = -112, z = from}, {x = to, y = 127, z = to}, function(_, _, remaining)
        if remaining == 0 then afterwards() end
    end)
end
minetest.after(0, emerge, -112, 1, function()
    local start = os.clock()
    emerge(-32, SIDE, function()
        minetest.safe_file_write(minetest.get_worldpath() .. "/seconds", tostring(os.clock() - start))
        minetest.request_shutdown()
    end)
end)
"#;

pub fn server() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(["/usr/games".into()]);
    folders.flat_map(|folder| ["minetestserver", "luantiserver"].map(|name| folder.join(name))).find(|it| it.exists())
}

/// CPU seconds for each km².
pub fn time_luanti(server: &Path) -> Result<f64, Box<dyn std::error::Error>> {
    let home = tempfile::tempdir()?;
    let port = UdpSocket::bind("127.0.0.1:0")?.local_addr()?.port();
    let world = home.path().join("world");
    let settings = home.path().join("settings");
    std::fs::create_dir_all(world.join("worldmods/timer"))?;
    std::fs::write(world.join("world.mt"), "gameid = minetest\nbackend = dummy\nplayer_backend = dummy\n")?;
    std::fs::write(world.join("worldmods/timer/init.lua"), MOD.replace("SIDE", &SIDE.to_string()))?;
    std::fs::write(&settings, format!("{SETTINGS}port = {port}\n"))?;
    Command::new(server).env("HOME", home.path()).arg("--world").arg(&world).arg("--config").arg(&settings).output()?;
    Ok(std::fs::read_to_string(world.join("seconds"))?.parse::<f64>()? / (f64::from(SIDE) * 0.08).powi(2))
}

/// The whole program's seconds for each km².
pub fn time_borough(flags: &str) -> f64 {
    let mut command = Command::new(HARNESS);
    command.args(["generate", "--no-mesh", "--threads", "0", "--json"]).args(flags.split(' '));
    let mut output = Vec::new();
    let time = seconds(|| output = command.output().expect("the harness runs").stdout);
    let made: serde_json::Value = serde_json::from_slice(&output).expect("a report");
    time / made["area_km2"].as_f64().expect("an area")
}

pub fn rows() -> Vec<Row> {
    let server = server();
    let [luanti, ours @ ..] = medians::<{ WORLDS.len() + 1 }>(5, || {
        let luanti = server.as_ref().map_or(f64::NAN, |server| time_luanti(server).expect("Luanti runs"));
        std::array::from_fn(|i| if i == 0 { luanti } else { time_borough(&format!("--scenario {}", WORLDS[i - 1])) })
    });
    let row = |(world, ours): (&str, f64)| {
        let work = format!("generating `{world}`");
        let figure = format!("{ours:.3} s/km²");
        let target = Target::AtLeast(if world.starts_with("wilderness") { 300.0 } else { 75.0 });
        match server {
            Some(_) => Row::new(work, figure, format!("Luanti v7: {luanti:.1}"), luanti / ours, " ×", target),
            None => Row::untargeted(work, figure, "Luanti v7: not installed, so not run"),
        }
    };
    WORLDS.into_iter().zip(ours).map(row).collect()
}
