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

use crate::{Install, RobotFiles};

/// The classes of the robots that our own players act through, by seat.
pub const PUPPETS: [&str; 2] = ["sidestep.Dodger", "sidestep.Shooter"];

/// Each file's name and text.
macro_rules! sources {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("../java/sidestep/", $name)))),+] };
}

const SOURCES: [(&str, &str); 11] = sources![
    "Dodger.java",
    "Host.java",
    "Link.java",
    "Official.java",
    "PlainJars.java",
    "Puppet.java",
    "Referee.java",
    "Reins.java",
    "SafetyCatch.java",
    "Shooter.java",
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

/// Set, so that the engine does not spend seconds measuring it. The bridge keeps the clock.
const ENGINE_SETTINGS: &str = "robocode.cpu.constant=20000\n";

/// What a JVM is started for.
#[derive(Clone, Copy)]
pub enum Errand<'a> {
    /// To play, with these robots beside the site's own.
    Play(&'a [&'a RobotFiles]),
    /// To see that the sandbox works. If it `measures` the time for a turn on this machine, that takes five seconds.
    Inspect { measures: bool },
}

/// A scratch folder with the compiled bridge.
pub struct Site {
    install: Install,
    /// The user's, which every engine gets.
    robots: RobotFiles,
    puppets: RobotFiles,
    /// The compiler's major version.
    java: u32,
    path: PathBuf,
    remains: Arc<Mutex<Remains>>,
}

/// Clears a [`Site`] from another thread, such as one that waits for Ctrl-C.
#[derive(Clone, Default)]
pub struct Stopper(Arc<Mutex<Remains>>);

/// All that a run would leave behind.
#[derive(Default)]
struct Remains {
    folder: Option<TempDir>,
    jvms: BTreeMap<PathBuf, Child>,
}

/// One JVM, which is killed when this is dropped.
pub struct Jvm<'a> {
    site: &'a Site,
    folder: TempDir,
}

impl Site {
    /// Compiles the bridge. `stopper` can end the run at any time from here on.
    pub fn new(install: Install, robots: RobotFiles, stopper: &Stopper) -> anyhow::Result<Self> {
        // Under the lock, so that a stop waits for the compiler to end.
        let mut remains = lock(&stopper.0);
        let folder = TempDir::with_prefix("sidestep-robocode-").context("cannot make a temporary folder")?;
        let path = std::path::absolute(folder.path())?;
        let java = compile(&install, &path)?;
        remains.folder = Some(folder);
        drop(remains);

        let puppets = RobotFiles::default();
        let mut site = Self { install, robots, puppets, java, path, remains: Arc::clone(&stopper.0) };
        for class in PUPPETS.into_iter().chain(["sidestep.Puppet"]) {
            let file = class.replace('.', "/") + ".class";
            site.puppets.add_at(file.as_ref(), &site.path.join("classes").join(&file))?;
        }
        Ok(site)
    }

    /// Starts the bridge's host in a folder of its own.
    pub(crate) fn launch(&self, errand: Errand<'_>) -> anyhow::Result<(Jvm<'_>, ChildStdin, ChildStdout)> {
        let mut remains = lock(&self.remains);
        let folder = TempDir::with_prefix_in("engine-", &self.path)?;
        let home = folder.path();
        let (guests, settings) = match errand {
            Errand::Play(guests) => (guests, ENGINE_SETTINGS),
            Errand::Inspect { measures } => (&[][..], if measures { "" } else { ENGINE_SETTINGS }),
        };
        let strangers = [guests, &[&self.robots]].concat();
        for robots in strangers.iter().chain([&&self.puppets]) {
            robots.copy_to(&home.join("robots"))?;
        }
        fs::create_dir(home.join("config"))?;
        fs::write(home.join("config/robocode.properties"), settings)?;

        let mut java = Command::new("java");
        if matches!(errand, Errand::Play(_)) && strangers.iter().all(|robots| robots.is_empty()) {
            java.args(PUPPET_FLAGS);
        } else if JAVAS_TO_ASK.contains(&self.java) {
            java.arg("-Djava.security.manager=allow");
        }
        let mut child = java
            .args(JVM_FLAGS)
            .arg("-cp")
            .arg(env::join_paths([&self.install.class_path, &self.path.join("classes")])?)
            .arg("sidestep.Host")
            .current_dir(home)
            // Ctrl-C in a terminal is for this process, which first keeps the finished battles.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(fs::File::create(home.join("log"))?)
            .spawn()
            .map_err(|error| no_java("java", error))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        remains.jvms.insert(home.into(), child);
        Ok((Jvm { site: self, folder }, input, output))
    }
}

impl Stopper {
    /// Kills the JVMs, removes the folder, and ends the process with `code`.
    pub fn exit(&self, code: i32) -> ! {
        // Held to the end, so that no thread starts a JVM or reports the death of one.
        let mut remains = lock(&self.0);
        remains.clear();
        std::process::exit(code)
    }
}

impl Jvm<'_> {
    /// The last that it wrote to its standard error.
    pub fn last_words(&self) -> String {
        let log = fs::read(self.folder.path().join("log")).unwrap_or_default();
        let end = String::from_utf8_lossy(&log[log.len().saturating_sub(1500)..]);
        // Java warns of every use of its sandbox.
        end.lines().filter(|line| !line.starts_with("WARNING: ")).collect::<Vec<_>>().join("\n").trim().into()
    }
}

impl Remains {
    fn clear(&mut self) {
        std::mem::take(&mut self.jvms).into_values().for_each(end);
        self.folder = None;
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        lock(&self.remains).clear();
    }
}

impl Drop for Jvm<'_> {
    fn drop(&mut self) {
        lock(&self.site.remains).jvms.remove(self.folder.path()).into_iter().for_each(end);
    }
}

fn lock(remains: &Mutex<Remains>) -> MutexGuard<'_, Remains> {
    remains.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn end(mut jvm: Child) {
    // Either fails only if the process has already gone.
    let _ = jvm.kill().and_then(|()| jvm.wait());
}

/// Returns the major version of the compiler.
fn compile(install: &Install, folder: &Path) -> anyhow::Result<u32> {
    SOURCES.iter().try_for_each(|(name, source)| fs::write(folder.join(name), source))?;
    let output = Command::new("javac")
        .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "--release", "11"])
        .args(["-version", "-nowarn", "-Xlint:-removal", "-d", "classes", "-cp"])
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
    let said = String::from_utf8_lossy(&output.stdout);
    let major = said.split(|letter: char| !letter.is_ascii_digit()).find_map(|digits| digits.parse().ok());
    major.with_context(|| format!("`javac -version` said {said:?}"))
}

fn no_java(program: &str, error: io::Error) -> anyhow::Error {
    anyhow!(
        "cannot run `{program}` ({error}). Robocode needs a Java development kit on the PATH: install one \
         with `apt install default-jdk-headless`"
    )
}
