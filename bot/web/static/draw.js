// Draws a chart in the page's colours, and again when its size or the colour scheme changes.

const dark = matchMedia("(prefers-color-scheme: dark)");
const still = matchMedia("(prefers-reduced-motion: reduce)");

export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

export const axis = (options) => ({
  axisLabel: { color: colour("faint") },
  axisLine: { lineStyle: { color: colour("rule") } },
  splitLine: { lineStyle: { color: colour("rule") } },
  nameTextStyle: { color: colour("faint") },
  nameLocation: "middle",
  nameGap: 26,
  ...options,
});

// Returns a function that draws it afresh.
export function draw(element, describe) {
  const chart = echarts.init(element);
  const redraw = () => {
    const { tooltip, ...rest } = describe(element.clientWidth);
    chart.setOption({
      animation: !still.matches,
      textStyle: { color: colour("ink"), fontFamily: "system-ui, sans-serif" },
      // Names and reviews are painted on the canvas, so none of them is ever read as HTML.
      tooltip: { renderMode: "richText", confine: true, ...tooltip },
      ...rest,
    });
  };
  chart.on("click", ({ data }) => data?.url && location.assign(data.url));
  new ResizeObserver(() => chart.resize()).observe(element);
  dark.addEventListener("change", redraw);
  redraw();
  return redraw;
}
