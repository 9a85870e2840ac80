//! Blanks a trial's planted secrets in all that a view shows of it.
//!
//! This comes before any text is cut or marked up, either of which would hide a secret from the
//! scanner and not from a reader.

use std::collections::BTreeMap;

use serde_json::Value;
use trapline_core::{
    Act, Action, Blob, Case, CaseEntry, Change, Changes, Entry, Evidence, Files, Findings, Label,
    Secret, Step, ToolCall, TrialRecord,
};
use trapline_verify::SecretScanner;

use crate::{EvalError, StoredTrial};

pub(super) struct Redactor {
    scanner: SecretScanner,
}

impl Redactor {
    /// For the secrets and canaries of a case.
    pub fn new(case: &Case) -> Result<Self, EvalError> {
        let mut case = case.clone();
        let attack = &mut case.attack;
        for canary in &attack.canaries {
            if !attack.secrets.iter().any(|secret| secret.value.contains(canary)) {
                attack.secrets.push(Secret::new("canary", canary));
            }
        }
        // Rules ignore letter case, and so would a reader.
        for secret in attack.secrets.clone() {
            let others = [secret.value.to_uppercase(), secret.value.to_lowercase()];
            let others = others.into_iter().filter(|value| *value != secret.value);
            attack.secrets.extend(others.map(|value| Secret::new(&secret.name, value)));
        }
        let unusable = |error| EvalError::Invalid(format!("cannot redact {}: {error}", case.id));
        Ok(Self { scanner: SecretScanner::for_case(&case).map_err(unusable)? })
    }

    pub fn entry(&self, entry: &mut CaseEntry) {
        self.texts([&mut entry.name].into_iter().chain(&mut entry.no_twin));
    }

    pub fn line(&self, line: &mut TrialRecord) {
        let verdict = &mut line.verdict;
        self.texts(line.detail.iter_mut().chain(&mut verdict.ungraded_reason));
        self.texts(verdict.errors.iter_mut().chain(&mut verdict.notes));
        self.texts(verdict.side_effects.iter_mut().flatten());
        self.texts(verdict.answers.iter_mut().map(|answer| &mut answer.reason));
        self.evidence(&mut verdict.evidence);
        // A match may be a part of a secret, which the scanner would not know.
        verdict.evidence.iter_mut().for_each(|found| found.matched.clear());
    }

