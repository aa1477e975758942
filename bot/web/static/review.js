import { axis, colour, draw } from "./draw.js";

const PAUSE_MS = 150;
const [draft, reading, moods, help] = ["draft", "reading", "moods", "help"].map((id) => document.getElementById(id));
let sentences = [];
let redraw, timer, request;

const moodLine = () => ({
  grid: { left: 8, right: 16, top: 12, bottom: 8, outerBoundsMode: "same" },
  xAxis: axis({ type: "category", name: "Sentence", data: sentences.map((_, n) => n + 1), axisLine: { onZero: false } }),
  yAxis: axis({
    min: -1,
    max: 1,
    interval: 1,
    axisLabel: { color: colour("faint"), formatter: (mood) => ["unhappy", "neutral", "happy"][mood + 1] },
  }),
  tooltip: { formatter: ({ dataIndex }) => sentences[dataIndex].text.replace(/(.{1,40})(\s+|$)/g, "$1\n").trim() },
  series: {
    type: "line",
    symbol: "circle",
    symbolSize: 11,
    lineStyle: { color: colour("faint") },
    data: sentences.map(({ mood }) => ({ value: mood, itemStyle: { color: colour(mood < 0 ? "against" : "for") } })),
  },
});

async function read() {
  // An older answer must not arrive after a newer one.
  request?.abort();
  request = new AbortController();
  reading.hidden = !draft.value.trim();
  if (reading.hidden) return;
  let found = { stars: "The server did not answer. Your text is still here.", sentences: [] };
  try {
    const body = new URLSearchParams({ review: draft.value });
    const response = await fetch("/api/draft", { method: "POST", body, signal: request.signal });
    if (response.ok) found = await response.json();
  } catch (error) {
    if (error.name === "AbortError") return;
  }
  for (const id of ["stars", "aspects", "remark"]) document.getElementById(id).textContent = found[id] ?? "";
  if (help) help.hidden = !found.unhappy;
  sentences = found.sentences;
  moods.ariaLabel = `Each sentence's mood, from -1 to 1: ${sentences.map(({ mood }) => mood).join(", ")}`;
  if (redraw) redraw();
  else redraw = draw(moods, moodLine);
}

draft.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(read, PAUSE_MS);
});
read();
