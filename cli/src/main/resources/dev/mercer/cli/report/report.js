// Draws each Chart, which the page holds as JSON in a data-chart attribute.
"use strict";

const MARKS = {
  LINE: { type: "line", symbol: "circle", symbolSize: 7 },
  LABELLED_LINE: {
    type: "line",
    symbol: "circle",
    symbolSize: 9,
    lineStyle: { width: 3 },
    label: { show: true, position: "top", formatter: ({ data: { point } }) => point.label },
    labelLayout: { hideOverlap: true },
  },
  FINE_LINE: { type: "line", symbol: "circle", symbolSize: 4 },
  CURVE: { type: "line", symbol: "none" },
  DASHES: { type: "line", symbol: "none", z: 1, lineStyle: { type: "dashed", width: 1.5 } },
  DOTS: { type: "scatter", symbolSize: 5, itemStyle: { opacity: 0.5 } },
  DIAMONDS: { type: "scatter", symbol: "diamond", symbolSize: 10, itemStyle: { opacity: 1 } },
  RINGS: { type: "scatter", symbol: "emptyCircle", symbolSize: 4, itemStyle: { opacity: 0.8 } },
};

// Exponents go on a plain axis, because ECharts' own logarithmic one rounds a wide range out to ten decades a tick.
const SCALES = {
  LINEAR: { to: (value) => value, from: (coordinate) => coordinate, digits: 12, ticks: {} },
  RATIOS: { to: Math.log2, from: (coordinate) => 2 ** coordinate, digits: 3, ticks: {} },
  DOUBLINGS: { to: Math.log2, from: (coordinate) => 2 ** coordinate, digits: 4, ticks: { minInterval: 1 } },
  DECADES: { to: Math.log10, from: (coordinate) => 10 ** coordinate, digits: 4, ticks: { minInterval: 1 } },
};

function formatNumber(value, digits) {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size < 1e-3 || size >= 1e6) ? rounded.toExponential() : String(rounded);
}

function createAxis({ name, scale, categories }) {
  if (categories.length > 0) {
    const rotate = categories.join(" ").length > 24 ? 45 : 0;
    return { name, type: "category", data: categories, axisLabel: { interval: 0, rotate, width: 64, overflow: "truncate" } };
  }
  const { from, digits, ticks } = SCALES[scale];
  return {
    name,
    type: "value",
    scale: true,
    axisLine: { onZero: false },
    axisLabel: { formatter: (coordinate) => formatNumber(from(coordinate), digits), hideOverlap: true },
    splitLine: { lineStyle: { color: "#eee" } },
    ...ticks,
  };
}

function createSeries(chart, { name, colour, mark, points }) {
  const toCoordinates = ({ x, y }) => [SCALES[chart.x.scale].to(x), SCALES[chart.y.scale].to(y)];
  const data = points.map((point) => ({ value: toCoordinates(point), point }));
  return { name, color: colour, data, progressive: 0, ...MARKS[mark] };
}

function formatTooltip(chart, { seriesName, data: { point } }) {
  const x = chart.x.categories[point.x] ?? formatNumber(point.x, 5);
  return `${seriesName}${point.label ? ` (${point.label})` : ""}: ${x}, ${formatNumber(point.y, 5)}`;
}

function drawChart(element, chart, overrides) {
  const drawing = echarts.init(element, null, { renderer: "svg" });
  drawing.setOption({
    animation: false,
    textStyle: { fontFamily: "system-ui, sans-serif" },
    grid: { left: 8, right: 22, top: 60, bottom: 28, containLabel: true },
    legend: { type: "scroll", top: 8, itemWidth: 16, itemHeight: 9, itemGap: 8 },
    tooltip: { renderMode: "richText", confine: true, formatter: (item) => formatTooltip(chart, item) },
    xAxis: { ...createAxis(chart.x), nameLocation: "middle", nameGap: 28 },
    // The gap keeps the lowest line, such as a cut-off, off the axis.
    yAxis: { ...createAxis(chart.y), nameGap: 12, nameTextStyle: { align: "left" }, boundaryGap: ["2%", 0] },
    series: chart.series.map((series) => createSeries(chart, series)),
  });
  drawing.setOption(overrides);
  new ResizeObserver(() => drawing.resize()).observe(element);
}

// The effects share one vertical range, so that a small effect looks small. Its ends are multiples of a round step.
function createEffectOptions(charts) {
  const values = charts.flatMap((chart) => chart.series.flatMap(({ points }) => points.map(({ y }) => y)));
  const [lowest, highest] = [Math.min(...values), Math.max(...values)];
  const decade = 10 ** Math.floor(Math.log10((highest - lowest) / 5));
  const interval = [1, 2, 5, 10].map((factor) => factor * decade).find((step) => 5 * step >= highest - lowest);
  const range = { min: interval * Math.floor(lowest / interval), max: interval * Math.ceil(highest / interval), interval };
  return {
    grid: { top: 52, bottom: 8, right: 14 },
    legend: { top: 4, textStyle: { width: 96, overflow: "truncate" } },
    yAxis: interval > 0 ? range : {},
  };
}

for (const section of document.querySelectorAll("section")) {
  const elements = [...section.querySelectorAll(".chart")];
  const charts = elements.map((element) => JSON.parse(element.dataset.chart));
  const overrides = section.id === "effects" ? createEffectOptions(charts) : {};
  elements.forEach((element, index) => drawChart(element, charts[index], overrides));
}
