/** What an owner's file gets from `import … from "hugo-webmcp"`. */
export { ToolError } from "../error.ts";
export { defineTool } from "./define.ts";
