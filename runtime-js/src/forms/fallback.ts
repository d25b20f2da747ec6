/** Offers the page's form tools as script tools, on a host that has no form support. Loaded only there. */
import { guard } from "../guard/guard.ts";
import { register } from "../host.ts";
import type { Runtime } from "../main.ts";
import type { Fields } from "../tool.ts";
import { attribute, schemaOf } from "./schema.ts";
import { run } from "./submit.ts";

export default function offerForms({ host, settings }: Runtime): void {
  for (const form of document.querySelectorAll<HTMLFormElement>("form[toolname][tooldescription]")) {
    const inputSchema = schemaOf(form);
    const title = attribute(form, "tooltitle");
    const name = attribute(form, "toolname") ?? "";
    const declaration = {
      name,
      // A form may have an empty one, and a script tool may not.
      description: attribute(form, "tooldescription") || name,
      ...(title && { title }),
      inputSchema,
    };
    const example = () =>
      Object.fromEntries(
        Object.entries(inputSchema.properties ?? {})
          .filter(([name]) => inputSchema.required?.includes(name))
          .map(([name, field]) => [name, field.enum?.at(-1) ?? field.minimum ?? `<${field.type}>`]),
      );
    register(
      host,
      guard<Fields>(
        declaration,
        { run: (input, { signal }) => run(form, input, signal), example },
        settings.maxOutputChars,
      ),
    );
  }
}
