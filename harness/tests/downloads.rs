//! `--around`, against a stand-in for both services on loopback.

#[expect(dead_code, reason = "these tests need their own cache, and so run the program themselves")]
mod rig;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::Value;

type Answer = (&'static str, Vec<u8>);

struct StandIn {
    address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl StandIn {
    /// Answers queries with `maps` in turn, and every tile with land at 500 m.
    fn new(maps: Vec<Answer>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let log = requests.clone();
        let mut maps = maps.into_iter();
        std::thread::spawn(move || {
            for stream in listener.incoming() {
                let mut stream = BufReader::new(stream.unwrap());
                let lines = (&mut stream).lines().map(|line| line.unwrap().to_lowercase());
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
                let mut request = head.join("\n");
                (&mut stream).take(length.unwrap_or(0)).read_to_string(&mut request).unwrap();
                let (status, body) =
                    if request.starts_with("post") { maps.next().unwrap() } else { ("200 OK", tile()) };
                log.lock().unwrap().push(request);
                let head = format!(
                    "HTTP/1.1 {status}\r\nContent-Length: {}\r\nRetry-After: 0\r\nConnection: close\r\n\r\n",
                    body.len()
                );
                stream.get_mut().write_all(&[head.into_bytes(), body].concat()).unwrap();
            }
        });
        Self { address, requests }
    }

    fn import(&self, home: &Path) -> Result<Value, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_borough-harness"));
        command.args(["import", "--around", "47,8", "--extent", "400", "--out", "t.basemap", "--json"]);
        command.args(["--overpass", &self.address, "--terrain", &self.address]);
        let output = command.env_clear().env("HOME", home).current_dir(home).output().unwrap();
        serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8(output.stderr).unwrap())
    }
}

fn tile() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 256, 256);
    encoder.set_color(png::ColorType::Rgb);
    // 129 × 256 + 244 − 32,768
    encoder.write_header().unwrap().write_image_data(&[129, 244, 0].repeat(256 * 256)).unwrap();
    bytes
}

fn map() -> Answer {
    ("200 OK", std::fs::read(rig::root().join("snapshots/towns/riverside.osm")).unwrap())
}

#[test]
fn a_busy_server_is_asked_again_and_a_second_run_asks_nothing() {
    let server = StandIn::new(vec![("429 Busy", vec![]), ("504 Timeout", vec![]), map()]);
    let home = tempfile::tempdir().unwrap();
    let imported = server.import(home.path()).unwrap();
    assert_eq!([&imported["buildings"], &imported["datum_m"]], [63, 438]);
    let requests = server.requests.lock().unwrap().clone();
    assert!(requests.iter().all(|request| request.contains("user-agent: borough/")));
    assert!(
        requests[2].contains("data=") && requests.iter().any(|it| it.starts_with("get /14/8556/5762.png")),
        "{requests:?}"
    );
    assert_eq!(server.import(home.path()), Ok(imported));
    assert_eq!(server.requests.lock().unwrap().len(), requests.len());
}

#[test]
fn an_answer_that_is_refused_or_cut_short_is_reported_and_never_kept() {
    let timed_out =
        br#"<osm version="0.6"><node id="1" lat="47" lon="8"/><remark>runtime error: Query timed out</remark></osm>"#;
    let answers = vec![
        ("400 Bad Request", vec![]),
        ("200 OK", timed_out.into()),
        ("200 OK", b"<html>Sorry</html>".into()),
        ("200 OK", br#"<osm version="0.6"></osm>"#.into()),
        map(),
    ];
    let server = StandIn::new(answers);
    let home = tempfile::tempdir().unwrap();
    for words in ["400", "timed out", "of no use", "holds nothing"] {
        let error = server.import(home.path()).unwrap_err();
        assert!(error.contains(words) && error.contains(&server.address), "{error}");
    }
    assert_eq!(server.import(home.path()).unwrap()["buildings"], 63);
}
