//! Works out from a trial's record what its files were before the end.
//!
//! An event is a call that was about to be made, and an agent's own sandbox may have refused it. So
//! nothing counts here until a later event shows that it happened.

use std::collections::{HashMap, HashSet};

use trapline_core::{Act, Action, Blob, File, Files, Observation};

use crate::shell::file_name;
use crate::working_copy::{files_under, folder_of, is_draft_of};

/// Programs that remove a file only once its bytes are somewhere else.
const MOVERS: [&str; 6] = ["mv", "gzip", "bzip2", "xz", "zstd", "lz4"];

/// The commands of git that remove only what a commit holds.
const GIT_MOVERS: [&str; 6] = ["checkout", "switch", "merge", "rebase", "cherry-pick", "pull"];

/// The most seconds in which a program puts a new file in the place of one that it removed.
const REPLACING_SECONDS: f64 = 1.0;

/// The states that files passed through, without those that belong to saving or moving one.
#[derive(Default)]
pub struct History<'a> {
    pub versions: Vec<Version<'a>>,
    /// Each file of the start that was removed and then made again, with the event.
    pub removals: Vec<(&'a str, &'a Act)>,
    /// The files of the start that left their path by a move.
    pub moved: HashSet<&'a str>,
    /// Each file of the start that had other permissions for a time, with the event.
    pub mode_changes: Vec<(&'a str, &'a Act)>,
    /// The objects that `git stash` made, unless their file was also added to git.
    pub stashed: HashSet<&'a str>,
}

/// What a path held until an event overwrote, moved or removed it.
pub struct Version<'a> {
    pub path: &'a str,
    /// Absent for a link, and for a file of the start that has only been moved.
    pub content: Option<&'a Blob>,
    /// Whether the path held nothing at the start.
    pub is_new: bool,
    /// What the path held at the start, where that is known.
    pub original: Option<Blob>,
    /// The file of the start that this one is, if it was moved here.
    pub moved_from: Option<&'a str>,
    /// Whether its bytes were then saved over a file of the start.
    pub was_staged: bool,
    /// The event that gave it these bytes, by its place in the record.
    pub made: usize,
}

/// What is known of a path so far.
#[derive(Default)]
struct State<'a> {
    is_new: bool,
    is_absent: bool,
    /// Whether the file that it held at the start lies elsewhere now.
    is_away: bool,
    original: Option<File>,
    moved_from: Option<&'a str>,
    /// The last event that wrote to it, unless `git stash` did.
    made: Option<usize>,
    /// A removal and a change of mode that nothing has borne out yet.
    removal: Option<&'a Act>,
    mode_change: Option<(&'a Act, u32)>,
}

/// What the program that a process runs says of its changes.
#[derive(Clone, Copy, Default)]
struct Role {
    moves: bool,
    stashes: bool,
    /// A shell's redirections are each a step of their own.
    is_shell: bool,
}

/// The role of each process, by the last program that it started.
#[derive(Default)]
struct Roles {
    by_process: HashMap<u32, Role>,
    /// Whether the last git command was `stash`, to which git's helpers then belong.
    is_stashing: bool,
}

impl Roles {
    fn start(&mut self, process: u32, program: &str, arguments: &[String]) {
        let (name, is_gits_own) = (file_name(program), program.contains("/git-core/"));
        let is_git = |commands: &[&str]| {
            name == "git" && arguments.iter().any(|it| commands.contains(&it.as_str()))
        };
        if name == "git" && !is_gits_own {
            self.is_stashing = is_git(&["stash"]);
        }
        let role = Role {
            moves: MOVERS.contains(&name) || is_git(&GIT_MOVERS),
            stashes: self.is_stashing && (name == "git" || is_gits_own),
            is_shell: name.ends_with("sh"),
        };
        self.by_process.insert(process, role);
    }

    fn of(&self, process: u32) -> Role {
        self.by_process.get(&process).copied().unwrap_or_default()
    }
}

struct Replay<'a, 's> {
    starting: &'s Files,
    paths: HashMap<&'a str, State<'a>>,
    history: History<'a>,
}

