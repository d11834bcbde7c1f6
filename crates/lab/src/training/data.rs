//! Reads the labelled sets.

use std::{fs, io::Read, path::Path};

use anyhow::{Context, Result, ensure};
use betterstay_mining::{Polarity, english::models::TRAINING_SENTENCES, text::Token};
use flate2::read::MultiGzDecoder;
use serde::Deserialize;

#[derive(Clone, Default, Deserialize)]
pub struct Labelled {
    pub text: String,
    pub mentions: Vec<LabelledTerm>,
}

impl Labelled {
    pub fn term_ending_at(&self, token: &Token) -> Option<&LabelledTerm> {
        self.mentions.iter().find(|label| label.end == token.end as usize)
    }
}

/// Offsets are code points in files, and bytes once read.
#[derive(Clone, Default, Deserialize)]
pub struct LabelledTerm {
    pub start: usize,
    pub end: usize,
    pub polarity: Option<Polarity>,
    /// A teacher model's probability that this is a term: by ROAST's labelling rules, and by denser ones.
    pub term_chances: Option<[f32; 2]>,
    pub polarity_chances: Option<[f32; 3]>,
}

/// A text file, gzipped if its name says so. Bytes that are not UTF-8 are replaced.
pub fn read_text(path: &Path) -> Result<String> {
    let unreadable = || format!("cannot read {}", path.display());
    let mut bytes = fs::read(path).with_context(unreadable)?;
    if path.extension().is_some_and(|extension| extension == "gz") {
        let compressed = std::mem::take(&mut bytes);
        MultiGzDecoder::new(&compressed[..]).read_to_end(&mut bytes).with_context(unreadable)?;
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn read_labelled(path: &Path) -> Result<Vec<Labelled>> {
    let parse = |line: &str| {
        let mut row: Labelled = serde_json::from_str(line)?;
        let bytes: Vec<_> = row.text.char_indices().map(|(byte, _)| byte).chain([row.text.len()]).collect();
        for label in &mut row.mentions {
            ensure!(label.start < label.end && label.end < bytes.len(), "a mention lies outside its text");
            (label.start, label.end) = (bytes[label.start], bytes[label.end]);
        }
        Ok(row)
    };
    let located = |(line, number)| parse(line).with_context(|| format!("line {number} of {}", path.display()));
    read_text(path)?.lines().zip(1..).map(located).collect()
}

/// The project's own model-labelled sentences.
pub fn own_sentences() -> Vec<Labelled> {
    let parse = |line: &str| {
        let mut pieces = line.split(['[', ']']);
        let mut row = Labelled { text: pieces.next().unwrap_or_default().into(), mentions: Vec::new() };
        while let Some((sign, term)) = pieces.next().and_then(|marked| marked.split_at_checked(1)) {
            let polarity = match sign {
                "+" => Polarity::Positive,
                "-" => Polarity::Negative,
                _ => Polarity::Neutral,
            };
            let (start, end) = (row.text.len(), row.text.len() + term.len());
            row.mentions.push(LabelledTerm { start, end, polarity: Some(polarity), ..LabelledTerm::default() });
            row.text.extend([term, pieces.next().unwrap_or_default()]);
        }
        row
    };
    TRAINING_SENTENCES.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(parse).collect()
}

/// What to train on, and the eighth that is held out. Whole blocks are held out, since neighbours share a review.
pub fn hold_out<T>(rows: Vec<T>, block: usize) -> (Vec<T>, Vec<T>) {
    let (mut kept, mut held_out) = (Vec::new(), Vec::new());
    for (number, row) in rows.into_iter().enumerate() {
        if (number / block).is_multiple_of(8) { &mut held_out } else { &mut kept }.push(row);
    }
    (kept, held_out)
}
