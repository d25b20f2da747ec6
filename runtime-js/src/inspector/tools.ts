/** The tools of the inspected page: choosing one, and calling it. */
import type { ModelContext, RegisteredTool } from "../relay/api.ts";
import { byId, element } from "./dom.ts";
import { fieldsFor, inputFrom, type Schema } from "./form.ts";
import { type Outcome, outcomeOf, showResult } from "./result.ts";

let context: ModelContext | undefined;
let tools: RegisteredTool[] = [];
let chosenName = "search_site";
/** The fields of each tool outlast reloads. */
const typedByTool = new Map<string, Map<string, string>>();
/** Counts calls and changes of tool or page, so that a late answer is dropped. */
let turn = 0;
let repeatCall = false;

const chosen = () => tools.find((tool) => tool.name === chosenName) ?? tools[0];
const schemaOf = (tool: RegisteredTool) => (tool.inputSchema ?? {}) as Schema;

function typedFor({ name }: RegisteredTool): Map<string, string> {
  const typed = typedByTool.get(name) ?? new Map();
  typedByTool.set(name, typed);
  return typed;
}

function clearResult(): void {
  turn++;
  byId("waiting").hidden = true;
  showResult();
}

function render(): void {
  const tool = chosen();
  byId("tools").replaceChildren(
    ...tools.map(({ name }) => {
      const onclick = () => {
        chosenName = name;
        clearResult();
        render();
      };
      return element("button", { type: "button", value: name, ariaPressed: `${name === tool?.name}`, onclick }, name);
    }),
  );
  byId("call").hidden = !tool;
  byId("no-tools").hidden = !!tool;
  if (!tool) return;
  byId("description").textContent = tool.description;
  byId("access").textContent = tool.annotations?.readOnlyHint ? "Read-only" : "This tool may change something.";
  byId("fields").replaceChildren(...fieldsFor(schemaOf(tool), typedFor(tool)));
}

export async function callTool(): Promise<void> {
  const tool = chosen();
  if (!tool || !context) return;
  const [ownTurn, start] = [++turn, performance.now()];
  byId("waiting").hidden = !!tool.annotations?.readOnlyHint;
  const outcome: Outcome = await context.executeTool(tool, inputFrom(schemaOf(tool), typedFor(tool))).then(
    (returned) => outcomeOf(returned ?? ""),
    (failure) => ({ text: `${failure.cause ?? failure}`, isError: true }),
  );
  if (ownTurn !== turn) return;
  byId("waiting").hidden = true;
  showResult(outcome, performance.now() - start);
}

/** Takes the tools of a page that has loaded. After a rebuild, a read-only call on show is made again. */
export function inspect(page: Document | null, rebuilt: boolean): void {
  repeatCall = rebuilt && !byId("outcome").hidden;
  clearResult();
  const own = (page as { modelContext?: ModelContext } | null)?.modelContext;
  context = own;
  const refresh = async () => {
    const listed = (await own?.getTools()) ?? [];
    if (context !== own) return;
    tools = listed;
    render();
    if (repeatCall && chosen()?.name === chosenName && chosen()?.annotations?.readOnlyHint) {
      repeatCall = false;
      callTool();
    }
  };
  own?.addEventListener("toolchange", refresh);
  refresh();
}
