//! A model's answer in each protocol, streamed or not. Chunk borders make no difference.
#![no_main]

use futures_util::{StreamExt, stream};
use trapline_core::Protocol;
use trapline_fuzz::block_on;
use trapline_models::{Answer, inputs};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for &protocol in Protocol::ALL.iter() {
        for streamed in [true, false] {
            let whole = block_on(Answer::whole(streamed, data.to_vec()).into_reply(protocol));
            whole.usage_or_estimate(data.len()).total_tokens();
            let chunks: Vec<_> = data.chunks(7).map(|chunk| Ok(chunk.to_vec().into())).collect();
            let mut pieces = Answer::whole(streamed, "");
            pieces.chunks = stream::iter(chunks).boxed();
            assert_eq!(block_on(pieces.into_reply(protocol)), whole);
        }
        if let Ok(request) = serde_json::from_slice(data) {
            inputs(protocol, &request);
        }
    }
});
