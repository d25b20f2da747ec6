import { decode } from "../tools/address.ts";

/** One spelling for /a, a/, /a.html and /a/index.html. */
function plain(path: string): string {
  return `/${decode(path)}`.replace(/(\/index)?\.html$|\/+$/, "").replace(/^\/+/, "/");
}

/** Whether a path below the site's base matches a glob: * stays within a folder, ** crosses folders. */
export function matchesPath(glob: string, path: string): boolean {
  const source = plain(glob).replace(/\/\*\*(?=\/|$)|\*\*|[*?.+^$|\\()[\]{}]/g, (token) => {
    return { "/**": "(/.*)?", "**": ".*", "*": "[^/]*", "?": "[^/]" }[token] ?? `\\${token}`;
  });
  return new RegExp(`^${source}$`, "iu").test(plain(path));
}
