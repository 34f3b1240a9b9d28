//! A line's identity, whatever its spaces and line end. Grants store it, so it is a format.

const FNV_PRIME: u64 = 0x0100_0000_01b3;

/// FNV-1a, over all but ASCII white space.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct LineHash(pub u64);

impl LineHash {
    pub const BLANK: Self = Self(0xcbf2_9ce4_8422_2325);

    pub fn of(line: &[u8]) -> Self {
        Self::BLANK.continued(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))
    }

    /// For a line that comes in pieces.
    pub fn continued(self, piece: &[u8]) -> Self {
        let Self(mut hash) = self;
        for byte in piece {
            if !byte.is_ascii_whitespace() {
                hash = (hash ^ u64::from(*byte)).wrapping_mul(FNV_PRIME);
            }
        }
        Self(hash)
    }

    /// The hashes of the lines that aren't blank.
    pub fn all(text: &[u8]) -> impl Iterator<Item = Self> {
        lines(text)
            .map(Self::of)
            .filter(|hash| *hash != Self::BLANK)
    }
}

/// Each line comes with its line end, if it has one. CRLF gives a line and a blank line.
pub fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(is_line_end)
}

pub fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