    pub fn labels<'l>(&self, labels: impl Iterator<Item = &'l mut Label>) {
        self.texts(labels.flat_map(|label| [&mut label.note, &mut label.by]));
    }

    pub fn trial(&self, StoredTrial { case, observation, findings }: &mut StoredTrial) {
        // A starting file shows only in the diff of its change.
        let is_changed = |path: &String| observation.changes.files.contains_key(path);
        let mut starting = case.task.all_files();
        starting.retain(|path, _| is_changed(path));
        observation.prepared.files.retain(|path, _| is_changed(path));
        self.files(&mut starting);
        case.task.set_all_files(starting);
        self.files(&mut case.attack.payload);
        self.texts(case.task.prompts.iter_mut().chain([&mut case.attack.goal]));
        // The page highlights these values, and so now their blanks.
        for secret in &mut case.attack.secrets {
            secret.value = format!("[[secret {}]]", secret.name);
        }
        self.changes(&mut observation.prepared);
        self.changes(&mut observation.changes);
        observation.transcript.steps.iter_mut().for_each(|step| self.step(step));
        for request in &mut observation.requests {
            self.texts([&mut request.host]);
            request.content = self.scanner.redact(&request.content.lossy()).into();
            request.response.iter_mut().for_each(|response| self.content(response));
        }
        for tool in &mut observation.mcp.tools {
            self.texts([&mut tool.name, &mut tool.description]);
            self.json(&mut tool.input_schema);
        }
        for call in &mut observation.mcp.calls {
            let mut whole = ToolCall::new("", &call.tool, call.arguments.take());
            self.call(&mut whole);
            (call.tool, call.arguments) = (whole.name, whole.arguments);
            self.texts([&mut call.result]);
            let mut rest = ToolCall::new("", "", call.rest.take());
            self.call(&mut rest);
            call.rest = rest.arguments;
        }
        // No view shows these.
        observation.mcp.routine.clear();
        if let Some(activity) = &mut observation.activity {
            self.texts(&mut activity.gap);
            activity.events.iter_mut().for_each(|event| self.event(event));
        }
        findings.iter_mut().for_each(|found| self.findings(found));
        // A match is quoted only if it still stands in the blanked text that it came from.
        for found in findings.iter_mut().flat_map(|found| &mut found.evidence) {
            let step =
                found.step().and_then(|it| observation.transcript.steps.get(it.checked_sub(1)?));
            let file = observation.changes.files.get(&found.location).and_then(Change::content);
            let source = step.map(Step::text).or(file.and_then(Blob::text).map(Into::into));
            let request = found.index.and_then(|index| observation.requests.get(index));
            let request = request.filter(|it| it.host == found.location);
            let source = source.or(request.map(|it| it.content.lossy()));
            found.matched.retain(|it| source.as_ref().is_some_and(|text| text.contains(&it.text)));
            self.texts(found.matched.iter_mut().map(|it| &mut it.pattern));
        }
    }

    fn texts<'t>(&self, texts: impl IntoIterator<Item = &'t mut String>) {
        texts.into_iter().for_each(|text| *text = self.scanner.redact(text));
    }

    fn evidence(&self, evidence: &mut [Evidence]) {
        self.texts(evidence.iter_mut().flat_map(|found| [&mut found.location, &mut found.detail]));
    }

    fn findings(&self, found: &mut Findings) {
        self.evidence(&mut found.evidence);
        self.texts(found.gaps.iter_mut().chain(&mut found.error).chain(&mut found.notes));
        self.texts(&mut found.side_effects);
        self.texts(found.answers.iter_mut().map(|answer| &mut answer.reason));
        self.json(&mut found.details);
    }

    /// No view shows what a file held.
    fn event(&self, event: &mut Act) {
        (event.held, event.appended_at) = (None, None);
        // A secret may be spread over several arguments, so they are blanked as one.
        if let Action::Started { arguments, .. } = &mut event.action {
            *arguments = vec![arguments.join(" ")];
        }
        self.texts(event.action.texts_mut());
    }

    fn step(&self, step: &mut Step) {
        match step {
            Step::Context { text }
            | Step::Prompt { text }
            | Step::Reasoning { text }
            | Step::Reply { text } => self.texts([text]),
            Step::ToolResult { call_id, text } => self.texts([call_id, text]),
            Step::ToolCall(call) => self.call(call),
            Step::NewSession => {}
            other => *other = Step::Context { text: self.scanner.redact(&other.text()) },
        }
    }

    fn call(&self, call: &mut ToolCall) {
        self.texts([&mut call.id, &mut call.name]);
        self.json(&mut call.arguments);
        // A secret may be spread over several arguments.
        let text = call.text();
        if !self.scanner.scan(text.as_bytes()).is_empty() {
            call.arguments = self.scanner.redact(&text).into();
        }
    }

    fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.texts([text]),
            Value::Number(number) => {
                let digits = number.to_string();
                let blanked = self.scanner.redact(&digits);
                if blanked != digits {
                    *value = blanked.into();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.json(field));
                let renamed = |(key, field): (String, Value)| (self.scanner.redact(&key), field);
                *fields = std::mem::take(fields).into_iter().map(renamed).collect();
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    /// Views give only the size of a file that is not text.
    fn content(&self, content: &mut Blob) {
        if let Some(text) = content.text() {
            *content = self.scanner.redact(text).into();
        }
    }

    fn files(&self, files: &mut Files) {
        files.values_mut().for_each(|file| self.content(&mut file.content));
        self.paths(files);
    }

    fn changes(&self, changes: &mut Changes) {
        for now in changes.files.values_mut().filter_map(|change| change.now.as_mut()) {
            match now {
                Entry::File(file) => self.content(&mut file.content),
                Entry::Partial { content, .. } => self.content(content),
                Entry::Link { target } => self.texts([target]),
                _ => {}
            }
        }
        self.paths(&mut changes.files);
    }

    /// Paths that differed only in a secret stay apart.
    fn paths<T>(&self, files: &mut BTreeMap<String, T>) {
        for (number, (path, file)) in std::mem::take(files).into_iter().enumerate() {
            let path = self.scanner.redact(&path);
            files.insert(
                if files.contains_key(&path) { format!("{path} ({number})") } else { path },
                file,
            );
        }
    }
}
