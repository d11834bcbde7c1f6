//! A file or a pipe, as bytes or as UTF-8 text, gzipped or not.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use indicatif::ProgressBar;

pub const HEAD_BYTES: u64 = 1 << 20;
const BUFFER_BYTES: usize = 256 << 10;
/// How many non-ASCII lines are used to detect the encoding.
const DETECTION_LINES: usize = 2000;

type ByteReader = Box<dyn Read + Send>;
pub type TextReader = Box<dyn BufRead + Send>;

/// An input that can be read any number of times.
pub enum Input {
    File(PathBuf),
    /// A temporary copy of piped input. The file has no name, so it vanishes even if the process is killed.
    Spooled(Arc<File>),
}

/// Keeps its own read offset, since clones of a `File` share theirs.
struct SpoolReader(Arc<File>, u64);

impl Read for SpoolReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read_at(buffer, self.1).inspect(|&read| self.1 += read as u64)
    }
}

impl Input {
    /// Opens a path, where `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let mut pipe: ByteReader = if path == "-" {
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
        let mut copy = tempfile::tempfile().context("cannot make a temporary file to hold it; set TMPDIR")?;
        io::copy(&mut pipe, &mut copy)
            .context("cannot copy it to a temporary file; set TMPDIR to a folder with room")?;
        Ok(Self::Spooled(copy.into()))
    }

    /// The size in bytes, before decompression.
    pub fn size(&self) -> u64 {
        let metadata = match self {
            Self::File(path) => path.metadata(),
            Self::Spooled(file) => file.metadata(),
        };
        metadata.map_or(0, |metadata| metadata.len())
    }

    /// The start of [`Self::text`].
    pub fn head(&self, encoding: Option<&'static Encoding>) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        // An error after the start is ignored here. It is reported with its line when the rows are read.
        match decoded(unzipped(self.stored()?)?, encoding).take(HEAD_BYTES).read_to_end(&mut head) {
            Err(error) if head.is_empty() => Err(error).context("it is damaged"),
            _ => Ok(head),
        }
    }

    pub fn bytes(&self, progress: &ProgressBar) -> Result<ByteReader> {
        unzipped(Box::new(progress.wrap_read(self.stored()?)))
    }

    /// A byte order mark overrides `encoding`. With neither, the bytes are passed on as they are.
    pub fn text(&self, encoding: Option<&'static Encoding>, progress: &ProgressBar) -> Result<TextReader> {
        Ok(decoded(self.bytes(progress)?, encoding))
    }

    pub fn encoding(&self) -> Result<&'static Encoding> {
        let mut bytes = BufReader::new(self.bytes(&ProgressBar::hidden())?);
        if let Some((marked, _)) = Encoding::for_bom(bytes.fill_buf()?) {
            return Ok(marked);
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for line in bytes.split(b'\n').map_while(Result::ok).filter(|line| !line.is_ascii()).take(DETECTION_LINES) {
            detector.feed(&line, false);
            detector.feed(b"\n", false);
        }
        Ok(detector.guess(None, Utf8Detection::Allow))
    }

    fn stored(&self) -> Result<ByteReader> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path)?),
            Self::Spooled(file) => Box::new(SpoolReader(file.clone(), 0)),
        })
    }
}

fn unzipped(stored: ByteReader) -> Result<ByteReader> {
    let mut stored = BufReader::with_capacity(BUFFER_BYTES, stored);
    let is_gzip = stored.fill_buf()?.starts_with(b"\x1F\x8B");
    Ok(if is_gzip { Box::new(MultiGzDecoder::new(stored)) } else { Box::new(stored) })
}

fn decoded(bytes: ByteReader, encoding: Option<&'static Encoding>) -> TextReader {
    let text = DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).strip_bom(true).build(bytes);
    Box::new(BufReader::with_capacity(BUFFER_BYTES, text))
}
