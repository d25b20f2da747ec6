import type { Feature } from "../main.ts";
import { type Lookup, lookupTool } from "./lookup.ts";

export default (lookups: Lookup[]): Feature => ({
  install({ dataURL, settings, register }) {
    for (const lookup of lookups) {
      // The file keeps its name when its rows change, so each call revalidates it.
      const load = async () => {
        const response = await fetch(dataURL + lookup.file, { cache: "no-cache" });
        if (!response.ok) throw new Error(`HTTP ${response.status}`);
        return response.json();
      };
      register(lookupTool(lookup, load, settings.maxOutputChars));
    }
  },
});
