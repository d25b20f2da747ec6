/** The third gate: the visitor's own yes. */
import { ToolError } from "../error.ts";
import type { Fields } from "../tool.ts";
import { adoptStyle, element, type Texts } from "./dom.ts";
import look from "./look.css";

export interface Question {
  tool: { name: string; title?: string; description: string };
  input: Fields;
  signal: AbortSignal;
  seconds: number;
  texts: Texts;
}

/** Spells out the characters that could hide or reorder what the visitor is agreeing to. */
function legible(value: unknown): string {
  const text = typeof value === "string" && value ? value : JSON.stringify(value, null, 1);
  // Joiners stay: Persian, Indic scripts and emoji need them.
  return text.replace(/(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);
}

function dialogFor({ tool, input, texts }: Question, answer: (allowed: boolean) => void): HTMLDialogElement {
  const decline = element("button", { type: "button", value: "decline", autofocus: "" }, texts.decline);
  const allow = element("button", { type: "button", value: "allow" }, texts.allow);
  decline.onclick = () => answer(false);
  allow.onclick = ({ isTrusted, detail }) => {
    // The second click of a double click would land on the next dialog in the queue, unread.
    if (isTrusted && detail < 2) answer(true);
  };
  const fields = Object.entries(input).flatMap(([name, value]) => [
    element("dt", {}, legible(name)),
    element("dd", { dir: "auto" }, legible(value)),
  ]);
  const dialog = element(
    "dialog",
    {
      class: "webmcp-confirm",
      role: "alertdialog",
      lang: texts.lang,
      "aria-labelledby": "webmcp-question",
      "aria-describedby": "webmcp-call",
    },
    element("h2", { id: "webmcp-question" }, texts.confirm),
    element(
      "div",
      { id: "webmcp-call" },
      element("p", {}, element("strong", {}, tool.title ?? ""), " ", element("code", {}, tool.name)),
      element("p", {}, tool.description),
      element("dl", {}, ...fields),
    ),
    element("div", { class: "webmcp-buttons" }, decline, allow),
  );
  dialog.onclose = () => answer(false);
  return dialog;
}

/** Dialogs in the order they were asked for. Only the first is shown. */
const queue: HTMLDialogElement[] = [];

function showFirst(): void {
  const [dialog] = queue;
  if (!dialog || dialog.isConnected) return;
  adoptStyle(look);
  document.body.append(dialog);
  dialog.showModal();
}

/** Resolves when the visitor allows the call, and rejects with a ToolError in every other case. */
export function confirmCall(question: Question): Promise<void> {
  return new Promise((resolve, reject) => {
    const refusal = (code: string, why: string) => new ToolError(code, `${why} Nothing ran.`);
    if ((globalThis as { __webmcpUnattended?: unknown }).__webmcpUnattended === true) {
      throw refusal("needs_visitor", "This tool needs a visitor to confirm it, and none is at this page.");
    }
    const ended = new AbortController();
    const end = (error?: ToolError) => {
      if (ended.signal.aborted) return;
      ended.abort();
      clearTimeout(timer);
      queue.splice(queue.indexOf(dialog), 1);
      // Closing first gives the focus back to where it was.
      dialog.close();
      dialog.remove();
      if (error) reject(error);
      else resolve();
      showFirst();
    };
    const cancel = () => end(refusal("cancelled", "The call was cancelled before the visitor answered."));
    const dialog = dialogFor(question, (allowed) =>
      end(allowed ? undefined : refusal("declined", "The visitor declined.")),
    );
    const timer = setTimeout(
      () => end(refusal("timed_out", `The visitor did not answer within ${question.seconds} s.`)),
      question.seconds * 1000,
    );
    queue.push(dialog);
    question.signal.addEventListener("abort", cancel, { signal: ended.signal });
    addEventListener("pagehide", cancel, { signal: ended.signal });
    if (question.signal.aborted) cancel();
    else showFirst();
  });
}
