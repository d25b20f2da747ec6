/** Form tools are the browser's job. This steps in where the host does not know them, or the page does not. */
import { supportsForms } from "../host.ts";
import type { Feature, Runtime } from "../main.ts";
import { answerIfCancelled } from "./intercepted.ts";

export default (fallback: string): Feature => ({
  // Chromium 150 crashes when a form arrives with the name of a script tool.
  owns: (name) => !!document.querySelector(`form[toolname="${name}"][tooldescription]`),
  async install(runtime) {
    if (supportsForms(runtime.host)) return addEventListener("submit", answerIfCancelled, true);
    if (!document.querySelector("form[toolname]")) return;
    const module: { default(runtime: Runtime): void } = await import(runtime.dataURL + fallback);
    module.default(runtime);
  },
});
