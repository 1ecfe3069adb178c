/** The position in the recording, in seconds, which picture and sound both follow. */
export class Clock {
  private position = 0;
  private since: number | undefined; // the value of performance.now() at `position`, while the clock runs
  private rate = 1;

  get running(): boolean {
    return this.since !== undefined;
  }

  get time(): number {
    return this.position + (this.since === undefined ? 0 : ((performance.now() - this.since) / 1000) * this.rate);
  }

  set time(time: number) {
    this.position = time;
    if (this.running) this.since = performance.now();
  }

  get speed(): number {
    return this.rate;
  }

  set speed(speed: number) {
    const { time } = this;
    this.rate = speed;
    this.time = time;
  }

  run(): void {
    this.since ??= performance.now();
  }

  hold(): void {
    this.position = this.time;
    this.since = undefined;
  }
}
