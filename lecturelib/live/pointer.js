// Reports the pointer to `Live.handle`, whether a mouse, a finger or the keyboard moves it.

const DOUBLE_CLICK = 400; // ms

// One event is with the kernel at a time, and waiting moves merge, so a drag cannot build up lag.
// `post(event, done)` delivers an event, and calls `done` once it has been handled.
// What is sent may also be a function, which is called when its turn comes.
function sender(post) {
  const queue = [];
  const next = () => {
    const event = queue.shift();
    send.busy = typeof event === "object";
    if (send.busy) return post(event, next);
    event?.();
    if (queue.length && !send.busy) next();
  };
  const send = (event) => {
    if (["move", "aim"].includes(event.kind) && queue.at(-1)?.kind === event.kind) queue.pop();
    queue.push(event);
    if (!send.busy) next();
  };
  return send;
}

function listenToPointer(canvas, nominalWidth, send) {
  let [press, lastClick] = [null, null];
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  const report = (kind, event) => {
    const box = canvas.getBoundingClientRect();
    // A mouse takes hold of a point from nearby, but removes it only on its marker.
    const pixels = event.pointerType === "touch" ? 20 : kind === "up" ? 5 : 9;
    // The reach grows with the picture's markers, but a small picture does not shrink it.
    const reach = pixels / Math.min(box.width, nominalWidth);
    send({ kind, reach, x: (event.clientX - box.left) / box.width, y: (box.bottom - event.clientY) / box.height });
  };
  canvas.draggable = false;
  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    // The second half of a double click would undo the first, so it counts only if it becomes a drag.
    const repeat = lastClick && event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK && apart(event, lastClick) < 6;
    press = { start: event, reported: !repeat, dragging: false };
    if (press.reported) report("down", event);
  };
  canvas.onpointermove = (event) => {
    if (!press || !event.isPrimary) return;
    press.dragging ||= apart(event, press.start) > 3;
    if (!press.dragging) return;
    if (!press.reported) report("down", press.start);
    press.reported = true;
    report("move", event);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!press || !event.isPrimary) return;
    if (press.reported) report(event.type === "pointerup" ? "up" : "cancel", event);
    lastClick = press.dragging ? null : event;
    press = null;
  };
}

// Arrows move a cross, Enter clicks under it, and arrows with Shift drag from it.
// A drag holds its point until another key is used, so it can pass other points.
function listenToKeys(canvas, cross, send) {
  const at = { x: 0.5, y: 0.6, reach: 0.008 };
  const steps = { ArrowLeft: [-0.01, 0], ArrowRight: [0.01, 0], ArrowUp: [0, 0.02], ArrowDown: [0, -0.02] };
  const place = () => Object.assign(cross.style, { left: `${100 * at.x}%`, bottom: `${100 * at.y}%` });
  place();
  let holding = false;
  const hold = (wanted) => {
    if (wanted !== holding) send(wanted ? { kind: "down", ...at, reach: 0.015 } : { kind: "up", ...at });
    holding = wanted;
  };
  Object.assign(canvas, { tabIndex: 0, role: "application" }); // a screen reader then passes the arrows on
  for (const type of ["blur", "pointerdown"]) canvas.addEventListener(type, () => hold(false), true);
  canvas.onkeydown = (event) => {
    const step = steps[event.key];
    if (!step && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    hold(Boolean(step) && event.shiftKey);
    if (step) {
      at.x = Math.min(1, Math.max(0, at.x + step[0]));
      at.y = Math.min(1, Math.max(0, at.y + step[1]));
      place();
      send({ kind: holding ? "move" : "aim", ...at });
    } else if (!event.repeat) [true, false].forEach(hold);
  };
}
