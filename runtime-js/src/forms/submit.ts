/** One call of a form tool: fill, validate, then submit or wait for the visitor to. */
import { ToolError } from "../error.ts";
import type { Fields } from "../tool.ts";
import { TAKEN_OVER } from "./intercepted.ts";
import { attribute, type Control, controlsOf, type Field, fieldsOf } from "./schema.ts";

function set(field: Field, value: unknown): void {
  const chosen = [value].flat();
  for (const control of field) {
    const state = () => (control instanceof HTMLInputElement ? control.checked : "") + control.value;
    const before = state();
    if (control instanceof HTMLSelectElement) {
      for (const option of control.options) option.selected = chosen.includes(option.value);
    } else if (control instanceof HTMLInputElement && ["checkbox", "radio"].includes(control.type)) {
      control.checked = value === true || chosen.includes(control.value);
    } else {
      control.value = String(value);
    }
    if (state() === before && control.type !== "select-multiple") continue;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

function fill(form: HTMLFormElement, input: Fields): void {
  for (const [name, field] of fieldsOf(form)) {
    if (!Object.keys(input).includes(name)) continue;
    set(field, input[name]);
    // A date or time that the control cannot read leaves it empty, and a colour leaves it black.
    const [{ type, value }] = field;
    const given = input[name];
    if (typeof given === "string" && given.trim() && (type === "color" ? value !== given.toLowerCase() : !value)) {
      throw new ToolError("invalid_input", `${name}: this is not a valid ${type}.`, { field: name });
    }
  }
}

function validate(form: HTMLFormElement): void {
  const invalid = controlsOf<Control>(form, ":is(input,select,textarea):invalid")[0];
  if (invalid && attribute(form, "novalidate") === null) {
    const field = invalid.name.trim();
    throw new ToolError("invalid_input", `${field}: ${invalid.validationMessage}`, { field });
  }
}

/** Ends the call that waits on a form, when another call takes the form over. */
const waiting = new WeakMap<HTMLFormElement, (error: ToolError) => void>();

/** Settles with the form's next submission. The page's listeners see the event that a browser would give them. */
function submission(form: HTMLFormElement, signal: AbortSignal | undefined): Promise<object> {
  return new Promise((resolve, reject) => {
    const ended = new AbortController();
    const options = { capture: true, signal: ended.signal };
    const fail = (error: ToolError) => {
      ended.abort();
      reject(error);
    };
    waiting.set(form, fail);
    signal?.addEventListener("abort", () => fail(cancelled()), options);
    addEventListener(
      "reset",
      (event) =>
        event.target === form && fail(new ToolError("declined", "The visitor reset the form. Nothing was sent.")),
      options,
    );
    addEventListener(
      "submit",
      (event) => {
        if (event.target !== form) return;
        ended.abort();
        const respondWith = (answer: unknown) => resolve(Promise.resolve(answer).then((result) => ({ result })));
        Object.defineProperties(event, { agentInvoked: { value: true }, respondWith: { value: respondWith } });
        // By then every listener has had its say, and the next page has not yet come.
        setTimeout(() => resolve(event.defaultPrevented ? TAKEN_OVER : { submitted: true }));
      },
      options,
    );
  });
}

const cancelled = () => new ToolError("cancelled", "The call was cancelled. Nothing was sent.");

export async function run(form: HTMLFormElement, input: Fields, signal: AbortSignal | undefined): Promise<object> {
  const automatic = attribute(form, "toolautosubmit") !== null;
  const button = controlsOf<HTMLButtonElement>(form, "button,input").find(({ type }) =>
    ["submit", "image"].includes(type),
  );
  if (signal?.aborted) throw cancelled();
  if (!automatic && !button) throw new ToolError("not_allowed", "The form has no submit button for the visitor.");
  if (!automatic && (globalThis as { __webmcpUnattended?: unknown }).__webmcpUnattended === true) {
    throw new ToolError("needs_visitor", "A visitor must submit this form, and none is at this page.");
  }
  waiting.get(form)?.(new ToolError("cancelled", "A later call filled the form again."));
  fill(form, input);
  if (automatic) validate(form);
  const outcome = submission(form, signal);
  if (automatic) HTMLFormElement.prototype.requestSubmit.call(form, button);
  else button?.focus();
  return outcome;
}
