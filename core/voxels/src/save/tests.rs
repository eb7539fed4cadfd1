use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use borough_space::BlockPos;
use glam::DVec3;

use super::*;
use crate::blocks::Block;
use crate::rig::scenario;
use crate::simulation::{Action, Input, Mode};
use crate::world::{Loading, World};

/// Opens a world as the game does.
fn open(folder: &Path, preset: &str) -> (World, Autosave) {
    let store = Folder::claim(folder).unwrap();
    let stored = Folder::read(folder).unwrap();
    let setup = stored.as_ref().map_or_else(|| Setup::new(scenario(preset, &[])), |save| save.setup().unwrap());
    let mut world = World::new(setup, Loading::default());
    let autosave = Autosave::new(Box::new(store), stored.as_ref(), &mut world);
    (world, autosave)
}

fn stored(folder: &Path) -> Setup {
    Folder::read(folder).unwrap().unwrap().setup().unwrap()
}

/// Digs the `number`th of a row of holes in level ground, three to a chunk.
fn dig(world: &mut World, number: usize) {
    let teleport = Some(DVec3::new(5.0 * number as f64 + 0.5, 64.0, 0.5));
    assert!(world.step_and_wait(&Input { teleport, pitch: Some(-90.0), ..Input::of([Action::Break]) }).edit.is_some());
}

#[test]
fn a_world_opens_as_it_was_left_with_edits_whose_chunks_are_long_gone() {
    let folder = tempfile::tempdir().unwrap();
    let (mut world, mut autosave) = open(folder.path(), "flat");
    for number in 0..300 {
        dig(&mut world, number);
    }
    world.step_and_wait(&Input { scenario: Some(Arc::new(scenario("grid", &[]))), ..Input::of([Action::ToggleFly]) });
    autosave.flush(&mut world).unwrap();
    assert_eq!(stored(folder.path()), world.setup());
    let save = Folder::read(folder.path()).unwrap().unwrap();
    assert_eq!((save.first_scenario(), save.warning()), (Ok(scenario("flat", &[])), None));
    assert_eq!(Save::from_text(&save.to_text()).as_ref(), Ok(&save));
    let mut atlas = world.setup().atlas();
    for (&at, chunk) in &save.chunks {
        assert_eq!(copy::differences(&chunk.copy.as_ref().unwrap().1, at, &atlas.chunk(at)), Some(vec![]));
    }
}

#[test]
fn a_scenario_that_is_only_on_offer_leaves_no_mark_on_the_save() {
    let folder = tempfile::tempdir().unwrap();
    let (mut world, mut autosave) = open(folder.path(), "flat");
    dig(&mut world, 0);
    let before = world.setup();
    let home = ChunkPos::new(0, 0);
    assert!(world.step(&Input { scenario: Some(Arc::new(scenario("grid", &[]))), ..Input::default() }).is_none());
    world.load_all(drop);
    autosave.flush(&mut world).unwrap();
    assert_eq!(stored(folder.path()), before);
    let (_, blocks) = Folder::read(folder.path()).unwrap().unwrap().chunks[&home].copy.clone().unwrap();
    assert_eq!(copy::differences(&blocks, home, &before.atlas().chunk(home)), Some(vec![]));
}

#[test]
fn under_another_generator_edited_chunks_stay_as_saved_until_the_scenario_changes() {
    let folder = tempfile::tempdir().unwrap();
    let (mut world, mut autosave) = open(folder.path(), "flat");
    dig(&mut world, 0);
    autosave.flush(&mut world).unwrap();
    // As if version 0 had made level ground of a scenario that now has hills.
    let mut save = Folder::read(folder.path()).unwrap().unwrap();
    save.header = save.header.replace("\"relief_m\":0", "\"relief_m\":90");
    for chunk in save.chunks.values_mut() {
        chunk.copy.as_mut().unwrap().0 = 0;
    }
    let other = tempfile::tempdir().unwrap();
    Folder::claim(other.path()).unwrap().write(&save).unwrap();
    assert!(save.warning().unwrap().contains("1 edited chunks stay"));

    let (mut later, mut autosave) = open(other.path(), "flat");
    dig(&mut later, 1);
    dig(&mut world, 1);
    autosave.flush(&mut later).unwrap();
    let [home, beside] = [0, 1].map(|x| ChunkPos::new(x, 0));
    assert_eq!(stored(other.path()).atlas().chunk(home), world.setup().atlas().chunk(home));
    assert_ne!(stored(other.path()).atlas().chunk(beside), world.setup().atlas().chunk(beside));

    later.step_and_wait(&Input { scenario: Some(Arc::new(scenario("grid", &[]))), ..Input::default() });
    autosave.flush(&mut later).unwrap();
    assert!(stored(other.path()).restored.is_empty() && stored(other.path()) == later.setup());
}

