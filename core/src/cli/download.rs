//! `--around`: a town from an Overpass server, and its heights from Terrarium tiles. Both are kept, so that a place is
//! asked for once.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use borough_space::document::InputError;
use borough_town::basemap::Basemap;
use borough_town::import::{Edges, Import};
use directories::ProjectDirs;
use ureq::Agent;
use ureq::http::{Response, StatusCode};
use ureq::tls::TlsConfig;
use xxhash_rust::xxh3::xxh3_64;

use super::{note, tell, warn, write_whole};

const OVERPASS: &str = "https://overpass-api.de/api/interpreter";
const TERRAIN: &str = "https://s3.amazonaws.com/elevation-tiles-prod/terrarium";
/// A pixel is then about 10 m at the equator, finer than most of the data behind it; and 75 m, which will do for hills.
const ZOOM: u32 = 14;
const DISTANT_ZOOM: u32 = 11;
/// Metres around the town: of map, for walks and shade; of fine heights beyond that; and of coarse ones.
const MARGIN: f64 = 500.0;
const RIM: f64 = 100.0;
const DISTANCE: f64 = 8000.0;
/// Seconds that Overpass may work on the query.
const QUERY_SECONDS: u64 = 180;
const ATTEMPTS: u32 = 4;
/// Overpass asks for this pause after it has refused a request as one too many. No longer one than the second is waited for.
const COOLING_OFF: Duration = Duration::from_secs(30);
/// A server that is overloaded stays so for a while. This pause doubles with each attempt.
const OVERLOAD: Duration = Duration::from_secs(15);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
/// The largest answer. Overpass allows a user about this much in a day.
const MOST_BYTES: u64 = 1 << 30;

pub(super) struct Download<'a> {
    /// Latitude and longitude.
    pub(super) centre: [f64; 2],
    /// Metres each way.
    pub(super) extent: f64,
    pub(super) overpass: Option<&'a str>,
    pub(super) terrain: Option<&'a str>,
}

impl Download<'_> {
    /// The place's `.basemap` in the cache, which is made if it is not there. `elevation` stands in for the tiles.
    pub(super) fn basemap(&self, elevation: &[PathBuf], origin: Option<[f64; 2]>) -> Result<PathBuf, InputError> {
        let changed: Vec<_> = elevation
            .iter()
            .map(|path| (std::path::absolute(path).ok(), path.metadata().and_then(|it| it.modified()).ok()))
            .collect();
        let key = xxh3_64(format!("{:?}", (Basemap::VERSION, self.overpass, self.terrain, changed, origin)).as_bytes());
        let path = folder(&format!("towns-{key:016x}"))?.join(format!("{}.basemap", self.name(self.extent)));
        if !path.exists() {
            let bytes = tell(&self.fetch(elevation, origin)?)?.bytes;
            write_whole(&path, |file| file.write_all(&bytes))
                .map_err(|failure| InputError::unavailable(failure.to_string()))?;
        }
        Ok(path)
    }

    /// Brings whatever the cache lacks.
    pub(super) fn fetch(&self, elevation: &[PathBuf], origin: Option<[f64; 2]>) -> Result<Import, InputError> {
        let in_the_flag = |error: InputError| error.within("--around");
        let edges = Edges::around(self.centre, self.extent).and_then(Edges::check_size).map_err(in_the_flag)?;
        #[expect(deprecated, reason = "public maps need no post-quantum secrecy, and ring builds without CMake")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let agent: Agent = Agent::config_builder()
            .user_agent(concat!("Borough/", env!("CARGO_PKG_VERSION"), " (voxel towns for planners)"))
            .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build())
            .http_status_as_error(false)
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_global(Some(Duration::from_secs(2 * QUERY_SECONDS)))
            .build()
            .into();
        let mut import = Import { edges: Some(edges), origin: origin.or(Some(self.centre)), ..Import::default() };
        let (file, reach) = self.map(&agent)?;
        let around = |metres: f64| Edges::around(self.centre, metres).map_err(in_the_flag);
        import.files = vec![file];
        import.covered = Some(around(reach)?);
        import.elevation = match self.terrain.unwrap_or(TERRAIN) {
            _ if !elevation.is_empty() => elevation.to_vec(),
            server if server.eq_ignore_ascii_case("none") => Vec::new(),
            server => {
                let or_level = |error: InputError| {
                    InputError::unavailable(format!("{error}; with `--terrain none` the town is level"))
                };
                let near = tiles(&agent, server, ZOOM, around(reach + RIM)?).map_err(or_level)?;
                let distant = around(reach + DISTANCE).and_then(|edges| tiles(&agent, server, DISTANT_ZOOM, edges));
                let without = |error: &InputError| warn(&format!("the hills around the town are left out: {error}"));
                [near, distant.inspect_err(without).unwrap_or_default()].concat()
            }
        };
        Ok(import)
    }

    fn name(&self, reach: f64) -> String {
        format!("{}_{}_{reach}m", self.centre[0], self.centre[1]).replace('.', ",")
    }

    /// The file, and the metres that it reaches each way. One without a margin will do, if it is there already.
    fn map(&self, agent: &Agent) -> Result<(PathBuf, f64), InputError> {
        let server = self.overpass.unwrap_or(OVERPASS);
        let folder = folder(&format!("maps-{:016x}", xxh3_64(server.as_bytes())))?;
        let file = |reach: f64| folder.join(format!("{}.osm", self.name(reach)));
        let is_kept = |reach: &f64| Import::check_map(&file(*reach)).is_ok();
        let kept = [self.extent + MARGIN, self.extent].into_iter().find(is_kept);
        let reach = kept.unwrap_or(self.extent + MARGIN);
        let path = file(reach);
        if kept.is_none() {
            let [west, south, east, north] =
                Edges::around(self.centre, reach).map_err(|error| error.within("--around"))?.to_array();
            let area = format!("{south:.7},{west:.7},{north:.7},{east:.7}");
            let query = format!(
                "[out:xml][timeout:{QUERY_SECONDS}];(node({area});way({area});relation({area})[type=multipolygon];relation({area})[type=restriction];);(._;>;);out body qt;"
            );
            note(&format!("asking {server} for the map; it will be kept in {}", path.display()));
            let answer = patiently(server, || agent.post(server).send_form([("data", &query)]))?;
            keep(&path, &answer, server, Import::check_map)?;
        }
        Ok((path, reach))
    }
}

