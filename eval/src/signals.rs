//! Stopping in good order.

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// Makes a write past the limit on file size fail with an error, where it would otherwise kill the process.
pub fn survive_file_size_limit() -> std::io::Result<()> {
    signal_hook::flag::register(SIGXFSZ, std::sync::Arc::default()).map(drop)
}

/// Calls `stop` on Ctrl-C and on `SIGTERM`. `SIGHUP` is left alone, so that `nohup` works.
pub fn on_stop(stop: impl Fn() + Send + 'static) -> std::io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || signals.forever().for_each(|_| stop()));
    Ok(())
}

/// On Ctrl-C and on `SIGTERM`, calls `last_words` and then dies of the signal, as a shell expects.
pub fn before_stopping(last_words: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        let signal = signals.forever().next()?;
        last_words();
        emulate_default_handler(signal).ok()
    });
    Ok(())
}
