//! A quick hash that is the same on every platform and with every compiler.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Digest(pub u64);

impl Digest {
    /// Each step is a bijection, so one differing word always shows.
    pub fn word(&mut self, word: u64) {
        self.0 = ((self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ 1).rotate_left(29);
    }

    pub fn words(&mut self, words: &[u64]) {
        words.iter().for_each(|&word| self.word(word));
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        self.word(bytes.len() as u64);
        words.iter().for_each(|&word| self.word(u64::from_le_bytes(word)));
        self.word(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
    }
}