/// A store in memory that can be full, and that tells of each write.
struct MemoryStore(Arc<Mutex<Save>>, Arc<AtomicBool>, mpsc::SyncSender<()>);

impl Store for MemoryStore {
    fn write(&mut self, changes: &Save) -> Result<(), String> {
        let is_full = self.1.load(Ordering::SeqCst);
        if !is_full {
            self.0.lock().unwrap().merge(changes);
        }
        self.2.send(()).unwrap();
        if is_full { Err("full".into()) } else { Ok(()) }
    }
}

#[test]
fn a_full_store_is_reported_and_loses_nothing_wherever_it_fills() {
    for pattern in 0..32 {
        let held = Arc::default();
        let is_full = Arc::<AtomicBool>::default();
        let (written, _writes) = mpsc::sync_channel(99);
        let mut world = World::new(Setup::new(scenario("flat", &[])), Loading::default());
        let mut autosave =
            Autosave::new(Box::new(MemoryStore(Arc::clone(&held), is_full.clone(), written)), None, &mut world);
        for step in 0..6 {
            dig(&mut world, 2 * step);
            is_full.store(pattern >> step & 1 == 1, Ordering::SeqCst);
            assert_eq!(autosave.flush(&mut world).is_err(), pattern >> step & 1 == 1);
            assert_eq!(autosave.trouble().is_some(), pattern >> step & 1 == 1);
        }
        assert_eq!(held.lock().unwrap().setup().unwrap(), world.setup());
    }
}

#[test]
fn frames_go_on_while_the_store_is_stuck_and_what_they_did_is_written_next() {
    let held = Arc::<Mutex<Save>>::default();
    let (written, writes) = mpsc::sync_channel(0);
    let mut world = World::new(Setup::new(scenario("flat", &[])), Loading::default());
    let mut autosave = Autosave::new(Box::new(MemoryStore(held.clone(), Arc::default(), written)), None, &mut world);
    for frame in 0..30 {
        dig(&mut world, frame);
        autosave.keep_up(&mut world, Duration::from_secs(frame as u64) / 60);
    }
    writes.recv().unwrap();
    while writes.try_recv().is_err() {
        autosave.keep_up(&mut world, Duration::from_millis(500));
    }
    assert_eq!(held.lock().unwrap().setup().unwrap().fills.len(), 30);
}

#[test]
fn a_folder_that_cannot_be_made_yet_is_written_once_it_can() {
    let folder = tempfile::tempdir().unwrap();
    let obstacle = folder.path().join("a");
    let path = folder.path().join("a/world");
    std::fs::write(&obstacle, "").unwrap();
    let (mut world, mut autosave) = open(&path, "flat");
    dig(&mut world, 0);
    assert!(autosave.flush(&mut world).unwrap_err().contains("a/world/world.sqlite: Not a directory"));
    std::fs::remove_file(obstacle).unwrap();
    autosave.flush(&mut world).unwrap();
    assert_eq!(stored(&path), world.setup());
    assert!(Folder::claim(&path).is_err_and(|refusal| refusal.contains("another game")));
}

const FIXTURE: &[u8] = include_bytes!("../../fixtures/world-1/world.sqlite");

#[test]
fn a_version_1_world_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("world.sqlite"), FIXTURE).unwrap();
    let (mut world, _autosave) = open(folder.path(), "flat");
    assert_eq!((world.scenario().base(), world.scenario().seed(), world.player().mode), ("old-town", "7", Mode::Fly));
    assert_eq!(world.inventory().slots[2].map(|stack| (stack.block, stack.count)), Some((Block::BRICK, 63)));
    let blocks =
        [[3, 100, -2], [40, 100, -2], [0, 101, 0]].map(|[x, y, z]| world.block_and_wait(BlockPos::new(x, y, z)));
    assert_eq!(blocks, [Block::PLANKS, Block::PLANKS, Block::BRICK]);
    let save = Folder::read(folder.path()).unwrap().unwrap();
    let copy = &save.chunks[&ChunkPos::new(0, 0)].copy.as_ref().unwrap().1;
    let fills = copy::differences(copy, ChunkPos::new(0, 0), &crate::blocks::Chunk::filled_with(Block::AIR)).unwrap();
    assert!(fills.iter().any(|fill| (fill.from, fill.block) == (BlockPos::new(0, 101, 0), Block::BRICK)));
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_left_untouched() {
    let changed = |at: usize, byte: u8| [&FIXTURE[..at], &[byte], &FIXTURE[at + 1..]].concat();
    let find = |text: &[u8]| FIXTURE.windows(text.len()).rposition(|window| window == text).unwrap();
    for (bytes, words) in [
        (changed(63, 4), "format version 4"),
        (changed(68, 0), "not a Borough world"),
        (Vec::new(), "not a Borough world"),
        (b"a shopping list, of some length".repeat(9), "damaged"),
        (FIXTURE[..FIXTURE.len() / 2].to_vec(), "damaged"),
        (changed(find(b"\"planks\"}]") + 60, 0x55), "checksum"),
        (changed(find(b",100,") + 1, b'2'), "checksum"),
        (changed(find(b"\"seed\":7") + 7, b'8'), "checksum"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("world.sqlite"), &bytes).unwrap();
        let message = Folder::read(folder.path()).unwrap_err().to_string();
        assert!(message.contains("world.sqlite") && message.contains(words), "{message}");
        assert!(std::fs::read(folder.path().join("world.sqlite")).unwrap() == bytes);
    }
}

