// Connects clicks, keys and forms to what they do.
import { $, followService, here, request, show } from "./page.js";
import { currentItem, decide, fieldsOf, merge, move, stopMerging, toast, undo } from "./triage.js";

// One thing at a time, so that a key pressed early acts on the card that the key before it opened.
let turn = Promise.resolve();
const inTurn = (job, errorBox) =>
  (turn = turn.then(job).catch((error) => (errorBox ? (errorBox.textContent = error.message) : toast(error.message))));

async function press(control) {
  const { dataset } = control;
  if (control.matches("input")) control.select();
  else if (control.matches("a")) await follow(control);
  else if (dataset.open) document.getElementById(dataset.open).showModal();
  else if ("merge" in dataset) await merge(control);
  else if (dataset.action) await decide(control);
  else if ("close" in dataset) control.closest("dialog").close();
  else if ("undo" in dataset) await undo();
  else if ("stopMerging" in dataset) stopMerging();
  else if (dataset.delete) {
    await request(dataset.delete, { method: "DELETE" });
    toast(dataset.done);
    await show(here());
  }
}

async function follow(link) {
  const turnsPage = link.closest("#list .pager");
  await show(link.getAttribute("href"));
  if (turnsPage) scrollTo(0, 0);
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("a:not([download], [target]), button");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey || (control.form && control.type === "submit")) return;
  if (control.matches("a") && new URL(control.getAttribute("href"), location).pathname !== location.pathname) return;
  event.preventDefault();
  inTurn(() => press(control));
});

// With a Bengali keyboard layout on, a key is known by its place.
const keyOf = ({ key, code }) => (/^[ -~]+$/.test(key) ? key : code.replace(/^(Key|Digit)/, "").toLowerCase());

async function onKey(key) {
  if ($("dialog[open]")) return;
  if (key === "j" || key === "k") return move(key === "j" ? 1 : -1);
  if (key === "u") return undo();
  if (key === "Escape" && stopMerging()) return;
  const selector = `[data-key="${CSS.escape(key)}"]:not(:disabled)`;
  const control = currentItem()?.querySelector(selector) ?? $(`${selector}:not(.item *)`);
  if (control) await press(control);
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if ($("dialog[open]")) {
    if (key === "Enter" && target.matches("select")) {
      event.preventDefault();
      target.form.requestSubmit();
    }
  } else if (target.matches("input, textarea, select")) {
    if (key === "Escape" || (key === "Enter" && target.form.matches("[data-filter]"))) {
      event.preventDefault();
      target.blur();
    }
  } else if ((key.length === 1 && key !== " ") || key === "Escape") {
    event.preventDefault();
    if (!event.repeat || "jk".includes(key)) inTurn(() => onKey(keyOf(event)));
  }
});

let typingTimer;
document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches("[data-filter]")) return;
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  const replace = location.search !== "";
  clearTimeout(typingTimer);
  typingTimer = setTimeout(inTurn, 120, () => show(location.pathname + (query && `?${query}`), { typing: true, replace }));
});

async function tryPost(form) {
  $("#tried").textContent = "…";
  const response = await request("/tried", { method: "POST", body: JSON.stringify({ text: form.text.value }) });
  $("#tried").innerHTML = await response.text(); // the service has escaped the post
}

// `fetch` cannot tell how much it has sent.
function upload(form) {
  const [{ file, ...columns }, bar] = [Object.fromEntries(new FormData(form)), $("progress", form)];
  const sending = new XMLHttpRequest();
  sending.open("POST", `/api/uploads?${new URLSearchParams({ name: file.name, ...columns })}`);
  sending.responseType = "json";
  sending.upload.onprogress = ({ loaded, total }) => Object.assign(bar, { hidden: false, value: loaded / (total || 1) });
  sending.onloadend = () => {
    bar.hidden = true;
    if (sending.status === 202) inTurn(() => show(here()));
    else $(".error", form).textContent = sending.response?.error ?? "The upload was cut off. Is the file over 1 GiB?";
  };
  sending.send(file);
}

async function submit(form) {
  if (form.id === "try") return tryPost(form);
  if (form.id === "upload") return upload(form);
  if (!form.isConnected || form.closest("dialog:not([open])")) return; // Enter was pressed twice
  await decide(form, fieldsOf(form));
  form.reset();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method === "dialog") return;
  event.preventDefault();
  const errorBox = $(".error", form);
  if (!errorBox) return;
  errorBox.textContent = "";
  inTurn(() => submit(form), errorBox);
});

addEventListener("popstate", () => inTurn(() => show(here())));
$(".days")?.scrollTo($(".days").scrollWidth / 4, 0); // on a phone, start near today
followService(inTurn);
