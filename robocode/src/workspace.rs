//! The scratch folder of one run, and the JVMs that work in it. None outlives the run.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{env, fs, io};

use anyhow::{Context, anyhow, ensure};
use tempfile::TempDir;

use crate::Install;
use crate::code::{self, Files};
use crate::java::JavaRobot;
use crate::scratch::Scratch;

/// The classes of the robots that our own players act through.
const PUPPETS: [&str; 3] = ["sidestep/Dodger.class", "sidestep/Shooter.class", "sidestep/Puppet.class"];
/// Where each seat's Java robot is, so that neither can load a class of the other's. `Lineup.java` looks there.
const PLACES: [&str; 2] = ["seat-0", "seat-1"];

/// Each file's name and text.
macro_rules! sources {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../java/sidestep/", $name)))),+] };
}

const SOURCES: [(&str, &str); 12] = sources![
    "Dodger.java",
    "Host.java",
    "Lineup.java",
    "Link.java",
    "Official.java",
    "Puppet.java",
    "Referee.java",
    "Reins.java",
    "SafetyCatch.java",
    "Shooter.java",
    "Snapshots.java",
    "Umpire.java"
];

const JVM_FLAGS: &[&str] = &[
    // The engine reflects into these to load jars, and the bridge to seed `Math.random`.
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
    "--add-opens=java.base/sun.net.www.protocol.jar=ALL-UNNAMED",
    "-DlogMessages=false",
    "-Djava.awt.headless=true",
    // Only one thread runs at a time.
    "-XX:+UseSerialGC",
    "-XX:+DisableExplicitGC",
    // A JVM that is killed would leave its counters in /tmp.
    "-XX:-UsePerfData",
    // Standard output is the link.
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
];

/// Where only puppets play there is nobody to sandbox, and too little to do for the slower compiler to pay.
const PUPPET_FLAGS: &[&str] = &["-DNOSECURITY=true", "-XX:TieredStopAtLevel=1"];
/// These versions of Java have a sandbox only if they are asked as they start.
const JAVAS_TO_ASK: RangeInclusive<u32> = 18..=23;

/// Java takes more flags from these. They could undo ours, turn the sandbox off, or print into the link.
const OPTION_VARIABLES: [&str; 4] =
    ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "JDK_JAVAC_OPTIONS", "_JAVA_OPTIONS"];
/// Of those flags, the limits on memory are passed on.
const MEMORY_FLAGS: [&str; 3] = ["-Xmx", "-Xss", "-XX:MaxRAM"];

/// Set, so that the engine does not spend seconds measuring it. The bridge keeps the clock.
const CPU_CONSTANT: &str = "robocode.cpu.constant=20000\n";

/// What a JVM is started for.
#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// To play, with the Java robot of each seat, or else a puppet.
    Play([Option<&'a JavaRobot>; 2]),
    /// To see that the sandbox works. If it `measures` the time for a turn on this machine, that takes five seconds.
    Inspect { measures: bool },
}

/// A scratch folder with the compiled bridge.
pub struct Workspace {
    install: Install,
    puppets: Files,
    /// Its major version.
    java: u32,
    path: PathBuf,
    resources: Arc<Mutex<Resources>>,
}

/// Clears a [`Workspace`] from another thread, such as one that waits for Ctrl-C.
#[derive(Default)]
pub struct Stopper(Arc<Mutex<Resources>>);

/// All that a run would leave behind.
#[derive(Default)]
struct Resources {
    folder: Option<Scratch>,
    jvms: BTreeMap<PathBuf, Child>,
}

/// One JVM, which is killed when this is dropped.
pub struct Jvm<'a> {
    workspace: &'a Workspace,
    folder: TempDir,
}

impl Workspace {
    /// Compiles the bridge. `stopper` can end the run at any time from here on.
    pub fn new(install: Install, stopper: &Stopper) -> anyhow::Result<Self> {
        // Under the lock, so that a stop waits for the compiler to end.
        let mut resources = lock(&stopper.0);
        let folder = Scratch::new().context("cannot make a temporary folder")?;
        let path = folder.path.clone();
        compile(&install, &path)?;
        let mut puppets = Files::default();
        for class in PUPPETS {
            puppets.0.insert(class.into(), code::read(&path.join("classes").join(class))?);
        }
        let java = java_version()?;
        resources.folder = Some(folder);
        Ok(Self { install, puppets, java, path, resources: Arc::clone(&stopper.0) })
    }

