// Keeps a page up to date. The server draws everything; this fetches the page
// again and changes only what differs, so that scroll, focus, typed text and
// open sections stay as they are. Without it, the pages still work.
"use strict";

const main = document.querySelector("main");
const offline = document.getElementById("offline");
let timer, request, shown;

function alike(a, b) {
  return a.nodeName === b.nodeName && a.id === b.id;
}

function update(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.nodeValue !== fresh.nodeValue) node.nodeValue = fresh.nodeValue;
    return;
  }
  // What a person has typed or chosen outranks an attribute, and so stays.
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  if (!node.matches("textarea")) updateChildren(node, fresh);
}

function show(page) {
  const fresh = new DOMParser().parseFromString(page, "text/html");
  for (const part of ["header.bar", "main", "footer"]) update(document.querySelector(part), fresh.querySelector(part));
  offline.textContent = fresh.getElementById("offline").textContent;
  document.title = fresh.title;
  document.documentElement.lang = fresh.documentElement.lang;
  document.documentElement.dataset.theme = fresh.documentElement.dataset.theme;
}

// An element with an id is never moved, since that would cost it its focus.
function updateChildren(parent, fresh) {
  const wanted = new Set([...fresh.children].map((child) => child.id));
  for (const child of [...parent.children]) if (child.id && !wanted.has(child.id)) child.remove();
  const kept = new Set([...parent.children].map((child) => child.id));

  let at = parent.firstChild;
  const dropWhile = (unwanted) => {
    while (at && unwanted()) {
      const gone = at;
      at = at.nextSibling;
      gone.remove();
    }
  };
  for (const child of [...fresh.childNodes]) {
    if (child.id && kept.has(child.id)) dropWhile(() => at.id !== child.id);
    if (at && alike(at, child)) {
      update(at, child);
      at = at.nextSibling;
    } else {
      parent.insertBefore(child, at);
    }
  }
  dropWhile(() => true);
}

async function load(address, options) {
  clearTimeout(timer);
  request?.abort();
  const { signal } = (request = new AbortController());
  const began = performance.now();
  try {
    const response = await fetch(address, { ...options, signal });
    if (response.status === 401) throw new Error("the session has ended");
    const page = await response.text();
    if (page !== shown) show(page);
    shown = page;
    offline.hidden = true;
  } catch {
    if (signal.aborted) return;
    offline.hidden = false;
  }
  schedule(performance.now() - began);
}

// A page that is slow to draw is asked for less often, and a hidden one never.
function schedule(took) {
  const pause = main.querySelector("[data-eager]") ? 500 : 2000;
  timer = setTimeout(refresh, Math.min(Math.max(pause, 5 * took), 30000));
}

function refresh() {
  if (main.hasAttribute("data-live") && !document.hidden) reload();
}

// A form that is posted is not in the address, so it is posted again.
function reload() {
  const form = main.querySelector("form[data-instant][method=post]");
  return form ? submit(form) : load(location.href);
}

function submit(form) {
  const fields = new URLSearchParams(new FormData(form));
  if (form.method === "post") return load(form.action, { method: "POST", body: fields });
  history.replaceState(null, "", `${form.action}?${fields}`);
  return load(location.href);
}

for (const type of ["input", "submit"]) {
  main.addEventListener(type, (event) => {
    const form = event.target.closest("form[data-instant]");
    if (!form) return;
    event.preventDefault();
    clearTimeout(timer);
    request?.abort();
    timer = setTimeout(() => submit(form), 120);
  });
}

// The language and the theme change in place, so that a draft is kept.
document.querySelector(".look")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new URLSearchParams(new FormData(event.target, event.submitter));
  await fetch("/look", { method: "POST", body, redirect: "manual" }).catch(() => {}); // reload shows the fault
  reload();
});
document.addEventListener("visibilitychange", refresh);
document.documentElement.classList.add("scripted");
schedule(0);
