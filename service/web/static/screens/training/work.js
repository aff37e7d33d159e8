// What a training job and a study share: the start form, the state, the progress and the history.

import { listAll, pause, post, remove } from "../../core/api.js";
import { fill, h } from "../../core/dom.js";
import { moment, percent, words } from "../../core/format.js";
import { targetNamed } from "../../core/reference.js";
import { action } from "../../parts/controls.js";
import { empty, failed, load, loading, notice } from "../../parts/states.js";
import { pagedTable } from "../../parts/table.js";

const TONES = { queued: "", running: "info", succeeded: "good", failed: "bad", cancelled: "" };
const RETRY_MILLISECONDS = 2000;

export const isActive = ({ state }) => state === "queued" || state === "running";

const stateBadge = ({ state }) => h("span.badge", { class: TONES[state] }, words(state));

/** Queues the work at `path`, which is also its screen's, and goes to it. */
export async function start(path, json) {
  const { id } = await post(path, { json });
  location.hash = `#/${path}/${id}`;
}

export function startForm({ title, label, path, read }, ...fields) {
  const faults = h("div");
  const submit = () => {
    // A browser cannot point at a fault inside a closed section.
    form.querySelector("input:invalid")?.closest("details")?.setAttribute("open", "");
    return form.reportValidity() && start(path, read());
  };
  const form = h(
    "form.card.stack",
    h("h2", title),
    fields,
    faults,
    h("div.row", action(label, faults, submit, "primary")),
  );
  return form;
}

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
          cell: (work) => h("a", { href: `#/${path}/${work.id}` }, titleOf(work)),
        },
        { head: "State", cell: stateBadge },
        { head: "Target", cell: (work) => targetNamed(work.target).quantity.label },
        { head: "Dataset", cell: (work) => h("span.clipped", picker.nameOf(work.dataset_id)) },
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
          panel.show(work, titleOf(work), picker.nameOf(work.dataset_id), view(work));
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
    await picker.refresh();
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
  };
}

/** Its buttons stay in place through the updates, so that a click or the keyboard's focus is not lost. */
function workPanel(path, noun, onDeleted) {
  const [title, about, stage, faults, body] = [
    h("h2"),
    h("p.quiet"),
    h("p", { role: "status" }),
    h("div"),
    h("div.stack"),
  ];
  const bar = h("progress", { max: 1, "aria-label": "Progress" });
  const cancel = action("Cancel", faults, () => post(`${path}/cancel`));
  const erase = async () => {
    if (!confirm(`Delete this ${noun} from the history? Its models stay.`)) return;
    await remove(path);
    onDeleted();
  };
  const forget = action("Delete", faults, erase, "danger");
  return {
    elements: [h("header", h("div", title, about), cancel, forget), stage, bar, faults, body],
    show(work, name, dataset, content) {
      fill(title, name);
      fill(
        about,
        `${targetNamed(work.target).quantity.label} · ${dataset} · ${work.spec.preset} preset`,
      );
      fill(
        stage,
        stateBadge(work),
        work.state === "running" && ` ${work.stage ?? "Fitting"}: ${percent(work.progress)}`,
      );
      bar.value = work.progress;
      bar.hidden = cancel.hidden = !isActive(work);
      forget.hidden = isActive(work);
      fill(
        body,
        work.notice && notice("warn", work.notice),
        work.error && notice("bad", work.error.detail),
        content,
      );
    },
  };
}
