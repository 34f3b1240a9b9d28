//! The index is only a cache.

use std::os::unix::fs::{FileExt, MetadataExt};

use super::*;

const NOTES: [(&str, &str); 2] = [
    ("a.md", "heron #bird [[b]]\n- [ ] feed"),
    ("b.md", "# Herons\negret"),
];

fn answers(peer: &Peer) -> Vec<Value> {
    let requests = [
        search("heron"),
        search("tag:bird"),
        json!({"action": "memory_search", "query": "herons"}),
        json!({"action": "links", "path": "b.md", "direction": "in"}),
        json!({"action": "tasks"}),
    ];
    requests
        .into_iter()
        .map(|request| peer.act(request).unwrap())
        .collect()
}

/// Those with content.
fn index_files(world: &World) -> Vec<PathBuf> {
    let files = fs::read_dir(index_folder(world))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = files
        .filter(|file| file.metadata().unwrap().len() > 0)
        .collect();
    files.sort_by_key(|file| (file.extension().map(ToOwned::to_owned), file.clone()));
    files
}

fn flip_a_bit(file: &PathBuf) {
    let bytes = fs::read(file).unwrap();
    let file = File::options().write(true).open(file).unwrap();
    file.write_all_at(&[bytes[bytes.len() / 4] ^ 1], bytes.len() as u64 / 4)
        .unwrap();
}

fn cut_short(file: &PathBuf) {
    File::options()
        .write(true)
        .open(file)
        .unwrap()
        .set_len(5)
        .unwrap();
}

fn delete(file: &PathBuf) {
    fs::remove_file(file).unwrap();
}

#[test]
fn a_saved_index_is_private_and_serves_the_next_start() {
    let (mut world, peer) = indexed(&NOTES);
    let expected = answers(&peer);
    let files = index_files(&world);
    assert_eq!(
        index_folder(&world).metadata().unwrap().mode() & 0o777,
        0o700
    );
    let _stalled = stall_indexing(&world);
    world.restart();
    assert_eq!(progress(&peer)["done"], 2);
    assert_eq!(answers(&peer), expected);
    assert_eq!(index_files(&world), files);
}

#[test]
fn damage_to_any_of_its_files_changes_no_answer() {
    std::thread::scope(|scope| {
        for damage in [flip_a_bit, cut_short, delete] {
            scope.spawn(move || {
                let (mut world, peer) = indexed(&NOTES);
                let expected = answers(&peer);
                for number in 0..index_files(&world).len() {
                    world.stop();
                    let file = &index_files(&world)[number];
                    damage(file);
                    world.start();
                    assert_eq!(answers(&peer), expected, "{file:?}");
                    wait_for_index(&peer);
                    assert_eq!(answers(&peer), expected, "{file:?}");
                }
            });
        }
    });
}

#[test]
fn nor_does_damage_while_the_daemon_runs() {
    let (world, peer) = indexed(&NOTES);
    let expected = answers(&peer);
    for damage in [flip_a_bit, cut_short] {
        index_files(&world).iter().for_each(damage);
        assert_eq!(answers(&peer), expected);
        wait_for_index(&peer);
    }
    fs::remove_dir_all(world.cache()).unwrap();
    world.put(NOTES[0].0, NOTES[0].1);
    wait_for_index(&peer);
    assert_eq!(
        untimed(answers(&peer)[0]["matches"].take()),
        untimed(expected[0]["matches"].clone())
    );
    assert!(!index_files(&world).is_empty());
}

#[test]
fn a_cache_that_cannot_be_written_is_only_a_warning() {
    let mut world = World::bare();
    fs::create_dir(world.home().join(".cache")).unwrap();
    fs::write(world.cache(), "a file in the way").unwrap();
    world.put("a.md", "heron");
    let peer = open(&mut world);
    assert_eq!(found(&peer, "heron"), ["a.md"]);
    assert!(warnings(&peer).contains("kept in memory"));
}

#[test]
fn it_does_not_grow_with_each_save() {
    let (world, peer) = indexed(&NOTES);
    let files = index_files(&world).len();
    for number in 0..6 {
        world.put("a.md", format!("version {number}"));
        wait_for_index(&peer);
    }
    assert!(index_files(&world).len() <= 2 * files);
}
