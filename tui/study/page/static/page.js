// Around textual-serve's script: a size of type that fits 80×24, and a way back after the socket closes.
"use strict";

// The closing codes of seats.py after which the person decides. After any other, the page reconnects by itself.
const WAITS = {
  4001: "The study is now open in another tab.",
  4002: "You were away for a while, so your seat was freed. Your progress is saved.",
  4005: "The connection was closed because too much was sent at once. Your progress is saved.",
};
const FAULT = 4000;
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

function tell(words, button) {
  document.getElementById("words").textContent = words;
  document.getElementById("again").hidden = !button;
  document.activeElement.blur();
}

function keepsFailing() {
  const recent = [...(history.state ?? []), Date.now()].filter((time) => Date.now() - time < 30000);
  history.replaceState(recent, "");
  return recent.length > 3;
}

async function closed({ code }, opened) {
  if (code in WAITS) return tell(WAITS[code], true);
  if ((code === FAULT || !opened) && keepsFailing()) {
    return tell("Something has gone wrong. Your progress is saved. If this keeps happening, tell the researcher.", true);
  }
  tell("Reconnecting… Your progress is saved.", false);
  for (let seconds = 0.3; ; seconds = Math.min(2 * seconds, 4)) {
    await pause(seconds * (0.5 + Math.random()));
    const answer = await fetch(location.href, { method: "HEAD" }).catch(() => null);
    if (answer && answer.status !== 502 && answer.status !== 504) return location.reload();
  }
}

window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(new URL(address, location.href).href.replace(/^http/, "ws"));
    let opened = false;
    this.addEventListener("open", () => {
      opened = true;
      document.querySelector("#terminal textarea").focus();
    });
    this.addEventListener("close", (event) => closed(event, opened));
  }

  send(message) {
    if (this.readyState === this.OPEN) super.send(message);
  }
};

const start = window.onload;
window.onload = async () => {
  document.getElementById("again").onclick = () => location.reload();
  const fits = Math.floor(Math.min(innerWidth / 52, innerHeight / 34));
  document.getElementById("terminal").dataset.fontSize = Math.max(7, Math.min(fits, 20));
  await document.fonts.load("1em 'Roboto Mono'").catch(() => null);
  start();
};
window.onpageshow = (event) => event.persisted && location.reload();
