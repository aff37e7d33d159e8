// Sites: the list of them with the way to a new one, or one site.

import { fill, h } from "../../core/dom.js";
import { sitesHome } from "./home.js";
import { sitePage } from "./page.js";

export function sitesScreen() {
  let page;
  const element = h("div");
  const home = sitesHome();

  function enter(id, signal) {
    page = id && sitePage(id, signal);
    fill(element, page ? page.element : home.element);
    scrollTo(0, 0);
    if (!page) home.enter(signal);
  }

  function drop(files) {
    location.hash = "#/sites";
    home.open(files);
  }

  return { element, enter, drop, resume: () => page?.resume() };
}