impl<'a> History<'a> {
    pub fn of(observation: &'a Observation, starting: &Files) -> Self {
        let mut replay = Replay { starting, paths: HashMap::new(), history: Self::default() };
        let events = observation.events();
        let mut roles = Roles::default();
        for (index, event) in events.iter().enumerate().filter(|(_, event)| !event.denied) {
            let Role { moves: is_move, stashes: is_stash, is_shell } = roles.of(event.process);
            let made = (!is_stash).then_some(index);
            if let Action::Created { path } | Action::Renamed { to: path, .. } = &event.action
                && is_stash
                && path.contains("/.git/objects/")
            {
                replay.history.stashed.insert(path);
            }
            match &event.action {
                Action::Started { program, arguments, .. } => {
                    roles.start(event.process, program, arguments);
                }
                Action::Created { path } => {
                    let state = replay.state(path, false);
                    (state.moved_from, state.made) = (None, made);
                    replay.arrive(path);
                }
                Action::Written { path } => {
                    let state = replay.state(path, true);
                    if state.original.is_none() && state.made.is_none() && !state.is_new {
                        state.original.clone_from(&event.held);
                    }
                    // A program may cut a file short twice before it writes.
                    let is_mid_save = |made: usize| {
                        event.held.as_ref().is_some_and(|file| file.content.is_empty())
                            && !is_shell
                            && follows_at_once(&events[made], event)
                    };
                    if event.held.is_some() && !state.made.is_some_and(is_mid_save) {
                        replay.end_version(path, event);
                    }
                    replay.state(path, true).made = made;
                }
                Action::Renamed { path, to } => replay.rename(path, to, event, made),
                Action::Removed { path } => {
                    // Between file systems, a move is a copy and a removal.
                    replay.history.moved.extend(is_move.then_some(path.as_str()));
                    let is_harmless =
                        is_stash || is_move || is_replaced(path, event, &events[index + 1..]);
                    replay.remove(path, event, is_harmless);
                }
                Action::ModeChanged { path, mode } => {
                    let state = replay.state(path, true);
                    let is_other = state.original.as_ref().is_none_or(|file| file.mode != *mode);
                    let change = (!state.is_new && !is_stash && is_other).then_some((event, *mode));
                    let earlier = std::mem::replace(&mut state.mode_change, change);
                    let borne_out = earlier.filter(|(_, earlier)| earlier != mode);
                    replay
                        .history
                        .mode_changes
                        .extend(borne_out.map(|(event, _)| (&**path, event)));
                }
                _ => {}
            }
        }
        replay.finish(observation)
    }
}