fn tiles(agent: &Agent, server: &str, zoom: u32, edges: Edges) -> Result<Vec<PathBuf>, InputError> {
    let [west, south, east, north] = edges.to_array();
    let count = f64::from(1 << zoom);
    let column = |longitude: f64| ((longitude + 180.0) / 360.0 * count).min(count - 1.0) as u32;
    let row = |latitude: f64| {
        ((0.5 - libm::asinh(libm::tan(latitude.to_radians())) / std::f64::consts::TAU) * count).min(count - 1.0) as u32
    };
    let wanted: Vec<(u32, u32)> =
        (row(north)..=row(south)).flat_map(|y| (column(west)..=column(east)).map(move |x| (x, y))).collect();
    let folder = folder(&format!("heights-{:016x}", xxh3_64(server.as_bytes())))?;
    let template = if server.contains("{z}") {
        server.to_owned()
    } else {
        format!("{}/{{z}}/{{x}}/{{y}}.png", server.trim_end_matches('/'))
    };
    let tile = |(&(x, y), number): (&(u32, u32), usize)| {
        let path = folder.join(format!("{zoom}-{x}-{y}.png"));
        if !path.exists() {
            let url = template
                .replace("{z}", &zoom.to_string())
                .replace("{x}", &x.to_string())
                .replace("{y}", &y.to_string());
            note(&format!("fetching heights, tile {number} of {}", wanted.len()));
            keep(&path, &patiently(&url, || agent.get(&url).call())?, &url, Import::check_tile)?;
        }
        Ok(path)
    };
    wanted.iter().zip(1..).map(tile).collect()
}

/// One request at a time, and again after a pause while the server is busy.
fn patiently(
    url: &str,
    request: impl Fn() -> Result<Response<ureq::Body>, ureq::Error>,
) -> Result<Vec<u8>, InputError> {
    let mut attempt = 1;
    loop {
        let usual = Duration::from_secs(1 << (attempt - 1));
        let (cause, pause) = match request() {
            Ok(mut answer) if answer.status().is_success() => {
                let mut bytes = Vec::new();
                match answer.body_mut().as_reader().take(MOST_BYTES + 1).read_to_end(&mut bytes) {
                    Ok(count) if count as u64 > MOST_BYTES => {
                        ("the answer is over 1 GB; ask for a smaller --extent".into(), None)
                    }
                    Ok(_) => return Ok(bytes),
                    Err(error) => (format!("the answer broke off ({error})"), Some(usual)),
                }
            }
            Ok(answer) => {
                let asked = answer
                    .headers()
                    .get("retry-after")
                    .and_then(|it| it.to_str().ok()?.trim().parse().ok())
                    .map(Duration::from_secs);
                let pause = match answer.status() {
                    StatusCode::TOO_MANY_REQUESTS => Some(asked.unwrap_or(COOLING_OFF)),
                    StatusCode::SERVICE_UNAVAILABLE | StatusCode::GATEWAY_TIMEOUT => {
                        Some(asked.unwrap_or(OVERLOAD * (1 << (attempt - 1))))
                    }
                    status => status.is_server_error().then(|| asked.unwrap_or(usual)),
                };
                (format!("the server answers {}", answer.status()), pause)
            }
            Err(error @ (ureq::Error::Io(_) | ureq::Error::ConnectionFailed)) => {
                (format!("the server cannot be reached ({error})"), Some(usual))
            }
            Err(error) => (format!("the server cannot be reached ({error})"), None),
        };
        let Some(pause) = pause.filter(|&pause| attempt < ATTEMPTS && pause <= LONGEST_PAUSE) else {
            return Err(InputError::unavailable(cause).within(url));
        };
        note(&format!("{cause}; trying again in {} s", pause.as_secs()));
        std::thread::sleep(pause);
        attempt += 1;
    }
}

/// A server may answer with success and a page of regrets, which must not be kept as the data.
fn keep(path: &Path, answer: &[u8], url: &str, check: fn(&Path) -> Result<(), InputError>) -> Result<(), InputError> {
    let cannot =
        |error: &dyn std::fmt::Display| InputError::unavailable(format!("cannot write {}: {error}", path.display()));
    let mut draft = tempfile::NamedTempFile::new_in(path.with_file_name("")).map_err(|error| cannot(&error))?;
    std::io::Write::write_all(&mut draft, answer).map_err(|error| cannot(&error))?;
    check(draft.path())
        .map_err(|error| InputError::unavailable(format!("its answer is of no use: {error}")).within(url))?;
    draft.persist(path).map(drop).map_err(|error| cannot(&error))
}

fn folder(name: &str) -> Result<PathBuf, InputError> {
    let folders = ProjectDirs::from("", "", "Borough")
        .ok_or_else(|| InputError::unavailable("there is no home folder to keep downloads in"))?;
    let folder = folders.cache_dir().join(name);
    std::fs::create_dir_all(&folder)
        .map_err(|error| InputError::unavailable(format!("cannot write {}: {error}", folder.display())))?;
    Ok(folder)
}
