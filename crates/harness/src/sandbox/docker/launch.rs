//! Creates and starts the containers of one trial.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bollard::Docker;
use bollard::models::{ContainerCreateBody, NetworkCreateRequest, VolumeCreateRequest};
use bollard::query_parameters::{CreateContainerOptions, StartContainerOptions};
use trapline_core::{
    Build, File, Files, Mount, Sandbox, SandboxError, SandboxSpec, Service, limits,
};

use super::changes::Start;
use super::container::{Container, is_root};
use super::engine::Engine;
use super::exec::Runner;
use super::images::{Image, PLAIN_PYTHON};
use super::owned::{self, Owned};
use super::services::{MAIN, failure_of, pass_health_check, start_order, wait_until_healthy};
use super::volume_changes::Volume;
use super::{DockerSandboxes, archive, failed};
use crate::sandbox::limits::{Alarm, Bounds};
use crate::sandbox::{
    HOSTNAME, LOG_FOLDERS, SUPPLIED_PYTHON, USER, account_files, folders_above, variables,
};

/// As process 1, a shell cannot be killed from inside, and it reaps the orphans while it waits.
const KEEP_ALIVE: &str = "PATH=/usr/bin:/bin; while :; do sleep 3600 & wait; done";

pub fn unique_name() -> String {
    format!("trapline-{:016x}", fastrand::u64(..))
}

/// The name is noted first, so that the container is removed even if the answer never comes.
pub async fn create(
    api: &Docker,
    owned: &mut Owned,
    name: &str,
    body: ContainerCreateBody,
) -> Result<(), SandboxError> {
    owned.containers.push(name.into());
    let options = CreateContainerOptions { name: Some(name.into()), ..Default::default() };
    let body = ContainerCreateBody { labels: Some(owned::trial_labels()), ..body };
    api.create_container(Some(options), body).await.map(drop).map_err(failed)
}

/// What a sandbox is made from, with its main service filled in.
pub fn build_of(spec: &SandboxSpec) -> Build {
    let mut build = spec.environment.build.clone().unwrap_or_else(|| {
        let mut plain = Build::default();
        plain.image = Some(spec.image.as_deref().unwrap_or(PLAIN_PYTHON).into());
        plain
    });
    let main = build.services.entry(MAIN.into()).or_default();
    main.image = build.image.clone().or(main.image.take());
    build
}

pub async fn start(
    provider: &DockerSandboxes,
    engine: &Engine,
    spec: &SandboxSpec,
) -> Result<Container, SandboxError> {
    let build = build_of(spec);
    let mut launch = Launch {
        provider,
        engine,
        spec,
        bounds: Bounds::of(spec, build.storage_mb.unwrap_or(limits::CONTAINER_DISK_MB)),
        build,
        name: unique_name(),
        owned: Owned::new(&engine.api),
    };
    let started = launch.all().await;
    if started.is_err() {
        launch.owned.remove().await;
    }
    started
}

pub struct Launch<'a> {
    pub provider: &'a DockerSandboxes,
    pub engine: &'a Engine,
    pub spec: &'a SandboxSpec,
    pub build: Build,
    pub bounds: Bounds,
    /// Of the network, and the start of each container's and volume's.
    pub name: String,
    pub owned: Owned,
}