/// This test runs itself as the game, which digs and saves as fast as it can, so that most kills land in a write.
#[test]
fn a_hundred_kills_lose_nothing_that_was_written_and_tear_nothing() {
    if let Some(folder) = std::env::var_os("BOROUGH_GAME_TO_KILL") {
        let (mut world, mut autosave) = open(folder.as_ref(), "flat");
        for number in (world.setup().fills.len()..).take(10_000) {
            dig(&mut world, number);
            autosave.flush(&mut world).unwrap();
            println!("\nsaved {}", number + 1);
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    for kill in 0..100 {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["a_hundred_kills", "--nocapture"]).env("BOROUGH_GAME_TO_KILL", folder.path());
        let mut game = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(game.stdout.take().unwrap()).lines();
        let mut saves = lines.filter_map(|line| line.unwrap().strip_prefix("saved ")?.parse::<usize>().ok());
        let first = saves.next().unwrap();
        if kill % 10 == 0 {
            assert!(stored(folder.path()).fills.len() >= first, "a reader is let in meanwhile");
        }
        std::thread::sleep(Duration::from_micros(kill * 97));
        game.kill().unwrap();
        game.wait().unwrap();
        let confirmed = saves.last().unwrap_or(first);
        let setup = stored(folder.path());
        assert!((confirmed..=confirmed + 1).contains(&setup.fills.len()));
        assert_eq!(setup.player.position.x, 5.0 * setup.fills.len() as f64 - 4.5, "the player is at the last hole");
    }
}

#[test]
fn two_writers_of_one_save_keep_each_others_edits_and_notes() {
    let save = |xs: &[i32], block: Block, plans: &str| {
        let fills: Vec<_> = xs.iter().map(|&x| crate::rig::fill([x, 70, 0], [x, 70, 0], block)).collect();
        let chunk = SavedChunk { edits: crate::trace::written_fills(&fills).to_string(), copy: None };
        let notes = [("plans".into(), plans.into())].into();
        Save { header: "{}".into(), chunks: [(ChunkPos::new(0, 0), chunk)].into(), notes, ..Save::default() }
    };
    let start = save(&[1], Block::BRICK, "old");
    let second = save(&[1, 2], Block::BRICK, "old");
    let mut stored = start.clone();
    stored.merge_beside(&start, &save(&[1, 3], Block::GLASS, "new"));
    stored.merge_beside(&start, &second);
    stored.merge_beside(&second, &save(&[1, 2, 4], Block::BRICK, "old"));
    let blocks: Vec<_> = stored.setup().unwrap().fills.iter().map(|fill| (fill.from.x, fill.block)).collect();
    assert_eq!(blocks, [(1, Block::GLASS), (3, Block::GLASS), (2, Block::BRICK), (4, Block::BRICK)]);
    assert_eq!(stored.note("plans"), Some("new"));
    let mut overwritten = start;
    assert!(overwritten.add_missing(&stored) && !overwritten.add_missing(&stored));
    assert_eq!(overwritten.setup().unwrap().fills.len(), 4);
}

#[test]
fn a_box_that_is_filled_again_after_a_break_stays_filled_beside_another_writer() {
    let fill = |from: i32, to: i32, block: Block| crate::rig::fill([from, 70, 0], [to, 70, 0], block);
    let save = |fills: &[_]| {
        let chunk = SavedChunk { edits: crate::trace::written_fills(fills).to_string(), copy: None };
        Save { header: "{}".into(), chunks: [(ChunkPos::new(0, 0), chunk)].into(), ..Save::default() }
    };
    let wall = fill(1, 4, Block::BRICK);
    let hole = fill(2, 2, Block::AIR);
    let other = fill(9, 9, Block::GLASS);
    let mut stored = save(&[wall, hole, other]);
    stored.merge_beside(&save(&[wall, hole]), &save(&[hole, wall]));
    assert_eq!(stored.setup().unwrap().fills, [hole, other, wall]);
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_read_is_not_taken_for_an_empty_one() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("loop", folder.path().join("loop")).unwrap();
    assert!(Folder::read(&folder.path().join("loop")).is_err_and(|error| error.to_string().contains("cannot be read")));
}
