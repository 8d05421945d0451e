"use strict";
// Shows the cases that match the filters, a page at a time. Without this script, all of them show.
const PAGE = 200;
const [filters, statusBox, familyBox, textBox, count, more] =
  ["filters", "status", "family", "text", "count", "more"].map((id) => document.getElementById(id));
const cases = Array.from(document.querySelectorAll(".case"), (element) => ({ element, text: null }));
let limit = PAGE;
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&#34;": '"', "&#39;": "'", "&amp;": "&" };

// A case's body waits in <noscript> as the template's own markup, with every value in it escaped.
function unfold(element) {
  const body = element.querySelector(":scope > noscript");
  if (body) body.outerHTML = body.textContent;
}

function textOf(element) {
  const body = element.querySelector(":scope > noscript");
  if (!body) return element.textContent;
  const text = body.textContent.replace(/<[^>]*>/g, " ").replace(/&[#\w]+;/g, (entity) => ENTITIES[entity]);
  return `${element.firstElementChild.textContent} ${text}`;
}

function matches(item, words) {
  const { status, family } = item.element.dataset;
  if (statusBox.value && !status.split(" ").includes(statusBox.value)) return false;
  if (familyBox.value && family !== familyBox.value) return false;
  return words.every((word) => (item.text ??= textOf(item.element).toLowerCase()).includes(word));
}

function show(newLimit) {
  limit = newLimit;
  const words = textBox.value.toLowerCase().split(/\s+/).filter(Boolean);
  let found = 0;
  for (const item of cases) item.element.hidden = !matches(item, words) || ++found > limit;
  count.value = `${found.toLocaleString("en")} of ${cases.length.toLocaleString("en")}`;
  more.hidden = found <= limit;
}

// Opens the case that the address names, as in report.html#case-refund.
function reveal() {
  const element = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (!element?.matches(".case")) return;
  unfold(element);
  element.hidden = false;
  element.open = true;
  element.scrollIntoView();
}

if (filters) {
  filters.hidden = false;
  document.querySelectorAll(".case[open]").forEach(unfold);
  document.addEventListener("toggle", (event) => unfold(event.target), true);
  filters.addEventListener("input", () => show(PAGE));
  more.addEventListener("click", () => show(limit + PAGE));
  show(PAGE);
  addEventListener("hashchange", reveal);
  reveal();
}
