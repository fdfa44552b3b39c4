//! Fuzzes this crate's readers with seeded changes to sound text.

use fastrand::Rng;

const PIECES: [&str; 24] = [
    "0",
    "-1",
    "1",
    "255",
    "65536",
    "4294967295",
    "18446744073709551615",
    "1e308",
    "nan",
    "0.5",
    "null",
    "\"\"",
    "[]",
    "{}",
    "\"",
    "#",
    ".",
    ",",
    "=",
    "\r",
    "\n",
    "\0",
    "\u{feff}",
    "\u{1f409}",
];

/// Each has up to three words dropped, replaced, or copied from elsewhere in `sound`.
/// `THRONG_TEST_MUTATIONS` sets how many there are.
pub(crate) fn of(sound: &str) -> impl Iterator<Item = String> {
    let count = std::env::var("THRONG_TEST_MUTATIONS").map_or(1000, |it| it.parse().unwrap());
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let words = sound.as_bytes().chunk_by(|&one, &other| is_letter(one) && is_letter(other));
    let words = Vec::from_iter(words.map(|it| str::from_utf8(it).expect("the text is ASCII")));
    (0..count).map(move |seed| {
        let (mut random, mut changed) = (Rng::with_seed(seed), words.clone());
        for _ in 0..random.u8(1..=3) {
            changed[random.usize(..words.len())] = match random.u8(..4) {
                0 => "",
                1 => words[random.usize(..words.len())],
                _ => PIECES[random.usize(..PIECES.len())],
            };
        }
        changed.concat()
    })
}
