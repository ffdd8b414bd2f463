//! What the `heard` and `surf` observations remember from turn to turn.

use super::heard_view::HeardView;
use super::stance::StanceGlance;
use super::surf_view::{SurfSeat, SurfView};
use crate::duel::surf::{Danger, Forecaster, Models, Surf, SurfOptions, Threat};
use crate::duel::tracker::EndedWave;
use crate::duel::{ActionKind, Belief, Event, Pace, Percept, Setup, Span, Wave};
use crate::fields::Fields;

/// How many waves are shown. At the usual distance, that is all that fly.
pub(super) const WAVES: usize = 3;

/// Follows the waves as a surfer does.
#[derive(Clone, Debug)]
pub(crate) struct Listener {
    pub surf: Surf,
    /// The surfers' guesses at the gun, which only `surf` has.
    pub models: Option<Models>,
    pub orbits: bool,
    pub frame_skip: u32,
    pub news: News,
}

/// What has happened in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct News {
    /// The last wave to end, and the offsets that the dodger covered on it.
    pub ended: Option<EndedWave>,
    pub covered: Option<Span>,
    /// The chances that the waves which ended had of hitting: by a shot at random, and by their danger.
    pub exposure: f64,
    pub risk: f64,
    pub hit_wall: bool,
}

/// Takes a bullet to be anywhere.
struct Ignorance;

impl Forecaster for Ignorance {
    fn forecast(&mut self, _: &Percept, wave: &Wave) -> Danger {
        Danger::at(wave, [])
    }
}

impl Listener {
    pub fn heard() -> Self {
        let options = SurfOptions { shadows: false, ..options() };
        Self { surf: Surf::new(options), models: None, orbits: false, frame_skip: 1, news: News::default() }
    }

    pub fn surf() -> Self {
        Self { surf: Surf::new(options()), models: Some(Models::new(&options())), ..Self::heard() }
    }

    /// Without the models.
    pub fn footprint(setup: &Setup) -> usize {
        let threat = size_of::<(Threat, EndedWave, Wave)>() + Danger::FOOTPRINT;
        size_of::<Self>() + 2 * setup.most_bullets().next_power_of_two() * threat
    }

    pub fn start_round(&mut self, pace: Pace, round: u32) {
        if let (0, Some(models)) = (round, &mut self.models) {
            *models = Models::new(&options());
        }
        self.surf.start_round();
        self.orbits = pace.action == ActionKind::Orbit;
        self.frame_skip = pace.frame_skip;
        self.news = News::default();
    }

    pub fn see(&mut self, percept: &Percept) {
        match &mut self.models {
            Some(models) => self.surf.update(percept, models),
            None => self.surf.update(percept, &mut Ignorance),
        };
        if percept.turn.saturating_sub(1).is_multiple_of(self.frame_skip) {
            self.news = News::default();
        }
        let news = &mut self.news;
        news.hit_wall |= percept.events.iter().any(|event| matches!(event, Event::HitWall { .. }));
        for Threat { wave, danger, covered, .. } in &self.surf.ended {
            news.ended = self.surf.tracker.ended().iter().find(|ended| ended.wave.turn == wave.turn).copied();
            news.covered = *covered;
            news.exposure += covered.map_or(0.0, |span| danger.exposure(span));
            news.risk += covered.map_or(0.0, |span| danger.within(span));
        }
    }

    /// Writes the observations of `seats`, which are of one kind, to rows of `out` that start `stride` floats apart.
    pub fn write_all(seats: &[Option<(&Self, &Percept)>], out: &mut [f32], stride: usize) {
        let mut surfers = Vec::new();
        for (seat, out) in seats.iter().zip(out.chunks_mut(stride)) {
            let Some((listener, percept)) = seat else { continue };
            if listener.surf.tracker.enemy().is_none() {
                let width =
                    if listener.models.is_some() { <(HeardView, SurfView)>::LEN } else { HeardView::LEN };
                out[..width].fill(0.0);
                continue;
            }
            let glance = StanceGlance::new(percept, &listener.surf.tracker, listener.orbits);
            listener.heard_view(percept, &glance).write(out);
            if let Some(models) = &listener.models
                && let Some(predictor) = listener.surf.predictor(percept)
            {
                surfers.reserve_exact(seats.len() - surfers.len());
                surfers.push(SurfSeat {
                    predictor,
                    models,
                    risk: listener.news.risk,
                    on: glance.side as i8,
                    distance: glance.distance,
                    out: &mut out[HeardView::LEN..],
                });
            }
        }
        SurfView::write_all(&mut surfers);
    }

    pub fn belief(&self, percept: &Percept) -> Belief {
        if self.models.is_some() { self.surf.belief(percept) } else { self.surf.tracker.belief() }
    }
}

/// A shot that is only expected would cost two more forecasts, and the gun's heat is shown anyway.
fn options() -> SurfOptions {
    SurfOptions { waves: WAVES, gun_heat_waves: false, ..SurfOptions::default() }
}
