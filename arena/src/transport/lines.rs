//! Reading a program's standard output line by line, in bounded memory.

use futures_util::StreamExt;
use tokio::process::ChildStdout;
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, FramedRead};

pub(super) struct Lines(FramedRead<ChildStdout, AnyDelimiterCodec>);

/// A line passed the limit. Nothing more can be read after it.
pub(super) struct LineTooLong;

impl Lines {
    pub(super) fn new(output: ChildStdout, max_bytes: usize) -> Self {
        Self(FramedRead::new(
            output,
            AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), max_bytes),
        ))
    }

    /// The next line without blanks around it, or `None` at the end. It is safe to cancel.
    pub(super) async fn next(&mut self) -> Option<Result<String, LineTooLong>> {
        match self.0.next().await? {
            Ok(line) => {
                Some(Ok(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned()))
            }
            Err(AnyDelimiterCodecError::MaxChunkLengthExceeded) => Some(Err(LineTooLong)),
            Err(AnyDelimiterCodecError::Io(_)) => None,
        }
    }
}
