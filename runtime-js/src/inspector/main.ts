/** The inspector of `serve`. It loads a page in a frame, and calls the tools that the page registers there. */
import { byId, element, plural } from "./dom.ts";
import { type Finding, followStatus, type Status } from "./status.ts";
import { callTool, inspect } from "./tools.ts";

interface PageLink {
  url: string;
  title: string;
}

const MOST_ROWS = 200;
const frame = byId<HTMLIFrameElement>("webmcp-inspected");
const filter = byId<HTMLInputElement>("filter");
let pages: PageLink[] = [];
/** The address's fragment holds the page, so that a reload or a bookmark returns to it. */
let currentURL = location.hash.slice(1);
let shownBuild: number | undefined;
let rebuilt = false;

function load(url: string): void {
  const address = new URL(url, location.origin);
  frame.contentWindow?.location.replace(address.origin === location.origin ? address.pathname : "/");
}

function renderPages(): void {
  const wanted = filter.value.trim().toLowerCase();
  const matches = pages.filter(({ url, title }) => `${title} ${decodeURI(url)}`.toLowerCase().includes(wanted));
  const rows = matches.slice(0, MOST_ROWS).map(({ url, title }) => {
    const properties = { value: url, ariaCurrent: `${url === currentURL}`, onclick: () => load(url) };
    return element("button", properties, title || "(no title)", element("small", {}, decodeURI(url)));
  });
  byId("pages").replaceChildren(...rows);
  const shown = rows.length < pages.length ? `${rows.length} of ` : "";
  byId("page-count").textContent = shown + plural(pages.length, "page");
}

function findingRow({ severity, id, location, message, hint }: Finding): HTMLElement {
  const pill = element("span", { className: `pill ${severity}` }, id);
  return element("li", {}, pill, ` ${location && `${location}: `}${message}`, element("small", {}, hint));
}

function renderStatus(status?: Status): void {
  const state = !status ? "Server stopped" : status.failed ? "Build failed" : `Build ${status.build}, following edits`;
  Object.assign(byId("status"), { textContent: state, className: status && !status.failed ? "pill" : "pill error" });
  const findings = status?.findings ?? [];
  const panel = byId<HTMLDetailsElement>("findings");
  panel.hidden = findings.length === 0;
  panel.open = !!status?.failed;
  byId("finding-count").textContent = plural(findings.length, "finding");
  byId("finding-list").replaceChildren(...findings.slice(0, MOST_ROWS).map(findingRow));
}

frame.addEventListener("load", () => {
  // There is no document when a link has led to another origin.
  const page = frame.contentDocument;
  if (page?.URL === "about:blank") return;
  if (page) currentURL = page.location.pathname;
  history.replaceState(null, "", `#${currentURL}`);
  Object.assign(byId("address"), { href: currentURL, textContent: page ? currentURL : "Another site" });
  renderPages();
  document.querySelector("#pages [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  inspect(page, rebuilt);
  rebuilt = false;
});

filter.addEventListener("input", renderPages);

byId("call").addEventListener("submit", (event) => {
  event.preventDefault();
  callTool();
});

followStatus(async (status) => {
  renderStatus(status);
  if (status?.build === shownBuild) return;
  shownBuild = status?.build;
  if (!status) return;
  pages = await (await fetch("pages")).json();
  rebuilt = true;
  load(currentURL || (pages[0]?.url ?? "/"));
});
