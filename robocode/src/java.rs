//! A Java robot as it is named: `java:CLASS`, and any options.

use std::fmt;

use sidestep_agents::AgentError;
use sidestep_core::config::{Any, Config, Spelling};

sidestep_core::config! {
    /// The options of `java:CLASS`.
    struct Options {
        /// Whether it may fire.
        gun: bool = true, in Any;
    }
}

#[derive(PartialEq)]
pub(crate) struct JavaRobot {
    /// Its class, and after a space any version.
    pub class: String,
    pub may_fire: bool,
}

impl JavaRobot {
    /// The robot that `text` names, which is all that follows `java:`.
    pub fn parse(text: &str) -> Result<Self, AgentError> {
        // A spelling's own name has lost its capitals, and would spell no class.
        let class = text.split([':', ',']).next().unwrap_or_default().trim();
        let options = (text.parse::<Spelling>())
            .and_then(|spelling| Options::from_settings(&spelling.options))
            .map_err(|problem| AgentError::Option { name: format!("java:{class}"), problem })?;
        Ok(Self { class: class.into(), may_fire: options.gun })
    }
}

impl fmt::Display for JavaRobot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = if self.may_fire { "" } else { ":gun=off" };
        write!(formatter, "java:{}{options}", self.class)
    }
}