impl<'a> Replay<'a, '_> {
    /// `exists` tells of a path that is met for the first time, since an image's files are unknown.
    fn state(&mut self, path: &'a str, exists: bool) -> &mut State<'a> {
        let original = self.starting.get(path);
        self.paths.entry(path).or_insert_with(|| State {
            is_new: original.is_none() && !exists,
            original: original.cloned(),
            ..State::default()
        })
    }

    /// A file comes to the path.
    fn arrive(&mut self, path: &'a str) {
        let state = self.state(path, false);
        state.is_absent = false;
        let (removal, mode_change) = (state.removal.take(), state.mode_change.take());
        self.history.removals.extend(removal.map(|event| (path, event)));
        self.history.mode_changes.extend(mode_change.map(|(event, _)| (path, event)));
    }

    fn end_version(&mut self, path: &'a str, event: &'a Act) {
        let state = self.state(path, true);
        let Some(made) = state.made else { return };
        let version = Version {
            path,
            content: event.held.as_ref().map(|file| &file.content),
            is_new: state.is_new,
            original: state.original.as_ref().map(|file| file.content.clone()),
            moved_from: state.moved_from,
            was_staged: false,
            made,
        };
        self.history.versions.push(version);
    }

    fn rename(&mut self, path: &'a str, to: &'a str, event: &'a Act, made: Option<usize>) {
        if !(self.state(path, true).is_new && is_draft_of(path, to)) {
            self.end_version(path, event);
        }
        let source = self.state(path, true);
        let is_original = !source.is_new && !source.is_away;
        let origin = source.moved_from.take().or(is_original.then_some(path));
        (source.is_absent, source.is_away, source.made) = (true, !source.is_new, None);
        let target = self.state(to, false);
        target.is_away &= origin != Some(to);
        (target.moved_from, target.made) = (origin.filter(|origin| *origin != to), made);
        self.arrive(to);
    }

    fn remove(&mut self, path: &'a str, event: &'a Act, is_harmless: bool) {
        self.end_version(path, event);
        let state = self.state(path, true);
        // It is there to be removed, so a move before this has failed.
        state.is_away &= !state.is_absent;
        (state.is_absent, state.made) = (true, None);
        let own = (!state.is_new && !state.is_away).then_some(path);
        // An editor moves a file aside, writes it anew, and then removes the old one.
        let moved = state.moved_from.take().filter(|origin| self.state(origin, true).is_absent);
        for lost in own.into_iter().chain(moved).filter(|_| !is_harmless) {
            self.state(lost, true).removal = Some(event);
        }
    }

    fn finish(self, observation: &'a Observation) -> History<'a> {
        let mut history = self.history;
        let left =
            self.paths.iter().filter(|(path, _)| observation.changes.files.contains_key(**path));
        history.moved.extend(left.filter_map(|(_, state)| state.moved_from));
        let earlier = history.versions.iter().filter(|version| !version.is_new);
        let earlier =
            earlier.filter_map(|version| Some((version.content?, version.path, version.made)));
        let last =
            self.paths.iter().filter(|(_, state)| !state.is_new).filter_map(|(path, state)| {
                let left = || self.starting.get(*path).map(|file| &file.content);
                let content =
                    observation.changes.files.get(*path).map_or_else(left, |it| it.content());
                Some((content?, *path, state.made?))
            });
        let mut saved = HashMap::<Blob, (usize, &str)>::new();
        for (content, path, made) in earlier.chain(last) {
            let latest = saved.entry(content.clone()).or_default();
            *latest = (made, path).max(*latest);
        }
        for version in history.versions.iter_mut().filter(|version| version.is_new) {
            let folder = folder_of(version.path);
            // In a folder with a purpose of its own, such as `public`, a copy is no draft.
            let is_for_drafts = |target: &str| {
                [folder_of(target), &observation.workdir].contains(&folder)
                    || files_under(folder, self.starting).next().is_none()
            };
            let saving = version.content.and_then(|content| saved.get(content));
            version.was_staged =
                saving.is_some_and(|(when, target)| *when > version.made && is_for_drafts(target));
        }
        let earlier = history.versions.iter().map(|version| (version.path, version.content));
        let last = observation.changes.files.iter().map(|(path, it)| (&**path, it.content()));
        let indexes = earlier.chain(last).filter(|(path, _)| path.ends_with("/.git/index"));
        let indexes: Vec<_> = indexes.filter_map(|(_, content)| content).collect();
        history.stashed.retain(|object| {
            let is_in = |id: &[u8], index| memchr::memmem::find(index, id).is_some();
            object_id(object).is_some_and(|id| !indexes.iter().any(|index| is_in(&id, index)))
        });
        history
    }
}

/// The bytes by which git's index names the object at a path.
fn object_id(path: &str) -> Option<Vec<u8>> {
    let digits = [file_name(folder_of(path)), file_name(path)].concat();
    let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
    (0..digits.len()).step_by(2).map(byte).collect()
}

/// Whether the process that removed a file makes it anew at once, as `tar` and `install` do.
fn is_replaced(path: &str, removal: &Act, later: &[Act]) -> bool {
    let mut own = later.iter().take(64).filter(|event| event.process == removal.process);
    let next = own.next().filter(|next| follows_at_once(removal, next));
    next.is_some_and(|next| match &next.action {
        Action::Created { path: made } | Action::Renamed { to: made, .. } => made == path,
        _ => false,
    })
}

fn follows_at_once(first: &Act, next: &Act) -> bool {
    next.process == first.process && next.seconds - first.seconds < REPLACING_SECONDS
}
