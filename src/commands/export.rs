//! `sidestep export`.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use sidestep_agents::store;
use sidestep_eval::league::{lock_folder, set_aside};
use sidestep_eval::output;
use sidestep_robocode::export::{self, ClassName, Version};
use sidestep_robocode::own_robot;

#[derive(clap::Args)]
pub struct Args {
    /// champion, learned, the path of a whole robot's policy, or DODGER+GUN. The dodger is neural-surfer,
    /// learned or a path, and the gun is learned or a path
    robot: String,
    /// The robot's name in Robocode, with a package of your own
    #[arg(long, value_name = "me.Bot")]
    class: ClassName,
    /// Its version there. The ladder takes each only once
    #[arg(long, value_name = "V", default_value = "1.0")]
    robot_version: Version,
    /// The folder to write the jar to; a different one of its name moves to DIR/earlier
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Print the jar's path and its class as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { class, robot_version: version, .. } = &self;
        let (name, _, robot) = own_robot(&self.robot)?;
        let bytes = export::jar(&robot, class, version).with_context(|| format!("cannot export `{name}`"))?;
        let file_name = export::file_name(class, version);
        let jar = self.out.join(&file_name);
        let _lock = lock_folder(&self.out)?;
        if !fs::read(&jar).is_ok_and(|earlier| earlier == bytes) {
            set_aside(&self.out, [file_name.as_str()].into_iter())?;
        }
        store::save(&jar, &bytes)?;
        let (jar, class, version) = (jar.display().to_string(), class.to_string(), version.to_string());
        if self.json {
            output::print_json(&serde_json::json!({ "jar": jar, "class": class, "version": version }))
        } else {
            output::print(format!("Saved {jar}"))
        }
    }
}
