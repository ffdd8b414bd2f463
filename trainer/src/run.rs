//! A trainer, carried through its budget with reports and checkpoints on the way.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use serde::de::IgnoredAny;
use sidestep_agents::Registry;

use crate::folder::Checkpoint;
use crate::metrics::Update;
use crate::ppo::Trainer;
use crate::{DeviceName, FORMAT, Folder, Report, TrainError, TrainPlan};

/// The keys that a resumed run may change.
const FREE_KEYS: [&str; 4] = ["steps", "minutes", "checkpoint_seconds", "choice"];
/// A report covers this share of the budget, or more if no round has ended in it.
const REPORT_SHARE: f64 = 0.005;

/// One run of training, and its folder.
#[derive(Debug)]
pub struct Run<G: Registry> {
    trainer: Trainer<G>,
    folder: Folder,
    seconds: f64,
    reports: Vec<Report>,
    /// The updates since the last report.
    unreported: Vec<Update>,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// The share of the budget that is spent, from 0 to 1.
    pub spent: f64,
    /// The steps played, over all environments.
    pub steps: u64,
    /// The time trained, over all sittings.
    pub seconds: f64,
    /// The last report.
    pub report: Option<&'a Report>,
}

impl<G: Registry> Run<G> {
    /// Starts a run in `out`, which must hold none.
    pub fn start(plan: TrainPlan<G>, device: DeviceName, out: &Path) -> Result<Self, TrainError> {
        let trainer = Trainer::start(plan, device)?;
        Self::begin(trainer, Folder::create(out)?, 0.0, Vec::new())
    }

    /// Takes up the run in `folder` from its checkpoint. `plan` may differ from its own in `FREE_KEYS`.
    pub fn resume(plan: TrainPlan<G>, device: DeviceName, folder: Folder) -> Result<Self, TrainError> {
        // A key that is newer than the checkpoint had its default.
        let saved = TrainPlan::<G>::new(&folder.settings()?)?.settings();
        for (key, now) in plan.settings().iter().filter(|(key, _)| !FREE_KEYS.contains(key)) {
            if let Some(was) = saved.get(key).filter(|was| *was != now) {
                return Err(TrainError::Changed {
                    key: key.into(),
                    was: was.to_string(),
                    now: now.to_string(),
                });
            }
        }
        let Checkpoint { seconds, reports, state, .. } = folder.checkpoint::<IgnoredAny>()?;
        // Battles that cannot be read are no reason to give up what was learned.
        let battles = folder.checkpoint().ok().map(|whole| whole.battles);
        let trainer = Trainer::resume(plan, device, state, battles)?
            .ok_or_else(|| folder.unreadable("its tensors do not fit its settings"))?;
        Self::begin(trainer, folder, seconds, reports)
    }

    /// Trains until the budget is spent or `watch` breaks, and saves. `watch` is called before each
    /// update. The work is spread over the rayon pool that the caller runs in.
    pub fn train(
        &mut self,
        mut watch: impl FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Result<(), TrainError> {
        let clock = Instant::now();
        let before = self.seconds;
        let mut reported = self.progress().spent;
        let mut saved = self.seconds;
        while self.progress().spent < 1.0 && watch(self.progress()).is_continue() {
            let update = self.trainer.update(1.0 - self.progress().spent)?;
            self.unreported.push(update);
            self.seconds = before + clock.elapsed().as_secs_f64();

            if self.has_rates() && self.progress().spent >= reported + REPORT_SHARE {
                reported = self.progress().spent;
                self.report()?;
            }
            if self.seconds >= saved + self.trainer.plan.train.checkpoint_seconds {
                saved = self.seconds;
                self.save()?;
            }
        }
        if !self.unreported.is_empty() {
            self.report()?;
        }
        self.save()
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress<'_> {
        let train = &self.trainer.plan.train;
        let steps = self.trainer.steps;
        let seconds = self.seconds;
        let share = |used: f64, budget: f64| if budget > 0.0 { used / budget } else { 0.0 };
        let spent = share(steps as f64, train.steps as f64).max(share(seconds, 60.0 * train.minutes));
        Progress { spent: spent.min(1.0), steps, seconds, report: self.reports.last() }
    }

    /// Its folder.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    fn begin(
        trainer: Trainer<G>,
        folder: Folder,
        seconds: f64,
        reports: Vec<Report>,
    ) -> Result<Self, TrainError> {
        let mut run = Self { trainer, folder, seconds, reports, unreported: Vec::new() };
        run.save()?;
        let plan = &run.trainer.plan;
        run.folder.begin(
            &plan.to_toml(),
            plan.settings().policies(),
            run.trainer.steps,
            seconds,
            &run.reports,
        )?;
        Ok(run)
    }

    /// Whether a round has ended since the last report, and one against the test guns if they are played.
    fn has_rates(&self) -> bool {
        let tested =
            self.trainer.tests.is_none() || self.unreported.iter().any(|update| update.test_tally.rounds > 0);
        tested && self.unreported.iter().any(|update| update.tally.rounds > 0)
    }

    fn report(&mut self) -> Result<(), TrainError> {
        let updates = std::mem::take(&mut self.unreported);
        let report = Report::new(&self.trainer.plan, self.trainer.steps, self.seconds, &updates);
        self.folder.report(&report, self.reports.is_empty())?;
        self.reports.push(report);
        Ok(())
    }

    fn save(&mut self) -> Result<(), TrainError> {
        let checkpoint = Checkpoint {
            format: FORMAT,
            settings: self.trainer.plan.settings(),
            seconds: self.seconds,
            reports: self.reports.clone(),
            policies: self.trainer.policies(),
            state: self.trainer.state(),
            battles: self.trainer.battles(),
        };
        self.folder.save(&checkpoint, &self.trainer.policy(self.trainer.plan.train.choice))?;
        Ok(self.trainer.rival_policy().map_or(Ok(()), |rival| self.folder.save_rival(&rival))?)
    }
}
