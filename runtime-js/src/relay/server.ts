/** An MCP server for the tools of a modelContext. It knows nothing of sockets or pairing. */
import type { ModelContext, RegisteredTool } from "./api.ts";

type Id = string | number;

export interface Message {
  id?: Id;
  method?: string;
  params?: { name?: string; arguments?: object; requestId?: Id; _meta?: Record<string, unknown> };
}

export interface Channel {
  send(text: string): void;
  /** The longest message that the other side takes. */
  maxBytes: number;
  /** Names the tab across navigations. */
  tab: string;
}

const PROTOCOL = "2025-11-25";
const METHOD_NOT_FOUND = -32601;
const INTERNAL_ERROR = -32603;

const textResult = (text: string) => ({ content: [{ type: "text", text }] });

const failure = (code: string, message: string) => ({
  ...textResult(JSON.stringify({ error: { code, message } })),
  isError: true,
});

/** The browser makes text of every result. One that had MCP's shape, and no field that this would lose, gets it back. */
function resultOf(text: string | null): object {
  if (text === null) return textResult("The form was submitted, and the page is navigating.");
  try {
    const { content, isError, structuredContent, _meta, ...others } = JSON.parse(text);
    const isPart = ({ type }: { type: string }) => /^(text|image|audio|resource|resource_link)$/.test(type);
    if (content.every(isPart) && !Object.keys(others).length) return { content, isError: !!isError, structuredContent };
  } catch {
    // Any other text, or JSON of another shape, is the answer as it stands.
  }
  return textResult(text);
}

function definitionOf({ name, title, description, inputSchema, annotations }: RegisteredTool) {
  return {
    name,
    title: title || undefined,
    description,
    inputSchema: (typeof inputSchema === "string" ? JSON.parse(inputSchema || "null") : inputSchema) ?? {},
    annotations: annotations && { readOnlyHint: annotations.readOnlyHint },
  };
}

/** Chromium 150 takes JSON text and 156 an object. Trying one and then the other could run a tool twice. */
function inputOf(fields: object): object {
  const text = JSON.stringify(fields);
  return Object.setPrototypeOf({ ...fields }, { [Symbol.toPrimitive]: () => text });
}

export class Server {
  private readonly calls = new Map<Id, AbortController>();
  private readonly open = new AbortController();
  /** Kept until the next toolchange, since the browser's getTools costs as much as a call. */
  private listed: Promise<RegisteredTool[]> | undefined;

  constructor(
    private readonly context: ModelContext,
    private readonly channel: Channel,
  ) {
    const changed = () => {
      this.listed = undefined;
      this.send({ method: "notifications/tools/list_changed" });
    };
    const { signal } = this.open;
    context.addEventListener("toolchange", changed, { signal });
    // The list carries the page's address, which a script can change.
    (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("currententrychange", changed, {
      signal,
    });
  }

  async receive({ id, method, params = {} }: Message): Promise<void> {
    if (method === "notifications/cancelled") this.calls.get(params.requestId as Id)?.abort();
    if (id === undefined || method === undefined) return;
    const call = new AbortController();
    this.calls.set(id, call);
    let reply: object;
    try {
      const result = await this.answer(method, params, call.signal);
      reply = result ? { result } : { error: { code: METHOD_NOT_FOUND, message: `No method ${method}.` } };
    } catch (cause) {
      reply = { error: { code: INTERNAL_ERROR, message: `${cause}` } };
    }
    this.calls.delete(id);
    if (call.signal.aborted || this.send({ id, ...reply })) return;
    const message = `The answer is longer than the limit of ${this.channel.maxBytes} bytes.`;
    const refusal = { result: failure("too_large", `${message} The tool did run.`) };
    this.send({ id, ...(method === "tools/call" ? refusal : { error: { code: INTERNAL_ERROR, message } }) });
  }

  /** Cancels the calls in flight. */
  close(): void {
    this.open.abort();
    for (const call of this.calls.values()) call.abort();
  }

  private send(message: object): boolean {
    const text = JSON.stringify({ jsonrpc: "2.0", ...message });
    const { maxBytes } = this.channel;
    const fits = text.length * 3 <= maxBytes || new TextEncoder().encode(text).length <= maxBytes;
    if (fits) this.channel.send(text);
    return fits;
  }

  private async answer(method: string, params: NonNullable<Message["params"]>, signal: AbortSignal) {
    switch (method) {
      case "initialize":
        return {
          protocolVersion: PROTOCOL,
          capabilities: { tools: { listChanged: true } },
          serverInfo: { name: "hugo-webmcp-page", version: "1" },
        };
      case "ping":
        return {};
      case "tools/list":
        return {
          tools: (await this.tools()).map(definitionOf),
          _meta: {
            "hugo-webmcp/page": { tab: this.channel.tab, url: location.href.split("#")[0], title: document.title },
          },
        };
      case "tools/call":
        return this.call(params.name, params.arguments ?? {}, signal);
    }
    return undefined;
  }

  /** A frame's tools are left out: the visitor paired this document's origin only. */
  private tools(): Promise<RegisteredTool[]> {
    this.listed ??= this.context.getTools().then((all) => all.filter((tool) => (tool.window ?? window) === window));
    return this.listed;
  }

  private async call(name: string | undefined, input: object, signal: AbortSignal): Promise<object> {
    const tool = (await this.tools()).find((listed) => listed.name === name);
    if (!tool) return failure("not_found", `The page has no tool named ${name} any more.`);
    try {
      return resultOf(await this.context.executeTool(tool, inputOf(input), { signal }));
    } catch (error) {
      return failure("tool_failed", `${(error as { cause?: unknown } | undefined)?.cause ?? error}`);
    }
  }
}
