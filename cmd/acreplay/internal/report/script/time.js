// The slider, the axes and the zoom of time.

const SHORTEST_STRETCH = 0.05, TICKS_WIDTH = 90;

/** Time is drawn a little past the log's end, so that the last change shows. */
const wholeTime = (log) => 1.03 * log.duration || 1;
const percent = (time) => 100 * (time - shown.from) / (shown.to - shown.from);

function setStretch(from, length) {
  const whole = wholeTime(shown.log);
  length = Math.max(Math.min(length, whole), Math.min(SHORTEST_STRETCH, whole));
  shown.from = Math.max(0, Math.min(from, whole - length));
  shown.to = length === whole ? whole : shown.from + length;
}

function keepInSight(time) {
  const length = shown.to - shown.from;
  if (time < shown.from || time > shown.to) setStretch(time - length / 2, length);
}

function zoomTime(factor) {
  const length = Math.min(factor * (shown.to - shown.from), wholeTime(shown.log));
  setStretch(shown.moment.t - length / 2, length);
  drawTime();
  drawLanes();
  writeAddress("zoom");
}

/** Takes seconds, minutes and seconds such as 9:21.8 or 9m21s, or a record such as #12. */
function goToTyped() {
  const text = byId("goto").value.trim(), time = /^(?:(\d+)\s*[:m]\s*)?(\d*\.?\d*)\s*s?$/.exec(text);
  const row = text.startsWith("#") && shown.log.byRecord.get(Number(text.slice(1)));
  const seconds = text && time ? 60 * (time[1] ?? 0) + Number(time[2]) : NaN;
  if (row) {
    goTo(row);
    revealSelected();
  } else if (seconds >= 0) {
    goToTime(Number(Math.min(seconds, shown.log.duration).toFixed(3)));
    writeAddress();
    if (seconds > shown.log.duration) byId("refusal").textContent = `The log ends at ${inSeconds(shown.log.duration)}.`;
  } else {
    byId("goto").setAttribute("aria-invalid", true);
    byId("refusal").textContent = visible(/^#\d+$/.test(text) ? `This page has no record ${text}.`
      : `“${text}” is not a time. Type seconds such as 561.8, minutes and seconds such as 9:21.8, or a record such as #12.`);
  }
}

function slideTo(time) {
  goToTime(time);
  writeAddress("slide");
}

/** An arrow moves the time by a hundredth of what the slider covers, and Page Up or Page Down by a tenth. */
function slideByKey(event) {
  const share = { ArrowRight: 0.01, ArrowUp: 0.01, ArrowLeft: -0.01, ArrowDown: -0.01, PageUp: 0.1, PageDown: -0.1 }[event.key];
  if (!share) return;
  event.preventDefault();
  const step = Math.sign(share) * Math.max(Math.abs(share) * (shown.to - shown.from), 0.001);
  slideTo(Number(Math.max(0, Math.min(shown.moment.t + step, shown.log.duration)).toFixed(3)));
}

function drawTime() {
  const { moment, row, log } = shown, record = log.rows.slice(0, lastAt(log.rows, moment) + 1).findLast((row) => row.i);
  Object.assign(byId("time"), { min: shown.from.toFixed(3), max: shown.to.toFixed(3), value: moment.t });
  byId("goto").value = moment.t.toFixed(3);
  byId("goto").removeAttribute("aria-invalid");
  byId("refusal").textContent = "";
  byId("now").textContent = `${inSeconds(moment.t)}, ${record ? "after #" + record.i : "before all records"}`;
  byId("inventory-time").textContent = inSeconds(moment.t) + (row?.i ? `, after #${row.i}` : "");
  drawAxis(byId("axis"));
  drawAxis(byId("lanes-axis"));
}

/** Draws round times, the gaps of the recording, and a mark for each occurrence of a finding. */
function drawAxis(axis) {
  const least = (shown.to - shown.from) * TICKS_WIDTH / (axis.clientWidth || 600), power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least), digits = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  const parts = shown.log.gaps.filter(([from, until]) => until >= shown.from && from <= shown.to).map(([from, until]) => html("i", {
    class: "gap", title: `a gap in the recording, from ${inSeconds(from)} to ${inSeconds(until)}`, style: `left:${percent(from)}%;width:${percent(until) - percent(from)}%`,
  }));
  for (let tick = Math.ceil(shown.from / step); percent(tick * step) < 94; tick++) {
    parts.push(html("span", { style: `left:${percent(tick * step)}%` }, (tick * step).toFixed(digits) + " s"));
  }
  for (const { finding, name, occurrences } of shown.log.findings.filter((entry) => entry.finding.rule !== "damaged-log").reverse()) {
    for (const left of new Set(occurrences.map((occurrence) => percent(occurrence.t).toFixed(1)))) {
      if (left >= 0 && left <= 100) parts.push(html("b", { class: finding.level, title: name, style: `left:${left}%` }));
    }
  }
  axis.replaceChildren(...parts);
}
