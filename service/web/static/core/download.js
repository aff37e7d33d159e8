// Hands files to the user. A plain link could not carry the key.

import { request } from "./api.js";
import { h } from "./dom.js";

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves the service's answer under `name`, or the name that the service gives it. */
export async function download(path, { name, ...options } = {}) {
  const response = await request(path, options);
  const given = response.headers.get("Content-Disposition")?.match(/filename\*=UTF-8''(.+)/);
  save(await response.blob(), name ?? decodeURIComponent(given[1]));
}
