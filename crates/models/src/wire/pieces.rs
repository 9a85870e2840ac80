//! Joins the pieces in which a stream sends a message.

use serde_json::Value;

/// Adds a stream's next piece to what came before it. Only some fields come in pieces.
pub fn merge(whole: &mut Value, piece: &Value) {
    const IN_PIECES: [&str; 10] = [
        "content",
        "text",
        "refusal",
        "reasoning",
        "reasoning_content",
        "thinking",
        "summary",
        "signature",
        "arguments",
        "partial_json",
    ];
    let (Value::Object(fields), Value::Object(new)) = (&mut *whole, piece) else {
        return *whole = piece.clone();
    };
    for (key, value) in new {
        match (fields.get_mut(key), value) {
            (Some(Value::String(text)), Value::String(more))
                if IN_PIECES.contains(&key.as_str()) =>
            {
                *text += more;
            }
            (Some(Value::Array(list)), Value::Array(more)) => {
                for item in more {
                    let is_same = |last: &&mut Value| {
                        item["index"].is_u64()
                            && item.get("data").is_none()
                            && ["index", "type"].iter().all(|key| last[key] == item[key])
                    };
                    match list.last_mut().filter(is_same) {
                        Some(last) => merge(last, item),
                        None => list.push(item.clone()),
                    }
                }
            }
            (Some(known), _) if value.is_null() || (*value == "" && !known.is_null()) => {}
            (Some(known), _) => merge(known, value),
            (None, _) => _ = fields.insert(key.clone(), value.clone()),
        }
    }
}
