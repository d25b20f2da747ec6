/** The part of a built site's script that fetches the relay's code, for a visitor who has paired and no one else. */
import type { Feature } from "../main.ts";
import { type Invitation, loadPairing, takeInvitation } from "./pairing.ts";
import type { start } from "./start.ts";

export default function loader({ file }: { file: string }): Feature {
  return {
    prepare(script) {
      // In a frame the visitor might not see the badge.
      if (top !== self) return undefined;
      const load = async (invitation?: Invitation) => {
        const loaded: { start: typeof start } = await import(new URL(file, script.src).href);
        loaded.start(invitation);
      };
      const invitation = takeInvitation();
      if (invitation || loadPairing()) return load(invitation);
      // A link to the page that is open already does not load it again, and its tools may have had no host.
      const unpaired = () => location.hash.startsWith("#webmcp-pair=") && location.reload();
      addEventListener("hashchange", unpaired);
      return undefined;
    },
  };
}
