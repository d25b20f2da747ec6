/** Puts the parts together. Until there is a pairing or a link, it opens no socket and shows nothing. */
import type { ModelContext, Relay, RelayState } from "./api.ts";
import { createBadge } from "./badge.ts";
import { Connection } from "./connection.ts";
import { type Invitation, takeInvitation } from "./pairing.ts";
import { ensureModelContext } from "./stand-in.ts";

class PageRelay extends EventTarget implements Relay {
  state: RelayState = "unpaired";
  message = "";
  private badgeWanted = true;
  private readonly draw = createBadge(this);
  private readonly connection: Connection;

  constructor(context: ModelContext) {
    super();
    this.connection = new Connection(context, (state, message) => {
      if (state === this.state && message === this.message) return;
      Object.assign(this, { state, message });
      this.draw();
      this.dispatchEvent(new Event("change"));
    });
    // A link to the page that is open already does not load it again.
    addEventListener("hashchange", () => this.invite(takeInvitation()));
  }

  get showBadge(): boolean {
    return this.badgeWanted;
  }

  set showBadge(wanted: boolean) {
    this.badgeWanted = wanted;
    this.draw();
  }

  invite(invitation: Invitation | undefined): void {
    if (invitation) this.connection.start(invitation);
  }

  retry(): void {
    this.connection.start();
  }

  disconnect(): void {
    this.connection.forget();
  }
}

/** A page can have both a built site's copy of this code and its own. They share one connection. */
const SHARED = Symbol.for("hugo-webmcp.relay.v1");

export function start(invitation = takeInvitation()): { modelContext: ModelContext; relay: Relay } {
  const modelContext = ensureModelContext();
  const holder = globalThis as { [SHARED]?: PageRelay };
  const first = !holder[SHARED];
  const relay = holder[SHARED] ?? new PageRelay(modelContext);
  holder[SHARED] = relay;
  if (invitation) relay.invite(invitation);
  else if (first) relay.retry();
  return { modelContext, relay };
}
