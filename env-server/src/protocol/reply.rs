//! What the server answers: a reply, or a refusal in its place.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Array, Refusal};

/// The answer to a request that was carried out.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Reply {
    id: Value,
    #[serde(flatten)]
    keys: Map<String, Value>,
    arrays: Vec<Array>,
}

impl Reply {
    /// This reply, with one more key in its header.
    pub fn and(mut self, key: &str, value: impl Serialize) -> Self {
        self.keys.insert(key.into(), json!(value));
        self
    }

    /// This reply, with more arrays.
    pub fn with(mut self, arrays: impl IntoIterator<Item = Array>) -> Self {
        self.arrays.extend(arrays);
        self
    }

    /// Whether it has neither a key nor an array.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.arrays.is_empty()
    }

    /// The frames that answer the request `id`.
    pub fn encode(id: Value, answer: Result<Self, Refusal>) -> impl Iterator<Item = Vec<u8>> {
        let reply = Self { id, ..answer.unwrap_or_else(|refusal| Self::default().and("error", refusal)) };
        let header = serde_json::to_vec(&reply).expect("a header is plain values");
        [header].into_iter().chain(reply.arrays.into_iter().map(|array| array.bytes))
    }
}
