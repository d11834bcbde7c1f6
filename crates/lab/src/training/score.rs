//! Measures a miner against labels.

use std::fmt;

use betterstay_mining::{Miner, Polarity, ReviewText};

use super::data::Labelled;

/// Counts over the praise and complaints that have a stated target.
#[derive(Default)]
pub struct MinerScore {
    labelled: usize,
    found: usize,
    /// With the exact span, and the polarity if the label has one.
    right: usize,
    /// Labels that a mention overlaps, and those of them whose polarity it has.
    overlaps: (usize, usize),
    complaint_overlaps: (usize, usize),
}

impl MinerScore {
    pub fn of(miner: &Miner, rows: &[Labelled]) -> Self {
        let mut score = Self::default();
        for row in rows {
            let review = ReviewText { text: row.text.clone(), lang: "en".into(), ..ReviewText::default() };
            let mut mentions = miner.analyze(&review).mentions;
            mentions.retain(|mention| mention.feature.is_some() && mention.polarity != Polarity::Neutral);
            score.found += mentions.len();
            for label in row.mentions.iter().filter(|label| label.polarity != Some(Polarity::Neutral)) {
                score.labelled += 1;
                let (start, end) = (label.start as u32, label.end as u32);
                for mention in mentions.iter().filter(|mention| mention.start < end && start < mention.end) {
                    let agrees = label.polarity.is_none_or(|polarity| polarity == mention.polarity);
                    score.right += usize::from(agrees && (mention.start, mention.end) == (start, end));
                    let count = |(all, agreed): (usize, usize)| (all + 1, agreed + usize::from(agrees));
                    if label.polarity.is_some() {
                        score.overlaps = count(score.overlaps);
                    }
                    if label.polarity == Some(Polarity::Negative) {
                        score.complaint_overlaps = count(score.complaint_overlaps);
                    }
                }
            }
        }
        score
    }
}

impl fmt::Display for MinerScore {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = [
            ("F1", (self.found + self.labelled, 2 * self.right)),
            ("precision", (self.found, self.right)),
            ("recall", (self.labelled, self.right)),
            ("polarity", self.overlaps),
            ("complaints", self.complaint_overlaps),
        ];
        let mut known = figures.into_iter().filter(|&(_, (all, _))| all > 0);
        known.try_for_each(|(name, (all, part))| write!(out, "  {name} {:.3}", part as f64 / all as f64))
    }
}