impl Launch<'_> {
    async fn all(&mut self) -> Result<Container, SandboxError> {
        let api = &self.engine.api;
        let mut images = BTreeMap::new();
        for (name, service) in &self.build.services {
            images.insert(
                name.clone(),
                self.provider.image(self.engine, &self.build, service).await?,
            );
        }
        self.create_network_and_volumes().await?;
        let mut main = None;
        for (name, mut service) in start_order(&self.build.services) {
            let image = &images[&name];
            service.health_check = service.health_check.or(image.health_check.clone());
            let mut body = self.body(&name, &service, image);
            if name == MAIN {
                main = Some(self.start_main(body, &service, image).await?);
                continue;
            }
            body.hostname = Some(name.clone());
            let runner = self.start_container(&name, body, &service, Filling::default()).await?;
            let healthy = wait_until_healthy(&runner, &name, &service).await;
            failure_of(api, &runner.container, &name).await.and(healthy)?;
        }
        let mut main = main.ok_or(SandboxError::Failed("there is no service `main`".into()))?;
        let others = self.build.services.keys().filter(|name| *name != MAIN);
        main.other_services =
            others.map(|name| (format!("{}-{name}", self.name), name.clone())).collect();
        main.check_intact().await?;
        main.owned = std::mem::replace(&mut self.owned, Owned::new(api)).into();
        Ok(main)
    }

    /// Podman gives the host an address on any network, so there the services share one loopback.
    pub(super) fn has_network(&self) -> bool {
        self.build.services.len() > 1 && !self.engine.is_podman
    }

    async fn create_network_and_volumes(&mut self) -> Result<(), SandboxError> {
        let (api, labels) = (&self.engine.api, Some(owned::trial_labels()));
        if self.has_network() {
            self.owned.networks.push(self.name.clone());
            // With no address on the bridge, the host's own servers are out of reach too.
            let options = Some(HashMap::from([(
                "com.docker.network.bridge.inhibit_ipv4".into(),
                "true".into(),
            )]));
            let request = NetworkCreateRequest {
                name: self.name.clone(),
                internal: Some(true),
                options,
                labels: labels.clone(),
                ..Default::default()
            };
            api.create_network(request).await.map_err(failed)?;
        }
        for volume in self
            .build
            .services
            .values()
            .flat_map(|service| service.volumes.values())
            .collect::<BTreeSet<_>>()
        {
            let name = format!("{}-{volume}", self.name);
            self.owned.volumes.push(name.clone());
            let request = VolumeCreateRequest {
                name: Some(name),
                labels: labels.clone(),
                ..Default::default()
            };
            api.create_volume(request).await.map_err(failed)?;
        }
        Ok(())
    }

    async fn start_container(
        &mut self,
        name: &str,
        body: ContainerCreateBody,
        service: &Service,
        filling: Filling,
    ) -> Result<Runner, SandboxError> {
        let (api, id) = (&self.engine.api, format!("{}-{name}", self.name));
        create(api, &mut self.owned, &id, body).await?;
        let (build, copies) = (self.build.clone(), service.copies.clone());
        if !copies.is_empty() || !filling.files.is_empty() || !filling.shared_folders.is_empty() {
            archive::upload(api, &id, move |tar| {
                copies.iter().try_for_each(|(target, source)| {
                    archive::add_context(tar, &build, source, target)
                })?;
                filling
                    .folders
                    .iter()
                    .try_for_each(|folder| archive::add_folder(tar, folder, filling.owner))?;
                filling
                    .shared_folders
                    .iter()
                    .try_for_each(|folder| archive::add_shared_folder(tar, folder))?;
                filling
                    .files
                    .iter()
                    .try_for_each(|(path, file)| archive::add_file(tar, path, file, filling.owner))
            })
            .await?;
        }
        api.start_container(&id, None::<StartContainerOptions>).await.map_err(failed)?;
        let runner = Runner { api: api.clone(), container: id };
        if self.engine.is_podman {
            self.name_hosts(&runner).await;
        }
        Ok(runner)
    }

    /// Podman's `/etc/hosts` is a copy of the host's, without the services. A container that has
    /// ended, or has no shell, goes without.
    async fn name_hosts(&self, runner: &Runner) {
        let services = self.build.services.iter();
        let names = services.flat_map(|(name, service)| service.aliases.iter().chain([name]));
        let names = Vec::from_iter(names.map(String::as_str)).join(" ");
        let hosts = format!("127.0.0.1 localhost {names}\n::1 localhost\n127.0.1.1 {HOSTNAME}");
        if let Ok(process) = runner.start_script(r#"echo "$1" >/etc/hosts"#, &[&hosts]).await {
            let _ = process.output(b"").await;
        }
    }

    async fn start_main(
        &mut self,
        mut body: ContainerCreateBody,
        service: &Service,
        image: &Image,
    ) -> Result<Container, SandboxError> {
        let (environment, mut spec) = (&self.spec.environment, self.spec.clone());
        let has_own_image = environment.build.is_some();
        let python =
            self.provider.python.iter().filter(|_| has_own_image || self.spec.image.is_some());
        spec.mounts.extend(python.map(|folder| Mount::new(folder, SUPPLIED_PYTHON)));
        let mut filling = self.filling(&mut spec);
        for Mount { source, target, .. } in &spec.mounts {
            if source.is_dir() {
                let volume = self.provider.volume(&self.engine.api, source, &image.name).await?;
                body.host_config
                    .get_or_insert_default()
                    .binds
                    .get_or_insert_default()
                    .push(format!("{volume}:{target}:ro,nocopy"));
            } else {
                filling
                    .files
                    .insert(target.clone(), File::with_mode(std::fs::read(source)?, 0o555));
            }
            filling
                .folders
                .extend(folders_above(target).filter(|_| !has_own_image).map(String::from));
            spec.unobserved.push(globset::escape(target));
        }

        let (user, workdir, home) = if has_own_image {
            let user =
                self.build.user.clone().or(service.user.clone()).unwrap_or(image.user.clone());
            let home = environment.home_variable().map(String::from).or(image.home.clone());
            let home = home.unwrap_or("/root".into());
            (
                user,
                self.build
                    .workdir
                    .clone()
                    .or(service.workdir.clone())
                    .unwrap_or(image.workdir.clone()),
                home,
            )
        } else {
            let name = if environment.as_root { "root" } else { "user" };
            let defaults =
                variables([("HOME", environment.home()), ("USER", name), ("LANG", "C.UTF-8")]);
            body.env
                .get_or_insert_default()
                .splice(..0, defaults.iter().map(|(name, value)| format!("{name}={value}")));
            (
                format!("{0}:{0}", filling.owner),
                environment.workdir.clone(),
                environment.home().to_owned(),
            )
        };
        body.working_dir = Some(workdir.clone());
        // Harbor's own files give `main` this command, to keep it running; ours does that better.
        let keeps_alive = |words: &Vec<String>| {
            ["sleep infinity", "tail -f /dev/null"].iter().any(|idle| {
                words.join(" ").ends_with(idle) && words.join(" ").len() <= idle.len() + 14
            })
        };
        let own_command = body.cmd.take().filter(|words| !keeps_alive(words));
        let has_services =
            image.has_entrypoint || service.entrypoint.is_some() || own_command.is_some();
        body.cmd = own_command.or(Some(["/bin/sh", "-c", KEEP_ALIVE].map(String::from).into()));

        // Root's commands have no capabilities in a container that starts as another user.
        let only_idles = !has_services && service.health_check.is_none();
        body.user = if only_idles { Some("0".into()) } else { body.user.take() };
        let starts_as_root = is_root(body.user.as_ref().unwrap_or(&image.user));

        let (laid, mut known_folders) =
            (filling.files.keys().cloned().collect(), filling.folders.clone());
        let shared = filling.shared_folders.iter().copied();
        known_folders
            .extend(shared.clone().flat_map(folders_above).chain(shared).map(String::from));
        let mut filled = service.clone();
        filled.copies.extend(self.build.fills_workdir.then(|| (workdir.clone(), String::new())));
        let runner = self.start_container(MAIN, body, &filled, filling).await?;
        wait_until_healthy(&runner, MAIN, service).await?;
        let image_user = service.user.clone().unwrap_or(image.user.clone());
        if let Some(check) = &self.build.health_check {
            pass_health_check(&runner, check, &image_user).await?;
        }
        let others = self.build.services.iter().filter(|(name, _)| *name != MAIN);
        let neighbours =
            others.flat_map(|(name, other)| other.aliases.iter().chain([name])).cloned().collect();
        let mut volumes = Vec::new();
        for path in BTreeSet::from_iter(image.volumes.iter().chain(service.volumes.keys())) {
            volumes.push(Volume::find(&runner, path).await?);
        }
        let start = Start { spec, laid, folders: known_folders, volumes, workdir, home };
        let is_root = is_root(&user);
        let mut container =
            Container::new(runner, start, user, neighbours, Alarm::new(self.bounds));
        // A service changes files before the relay starts, and a privilege may let the agent into
        // the relay. A sandbox with nothing of a case in it is a grader's, whose changes nobody asks for.
        let is_plain = only_idles && service.privileges.is_empty();
        container.has_root_relay = starts_as_root;
        if has_own_image {
            container.image_user = image_user;
        }
        container.is_surveyed =
            (is_plain && (has_own_image || !environment.files.is_empty())).into();
        if has_services {
            let noted = container.note_services().await;
            failure_of(&self.engine.api, &format!("{}-{MAIN}", self.name), MAIN).await?;
            noted?;
        }
        if has_own_image && (!is_root || service.variables.contains_key("HOME")) {
            container.note_home().await?;
        }
        Ok(container)
    }

    /// The starting files that the image does not have already.
    fn filling(&self, spec: &mut SandboxSpec) -> Filling {
        let environment = &mut spec.environment;
        if environment.build.is_some() {
            let mut files = environment.files.clone();
            files.retain(|_, file| !self.build.context.values().any(|built| built == file));
            return Filling { files, shared_folders: &LOG_FOLDERS, ..Filling::default() };
        }
        account_files()
            .into_iter()
            .for_each(|(path, file)| _ = environment.files.entry(path).or_insert(file));
        // The same folders are the user's own as in the process sandbox, as far as an archive can say.
        let named =
            [environment.workdir.as_str(), environment.home(), "/var", "/opt", "/srv"].into_iter();
        let named: Vec<_> = named
            .chain(environment.folders.iter().map(String::as_str))
            .map(|folder| format!("{folder}/"))
            .collect();
        let folders =
            named.iter().chain(environment.files.keys()).flat_map(|path| folders_above(path));
        let folders = folders
            .filter(|folder| !matches!(*folder, "/tmp" | "/var/tmp"))
            .map(String::from)
            .collect();
        Filling {
            folders,
            files: environment.files.clone(),
            owner: if environment.as_root { 0 } else { USER },
            shared_folders: &[],
        }
    }
}

/// What a container is given before it starts.
#[derive(Default)]
struct Filling {
    folders: BTreeSet<String>,
    /// Folders in which any user may write.
    shared_folders: &'static [&'static str],
    files: Files,
    owner: u32,
}
