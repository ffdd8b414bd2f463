//! Stopping in good order.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

/// Calls `stop` on Ctrl-C and on `SIGTERM`. `SIGHUP` is left alone, so that `nohup` works.
pub fn on_stop(stop: impl Fn() + Send + 'static) -> std::io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || signals.forever().for_each(|_| stop()));
    Ok(())
}
