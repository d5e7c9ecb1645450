// Moving between items, sending decisions, and undoing them.
import { $, $$, here, request, show } from "./page.js";

const TOAST_MILLISECONDS = 8000;
const undoable = [];
let toastTimer;
let keeper = null; // the event that others are being merged into

export function toast(message, { undo = false, event = null } = {}) {
  $("#toast span").textContent = message;
  $("#toast button").hidden = !undo;
  Object.assign($("#toast a"), { hidden: !event, href: `/?event=${event}` });
  $("#toast").hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").hidden = true), TOAST_MILLISECONDS);
}

export const currentItem = () => $(".item[aria-current]") ?? document.activeElement.closest(".item");

function neighbour(step) {
  const items = $$(".item");
  return items[items.indexOf(currentItem()) + step];
}

async function select(item) {
  if (item.href) await show(item.getAttribute("href"), { replace: Boolean($(".detail")) });
  const shown = document.getElementById(item.id);
  shown?.focus({ preventScroll: true });
  shown?.scrollIntoView({ block: "nearest" });
}

export async function move(step) {
  let item = neighbour(step);
  const page = $(`#list [rel=${step > 0 ? "next" : "prev"}]`);
  if (!item && page) {
    await show(page.getAttribute("href"));
    item = $$(".item").at(step > 0 ? 0 : -1);
  }
  if (item) await select(item);
}

// `control` is a button or a form whose data names the action, within the event or post that it is for.
export async function decide(control, fields = {}) {
  const { action, label, done, advance } = control.dataset;
  const { event, post } = control.closest("[data-event], [data-post]")?.dataset ?? {};
  const [place, next] = [$$(".item").indexOf(currentItem()), neighbour(1)];
  const body = JSON.stringify({ action, event, post, label, ...fields });
  const decision = await (await request("/api/triage", { method: "POST", body })).json();
  undoable.push({ id: decision.id, address: here() });
  control.closest("dialog")?.close();
  toast(done, { undo: true, event: decision.creates?.id });
  if (advance === undefined || place < 0) return show(here());
  if (!next?.href) await show(here());
  if (next) return select(next);
  // It was the page's last: go on to the next page, or to the item that has taken its place.
  if (currentItem()) return move(1);
  const last = $$(".item")[place] ?? $$(".item").at(-1);
  if (last) await select(last);
}

export async function undo() {
  const last = undoable.pop();
  if (!last) return toast("Nothing to undo here. Earlier decisions are under Activity.");
  await request(`/api/triage/${last.id}`, { method: "DELETE" });
  toast("Undone.");
  await show(last.address, { replace: true });
}

export async function merge(button) {
  const { event, title } = button.closest("[data-event]").dataset;
  if (keeper && keeper !== event) {
    Object.assign(button.dataset, { action: "merge", done: "Merged.", advance: "" });
    return decide(button, { into: keeper });
  }
  keeper = event;
  $("#merging span").textContent = `Keeping “${title}”. Open each card that belongs in it, and merge.`;
  $("#merging").hidden = false;
}

export function stopMerging() {
  const wasMerging = keeper !== null;
  keeper = null;
  $("#merging").hidden = true;
  return wasMerging;
}

// A correction sends only what was changed, so that the detector may still revise the rest.
export function fieldsOf(form) {
  const fields = {};
  for (const field of $$("[name]", form)) {
    const before = field.options ? ($("[selected]", field)?.value ?? "") : field.defaultValue;
    if (field.type === "checkbox") fields[field.name] = new FormData(form).getAll(field.name);
    else if (field.value !== before || (form.id === "report" && field.value)) fields[field.name] = field.value.trim() || null;
  }
  if (fields.posts?.length === 0) throw new Error("Choose the posts to move.");
  return { ...fields, comment: fields.comment ?? "" };
}
