//! What the user has told the `docker` command: registry logins, and proxies for builds.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::path::PathBuf;

use bollard::auth::DockerCredentials;
use docker_credential::DockerCredential;
use hyper::Uri;
use serde_json::Value;

/// Docker Hub's key in `config.json`.
const HUB: &str = "https://index.docker.io/v1/";

/// Each proxy variable, and its key in `config.json`.
pub const PROXIES: [(&str, &str); 4] = [
    ("http_proxy", "httpProxy"),
    ("https_proxy", "httpsProxy"),
    ("all_proxy", "allProxy"),
    ("no_proxy", "noProxy"),
];

pub struct UserConfig {
    pub folder: PathBuf,
    pub file: Value,
}

impl UserConfig {
    pub fn read(variables: &BTreeMap<String, String>) -> Self {
        let named = |name: &str| variables.get(name).map(PathBuf::from);
        let folder = named("DOCKER_CONFIG").or_else(|| Some(named("HOME")?.join(".docker")));
        let folder = folder.unwrap_or_default();
        Self { file: read_json(folder.join("config.json")), folder }
    }

    /// The login for an image's registry. It may ask a credential helper, which is a program.
    pub async fn login(&self, image: &str) -> Option<DockerCredentials> {
        let (file, registry) = (self.file.to_string(), registry_of(image).to_owned());
        let serveraddress = Some(registry.clone());
        let ask = move || docker_credential::get_credential_from_reader(file.as_bytes(), &registry);
        let login = DockerCredentials { serveraddress, ..Default::default() };
        Some(match tokio::task::spawn_blocking(ask).await.ok()?.ok()? {
            DockerCredential::IdentityToken(token) => {
                DockerCredentials { identitytoken: Some(token), ..login }
            }
            DockerCredential::UsernamePassword(name, password) => {
                DockerCredentials { username: Some(name), password: Some(password), ..login }
            }
        })
    }

    /// The build arguments that name a proxy. No image keeps them.
    ///
    /// `config.json` comes first. A variable's proxy on loopback is out of reach of a build that has
    /// a network of its own, and is left out then.
    pub fn proxy_arguments(
        &self,
        engine: &str,
        variables: &BTreeMap<String, String>,
        has_host_network: bool,
    ) -> HashMap<String, String> {
        let proxies = &self.file["proxies"];
        let configured = proxies.get(engine).or(proxies.get("default"));
        let mut arguments = HashMap::new();
        for (name, key) in PROXIES {
            let names = [name.to_owned(), name.to_uppercase()];
            let value = match configured {
                Some(configured) => configured[key].as_str(),
                None => (names.iter().find_map(|name| variables.get(name)).map(String::as_str))
                    .filter(|value| has_host_network || name == "no_proxy" || !is_loopback(value)),
            };
            arguments.extend(
                value.into_iter().flat_map(|value| names.clone().map(|name| (name, value.into()))),
            );
        }
        arguments
    }
}

/// Null if the file is missing or damaged.
pub fn read_json(path: PathBuf) -> Value {
    std::fs::read(path).ok().and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default()
}

fn registry_of(image: &str) -> &str {
    match image.split_once('/') {
        Some(("docker.io" | "index.docker.io", _)) => HUB,
        Some((host, _)) if host.contains(['.', ':']) || host == "localhost" => host,
        _ => HUB,
    }
}

fn is_loopback(proxy: &str) -> bool {
    let uri = proxy.parse::<Uri>().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn a_login_goes_only_to_its_own_registry() {
        let login = |name: &str| json!({"username": name, "password": "made-up"});
        let file = json!({"auths": {HUB: login("hub"), "images.test:5000": login("own")}});
        let config = UserConfig { folder: PathBuf::new(), file };
        for (image, user) in [
            ("python:3", Some("hub")),
            ("team/tool", Some("hub")),
            ("images.test:5000/tool:1", Some("own")),
            ("other.test/tool", None),
        ] {
            let found = config.login(image).await.and_then(|login| login.username);
            assert_eq!(found.as_deref(), user, "{image}");
        }
    }

    #[test]
    fn a_build_gets_the_files_proxy_or_else_a_variables_that_it_can_reach() {
        let proxy = |file: Value, variable: &str, has_host_network| {
            let variables = BTreeMap::from([("HTTP_PROXY".into(), variable.into())]);
            let config = UserConfig { folder: PathBuf::new(), file };
            config.proxy_arguments("", &variables, has_host_network).remove("http_proxy")
        };
        let (near, far) = ("http://127.0.0.1:7890", "http://proxy.test:3128");
        assert_eq!(proxy(json!({}), far, false).as_deref(), Some(far));
        assert_eq!(proxy(json!({}), near, false), None);
        assert_eq!(proxy(json!({}), near, true).as_deref(), Some(near));
        let file = json!({"proxies": {"default": {"httpProxy": far}}});
        assert_eq!(proxy(file, near, true).as_deref(), Some(far));
    }
}
