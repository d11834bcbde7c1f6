//! A profile as one text column that SQL can still take apart.
//!
//! Each line is a kind, a word and numbers, between tabs, such as `f\tpool\t3\t1\t0`. Two packed profiles are added by
//! concatenating them. A kind's layout never changes: a new layout takes a new kind.

use betterstay_mining::Unreadable;

use super::{Month, Profile, Word};

const DAMAGED: Unreadable = Unreadable::Damaged("a profile");

impl Profile {
    pub fn pack(&self) -> String {
        let mut packed = String::with_capacity(2 * self.heap_bytes() + 16);
        let mut line = |kind: &str, word: &str, month: &[i32], counts: &[i32]| {
            packed.extend([kind, "\t", word]);
            for &number in month.iter().chain(counts) {
                packed.extend(["\t", itoa::Buffer::new().format(number)]);
            }
            packed.push('\n');
        };
        line("r", "", &[], &[self.reviews, self.mined]);
        self.ratings.iter().for_each(|(month, counts)| line("m", "", &[month.0], &counts));
        self.topics.iter().for_each(|((topic, month), counts)| line("t", topic.as_str(), &[month.0], &counts));
        self.features.iter().for_each(|(feature, counts)| line("f", feature.as_str(), &[], &counts));
        self.nouns.iter().for_each(|(noun, counts)| line("n", noun.as_str(), &[], &counts));
        self.descriptors.iter().for_each(|(word, counts)| line("d", word.as_str(), &[], &counts));
        packed
    }

    pub fn unpack(packed: &str) -> Result<Self, Unreadable> {
        let (mut reviews, mut mined) = (0, 0);
        let (mut ratings, mut topics, mut features, mut nouns) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut descriptors = Vec::new();
        let mut cells = CellReader(packed);
        while !cells.0.is_empty() {
            match (cells.text()?, cells.text()?) {
                ("r", _) => {
                    reviews += cells.number()?;
                    mined += cells.number()?;
                }
                ("m", _) => ratings.push((Month(cells.number()?), cells.counts()?)),
                ("t", topic) => topics.push(((Word::new(topic), Month(cells.number()?)), cells.counts()?)),
                ("f", feature) => features.push((Word::new(feature), cells.counts()?)),
                ("n", noun) => nouns.push((Word::new(noun), cells.counts()?)),
                ("d", word) => descriptors.push((Word::new(word), cells.counts()?)),
                // Skipping the line would lose its counts when the profile is next written.
                (kind, _) => return Err(Unreadable::Newer(format!("a profile has a line of the kind {kind:?}"))),
            }
        }
        Ok(Self {
            reviews,
            mined,
            features: features.into_iter().collect(),
            nouns: nouns.into_iter().collect(),
            descriptors: descriptors.into_iter().collect(),
            ratings: ratings.into_iter().collect(),
            topics: topics.into_iter().collect(),
        })
    }
}

struct CellReader<'a>(&'a str);

impl<'a> CellReader<'a> {
    fn text(&mut self) -> Result<&'a str, Unreadable> {
        let end = self.0.bytes().position(|byte| byte == b'\t' || byte == b'\n').ok_or(DAMAGED)?;
        let cell = &self.0[..end];
        self.0 = &self.0[end + 1..];
        Ok(cell)
    }

    fn number(&mut self) -> Result<i32, Unreadable> {
        self.text()?.parse().map_err(|_| DAMAGED)
    }

    fn counts<const N: usize>(&mut self) -> Result<[i32; N], Unreadable> {
        let mut counts = [0; N];
        for count in &mut counts {
            *count = self.number()?;
        }
        Ok(counts)
    }
}
