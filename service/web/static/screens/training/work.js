// The screen that training jobs and studies share: one piece of work, followed, and the history.

import { readAddress } from "../../core/address.js";
import { listAll, pause } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { moment, words } from "../../core/format.js";
import { targetNamed } from "../../core/reference.js";
import { empty, failed, load, loading, notice } from "../../parts/states.js";
import { pagedTable } from "../../parts/table.js";
import { describeSpec } from "./recipe.js";
import { isActive, stateBadge, workPanel } from "./work-panel.js";

const RETRY_MILLISECONDS = 2000;

/**
 * A screen with the form on one side, and on the other one piece of work and the list of all.
 * `updates(id, signal)` yields the work as it changes; `view(work)` draws what is particular to it.
 */
export function workScreen({ path, noun, picker, form, titleOf, updates, view }) {
  const [detail, history] = [h("section.card.stack", { "aria-label": `This ${noun}` }), h("div")];

  let newest; // shown unasked, so the page does not scroll to it

  const showHistory = (id, signal) =>
    load(history, signal, "Loading…", async () => {
      const all = await listAll(path, { signal });
      if (!id && all.length) location.replace(`#/${path}/${(newest = all[0].id)}`);
      const columns = [
        {
          head: words(noun),
          cell: (work) => [
            h("a", { href: `#/${path}/${work.id}` }, titleOf(work)),
            h("small.below", describeSpec(work.spec)),
          ],
          kind: "prose",
        },
        { head: "State", cell: stateBadge },
        {
          head: "Data",
          cell: (work) => [
            targetNamed(work.target).quantity.label,
            h("small.below", picker.nameOf(work)),
          ],
          kind: "wrapped",
        },
        { head: "Queued", cell: (work) => moment(work.created_at) },
      ];
      return all.length
        ? pagedTable("entries", columns, all, 10, (work) => work.id === id)
        : h("p.quiet", "Nothing yet.");
    });

  async function follow(id, signal) {
    const panel = workPanel(`${path}/${id}`, noun, () => (location.hash = `#/${path}`));
    let state;
    fill(detail, loading(`Loading the ${noun}…`));
    while (!signal.aborted) {
      try {
        for await (const work of updates(id, signal)) {
          if (signal.aborted) return;
          if (!panel.elements[0].isConnected) fill(detail, panel.elements);
          panel.show(work, titleOf(work), picker.nameOf(work), view(work));
          if (state !== work.state) showHistory(id, signal);
          if (!state && id !== newest) detail.scrollIntoView({ block: "nearest" });
          state = work.state;
          if (!isActive(work)) return;
        }
      } catch (error) {
        if (signal.aborted) return;
        const isFinal = error.status < 500;
        fill(
          detail,
          isFinal
            ? failed(error)
            : notice(
                "warn",
                `The connection to Soilcast is lost. The ${noun} goes on; trying again…`,
              ),
        );
        if (isFinal) return showHistory(id, signal);
      }
      await pause(RETRY_MILLISECONDS);
    }
  }

  async function enter(id, signal) {
    await picker.refresh(readAddress().query.get("dataset"));
    if (signal.aborted) return;
    if (id) return follow(id, signal);
    fill(
      detail,
      empty(`Choose the data and start a ${noun}. Its progress and its result appear here.`),
    );
    return showHistory(null, signal);
  }

  const past = h("section.card.stack", h("h2", "History"), history);
  return {
    element: h("div.stack", picker.element, h("div.work", form, h("div.stack", detail, past))),
    enter,
    drop: picker.drop,
  };
}
