"use strict";

function makeSortable(table) {
  const heads = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  const number = (cell) => parseFloat(cell.textContent.replaceAll(",", ""));
  heads.forEach((head, column) => {
    const numeric = [...body.rows].some((row) => row.cells[column].classList.contains("number"));
    head.classList.toggle("number", numeric);
    head.firstChild.addEventListener("click", () => {
      const direction = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      const compare = (a, b) => {
        if (!numeric) return direction * a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
        // Cells without a number come last either way.
        return isNaN(number(a)) - isNaN(number(b)) || direction * (number(a) - number(b)) || 0;
      };
      body.append(...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column])));
    });
  });
}

function makeSearchable(section) {
  const { names, labels, sizes, hues, nodes } = JSON.parse(section.querySelector("script").textContent);
  const [input, status, list] = ["input", "output", "div"].map((tag) => section.querySelector(tag));
  const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const folded = names.map(fold);
  const maxGroups = 200;

  function entry(label, members, open) {
    const [details, summary, swatch, text] = ["details", "summary", "i", "p"].map((tag) => document.createElement(tag));
    swatch.className = "swatch";
    swatch.style.background = label < 0 ? "#8a939e" : hues[label % hues.length];
    const size = label in sizes ? `: ${count(sizes[label], "node")}` : "";
    summary.append(swatch, label < 0 ? "Unassigned" : `Community ${label}${size}`);
    text.textContent = members.join(", ");
    details.open = open;
    details.append(summary, text);
    return details;
  }

  function show() {
    const wanted = fold(input.value.trim());
    const groups = new Map();
    let found = 0;
    folded.forEach((name, i) => {
      if (!name.includes(wanted)) return;
      if (!groups.has(labels[i])) groups.set(labels[i], []);
      groups.get(labels[i]).push(names[i]);
      found++;
    });
    const order = [...groups.keys()].sort((a, b) => (a < 0) - (b < 0) || a - b);
    list.replaceChildren(...order.slice(0, maxGroups).map((label) => entry(label, groups.get(label), wanted !== "")));
    status.textContent = [
      wanted && `${count(found, "node")} found.`,
      order.length > maxGroups && `The first ${maxGroups} communities are listed.`,
      names.length < nodes && `This page holds ${names.length.toLocaleString("en")} of ${count(nodes, "node")}; labels.csv has them all.`,
    ].filter(Boolean).join(" ");
  }
  input.addEventListener("input", show);
  show();
}

document.querySelectorAll("table").forEach(makeSortable);
document.querySelectorAll("#members").forEach(makeSearchable);
