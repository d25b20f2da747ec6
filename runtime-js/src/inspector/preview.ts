/** Runs first in every page of the preview. */
import { ensureModelContext } from "../relay/stand-in.ts";
import { followStatus } from "./status.ts";

if (frameElement?.id === "webmcp-inspected") {
  // The stand-in also replaces a native API, so that the inspector acts alike in every browser.
  Object.defineProperty(document, "modelContext", { value: undefined, configurable: true });
  // By this the site's script would take it that the host makes tools of forms.
  Reflect.deleteProperty(SubmitEvent.prototype, "agentInvoked");
  ensureModelContext();
} else {
  const ownBuild = Number((document.currentScript as HTMLScriptElement).src.split("?")[1]);
  let serverLeft = false;
  followStatus((status) => {
    if (!status) serverLeft = true;
    else if (serverLeft || status.build !== ownBuild) location.reload();
    else if (status.failed) console.error("[webmcp] The build failed:", status.findings[0]?.message);
  });
}
