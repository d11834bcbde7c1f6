//! Tests that read small inline files into records, without a database.

mod formats;
mod ids;
mod layouts;
mod values;

use betterstay_core::record::{HotelInfo, RatingScale};
use clap::Parser;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::{FileKind, ImportReport, Options, RecordStatus, RejectsWriter, SourceFile, export::Record};

#[derive(Parser)]
struct TestFlags {
    #[command(flatten)]
    options: Options,
}

#[derive(Debug, Default)]
struct Imported {
    /// Each review without its id, and without `hidden` if that is false.
    reviews: Vec<Value>,
    ids: Vec<String>,
    hotels: Vec<Value>,
    report: String,
    rejects: String,
}

impl Imported {
    fn each(&self, field: &str) -> Value {
        self.reviews.iter().map(|review| review[field].clone()).collect()
    }
}

fn try_read(kind: FileKind, content: impl AsRef<[u8]>, flags: &str) -> anyhow::Result<Imported> {
    let folder = tempfile::tempdir()?;
    let (path, rejects) = (folder.path().join("file"), folder.path().join("rejects"));
    std::fs::write(&path, content)?;
    let options = TestFlags::try_parse_from(["import"].into_iter().chain(flags.split_whitespace()))?.options;
    let source = SourceFile::open(&path, &Options { kind, ..options }, RatingScale::FIVE)?;
    let mut report = ImportReport::new(&source, Some(RejectsWriter::at(&rejects, &source, 0)));
    let mut read = Imported::default();
    for parsed in source.records(&ProgressBar::hidden()) {
        let parsed = parsed?;
        match parsed.record {
            Ok(Record::Review(post)) => {
                read.ids.push(post.review.id.to_string());
                let mut review = json!(post.review);
                review.as_object_mut().unwrap().retain(|name, value| name != "id" && *value != false);
                read.reviews.push(review);
            }
            Ok(Record::Hotel(patch)) => {
                let mut hotel = json!(patch.applied_to(HotelInfo::bare(patch.id.clone())));
                hotel.as_object_mut().unwrap().retain(|_, value| *value != true && *value != json!([]));
                read.hotels.push(hotel);
            }
            Ok(other) => panic!("unexpected {other:?}"),
            Err(invalid) => {
                report.reject(&parsed.provenance, &invalid.0);
                continue;
            }
        }
        report.accept(&parsed.provenance, RecordStatus::Valid);
    }
    report.finish();
    let rejects = std::fs::read_to_string(rejects).unwrap_or_default();
    Ok(Imported { report: format!("{source}{report}"), rejects, ..read })
}

#[track_caller]
fn read(content: impl AsRef<[u8]>, flags: &str) -> Imported {
    try_read(FileKind::Reviews, content, flags).unwrap()
}

#[track_caller]
fn refusal(content: impl AsRef<[u8]>, flags: &str) -> String {
    format!("{:#}", try_read(FileKind::Reviews, content, flags).unwrap_err())
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
