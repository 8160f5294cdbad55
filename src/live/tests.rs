//! A hub against hand-made and spoilt streams.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Instant;

use include_dir::include_dir;

use super::{Address, Edition, Hub, Picture, Request, Standing, Stretch};
use crate::engine::Time;
use crate::record::protocol::{Entry, FIRST_SMALL_NUMBER, GREETING, News, SORTS, Sort, VERSION};
use crate::record::{Frame, Legend, Splitter};
use crate::testing::game::DEADLINE;
use crate::testing::random::Dice;
use crate::testing::tools::write_files;
use crate::text::embedded_files;
use crate::verify::Spec;
use crate::workspace::Workspace;

/// Of the three sentries in the stealth game, as version 1 of the protocol has it. It must stay readable.
const SENTRIES: &[u8] = include_bytes!("../../tests/fixtures/recordings/sentries.trace");

/// The project as it was when it was recorded.
fn sentry() -> (tempfile::TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    write_files(
        folder.path(),
        embedded_files(&include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/recordings/workspace")),
    );
    let workspace = Workspace::open(folder.path()).unwrap();
    (folder, workspace)
}

fn give_edition(hub: &mut Hub, workspace: &Workspace) {
    hub.carry_out(Request::Edition(Box::new(Edition::new(workspace, "sentry").unwrap())));
}

fn read(hub: &mut Hub, recording: Vec<u8>) -> Picture {
    hub.carry_out(Request::Read(Box::new(std::io::Cursor::new(recording))));
    while hub.turn() {}
    hub.picture(&Picture::default())
}

fn frame(kind: News, about: u8, body: &[u8]) -> Vec<u8> {
    let length = body.len();
    [&[kind as u8, about, length as u8 | 128, (length >> 7) as u8 | 128, (length >> 14) as u8], body].concat()
}

fn greeting(token: &str) -> Vec<u8> {
    let body = [&[token.len() as u8], token.as_bytes()].concat();
    [GREETING.as_bytes(), &[VERSION], &frame(News::Token, 0, &body)].concat()
}

fn entry(entry: Entry) -> u8 {
    SORTS as u8 * entry as u8 + Sort::Entry as u8
}

fn check_that_it_flees(legend: &Legend) -> [u8; 7] {
    let slot = legend.slots.iter().position(|slot| slot.states.contains(&"fleeing".to_owned())).unwrap();
    let number = legend.slots[slot].states.iter().position(|id| id == "fleeing").unwrap();
    [entry(Entry::Check), 0, slot as u8 + 1, number as u8 + 1, 0, 0, 0]
}

fn last_notice(hub: &Hub) -> &str {
    hub.notices.iter().rfind(|notice| notice.severity.is_some()).map_or("", |notice| &notice.text)
}

#[test]
fn a_recording_is_followed_even_if_its_charts_are_given_only_afterwards() {
    let (_folder, workspace) = sentry();
    let mut hub = Hub::default();
    let unknown = read(&mut hub, SENTRIES.to_vec());
    assert!(unknown.rows.iter().all(|row| row.standing == Standing::UnknownCharts));
    assert!(unknown.rows[0].words.contains("sentrybrain.patrolling"), "its checks tell its states");
    give_edition(&mut hub, &workspace);
    let known = hub.picture(&unknown);
    assert!(known.rows.iter().all(|row| row.standing == Standing::InStep), "{:?}", known.notices);
    assert!(known.rows[0].states.starts_with("patrolling"));

    let saved = read(&mut Hub::default(), hub.recording());
    assert_eq!(saved.picked.unwrap().pages[0].page.bytes, known.picked.unwrap().pages[0].page.bytes);
}

#[test]
fn a_stream_gives_the_same_frames_in_pieces_of_any_size() {
    let frames_in = |size: usize| {
        let mut splitter = Splitter::default();
        let mut frames = Vec::new();
        for piece in SENTRIES.chunks(size) {
            splitter.add(piece);
            while let Some(frame) = splitter.next_frame().unwrap() {
                if !matches!(frame, Frame::Npc { .. }) {
                    frames.push(format!("{frame:?}"));
                }
            }
        }
        frames
    };
    assert!(frames_in(1) == frames_in(1 << 20) && frames_in(7).len() > 5);
}

/// `SHEAF_FUZZ_CASES` makes it longer.
#[test]
fn fuzzed_streams_never_panic() {
    let (_folder, workspace) = sentry();
    let cases = std::env::var("SHEAF_FUZZ_CASES").map_or(300, |count| count.parse().unwrap());
    let first_npc = SENTRIES.windows(10).position(|bytes| bytes == b"YardSentry").unwrap() - 8;
    let mut hub = Hub::default();
    give_edition(&mut hub, &workspace);
    let mut outcomes = [0; 2];
    for seed in 0..cases {
        let mut dice = Dice::new(seed);
        let mut bytes = SENTRIES.to_vec();
        for _ in 0..=dice.below(4) {
            let first = if dice.percent(85) { first_npc } else { 0 };
            let place = first + dice.below(bytes.len() - first);
            match dice.below(8) {
                0 => drop(bytes.splice(place..place, [255; 12][..dice.below(12)].to_vec())),
                1 => drop(bytes.remove(place)),
                2..5 => bytes[place] = dice.below(128) as u8,
                _ => bytes[place] ^= 1 << dice.below(8),
            }
        }
        hub.notices.clear();
        if let Some(picked) = read(&mut hub, bytes).picked
            && let Some(mut stretch) = picked.pages.last().and_then(|last| Stretch::around(&picked.pages, last.number))
        {
            stretch.go_to_time(Time(5_000_000));
            stretch.excerpt(stretch.mark(), Default::default());
        }
        outcomes[usize::from(last_notice(&hub).contains("cannot be read"))] += 1;
        hub.carry_out(Request::ForgetGone);
        assert_eq!(hub.weight, 0, "seed {seed}");
    }
    assert!(outcomes.iter().all(|&count| count > cases / 10), "{outcomes:?}");
}

#[test]
fn a_check_that_the_simulator_does_not_meet_is_reported() {
    let (_folder, workspace) = sentry();
    let mut hub = Hub::default();
    give_edition(&mut hub, &workspace);
    read(&mut hub, SENTRIES.to_vec());
    let legend = hub.picture(&Picture::default()).picked.unwrap().cast.legend;
    let check = check_that_it_flees(&legend);
    let living = hub.recording();
    let picture = read(&mut hub, [living, frame(News::MoreOfPage, 1, &check)].concat());
    let row = picture.picked.unwrap().row;
    assert!(matches!(&row.standing, Standing::OutOfStep(reason) if reason.contains("should be in `fleeing`")));
    assert!(row.states.contains("fleeing"), "the game's own word is shown: {}", row.states);
}

#[test]
fn a_breach_is_withdrawn_with_its_spec_or_when_a_check_shows_that_the_simulator_was_wrong() {
    let (_folder, workspace) = sentry();
    let with_spec = |formula: &str| {
        let specs = vec![("calm".to_owned(), Spec::of_formula(formula))];
        Request::Edition(Box::new(Edition { specs, ..Edition::new(&workspace, "sentry").unwrap() }))
    };
    let breaches = |hub: &Hub| hub.picture(&Picture::default()).rows[0].breaches.len();
    let mut hub = Hub::default();
    hub.carry_out(with_spec("G !SentryBrain.fighting"));
    let legend = read(&mut hub, SENTRIES.to_vec()).picked.unwrap().cast.legend;
    hub.carry_out(with_spec("G !SentryBrain.fighting"));
    assert_eq!(breaches(&hub), 1);
    hub.carry_out(with_spec("G !event(on_health)"));
    assert_eq!((breaches(&hub), hub.breach_count), (0, 0));

    let event = legend.events.iter().position(|name| name == "on_health").unwrap() as u64;
    let code = SORTS * event + Sort::EventWithPayload as u64;
    let hurt = [entry(Entry::Idle), 1, code as u8 | 128, (code >> 7) as u8, FIRST_SMALL_NUMBER + 1];
    let wrong_check = check_that_it_flees(&legend);
    for (sequel, expected) in [(&[][..], 1), (&wrong_check, 0)] {
        let mut fresh = Hub::default();
        fresh.carry_out(with_spec("G !event(on_health)"));
        let frames = [hub.recording(), frame(News::MoreOfPage, 1, &hurt), frame(News::MoreOfPage, 1, sequel)];
        read(&mut fresh, frames.concat());
        assert_eq!((breaches(&fresh), fresh.breach_count), (expected, expected), "{:?}", fresh.notices);
    }
}

#[test]
fn the_pick_goes_to_the_namesake_when_a_level_starts_again() {
    let mut hub = Hub::default();
    read(&mut hub, SENTRIES.to_vec());
    let gone = frame(News::Gone, 1, &[]);
    let namesake = frame(News::Npc, 9, b"\0\0\x0aYardSentry\0");
    for frames in [[&gone[..], &namesake], [&namesake, &gone]] {
        let row = read(&mut Hub::default(), [hub.recording(), frames.concat()].concat()).picked.unwrap().row;
        assert_eq!((row.name.as_str(), row.is_gone), ("YardSentry", false));
    }
}

#[test]
fn the_oldest_pages_are_forgotten_past_the_limit_on_memory() {
    let mut hub = Hub::default();
    let page = read(&mut hub, SENTRIES.to_vec()).picked.unwrap().pages[0].page.bytes.clone();
    let mut recording = hub.recording();
    for _ in 0..400 {
        recording.extend(frame(News::PageAfterGap, 1, &page));
    }
    let mut hub = Hub { memory_bytes: 100_000, ..Hub::default() };
    let pages = read(&mut hub, recording).picked.unwrap().pages;
    let kept: usize = pages.iter().map(|kept| kept.page.bytes.len()).sum();
    assert!((50_000..100_000).contains(&kept) && pages.last().unwrap().number == 400, "{kept}");
}

#[test]
fn a_peer_is_refused_at_each_limit_and_told_why() {
    const TOKEN: &str = "sixteen letters!";
    let with_token = |bytes: &[u8]| [&greeting(TOKEN), bytes].concat();
    let too_large = with_token(&[News::Page as u8, 1, 255, 255, 255, 1]);
    let too_rapid = with_token(&[News::Gone as u8, 1, 0].repeat(600_000));
    let described = &SENTRIES[greeting("").len() - 2..];
    let with_value = |value: &[u8]| {
        let page = [&[entry(Entry::Seed)], value].concat();
        with_token(&[described, &frame(News::Npc, 9, &[0; 4]), &frame(News::Page, 9, &page)].concat())
    };
    let cases = [
        (greeting("wrong"), "the right token"),
        ([GREETING.as_bytes(), &[VERSION], &frame(News::Gone, 1, &[])].concat(), "the right token"),
        ([GREETING.as_bytes(), &[VERSION], &frame(News::Token, 0, &[0; 5000])].concat(), "did not greet"),
        (too_large, "more than 2 MB"),
        (too_rapid, "50,000 messages"),
        (with_token(&frame(News::Page, 1, &[0])), "unknown NPC"),
        (with_token(&frame(News::Charts, 1, b"\x02{}")), "damaged"),
        (with_token(&[99]), "unknown kind"),
        (with_value(&[6, 1].repeat(40)), "nested more than 16 deep"),
        (with_value(&[&[6, 255, 255, 1][..], &[0; 30_000]].concat()), "more than 20,000 items"),
    ];
    let mut hub = Hub::default();
    hub.carry_out(Request::Listen(Address { token: TOKEN.to_owned(), ..Address::loopback(0) }.listen().unwrap()));
    let address = hub.address().unwrap();
    for (bytes, cause) in cases {
        let peer = std::thread::spawn(move || {
            let mut socket = TcpStream::connect(address).unwrap();
            let mut answer = Vec::new();
            // Sheaf may close it before all has been written.
            let _ = socket.write_all(&bytes).and_then(|()| socket.read_to_end(&mut answer));
        });
        let deadline = Instant::now() + DEADLINE;
        while !peer.is_finished() || !last_notice(&hub).contains(cause) {
            hub.turn();
            assert!(Instant::now() < deadline, "{cause}: {}", last_notice(&hub));
        }
        assert!(hub.games.is_empty());
        hub.notices.clear();
    }
}
