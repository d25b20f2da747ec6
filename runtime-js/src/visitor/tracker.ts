/** Decides when the status shows what. Calls that overlap or follow closely share one status. */

export type State = "working" | "done" | "failed";

/** Milliseconds. */
export const TIMING = {
  /** A read that ends sooner shows nothing. */
  delay: 500,
  /** The status settles after this long with no call, so it neither flashes nor reports each call of a series. */
  quiet: 600,
  linger: 2500,
};

/** `render` is called on each change, with nothing to hide the status. Returns `activity.begin`. */
export function tracker(render: (state?: State) => void): (acts: boolean) => (succeeded: boolean) => void {
  let shown: State | undefined;
  /** Calls that the visitor is told of and that still run. */
  let running = 0;
  let failed = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const show = (state?: State) => {
    if (state !== shown) render(state);
    shown = state;
  };
  const settle = () => {
    show(failed ? "failed" : "done");
    failed = false;
    timer = setTimeout(() => show(), TIMING.linger);
  };

  return (acts) => {
    let counted = false;
    const count = () => {
      if (!counted) running++;
      counted = true;
      clearTimeout(timer);
    };
    if (acts || shown === "working") count();
    const slow = setTimeout(() => {
      count();
      show("working");
    }, TIMING.delay);
    return (succeeded) => {
      clearTimeout(slow);
      if (!counted) return;
      failed ||= !succeeded;
      if (--running === 0) timer = setTimeout(settle, TIMING.quiet);
    };
  };
}
