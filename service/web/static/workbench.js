// The entry point: shows the screen that the address names, as #/screen or #/screen/id.

import { h } from "./core/dom.js";
import { forgetKey, storedKey } from "./core/key.js";
import { loadReference } from "./core/reference.js";
import { failed } from "./parts/states.js";
import { fileScreen } from "./screens/file/screen.js";
import { modelsScreen } from "./screens/models/screen.js";
import { sampleScreen } from "./screens/sample/screen.js";
import { studiesScreen } from "./screens/training/studies.js";
import { trainScreen } from "./screens/training/train.js";

// `create` gives { element, enter(id, signal) }. The signal aborts when the user moves on.
const SCREENS = [
  { path: "sample", title: "One sample", create: sampleScreen },
  { path: "file", title: "A file", create: fileScreen },
  { path: "train", title: "Train", create: trainScreen },
  { path: "studies", title: "Studies", create: studiesScreen },
  { path: "models", title: "Models", create: modelsScreen },
];

const main = document.querySelector("main");
const links = SCREENS.map(({ path, title }) => h("a", { href: `#/${path}` }, title));
// A screen is kept once made, so that a typed sample or a loaded file survives a look elsewhere.
const made = new Map();
let visit = new AbortController();

function route() {
  const [, path, id] = location.hash.match(/^#\/(\w+)(?:\/([\w-]+))?$/) ?? [];
  const screen = SCREENS.find((each) => each.path === path) ?? SCREENS[0];
  if (!made.has(screen)) made.set(screen, screen.create());
  const { element, enter } = made.get(screen);
  if (!element.isConnected) {
    main.replaceChildren(h("h1.unseen", screen.title), element);
    scrollTo(0, 0);
  }
  links.forEach((link, index) => (link.ariaCurrent = SCREENS[index] === screen ? "page" : null));
  document.querySelector("#forget-key").hidden = !storedKey();
  document.title = `${screen.title} · Soilcast`;
  visit.abort();
  visit = new AbortController();
  enter(id, visit.signal);
}

async function start() {
  try {
    await loadReference();
  } catch (error) {
    main.replaceChildren(failed(error, start));
    return;
  }

  document.querySelector("nav").replaceChildren(...links);
  for (const name of ["hashchange", "keychange"]) addEventListener(name, route);
  route();
}

document.querySelector("#forget-key").addEventListener("click", () => {
  forgetKey();
  location.reload();
});
// A file dropped beside its target would otherwise replace the page, and the work on it.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
start();
