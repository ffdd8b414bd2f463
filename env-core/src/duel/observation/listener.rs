//! What the `heard`, `surf` and `unaided` observations remember from turn to turn.

use serde::{Deserialize, Serialize};

use super::ObservationKind;
use super::heard_view::{HeardView, Hearing, News, WAVES};
use super::stance::{Stance, StanceInputs};
use super::surf_view::{SurfInputs, SurfView};
use super::unaided_view::{Facts, UnaidedView};
use crate::cpu::{prefetch, prefetch_first};
use crate::duel::surf::{Danger, Forecaster, Models, Surf, SurfOptions, Threat};
use crate::duel::tracker::EndedWave;
use crate::duel::{ActionKind, Belief, Event, Pace, Percept, Percepts, Setup, Wave};
use crate::fields::Fields;
use crate::lanes::{Each, LaneSet, Lanes};
use crate::stored::MOST_TURNS;

/// Follows the waves as a surfer does.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Listener {
    surf: Surf,
    /// The surfers' guesses at the gun, which only `surf` has.
    models: Option<Models>,
    /// The models are large, so `surf` makes them only as its first round starts.
    #[serde(default)]
    pub awaits_models: bool,
    #[serde(default)]
    is_unaided: bool,
    orbits: bool,
    frame_skip: u32,
    news: News,
}

crate::validate!(Listener: frame_skip in 1..=MOST_TURNS);

/// Takes a bullet to be anywhere.
struct Ignorance;

impl Forecaster for Ignorance {
    fn forecast(&mut self, _: &Percept, wave: &Wave) -> Danger {
        Danger::at(wave, [])
    }
}

impl Listener {
    pub fn new(kind: ObservationKind) -> Self {
        let surfs = kind == ObservationKind::Surf;
        Self {
            surf: Surf::new(options(surfs)),
            models: None,
            awaits_models: surfs,
            is_unaided: kind == ObservationKind::Unaided,
            orbits: false,
            frame_skip: 1,
            news: News::default(),
        }
    }

    pub fn kind(&self) -> ObservationKind {
        match (self.is_unaided, self.surfs()) {
            (true, _) => ObservationKind::Unaided,
            (false, true) => ObservationKind::Surf,
            (false, false) => ObservationKind::Heard,
        }
    }

    fn surfs(&self) -> bool {
        self.awaits_models || self.models.is_some()
    }

    /// Without the models.
    pub fn footprint(setup: &Setup) -> usize {
        let threat = size_of::<(Threat, EndedWave, Wave)>() + Danger::FOOTPRINT;
        size_of::<Self>() + 2 * setup.most_bullets().next_power_of_two() * threat
    }

    pub fn start_round(&mut self, pace: Pace, round: u32) {
        if self.awaits_models || (round == 0 && self.surfs()) {
            self.models = Some(Models::new(&options(true)));
            self.awaits_models = false;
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

    /// Writes the observations of the lanes `on` to rows of `out` that start `stride` floats apart.
    pub fn write_all<L: Lanes>(
        listeners: &Each<Box<Self>, L>,
        percepts: &Percepts<'_, L>,
        on: LaneSet,
        out: &mut [f32],
        stride: usize,
    ) {
        let mut surfers = Vec::new();
        for (lane, out) in out.chunks_mut(stride).enumerate().take(L::WIDTH).filter(|&(lane, _)| on.has(lane))
        {
            let (listener, percept) = (&listeners[lane], percepts.whole(lane));
            if listener.surf.tracker.enemy().is_none() {
                let width = match listener.kind() {
                    ObservationKind::Unaided => UnaidedView::LEN,
                    ObservationKind::Surf => <(HeardView, SurfView)>::LEN,
                    _ => HeardView::LEN,
                };
                out[..width].fill(0.0);
                continue;
            }
            let stance = StanceInputs::of(&percept.into(), &listener.surf.tracker, listener.orbits.into());
            let (threats, news) = (&listener.surf.threats, &listener.news);
            if listener.is_unaided {
                (Stance::of(&stance), Facts::of(percept, threats, news, &stance)).write(out);
                continue;
            }
            (Stance::of(&stance), Hearing::of(percept, threats, news, &stance)).write(out);
            if let Some(models) = &listener.models
                && let Some(predictor) = listener.surf.predictor(percept)
            {
                surfers.reserve_exact(L::WIDTH - surfers.len());
                surfers.push(SurfInputs {
                    predictor,
                    models,
                    risk: listener.news.risk,
                    on: stance.side as i8,
                    distance: stance.distance,
                    out: &mut out[HeardView::LEN..],
                });
            }
        }
        SurfView::write_all(&mut surfers);
    }

    pub fn belief(&self, percept: &Percept) -> Belief {
        if self.models.is_some() { self.surf.belief(percept) } else { self.surf.tracker.belief() }
    }

    pub fn prefetch(&self, hops: usize) {
        if hops == 1 {
            prefetch(&self.surf);
            prefetch(&self.news);
        } else if hops == 2 {
            self.surf.tracker.looks.prefetch();
            prefetch_first::<2, _>(self.surf.tracker.waves());
            prefetch_first::<2, _>(&self.surf.threats);
        }
        if let (2 | 3, Some(models)) = (hops, &self.models) {
            models.prefetch(hops - 1);
        }
    }
}

/// A shot that is only expected would cost two more forecasts, and the gun's heat is shown anyway.
fn options(surfs: bool) -> SurfOptions {
    let usual = SurfOptions::default();
    SurfOptions { waves: WAVES, gun_heat_waves: false, shadows: surfs && usual.shadows, ..usual }
}
