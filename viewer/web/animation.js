// Drawing frame by frame.

/** After a pause, such as in a hidden tab, an animation goes on and does not jump ahead. */
const LONGEST_FRAME_SECONDS = 0.25;

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Returns a function that schedules `draw` for the next frame. Frames go on while `draw` returns true.
 * @param {(seconds: number) => boolean | void} draw Gets the time since the frame before, or 0 in the first.
 */
export function animationLoop(draw) {
  let isScheduled = false;
  let lastFrame = 0;
  /** @param {number} now */
  const frame = (now) => {
    isScheduled = false;
    const goesOn = draw(lastFrame ? Math.min((now - lastFrame) / 1000, LONGEST_FRAME_SECONDS) : 0);
    lastFrame = goesOn ? now : 0;
    if (goesOn) schedule();
  };
  const schedule = () => {
    if (!isScheduled) requestAnimationFrame(frame);
    isScheduled = true;
  };
  return schedule;
}
