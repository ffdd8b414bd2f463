// The clock of a replay: which turn is shown, and whether it runs.

export class Player {
  turn = 0;
  speed = 1;
  #request = null;

  /** `show` is called whenever the turn changes, and when play starts or stops. */
  constructor(lastTurn, turnsPerSecond, show) {
    Object.assign(this, { lastTurn, turnsPerSecond, show });
  }

  get playing() {
    return this.#request !== null;
  }

  /** Stops at `turn`, or as near to it as the round goes. */
  seek(turn) {
    cancelAnimationFrame(this.#request);
    this.#request = null;
    this.turn = Math.max(0, Math.min(this.lastTurn, turn));
    this.show();
  }

  /** Pauses or plays. At the end it starts again. */
  toggle() {
    if (this.playing) return this.seek(this.turn);
    if (this.turn === this.lastTurn) this.turn = 0;
    let [time, before] = [this.turn, null];
    const tick = (now) => {
      // A hidden tab gets no ticks, and should not leap ahead when it comes back.
      time += (Math.min(now - (before ?? now), 250) / 1000) * this.turnsPerSecond * this.speed;
      before = now;
      if (time >= this.lastTurn) return this.seek(this.lastTurn);
      this.#request = requestAnimationFrame(tick);
      if (Math.floor(time) !== this.turn) {
        this.turn = Math.floor(time);
        this.show();
      }
    };
    this.#request = requestAnimationFrame(tick);
    this.show();
  }
}