    /// Starts the bridge's host in a folder of its own.
    pub(crate) fn launch(&self, task: Task<'_>) -> anyhow::Result<(Jvm<'_>, ChildStdin, ChildStdout)> {
        let mut resources = lock(&self.resources);
        let folder = TempDir::with_prefix_in("engine-", &self.path)?;
        let home = folder.path();
        let (robots, measures) = match task {
            Task::Play(robots) => (robots, false),
            Task::Inspect { measures } => ([None; 2], measures),
        };
        self.set_up(home, robots, measures).with_context(|| format!("cannot write to {}", home.display()))?;

        let mut java = command("java");
        let options = OPTION_VARIABLES.map(|name| env::var(name).unwrap_or_default()).join(" ");
        java.args(
            options.split_whitespace().filter(|flag| MEMORY_FLAGS.iter().any(|kept| flag.starts_with(kept))),
        );
        if matches!(task, Task::Play([None, None])) {
            java.args(PUPPET_FLAGS);
        } else if JAVAS_TO_ASK.contains(&self.java) {
            java.arg("-Djava.security.manager=allow");
        }
        let mut child = java
            .args(JVM_FLAGS)
            .arg("-cp")
            .arg(env::join_paths([&self.install.class_path, &self.path.join("classes")])?)
            .arg("sidestep.Host")
            .args(robots.map(|robot| robot.map_or("", |robot| &robot.class)))
            .current_dir(home)
            // Ctrl-C in a terminal is for this process, which first keeps the finished battles.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(fs::File::create(home.join("log"))?)
            .spawn()
            .map_err(|error| no_java("java", error))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        resources.jvms.insert(home.into(), child);
        Ok((Jvm { workspace: self, folder }, input, output))
    }

    /// Gives an engine's `home` its robots and its settings.
    fn set_up(&self, home: &Path, robots: [Option<&JavaRobot>; 2], measures: bool) -> anyhow::Result<()> {
        self.puppets.write_to(&home.join("robots"))?;
        for (seat, place) in PLACES.into_iter().enumerate() {
            fs::create_dir(home.join(place))?;
            robots[seat].map_or(Ok(()), |robot| robot.install(home, place, robots[1 - seat]))?;
        }
        let clock = if measures { "" } else { CPU_CONSTANT };
        let settings = format!("{clock}robocode.options.development.path={}\n", PLACES.join(","));
        fs::create_dir(home.join("config"))?;
        Ok(fs::write(home.join("config/robocode.properties"), settings)?)
    }
}

impl Stopper {
    /// What to do on Ctrl-C: kill the JVMs, remove the folder, and end the process with the code of an interrupt.
    pub fn on_signal(&self) -> impl Fn() + Send + use<> {
        let resources = self.0.clone();
        move || {
            // Held to the end, so that no thread starts a JVM or reports the death of one.
            let mut resources = lock(&resources);
            resources.clear();
            std::process::exit(130)
        }
    }
}

impl Jvm<'_> {
    /// The last that it wrote to its standard error.
    pub fn last_words(&self) -> String {
        let log = fs::read(self.folder.path().join("log")).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        // Java warns of every use of its sandbox, and a stack trace would crowd out its cause.
        let lines: Vec<_> =
            log.lines().filter(|line| !line.starts_with("WARNING: ") && !line.starts_with('\t')).collect();
        format!("{:.1500}", lines[lines.len().saturating_sub(8)..].join("\n").trim())
    }
}

impl Resources {
    fn clear(&mut self) {
        std::mem::take(&mut self.jvms).into_values().for_each(end);
        self.folder = None;
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        lock(&self.resources).clear();
    }
}

impl Drop for Jvm<'_> {
    fn drop(&mut self) {
        lock(&self.workspace.resources).jvms.remove(self.folder.path()).into_iter().for_each(end);
    }
}

fn lock(resources: &Mutex<Resources>) -> MutexGuard<'_, Resources> {
    resources.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn end(mut jvm: Child) {
    // Either fails only if the process has already gone.
    let _ = jvm.kill().and_then(|()| jvm.wait());
}

fn compile(install: &Install, folder: &Path) -> anyhow::Result<()> {
    SOURCES.iter().try_for_each(|(name, source)| fs::write(folder.join(name), source))?;
    let output = command("javac")
        .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "--release", "11"])
        .args(["-nowarn", "-Xlint:-removal", "-d", "classes", "-cp"])
        .arg(&install.jar)
        .args(SOURCES.map(|(name, _)| name))
        .current_dir(folder)
        .output()
        .map_err(|error| no_java("javac", error))?;
    ensure!(
        output.status.success(),
        "the bridge does not compile against {}; it needs Robocode 1.9 and JDK 11 or later:\n{}",
        install.jar.display(),
        String::from_utf8_lossy(&output.stderr).lines().take(6).collect::<Vec<_>>().join("\n")
    );
    Ok(())
}

/// That of `java`, which need not be that of `javac`.
fn java_version() -> anyhow::Result<u32> {
    let output = command("java").arg("--full-version").output().map_err(|error| no_java("java", error))?;
    let said = String::from_utf8_lossy(&output.stdout);
    let major = said.split(|letter: char| !letter.is_ascii_digit()).find_map(|digits| digits.parse().ok());
    major.context("`java --full-version` gave no version; allowed: Java 11 or later")
}

fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    for name in OPTION_VARIABLES {
        command.env_remove(name);
    }
    command
}

fn no_java(program: &str, error: io::Error) -> anyhow::Error {
    anyhow!(
        "cannot run `{program}` ({error}). Robocode needs a Java development kit on the PATH: install one \
         with `apt install default-jdk-headless`"
    )
}
