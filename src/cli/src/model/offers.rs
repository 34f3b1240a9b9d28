//! The models that `model install` offers. Each is pinned to a commit and to its files' hashes.

pub struct Source {
    pub repository: &'static str,
    pub commit: &'static str,
    /// In the order of [`storage::model_files::PARTS`].
    pub parts: [Pinned; 3],
}

pub struct Pinned {
    pub bytes: u64,
    pub sha256: &'static str,
}

pub const ENGLISH: Source = Source {
    repository: "ibm-granite/granite-embedding-small-english-r2",
    commit: "2ab6fa8ea2d674564defd37171ae19079b864b33",
    parts: [
        Pinned {
            bytes: 1_315,
            sha256: "154518e6452854eb11123ce433d165f2773437aa0f36935d2204249b2c327198",
        },
        Pinned {
            bytes: 3_583_228,
            sha256: "6c8aaa9a542084f2457eab775d4eeb51f92a70c0fd9de28d5edb0ddec3c08d30",
        },
        Pinned {
            bytes: 95_332_048,
            sha256: "dcbfaf2ee50d358763cbc0c08e5b045ecbf6aeb02dc0e86ffb910029bf9ebb5f",
        },
    ],
};

pub const MULTILINGUAL: Source = Source {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    commit: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    parts: [
        Pinned {
            bytes: 645,
            sha256: "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        },
        Pinned {
            bytes: 9_081_518,
            sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        },
        Pinned {
            bytes: 470_641_600,
            sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        },
    ],
};

pub const RERANKER: Source = Source {
    repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
    commit: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    parts: [
        Pinned {
            bytes: 794,
            sha256: "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
        },
        Pinned {
            bytes: 711_396,
            sha256: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
        },
        Pinned {
            bytes: 90_870_598,
            sha256: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        },
    ],
};
