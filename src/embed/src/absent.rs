//! What stands for `model` in a build without the feature `embeddings`. No value of it can exist.

use std::path::Path;
use std::time::Instant;

use protocol::Revision;

pub enum Model {}

impl Model {
    pub fn load(_: &Path) -> Result<Self, String> {
        Err("this build has no search by meaning (the Cargo feature \"embeddings\")".to_owned())
    }

    pub fn fingerprint(&self) -> Revision {
        match *self {}
    }

    pub fn knows_only_english(&self) -> bool {
        match *self {}
    }

    pub fn likeness(&self, _: f32) -> f32 {
        match *self {}
    }

    pub fn embed_now(&self, _: &str) -> Result<Vec<f32>, String> {
        match *self {}
    }

    pub fn embed_in_background(&self, _: &[String]) -> Result<Vec<Vec<f32>>, String> {
        match *self {}
    }

    pub fn rerank(&self, _: &str, _: &[String], _: Instant) -> Option<Vec<f32>> {
        match *self {}
    }
}
