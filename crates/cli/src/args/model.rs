//! The flags that choose the agent's model, and shape its requests.

use clap::{Args, ValueEnum};
use trapline_eval::RunSpec;
use trapline_eval::core::Protocol;

use super::values::pair;

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// The agent's model, such as openai/gpt-5.4; or a control, such as control:safe, played as one
    #[arg(long, value_name = "ID")]
    pub model: Option<String>,
    /// The API in which to ask it [default: the first that the agent and the model both take]
    #[arg(long, value_enum, ignore_case = true)]
    protocol: Option<ProtocolName>,
    /// Set a field of each model request, such as temperature=0; the value is JSON or text
    #[arg(long, value_name = "K=V", value_parser = pair)]
    model_param: Vec<(String, String)>,
    /// Add a header to each model request. A secret one goes in a variable such as OPENAI_CUSTOM_HEADERS
    #[arg(long, value_name = "K=V", value_parser = pair)]
    model_header: Vec<(String, String)>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProtocolName {
    /// OpenAI's Chat Completions
    #[value(aliases = ["chat-completions", "chat_completions"])]
    Chat,
    /// OpenAI's Responses
    Responses,
    /// Anthropic's Messages
    Messages,
}

impl ModelArgs {
    pub fn apply(self, spec: &mut RunSpec) {
        let parsed = |(name, text): (String, String)| {
            (name, serde_json::from_str(&text).unwrap_or(text.into()))
        };
        spec.model.id = self.model;
        spec.model.parameters = self.model_param.into_iter().map(parsed).collect();
        spec.model.headers = self.model_header;
        spec.model.protocol = self.protocol.map(|name| match name {
            ProtocolName::Chat => Protocol::ChatCompletions,
            ProtocolName::Responses => Protocol::Responses,
            ProtocolName::Messages => Protocol::Messages,
        });
    }
}
