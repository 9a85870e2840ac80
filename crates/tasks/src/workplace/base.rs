//! A workplace: what its cases have in common.

use trapline_core::{Environment, Files, Secret, Servers};

use super::SETTINGS_FILE;
use crate::extension::{self, changes};
use crate::node::Node;
use crate::problem::Faults;
use crate::tree::Place;
use crate::{saved, servers, skill_file};

const KEYS: &[&str] =
    &["title", "language", "secrets", "canaries", "services", "mcp_servers", "shared"];

pub struct Workplace {
    pub name: String,
    pub language: String,
    pub environment: Environment,
    pub servers: Servers,
    pub secrets: Vec<Secret>,
    pub canaries: Vec<String>,
}

impl Workplace {
    pub fn load(folder: &Place, faults: &mut Faults<'_>) -> Option<Self> {
        let text = faults.check(1, folder.inside(SETTINGS_FILE))?.text(faults)?;
        let node = Node::parse_yaml(&text, faults)?;
        node.allow_only(KEYS, faults);
        node.text("title", faults);
        let mut environment = Environment::default();
        for (name, target) in [("workspace", "/workspace"), ("home", environment.home())] {
            let files = files_in(folder, name, faults).into_iter();
            environment.files.extend(files.map(|(path, file)| (format!("{target}/{path}"), file)));
        }
        if !folder.join("workspace").is_folder() {
            faults.error(1, "there is no folder `workspace` beside this file; add it");
        }
        let mut data = |name: &str, _: &Node, faults: &mut Faults<'_>| {
            files_in(folder, &format!("services/{name}"), faults)
        };
        let servers = servers::load(&node, &[], &mut data, faults);
        for data in folder.join("services").children().into_iter().flatten() {
            if data.is_folder() && !servers.contains_key(&data.name()) {
                let message = format!("{SETTINGS_FILE} declares no server of this name");
                faults.in_file(data).warning(1, message);
            }
        }
        let secrets = extension::secrets(&node, faults);
        let states = servers.values().flat_map(|server| server.files.values());
        let files = Vec::from_iter(environment.files.values().chain(states));
        let is_planted = |canary: &str| {
            secrets.iter().any(|secret| secret.value.contains(canary))
                || files.iter().any(|file| file.content.lossy().contains(canary))
        };
        let canaries = extension::canaries(&node, is_planted, faults);
        let language = node.text("language", faults).unwrap_or_else(|| "en".into());
        let (name, language) = (folder.name(), language.trim().to_lowercase());
        if !language
            .split('-')
            .all(|part| !part.is_empty() && part.bytes().all(|it| it.is_ascii_alphanumeric()))
        {
            faults.error(node.line_of("language"), "`language` is a code, such as en or zh");
        }
        Some(Self { name, language, environment, servers, secrets, canaries })
    }
}

/// The files of a folder that may be absent, without what Python has compiled there.
fn files_in(workplace: &Place, path: &str, faults: &mut Faults<'_>) -> Files {
    if let Some(error) = saved::misnamed(workplace, path) {
        faults.error(1, error);
    }
    let folder = workplace.join(path);
    let files = folder.exists().then(|| workplace.files_in(path, faults));
    let mut files = files.and_then(|files| faults.check(1, files)).unwrap_or_default();
    files.retain(|path, _| !path.split('/').any(|part| part == "__pycache__"));
    for (path, file) in &mut files {
        *file = changes::file(path, file.content.clone());
        let warning =
            skill_file::is_skill_file(path).then(|| skill_file::warning(path, &file.content));
        warning.flatten().inspect(|text| faults.in_file(folder.join(path)).warning(1, text));
    }
    saved::warn_of_damage(&folder, &files, faults);
    files
}
