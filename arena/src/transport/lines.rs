//! Reading a program's standard output line by line, in bounded memory.

use encoding_rs::UTF_8;
use futures_util::StreamExt;
use tokio::process::ChildStdout;
use tokio_util::codec::{AnyDelimiterCodec, AnyDelimiterCodecError, FramedRead};

pub(super) struct Lines {
    reader: FramedRead<ChildStdout, AnyDelimiterCodec>,
    has_failed: bool,
}

/// A line passed the limit. The rest of it is skipped.
pub(super) struct LineTooLong;

impl Lines {
    pub(super) fn new(output: ChildStdout, max_bytes: usize) -> Self {
        let codec = AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), max_bytes);
        Self { reader: FramedRead::new(output, codec), has_failed: false }
    }

    /// The next line without blanks around it, or `None` at the end. It is safe to cancel.
    pub(super) async fn next(&mut self) -> Option<Result<String, LineTooLong>> {
        // After an error the reader gives one `None`, and then goes on.
        if std::mem::take(&mut self.has_failed) {
            self.reader.next().await;
        }
        let line = self.reader.next().await?;
        self.has_failed = line.is_err();
        match line {
            Ok(line) => Some(Ok(UTF_8.decode_with_bom_removal(&line).0.trim().to_owned())),
            Err(AnyDelimiterCodecError::MaxChunkLengthExceeded) => Some(Err(LineTooLong)),
            Err(AnyDelimiterCodecError::Io(_)) => None,
        }
    }
}
