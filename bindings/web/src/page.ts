// The script of rdv.html. The page plays the recording that rdvdec has appended to it, or any file that it is given.

import { fromBase64 } from "./base64";
import { fileNameOf } from "./element";

// jobs/export/export_page.cpp writes the recording as Base64 in many elements, because a string has a limited length.
// Each is decoded and removed as soon as the parser has passed it, so that the page never holds all of the text.
const pieces: Blob[] = [];

function takePieces(parsedAll: boolean): void {
  for (const element of document.querySelectorAll("script[type='application/x-rdv']")) {
    if (!parsedAll && !element.nextSibling) return;
    // A page that is cut short then plays as an unfinished file does, and one that is garbled as a damaged one.
    const text = (element.textContent ?? "").replace(/<[^<]{0,8}$/, "").replace(/[^A-Za-z0-9+/=]/g, "A");
    const whole = text.slice(0, text.length - (text.length % 4)).replace(/=(?!=?$)/g, "A");
    pieces.push(new Blob([fromBase64(whole)]));
    element.remove();
  }
}

function start(): void {
  const get = (id: string) => document.getElementById(id) as HTMLElement;
  const player = document.querySelector("rdv-player");
  const chooser = get("file") as HTMLInputElement;
  if (!player) return;
  let name = "";

  const showTitle = (title: string) => {
    document.title = title;
    get("title").textContent = title;
  };
  const open = (file: Blob, fileName: string) => {
    name = fileName;
    showTitle(name);
    get("welcome").hidden = true;
    player.hidden = false;
    player.open(file, name);
    player.focus();
  };
  const openOther = (file: File | undefined) => {
    if (!file) return;
    if (name) location.hash = ""; // A link to a moment was meant for the recording before.
    open(file, file.name);
  };

  player.addEventListener("loadeddata", () => {
    showTitle(player.tags.find(([tag]) => tag.toLowerCase() === "title")?.[1] || name);
  });
  for (const id of ["open", "choose"]) get(id).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => openOther(chooser.files?.[0]));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openOther(event.dataTransfer?.files[0]);
  });
  // The keys belong to the player wherever the page is clicked.
  addEventListener("click", () => document.activeElement === document.body && player.focus());

  get("loading").hidden = true;
  if (pieces.length > 0) open(new Blob(pieces.splice(0)), fileNameOf(location.pathname));
  else get("welcome").hidden = false;
}

const parsing = new MutationObserver(() => takePieces(false));
parsing.observe(document.body, { childList: true });
addEventListener("DOMContentLoaded", () => {
  parsing.disconnect();
  takePieces(true);
  start();
});
