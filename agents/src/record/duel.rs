//! A recorded duel is a trace in the real engine's format, which `verify` checks.

use serde_json::{Map, Value};
use sidestep_core::duel::Duel;
use sidestep_core::duel::trace::Recorder;

use super::{Record, Take};

impl Record for Duel {
    fn write(take: &Take<Self>, notes: Map<String, Value>) -> String {
        let mut recorder = Recorder::new(&take.start, notes);
        take.replay(|turn, duel, belief| {
            if turn > 0 {
                recorder.turn(duel);
                recorder.believe(belief);
            }
        });
        recorder.finish().to_string()
    }
}
