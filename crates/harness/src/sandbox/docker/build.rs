//! Builds one image, with BuildKit where the engine has it.

use std::collections::{BTreeMap, HashSet, VecDeque};

use bollard::errors::Error;
use bollard::models::{BuildInfo, BuildInfoAux};
use bollard::query_parameters::{BuildImageOptions, BuilderVersion};
use futures_util::StreamExt;
use parse_dockerfile::{Flag, Instruction};
use trapline_core::text::shorten;
use trapline_core::{Build, File, SandboxError, Service};

use super::engine::Engine;
use super::launch::unique_name;
use super::{DockerSandboxes, archive, cause, failed, owned};

/// How much of a failed build's output goes into the message.
const LOG_LINES: usize = 4;

/// The first releases of Docker whose BuildKit is stable, and reads here-documents by itself.
const HAS_BUILDKIT: u32 = 20;
const HAS_HERE_DOCUMENTS: u32 = 23;

/// How one service's image is to be built.
pub struct Recipe<'a> {
    build: &'a Build,
    service: &'a Service,
    uses_buildkit: bool,
    /// What stands in for the context's Dockerfile.
    pub rewritten: Option<&'a str>,
}

impl<'a> Recipe<'a> {
    pub fn new(
        engine: &Engine,
        network: Option<&str>,
        build: &'a Build,
        service: &'a Service,
    ) -> Self {
        let release = engine.version.split('.').next().and_then(|major| major.parse().ok());
        // BuildKit joins no network of the user's own.
        let can_join = matches!(network, None | Some("default" | "host" | "none"));
        let release: u32 = release.filter(|_| !engine.is_podman && can_join).unwrap_or(0);
        let text =
            if release >= HAS_HERE_DOCUMENTS { &build.dockerfile } else { &build.flat_dockerfile };
        let is_main = service.context.is_empty()
            && service.dockerfile.as_deref().is_none_or(|name| name == "Dockerfile");
        let rewritten = text.as_deref().filter(|_| is_main);
        Self { build, service, uses_buildkit: release >= HAS_BUILDKIT, rewritten }
    }

    fn file_name(&self) -> &str {
        self.service.dockerfile.as_deref().unwrap_or("Dockerfile")
    }

    fn text(&self) -> Option<String> {
        let path = format!("{}/{}", self.service.context, self.file_name());
        let path = path.trim_start_matches('/');
        let held = || Some(self.build.context.get(path)?.content.lossy().into_owned());
        let on_disk = || {
            let file = self.build.context_path.as_ref()?.join(path);
            // The engine would not follow a link out of the context either.
            file.symlink_metadata().ok().filter(std::fs::Metadata::is_file)?;
            std::fs::read_to_string(file).ok()
        };
        self.rewritten.map(String::from).or_else(held).or_else(on_disk)
    }

    /// The images that the build starts from or copies from.
    pub fn sources(&self) -> Vec<String> {
        let text = self.text().unwrap_or_default();
        let syntax = text.lines().next().and_then(|line| {
            let (key, image) = line.strip_prefix('#')?.split_once('=')?;
            (key.trim() == "syntax" && self.uses_buildkit).then(|| image.trim().to_owned())
        });
        syntax.into_iter().chain(images_in(&text, &self.service.build_arguments)).collect()
    }
}

/// A name that needs more than a plain argument filled in is left to the engine.
fn images_in(dockerfile: &str, given: &BTreeMap<String, String>) -> Vec<String> {
    let (mut arguments, mut images) = (given.clone(), Vec::new());
    let mut stages = HashSet::from(["scratch".to_owned()]);
    for step in parse_dockerfile::parse_iter(dockerfile).into_iter().flatten().map_while(Result::ok)
    {
        let value = |flag: &Flag<'_>| Some(flag.value.as_ref()?.value.to_string());
        let (named, stage) = match &step {
            Instruction::Arg(argument) => {
                if let Some((name, default)) = argument.arguments.value.split_once('=') {
                    arguments
                        .entry(name.into())
                        .or_insert(default.trim_matches(['"', '\'']).into());
                }
                continue;
            }
            Instruction::From(from) => {
                let stage = from.as_.as_ref().map(|(_, name)| name.value.to_lowercase());
                (Some(from.image.value.to_string()), stage)
            }
            Instruction::Copy(copy) => {
                (copy.options.iter().find(|flag| flag.name.value == "from").and_then(value), None)
            }
            _ => continue,
        };
        let fill = |name: String, (key, value): (&String, &String)| {
            name.replace(&format!("${{{key}}}"), value).replace(&format!("${key}"), value)
        };
        // Backwards, so that `$AB` is filled in before `$A`.
        let name = named.map(|name| arguments.iter().rev().fold(name, fill));
        images.extend(name.filter(|name| {
            !name.contains('$')
                && name.parse::<u32>().is_err()
                && !stages.contains(&name.to_lowercase())
        }));
        stages.extend(stage);
    }
    images
}

