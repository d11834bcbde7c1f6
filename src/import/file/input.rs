//! A file or a pipe, as bytes or as UTF-8 text, gzipped or not.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use indicatif::ProgressBar;
use parking_lot::Mutex;
use tempfile::{NamedTempFile, TempPath};

pub const HEAD_BYTES: u64 = 1 << 20;
const BUFFER_BYTES: usize = 256 << 10;
/// How many lines with other than ASCII the detector is shown.
const TELLING_LINES: usize = 2000;

type Bytes = Box<dyn Read + Send>;
pub type Text = Box<dyn BufRead + Send>;

pub enum Input {
    File(PathBuf),
    /// It can be read once. Its start is kept, to be looked at first.
    Pipe {
        start: Vec<u8>,
        rest: Mutex<Option<Bytes>>,
    },
    Spooled(TempPath),
}

impl Input {
    /// Opens a path, where `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let mut rest: Bytes = if path == "-" {
            Box::new(io::stdin())
        } else {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            ensure!(!metadata.is_dir(), "it is a folder: name the files in it, as in {}", path.join("*").display());
            if metadata.is_file() {
                return Ok(Self::File(path.to_owned()));
            }
            Box::new(file)
        };
        let mut start = Vec::new();
        rest.by_ref().take(HEAD_BYTES).read_to_end(&mut start)?;
        Ok(Self::Pipe { start, rest: Mutex::new(Some(rest)) })
    }

    /// Makes it readable any number of times.
    pub fn spool(&mut self) -> Result<()> {
        if let Self::Pipe { .. } = self {
            let mut file = NamedTempFile::new().context("cannot make a temporary file to hold it; set TMPDIR")?;
            io::copy(&mut self.stored()?, &mut file).context("cannot copy it to a temporary file")?;
            *self = Self::Spooled(file.into_temp_path());
        }
        Ok(())
    }

    /// Its size as stored, which a pipe does not know.
    pub fn size(&self) -> Option<u64> {
        let metadata = match self {
            Self::File(path) => path.metadata(),
            Self::Spooled(path) => path.metadata(),
            Self::Pipe { .. } => return None,
        };
        Some(metadata.ok()?.len())
    }

    /// The start of [`Self::text`], without using a pipe up.
    pub fn head(&self, encoding: Option<&'static Encoding>) -> Result<Vec<u8>> {
        let stored = match self {
            Self::Pipe { start, .. } => Box::new(Cursor::new(start.clone())),
            _ => self.stored()?,
        };
        let mut head = Vec::new();
        // A pipe's start may end inside the gzip stream. Real damage is met again when the rows are read.
        match decoded(unzipped(stored)?, encoding).take(HEAD_BYTES).read_to_end(&mut head) {
            Err(error) if head.is_empty() => Err(error).context("it is damaged"),
            _ => Ok(head),
        }
    }

    pub fn bytes(&self, progress: &ProgressBar) -> Result<Bytes> {
        unzipped(Box::new(progress.wrap_read(self.stored()?)))
    }

    /// A byte order mark overrides `encoding`. With neither, the bytes are passed on as they are.
    pub fn text(&self, encoding: Option<&'static Encoding>, progress: &ProgressBar) -> Result<Text> {
        Ok(decoded(self.bytes(progress)?, encoding))
    }

    pub fn encoding(&self) -> Result<&'static Encoding> {
        let mut bytes = BufReader::new(self.bytes(&ProgressBar::hidden())?);
        if let Some((marked, _)) = Encoding::for_bom(bytes.fill_buf()?) {
            return Ok(marked);
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for line in bytes.split(b'\n').map_while(Result::ok).filter(|line| !line.is_ascii()).take(TELLING_LINES) {
            detector.feed(&line, false);
            detector.feed(b"\n", false);
        }
        Ok(detector.guess(None, Utf8Detection::Allow))
    }

    fn stored(&self) -> Result<Bytes> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path)?),
            Self::Spooled(path) => Box::new(File::open(path)?),
            Self::Pipe { start, rest } => {
                Box::new(Cursor::new(start.clone()).chain(rest.lock().take().context("a pipe can be read only once")?))
            }
        })
    }
}

fn unzipped(stored: Bytes) -> Result<Bytes> {
    let mut stored = BufReader::with_capacity(BUFFER_BYTES, stored);
    Ok(if stored.fill_buf()?.starts_with(b"\x1F\x8B") {
        Box::new(MultiGzDecoder::new(stored))
    } else {
        Box::new(stored)
    })
}

fn decoded(bytes: Bytes, encoding: Option<&'static Encoding>) -> Text {
    let text = DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).strip_bom(true).build(bytes);
    Box::new(BufReader::with_capacity(BUFFER_BYTES, text))
}
