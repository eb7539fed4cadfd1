// Plots the two figures that the reader chooses. Each figure's entry in the list holds all that is shown of it.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const ends = JSON.parse(document.querySelector("#plot svg").dataset.ends);

function plot() {
  const axes = all("select.figure").map(({ selectedOptions: [chosen] }, axis) => ({
    ...JSON.parse(chosen.dataset.plot),
    name: chosen.text,
    sign: Number(all("select.better")[axis].value),
  }));
  all(".axis").forEach((group, axis) => {
    all(".tick", group).forEach((tick, index) => (tick.textContent = axes[axis].ticks[index]));
    group.querySelector(".name").textContent = axes[axis].name;
  });
  const [dots, cards] = [all(".dot").sort((a, b) => a.dataset.index - b.dataset.index), all(".option")];
  const merits = dots.map((_, index) => axes.map(({ shares, sign }) => sign * (shares[index] ?? NaN)));
  merits.forEach(([x, y], index) => {
    const isPlotted = !Number.isNaN(x + y);
    const isBest = isPlotted && !merits.some(([a, b]) => a >= x && b >= y && (a > x || b > y));
    const place = axes.map(({ shares }, axis) => ends[axis][0] + shares[index] * (ends[axis][1] - ends[axis][0]));
    dots[index].setAttribute("transform", isPlotted ? `translate(${place})` : "scale(0)");
    dots[index].classList.toggle("best", isBest);
    if (!cards[index]) return;
    cards[index].classList.toggle("best", isBest);
    all(".value", cards[index]).forEach((value, axis) => (value.textContent = axes[axis].words[index]));
  });
}

// A browser may bring back the choices of an earlier visit.
["change", "pageshow"].forEach((event) => addEventListener(event, plot));