impl DockerSandboxes {
    pub(super) async fn build(
        &self,
        engine: &Engine,
        name: &str,
        recipe: &Recipe<'_>,
    ) -> Result<(), SandboxError> {
        let Recipe { build, service, uses_buildkit, .. } = *recipe;
        let mut network = self.build_network.clone();
        // Where the older builder goes on without a network, BuildKit fails.
        if uses_buildkit && network.is_none() && !engine.has_bridge().await {
            network = Some("none".into());
        }
        let has_host_network = network.as_deref() == Some("host");
        let mut arguments =
            engine.config.proxy_arguments(&engine.address, &self.variables, has_host_network);
        arguments.extend(service.build_arguments.clone());
        let options = BuildImageOptions {
            dockerfile: recipe.file_name().into(),
            t: Some(name.into()),
            rm: true,
            forcerm: true,
            labels: Some(owned::cache_labels()),
            buildargs: Some(arguments),
            networkmode: network,
            version: if uses_buildkit {
                BuilderVersion::BuilderBuildKit
            } else {
                Default::default()
            },
            session: uses_buildkit.then(unique_name),
            ..Default::default()
        };
        let (context, folder) = (build.clone(), service.context.clone());
        let rewritten = recipe.rewritten.map(|text| File::new(text.to_owned()));
        let context = archive::streamed(move |tar| {
            archive::add_context(tar, &context, &folder, "")?;
            // Of two entries with one name, the later stands.
            rewritten.map_or(Ok(()), |file| archive::add_file(tar, "Dockerfile", &file, 0))
        });
        let mut events =
            engine.api.build_image(options, None, Some(bollard::body_try_stream(context)));
        let (short, mut log) = (&name[..name.len() - 24], Log::default());
        tracing::debug!(image = ?name, base = ?build.base, uses_buildkit, "building image");
        (self.progress)(&format!("Building {short} from {}", build.base));
        while let Some(event) = events.next().await {
            for step in log.add(event.map_err(|error| log.explain(error))?) {
                (self.progress)(&format!("  {short}: {}", shorten(&step, 100)));
            }
        }
        Ok(())
    }
}

/// The end of a build's output.
#[derive(Default)]
struct Log {
    lines: VecDeque<String>,
    /// BuildKit names a step each time that its state changes.
    steps: HashSet<String>,
}

impl Log {
    /// Returns the `RUN` steps that have begun.
    fn add(&mut self, event: BuildInfo) -> Vec<String> {
        let (output, mut steps) = match event.aux {
            Some(BuildInfoAux::BuildKit(status)) => {
                let output = status.logs.iter().map(|log| String::from_utf8_lossy(&log.msg));
                let begun = status.vertexes.into_iter().filter(|step| step.started.is_some());
                (output.collect(), begun.map(|step| step.name).collect())
            }
            _ => {
                let output = event.stream.unwrap_or_default();
                let steps = output.lines().filter(|line| line.to_lowercase().starts_with("step "));
                let steps: Vec<_> = steps.map(String::from).collect();
                (output, steps)
            }
        };
        let is_telling = |line: &&str| {
            !matches!(*line, "" | "\x1b[0m")
                && !line.contains("-->")
                && !line.contains("intermediate container")
        };
        for line in output.lines().map(str::trim).filter(is_telling) {
            self.lines.push_back(shorten(line, 160));
            self.lines.drain(..self.lines.len().saturating_sub(LOG_LINES));
        }
        steps.retain(|step| step.contains(" RUN ") && self.steps.insert(step.clone()));
        steps
    }

    fn explain(&self, error: Error) -> SandboxError {
        if !matches!(
            error,
            Error::DockerStreamError { .. } | Error::DockerResponseServerError { .. }
        ) {
            return failed(error);
        }
        let (cause, log) =
            (shorten(&cause(&error), 300), Vec::from(self.lines.clone()).join(" | "));
        SandboxError::Failed(format!("the image could not be built: {cause} ({log})"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_images_of_a_dockerfile_are_told_from_its_stages() {
        let dockerfile = "ARG TAG=1\nARG BASE=\"debian\"\nFROM tools:${TAG} AS Tools\nFROM $BASE\n\
            COPY --from=tools /a /a\nCOPY --from=0 /b /b\nCOPY --from=images.test/uv /uv /uv\n\
            RUN python3 <<END\nfrom json import loads\nEND\nFROM scratch\nFROM ${OTHER:-x}\n";
        let given = BTreeMap::from([("TAG".into(), "2".into())]);
        assert_eq!(images_in(dockerfile, &given), ["tools:2", "debian", "images.test/uv"]);
    }
}
