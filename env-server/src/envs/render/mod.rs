//! Pictures of a batch's environments.

mod raster;

use rayon::prelude::*;
use sidestep_agents::Registry;
use sidestep_core::Viewer;
use sidestep_core::config::{Any, Rule};
use sidestep_core::scene::{Canvas, Scene};

use super::Envs;
use crate::protocol::{Array, Refusal, Reply};

/// The sizes that a picture may have.
pub(super) const SIZES: Rule<[usize; 2]> =
    Rule("a height and a width, each a whole number from 32 to 2048", |size| {
        size.iter().all(|side| (32..=2048).contains(side))
    });
/// The most bytes of pictures in the reply to `render`.
const MOST_BYTES: usize = 64 << 20;
/// The most in the reply to a step through the shared buffer. More take longer to draw than a message takes to come.
const MOST_SHARED_BYTES: usize = 512 << 10;

sidestep_core::names! {
    /// What a session's pictures show.
    pub(super) enum View {
        /// Everything.
        Truth = "truth",
        /// What a learner may know, under a scoreboard.
        Player = "player",
    }
}

sidestep_core::config! {
    /// The keys of `render`.
    pub(super) struct Render {
        /// The environments to draw.
        rows: Vec<usize> = vec![0], in Rule("a list of up to 64 rows", |rows: &Vec<usize>| rows.len() <= 64);
        /// Whether the truth has the observation's waves too.
        waves: bool = false, in Any;
        /// The learner whose view is drawn.
        seat: usize = 0, in 0..=1;
    }
}

impl<G: Registry> Envs<G> {
    pub(super) fn render(&mut self, render: &Render) -> Result<Reply, Refusal> {
        if let Some(index) = render.rows.iter().find(|&&index| index >= self.len()) {
            let last = self.len() - 1;
            return Err(Refusal::invalid(format!("there is no row {index}; allowed: 0 to {last}")));
        }
        let (count, most) = (render.rows.len(), MOST_BYTES / self.frame_bytes());
        if count > most {
            return Err(Refusal::limit(format!(
                "{count} pictures of this size are too many; allowed: {most}"
            )));
        }
        Ok(Reply::default().with([self.frames(render)?]))
    }

    /// The bytes of a picture of each environment, if those may come with a step through the shared buffer.
    pub(super) fn shared_frame_bytes(&self) -> Option<usize> {
        Some(self.len() * self.frame_bytes()).filter(|&bytes| bytes <= MOST_SHARED_BYTES)
    }

    /// Those pictures.
    pub(super) fn all_frames(&mut self) -> Result<Array, Refusal> {
        self.frames(&Render { rows: (0..self.len()).collect(), waves: false, seat: 0 })
    }

    fn frame_bytes(&self) -> usize {
        self.canvas.height * self.canvas.width * 3
    }

    fn frames(&mut self, render: &Render) -> Result<Array, Refusal> {
        let scenes = render.rows.iter().map(|&index| self.scene(index, render));
        let (scenes, canvas) = (scenes.collect::<Result<Vec<_>, _>>()?, self.canvas);
        let Canvas { height, width } = canvas;
        Ok(Array::filled("frames", &[scenes.len(), height, width, 3], |out: &mut [u8]| {
            let frames = out.as_chunks_mut().0.par_chunks_mut(height * width);
            frames.zip(&scenes).for_each(|(frame, scene)| raster::draw(scene, canvas, frame));
        }))
    }

    fn scene(&mut self, index: usize, &Render { waves, seat, .. }: &Render) -> Result<Scene, Refusal> {
        const NO_WAVES: &str = "there are no waves to draw; allowed: the duel, with an `observation` that tracks them, such as `waves`";
        const OWN_WAVES: &str =
            "the player's view draws its own waves; allowed: `render_waves` with the view `truth`";
        match (self.extras.view, waves) {
            (View::Truth, false) => Ok(self.batch.env(index).game().scene(self.canvas)),
            (View::Truth, true) => self
                .batch
                .env(index)
                .game()
                .scene_with_waves(self.canvas)
                .ok_or_else(|| Refusal::invalid(NO_WAVES)),
            (View::Player, true) => Err(Refusal::invalid(OWN_WAVES)),
            (View::Player, false) => {
                let (envs, watchers) = self.batch.watched();
                let viewers = watchers[index].extras.iter().flat_map(|extras| &extras.viewers);
                let game = envs[index].game();
                let no_seat = || Refusal::invalid(format!("seat {seat} has no learner; allowed: 0"));
                let (viewer, percept) = viewers.zip(game.learners()).nth(seat).ok_or_else(no_seat)?;
                Ok(viewer.scene(percept, game.score(seat, viewer), self.canvas))
            }
        }
    }
}
