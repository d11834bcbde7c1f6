//! Counts how often each key has been seen, in a temporary file so that memory does not grow with the input.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    os::unix::fs::FileExt,
};

const KEY_BYTES: usize = 12;
const SLOT_BYTES: usize = KEY_BYTES + size_of::<u32>();

type KeyHash = [u8; KEY_BYTES];

/// An open-addressed hash table. A slot is a key and its count, which is 0 in a free slot.
pub struct Occurrences {
    file: File,
    slots: u64,
    used: u64,
}

impl Occurrences {
    pub fn with_slots(slots: u64) -> io::Result<Self> {
        let file = tempfile::tempfile()?;
        file.set_len(slots * SLOT_BYTES as u64)?;
        Ok(Self { file, slots, used: 0 })
    }

    /// Returns how often `text` has been seen, including this time.
    pub fn count(&mut self, text: &str) -> io::Result<u32> {
        if self.used * 2 > self.slots {
            self.grow()?;
        }
        let mut key = KeyHash::default();
        blake3::Hasher::new().update(text.as_bytes()).finalize_xof().fill(&mut key);
        self.add(key, 1)
    }

    fn add(&mut self, key: KeyHash, times: u32) -> io::Result<u32> {
        let mut index = key.iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte));
        let mut slot = [0; SLOT_BYTES];
        loop {
            let offset = index % self.slots * SLOT_BYTES as u64;
            self.file.read_exact_at(&mut slot, offset)?;
            let (held, count) = split(slot);
            if count == 0 || held == key {
                self.used += u64::from(count == 0);
                slot[..KEY_BYTES].copy_from_slice(&key);
                slot[KEY_BYTES..].copy_from_slice(&(count + times).to_le_bytes());
                self.file.write_all_at(&slot, offset)?;
                return Ok(count + times);
            }
            index = index.wrapping_add(1);
        }
    }

    fn grow(&mut self) -> io::Result<()> {
        let old = std::mem::replace(self, Self::with_slots(self.slots * 4)?);
        let mut reader = BufReader::new(old.file);
        let mut slot = [0; SLOT_BYTES];
        for _ in 0..old.slots {
            reader.read_exact(&mut slot)?;
            if let (key, count @ 1..) = split(slot) {
                self.add(key, count)?;
            }
        }
        Ok(())
    }
}

fn split(slot: [u8; SLOT_BYTES]) -> (KeyHash, u32) {
    let [key @ .., a, b, c, d] = slot;
    (key, u32::from_le_bytes([a, b, c, d]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_survive_growth() -> io::Result<()> {
        let mut seen = Occurrences::with_slots(4)?;
        for round in 1..=3 {
            for key in 0..300 {
                assert_eq!(seen.count(&key.to_string())?, round);
            }
        }
        Ok(())
    }
}
