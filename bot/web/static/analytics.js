import { axis, colour, draw } from "./draw.js";

const charts = JSON.parse(document.getElementById("charts").textContent);
const PALETTE = ["#2a7fb8", "#c9661f", "#2e8b6a", "#a0589c", "#8a7a1e", "#b8475a", "#5468b8", "#5f7d87"];
const PHONE = 500;
const margins = { left: 8, right: 16, top: 12, bottom: 8, outerBoundsMode: "same" };

// A lone state or city would take a whole ring, and give everything one colour.
function coloured(nodes) {
  if (nodes.length === 1 && nodes[0].children) return coloured(nodes[0].children);
  const painted = (node, color) => ({
    ...node,
    itemStyle: { color },
    children: node.children?.map((child) => painted(child, color)),
  });
  return nodes.map((node, n) => painted(node, PALETTE[n % PALETTE.length]));
}

const rings = coloured(charts.sunburst);
const depth = (nodes) => (nodes?.length ? 1 + depth(nodes[0].children) : 0);
draw(document.getElementById("sunburst"), (width) => ({
  tooltip: { formatter: ({ name, value }) => `${name}: ${value} good reports` },
  series: {
    type: "sunburst",
    data: rings,
    radius: ["10%", "100%"],
    itemStyle: { borderColor: colour("card"), borderWidth: 0.5 },
    label: { color: "#fff", fontSize: 11, minAngle: 7, width: (0.43 * width) / depth(rings), overflow: "truncate", ellipsis: "…" },
  },
}));

draw(document.getElementById("scatter"), () => ({
  grid: margins,
  xAxis: axis({ name: "Stars", min: 1, max: 5.25, axisLabel: { color: colour("faint"), showMaxLabel: false } }),
  yAxis: axis({ name: "Diet score", min: 0, max: 100, nameGap: 32 }),
  tooltip: {
    formatter: ({ data }) => `${data.name}\n★ ${data.stars}, ${data.score}/100, reviewers: ${data.reviewers}`,
  },
  series: {
    type: "scatter",
    data: charts.scatter.map((point, n) => ({
      ...point,
      value: [point.stars + 0.3 * (((n * 0.618) % 1) - 0.5), point.score],
      symbol: point.disappoints ? "diamond" : "circle",
      symbolSize: 5 + 1.8 * Math.sqrt(point.reviewers) + 3 * point.disappoints,
      itemStyle: { color: colour(point.disappoints ? "against" : "for"), opacity: point.disappoints ? 0.95 : 0.5 },
    })),
    markArea: {
      silent: true,
      itemStyle: { color: colour("against"), opacity: 0.12 },
      data: [[{ coord: [charts.limits.stars - 0.2, 0] }, { coord: [5.25, charts.limits.score] }]],
    },
  },
}));

const kinds = [...new Set(charts.nodes.map((node) => node.kind))];
// A phone has room only for the first few, which are the most reviewed, and their neighbours.
const linksAt = (width) => charts.links.filter(([first]) => width > PHONE || first < 7);
const isShown = (width, n) => width > PHONE || n === 0 || linksAt(width).flat().includes(n);
draw(document.getElementById("graph"), (width) => ({
  tooltip: { formatter: ({ data }) => (data.kind ? `${data.name}\n${data.kind}` : "") },
  series: {
    type: "graph",
    layout: "force",
    // Dragging the background would trap a finger that means to scroll the page.
    roam: width > PHONE && "move",
    force: {
      initLayout: "circular",
      layoutAnimation: false,
      repulsion: width > PHONE ? 190 : 150,
      edgeLength: width > PHONE ? 45 : 30,
      gravity: width > PHONE ? 0.22 : 0.35,
    },
    symbolSize: 12,
    label: { show: true, position: "bottom", color: colour("ink"), fontSize: 11, width: width > PHONE ? 110 : 70, overflow: "truncate" },
    labelLayout: { hideOverlap: true },
    lineStyle: { color: colour("faint") },
    emphasis: { focus: "adjacency" },
    data: charts.nodes.map((node, n) => ({
      ...node,
      id: String(n),
      itemStyle: { color: PALETTE[kinds.indexOf(node.kind) % PALETTE.length] },
    })).filter((_, n) => isShown(width, n)),
    links: linksAt(width).map((ends) => ({ source: String(ends[0]), target: String(ends[1]) })),
  },
}));

for (const element of document.querySelectorAll("[data-bars]")) {
  const rows = charts.bars[element.dataset.bars];
  draw(element, () => ({
    grid: { ...margins, right: 56, top: 4 },
    xAxis: { show: false },
    yAxis: axis({ type: "category", inverse: true, data: rows.map(([name]) => name), axisLabel: { color: colour("ink"), interval: 0 } }),
    series: {
      type: "bar",
      data: rows.map(([, value]) => value),
      color: colour("for"),
      barMaxWidth: 28,
      label: { show: true, position: "right", color: colour("ink"), formatter: ({ value }) => value.toLocaleString("en") },
    },
  }));
}

draw(document.getElementById("curves"), () => ({
  grid: { ...margins, top: 32 },
  legend: { top: 0, textStyle: { color: colour("ink") } },
  color: [colour("for"), colour("against")],
  xAxis: axis({ name: "Busiest % of them", max: 100 }),
  yAxis: axis({ name: "% of reviews", max: 100, nameGap: 32 }),
  series: Object.entries(charts.curves).map(([name, curve]) => ({
    name,
    type: "line",
    showSymbol: false,
    data: curve.map((share, n) => [100 * charts.shares[n], 100 * share]),
  })),
}));
