// Puts the views together, in the order of a reader's questions: what is wrong, when, where, and how we know.

import { callsView } from "./calls.js";
import { caveatsView } from "./caveats.js";
import { comparisonViews } from "./comparison.js";
import { report, subjects } from "./data.js";
import { addDetails } from "./details.js";
import { h, joined } from "./dom.js";
import { flameView } from "./flame.js";
import { metricsView } from "./metrics.js";
import { provenanceView } from "./provenance.js";
import { rowsView } from "./rows.js";
import { seriesView } from "./series.js";
import { followHistory, goTo } from "./state.js";
import { summaryView } from "./summary.js";
import { lackingTreeView, treeView } from "./tree.js";

export function main() {
  const views = report.comparison ? comparisonViews() : resultViews();
  const sections = [...views, provenanceView()].filter(Boolean);
  document.getElementById("plain").replaceWith(h("main", null, pageHeader(sections), sections));
  addDetails();
  followHistory();
}

function resultViews() {
  const samples = subjects();
  const listsEveryRow = report.tables.rows.size === 0 || samples.some((sample) => sample.table === "rows");
  return [
    summaryView(),
    caveatsView(),
    treeView(samples),
    seriesView(),
    flameView(),
    (!listsEveryRow || report.isProfile) && rowsView(),
    callsView(),
    lackingTreeView(),
    metricsView(samples),
  ];
}

function pageHeader(sections) {
  const flags = (report.flags ?? []).map((flag) => h("code", null, flag));
  const made = h(
    "p",
    { class: "hint" },
    `metricc · catalog ${report.catalog}`,
    flags.length > 0 && " · ",
    joined(flags, " "),
  );
  return h("header", null, h("h1", null, report.title), made, h("nav", null, sections.map(sectionLink)));
}

function sectionLink({ id, firstChild: heading }) {
  const onclick = (event) => {
    event.preventDefault();
    goTo(id);
  };
  return h("a", { href: `#at=${id}`, "data-key": `link.${id}`, onclick }, heading.textContent);
}
