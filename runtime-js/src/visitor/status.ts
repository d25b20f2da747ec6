/** The one quiet line that tells the visitor of a slow or acting call. */
import type { Feature } from "../main.ts";
import { activity } from "./activity.ts";
import { adoptStyle, element, type Translations, textsFor } from "./dom.ts";
import look from "./look.css";
import { type State, tracker } from "./tracker.ts";

/** Screen readers announce a change to a live region, but not one that arrives with its text. */
const ANNOUNCE_DELAY = 50;

export default (translations: Translations): Feature => {
  let lang: string | undefined;
  let line: HTMLElement | undefined;

  function render(state?: State): void {
    if (!state) {
      line?.remove();
      line = undefined;
      return;
    }
    const texts = textsFor(translations, lang);
    adoptStyle(look);
    line ??= document.body.appendChild(element("div", { class: "webmcp-status", role: "status", lang: texts.lang }));
    const shown = line;
    setTimeout(() => {
      shown.dataset.state = state;
      shown.textContent = texts[state];
    }, ANNOUNCE_DELAY);
  }

  const begin = tracker(render);
  activity.begin = begin;
  return {
    prepare(script) {
      lang = script.dataset.lang;
      return undefined;
    },
    // A tool that acts first waits for the visitor, which is no work; it reports through `activity` once it runs.
    decorate: (tool) =>
      tool.annotations?.readOnlyHint
        ? {
            ...tool,
            async execute(input, options) {
              const settle = begin(false);
              const result = await tool.execute(input, options);
              settle(!result.isError);
              return result;
            },
          }
        : tool,
  };
};
