/** Shows what a tool returned, and how much of an agent's context it takes. */
import { byId, element, plural } from "./dom.ts";

export interface Outcome {
  text: string;
  isError: boolean;
}

/** Unwraps MCP's `{content, isError}`; a hand-written tool may return anything else. */
export function outcomeOf(returned: string): Outcome {
  try {
    const { content, isError } = JSON.parse(returned) as { content: { text?: string }[]; isError?: boolean };
    return { text: content.map((part) => part.text ?? JSON.stringify(part)).join("\n"), isError: !!isError };
  } catch {
    return { text: returned, isError: false };
  }
}

function highlighted(text: string): (Node | string)[] {
  let pretty: string;
  try {
    pretty = JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return [text];
  }
  return pretty.split(/("(?:[^"\\]|\\.)*":?)/).map((part, index) => {
    return index % 2 ? element("span", { className: part.endsWith(":") ? "key" : "text" }, part) : part;
  });
}

export function showResult(outcome?: Outcome, milliseconds = 0): void {
  byId("outcome").hidden = !outcome;
  if (!outcome) return;
  const { text, isError } = outcome;
  Object.assign(byId("verdict"), { textContent: isError ? "error" : "ok", className: isError ? "pill error" : "pill" });
  byId("size").textContent = [
    plural([...text].length, "character"),
    plural(new TextEncoder().encode(text).length, "byte"),
    `${Math.round(milliseconds)} ms`,
  ].join(" · ");
  byId("result").replaceChildren(...highlighted(text));
}
