/** Shows the visitor that a desktop agent can reach the page, and lets them end it. */
import type { Relay } from "./api.ts";

/** Styles go through the CSSOM and text through text nodes, so a strict policy allows both. */
function element(tag: string, style: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.style.cssText = style;
  made.append(...children);
  return made;
}

function button(label: string, press: () => void): HTMLElement {
  const made = element("button", "font:inherit;cursor:pointer", label);
  made.addEventListener("click", press);
  return made;
}

/** Returns the function that brings the badge up to date. */
export function createBadge(relay: Relay): () => void {
  const text = element("span", "");
  text.setAttribute("role", "status");
  const retry = button("Try again", () => relay.retry());
  const disconnect = button("", () => relay.disconnect());
  const panel = element(
    "div",
    "all:initial;position:fixed;z-index:2147483647;left:12px;bottom:12px;max-width:min(30em,100vw - 52px);" +
      "display:flex;flex-wrap:wrap;gap:8px;align-items:center;padding:8px 12px;border-left:4px solid;border-radius:6px;" +
      "background:#1f2328;color:#fff;font:13px/1.4 system-ui,sans-serif;box-shadow:0 1px 6px #0006",
    text,
    retry,
    disconnect,
  );
  panel.lang = "en";
  const host = document.createElement("webmcp-relay");
  // Some themes hide every element that is not defined yet.
  host.style.setProperty("display", "contents", "important");
  host.attachShadow({ mode: "open" }).append(panel);

  return () => {
    const { state, message, showBadge } = relay;
    text.textContent = message;
    host.dataset.state = state;
    panel.style.borderColor = state === "connected" ? "#3fb950" : "#d29922";
    retry.hidden = state !== "waiting" && state !== "blocked";
    disconnect.textContent = state === "refused" ? "Close" : "Disconnect";
    if (!showBadge || state === "unpaired") host.remove();
    // Beside the body, which some sites replace and which may not exist yet.
    else if (!host.isConnected) document.documentElement.append(host);
  };
}
