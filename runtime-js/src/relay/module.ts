/** The module that any page can import. Importing it is all that a page has to do. */
import { start } from "./start.ts";

// A framework may import it while it renders on a server.
export const { modelContext, relay } = typeof document === "undefined" ? ({} as ReturnType<typeof start>) : start();
