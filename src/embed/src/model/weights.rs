//! Reading a safetensors file one tensor or one row at a time. Its largest table then never has to
//! be in memory.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use half::{bf16, f16};
use serde::Deserialize;

use super::math::{Dense, Norm, Rows};

const MOST_HEADER_BYTES: u64 = 16 << 20;

/// A tensor, as the file's header lists it.
#[derive(Deserialize)]
struct Listed {
    dtype: String,
    shape: Vec<usize>,
    /// The start and the end of the tensor's bytes, counted from the end of the header.
    data_offsets: (u64, u64),
}

struct Entry {
    dtype: String,
    shape: Vec<usize>,
    /// Where the tensor's bytes start in the file.
    offset: u64,
    bytes: usize,
}

pub struct Weights {
    file: File,
    entries: HashMap<String, Entry>,
}

impl Weights {
    pub fn new(file: File) -> io::Result<Self> {
        let mut length = [0; 8];
        let file_bytes = file.metadata()?.len();
        file.read_exact_at(&mut length, 0)?;
        let length = u64::from_le_bytes(length);
        if length > MOST_HEADER_BYTES {
            return Err(io::Error::other(
                "the weights are not in safetensors format",
            ));
        }
        let mut header = vec![0; length as usize];
        file.read_exact_at(&mut header, 8)?;
        let listed: HashMap<String, serde_json::Value> = serde_json::from_slice(&header)?;
        let mut entries = HashMap::new();
        let data_start = 8 + length;
        for (name, tensor) in listed {
            // The header also holds metadata, which is no tensor.
            let Ok(tensor) = serde_json::from_value::<Listed>(tensor) else {
                continue;
            };
            let (start, end) = tensor.data_offsets;
            if start > end || end.saturating_add(data_start) > file_bytes {
                return Err(io::Error::other("the weights are cut short"));
            }
            let entry = Entry {
                dtype: tensor.dtype,
                shape: tensor.shape,
                offset: data_start + start,
                bytes: (end - start) as usize,
            };
            let name = name.strip_prefix("bert.").unwrap_or(&name);
            entries.insert(name.to_owned(), entry);
        }
        Ok(Self { file, entries })
    }

    /// One layer that gives the outputs of all the named layers side by side.
    pub fn dense(&self, names: &[impl AsRef<str>]) -> Result<Dense, String> {
        let mut matrix = Vec::new();
        let mut width = 0;
        let mut bias = None::<Vec<f32>>;
        for name in names.iter().map(AsRef::as_ref) {
            let entry = self.entry(&format!("{name}.weight"))?;
            width = entry.shape.last().copied().unwrap_or(0);
            matrix.extend(self.whole(entry)?);
            if let Some(more) = self.bias(name)? {
                bias.get_or_insert_default().extend(more);
            }
        }
        Dense::new(&Rows::new(matrix, width)?, bias)
    }

    pub fn norm(&self, name: &str, epsilon: f32) -> Result<Norm, String> {
        Ok(Norm {
            scale: self.whole(self.entry(&format!("{name}.weight"))?)?,
            shift: self.bias(name)?,
            epsilon,
        })
    }

    pub fn rows(&self, name: &str, rows: &[u32]) -> Result<Rows, String> {
        let entry = self.entry(&format!("{name}.weight"))?;
        let [count, width] = entry.shape[..] else {
            return Err(format!("{name} is not a table"));
        };
        let row_bytes = entry.bytes / count.max(1);
        if row_bytes == 0 || rows.iter().any(|&row| row as usize >= count) {
            return Err("the tokenizer doesn't belong to these weights".to_owned());
        }
        let mut bytes = vec![0; rows.len() * row_bytes];
        for (&row, bytes) in rows.iter().zip(bytes.chunks_mut(row_bytes)) {
            self.read(bytes, entry.offset + u64::from(row) * row_bytes as u64)?;
        }
        Rows::new(decode(entry, &bytes, &[rows.len(), width])?, width)
    }

    fn bias(&self, name: &str) -> Result<Option<Vec<f32>>, String> {
        self.entries
            .get(&format!("{name}.bias"))
            .map(|entry| self.whole(entry))
            .transpose()
    }

    fn whole(&self, entry: &Entry) -> Result<Vec<f32>, String> {
        let mut bytes = vec![0; entry.bytes];
        self.read(&mut bytes, entry.offset)?;
        let numbers = decode(entry, &bytes, &entry.shape)?;
        // Rounding to integers would hide an infinity or a NaN.
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err("its weights are damaged".to_owned());
        }
        Ok(numbers)
    }

    fn read(&self, bytes: &mut [u8], offset: u64) -> Result<(), String> {
        self.file
            .read_exact_at(bytes, offset)
            .map_err(|cause| cause.to_string())
    }

    fn entry(&self, name: &str) -> Result<&Entry, String> {
        self.entries
            .get(name)
            .ok_or_else(|| format!("the weights have no {name}"))
    }
}

fn decode(entry: &Entry, bytes: &[u8], shape: &[usize]) -> Result<Vec<f32>, String> {
    fn each<const SIZE: usize>(bytes: &[u8], number: impl Fn([u8; SIZE]) -> f32) -> Vec<f32> {
        let (chunks, _) = bytes.as_chunks();
        chunks.iter().copied().map(number).collect()
    }
    let numbers = match entry.dtype.as_str() {
        "F64" => each(bytes, |it| f64::from_le_bytes(it) as f32),
        "F32" => each(bytes, f32::from_le_bytes),
        "F16" => each(bytes, |it| f16::from_le_bytes(it).to_f32()),
        "BF16" => each(bytes, |it| bf16::from_le_bytes(it).to_f32()),
        other => return Err(format!("weights of the type {other} are not supported")),
    };
    let count = shape
        .iter()
        .try_fold(1_usize, |count, &size| count.checked_mul(size));
    if count != Some(numbers.len()) {
        return Err("a tensor's size and shape differ".to_owned());
    }
    Ok(numbers)
}
