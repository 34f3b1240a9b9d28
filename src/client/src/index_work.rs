//! What the index is still doing.

use protocol::IndexProgress;

/// The stages, in the order in which they are shown. Each holds the number done and the total.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IndexWork {
    Notes(usize, usize),
    Pdfs(usize, usize),
    Embedding(usize, usize),
}

impl IndexWork {
    pub fn of(index: &IndexProgress) -> Option<Self> {
        if index.done == index.total && index.pdfs_done < index.pdfs {
            return Some(Self::Pdfs(index.pdfs_done, index.pdfs));
        }
        if !index.ready {
            return Some(Self::Notes(index.done, index.total));
        }
        match index.embedded {
            Some(embedded) if embedded < index.total => {
                Some(Self::Embedding(embedded, index.total))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_come_first_then_pdfs_then_embedding() {
        let work = |ready, done, pdfs_done, embedded| {
            IndexWork::of(&IndexProgress {
                ready,
                done,
                total: 9,
                embedded,
                pdfs_done,
                pdfs: 4,
            })
        };
        assert_eq!(work(false, 2, 0, Some(0)), Some(IndexWork::Notes(2, 9)));
        assert_eq!(work(false, 9, 1, Some(0)), Some(IndexWork::Pdfs(1, 4)));
        assert_eq!(work(true, 9, 4, Some(3)), Some(IndexWork::Embedding(3, 9)));
        assert_eq!(
            [work(true, 9, 4, Some(9)), work(true, 9, 4, None)],
            [None, None]
        );
    }
}
