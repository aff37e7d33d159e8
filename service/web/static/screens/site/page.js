// One site: the plan and the strata, and below them the tab that the user has chosen.

import { call, latestOnly, post } from "../../core/api.js";
import { fill, h, keepingFocus } from "../../core/dom.js";
import { load } from "../../parts/states.js";
import { tabs } from "../../parts/tabs.js";
import { boreholeTab } from "./borehole-tab.js";
import { checkTab } from "./check-tab.js";
import { noteChoices, readChoices } from "./choices.js";
import { siteSource } from "./data.js";
import { filesTab } from "./files-tab.js";
import { siteHeader } from "./header.js";
import { historyTab } from "./history-tab.js";
import { limitsCard } from "./limits.js";
import { nextTestsTab } from "./next-tests-tab.js";
import { planCard } from "./plan-card.js";
import { sectionTab } from "./section-tab.js";
import { strataCard } from "./strata-card.js";
import { stratumTab } from "./stratum-tab.js";

// `create(view)` gives { element }, and may add `showSelection()` for when the boreholes change.
const TABS = [
  { name: "stratum", label: "Stratum", create: stratumTab },
  { name: "borehole", label: "Borehole", create: boreholeTab },
  { name: "section", label: "Section", create: sectionTab },
  { name: "check", label: "Check", create: checkTab },
  { name: "next", label: "Test next", create: nextTestsTab },
  { name: "history", label: "History", create: historyTab },
  { name: "files", label: "Files", create: filesTab },
];

export function sitePage(id, leaving) {
  let view, plan, strata, tab, tabList;
  const choices = readChoices();
  const fetchSite = siteSource(id);
  const [element, panel] = [h("div.stack"), h("div", { role: "tabpanel" })];
  const nextSignal = latestOnly();

  // What every part of the page may do. With the site's data and the choices, this is its `view`.
  const actions = {
    /** For a choice that needs nothing new from the service. */
    choose(changes) {
      Object.assign(choices, changes);
      noteChoices(choices);
      keepingFocus(element, () => {
        showTab();
        plan.update();
        strata.update();
      });
    },
    select(names) {
      choices.boreholes = [...new Set(names)].filter((name) => view.boreholes.has(name));
      noteChoices(choices);
      keepingFocus(element, () => {
        plan.update();
        tab.showSelection?.();
      });
    },
    refresh,
    /** From a link. Far above or below the tabs it would seem to do nothing, so the page scrolls. */
    openTab(name, changes) {
      actions.choose({ ...changes, tab: name });
      const { top } = tabList.element.getBoundingClientRect();
      if (top < 0 || top > 0.8 * innerHeight) scrollBy(0, top - 0.3 * innerHeight);
    },
    /** Makes a new revision, unless someone else has made one since this was shown. */
    revise: (change) =>
      post(`sites/${id}/revisions`, {
        json: { ...change, base_revision: view.site.revision },
      }).catch((error) => {
        if (error.status === 409) refresh();
        throw error;
      }),
  };

  function refresh(changes = {}) {
    if (leaving.aborted) return;
    const signal = AbortSignal.any([nextSignal(), leaving]);
    Object.assign(choices, changes);
    return load(element, signal, "Loading the site…", async () => {
      const data = await fetchSite(choices, signal);
      signal.throwIfAborted();
      const known = new Set(view?.site.strata.map(({ name }) => name));
      view = { ...data, ...actions, choices, isPast: choices.revision != null };
      settle(view, known);
      noteChoices(choices);
      document.title = `${view.site.name} · Soilcast`;
      return draw();
    });
  }

  function draw() {
    [plan, strata] = [planCard(view), strataCard(view)];
    tabList = tabs("Views of the site", TABS, (name) => actions.choose({ tab: name }));
    showTab();
    const views = h("section.card.stack", tabList.element, panel);
    const beside = h("div.stack", strata.element, views, limitsCard(view));
    return [siteHeader(view), h("div.site", plan.element, beside)];
  }

  function showTab() {
    const { name, label, create } = TABS.find((each) => each.name === choices.tab) ?? TABS[0];
    tab = create(view);
    tabList.show(name);
    panel.ariaLabel = label;
    fill(panel, tab.element);
  }

  async function resume() {
    if (!view || view.isPast || document.querySelector("dialog")) return;
    const latest = await call(`sites/${id}`).catch(() => view.site); // the next action reports it
    if (latest.revision > view.site.revision) refresh();
  }

  refresh();
  return { element, resume };
}

/** An edit or an old link may name what is no longer there. A stratum that is new stands in. */
function settle({ choices, results, boreholes, parameter }, known) {
  const weight = ({ tests, mean, boreholes: holes }) => (mean ? 1e6 * (tests + 1) : 0) + holes;
  const [fullest] = results.strata.toSorted(
    (a, b) => known.has(a.name) - known.has(b.name) || weight(b) - weight(a),
  );
  if (!results.strata.some(({ name }) => name === choices.stratum)) choices.stratum = fullest?.name;
  choices.boreholes = choices.boreholes.filter((name) => boreholes.has(name));
  choices.target = parameter.name;
}
