// Opening a game: from a file, a drop, pasted text or the shelf.

import { button, byId, confirmed, dialog, isTyping, make } from "./dom.js";
import { checked, items, referee } from "./engine.js";
import { Game, describeSettings, readSettings } from "./game.js";
import { dismiss, notify, report } from "./notices.js";
import { exportedText, importCommands } from "./position.js";
import { readRecord, writeRecord } from "./record.js";
import { Refusal, request } from "./server.js";
import { studyPosition } from "./setup.js";
import { listShelf, takeFromShelf } from "./shelf.js";
import { language, t } from "./words.js";

/** @import { Session } from "./session.js" */
/** @import { Summary } from "./shelf.js" */

const MOST_BYTES = 4 << 20;
const FEN = /^[xo*\d]+(\/[xo*\d]+){4,} [xo][ \d]*$/i;
const NOTE = "info string ";

/** @typedef {{ bytes: Uint8Array, extension: string, context: string }} Source */

const box = dialog("open-dialog");
const gameNumber = byId("game-number", HTMLInputElement);

/** @param {Session} session */
export function openGames(session) {
  /** @type {{ source: Source, game: Game, text: string, number: number, count: number } | undefined} */
  let opened;

  /**
   * @param {Source} source
   * @param {number} number which of its games
   */
  async function openSource(source, number) {
    const settings = `game ${number} ${source.extension && `format ${source.extension}`}`;
    const printed = checked(await referee.ask(source.context, [...importCommands(source.bytes, settings), "export"]));
    const exported = exportedText(printed[printed.length - 1]);
    if (exported.length > MOST_BYTES) throw new Refusal("upload");
    const { record, current } = readRecord(exported);
    const game = new Game(record, current);
    // Leafing through a file leaves only its last game on the shelf, and those that were changed.
    if (opened?.source === source && writeRecord(opened.game.record) === opened.text) {
      [game.id, game.revisions] = [opened.game.id, opened.game.revisions];
    }
    const count = Number(items(printed.find((it) => it.startsWith("games ")) ?? "")[0]);
    const onArrival = () => (opened = { source, game, text: writeRecord(record), number, count });
    await session.visit({ game, node: current, mode: "study" }, onArrival);
    box.close();
    for (const key of ["error.file", "error.upload", "readingNote"]) dismiss(key);
    for (const note of printed.filter((it) => it.startsWith(NOTE))) notify("readingNote", note.slice(NOTE.length));
  }

  /** @param {Blob & { name?: string }} file */
  const openFile = (file) =>
    session.act(async () => {
      if (file.size > MOST_BYTES) throw new Refusal("upload");
      const [, extension = ""] = file.name?.match(/\.([a-z\d]{1,16})$/i) ?? [];
      await openSource({ bytes: new Uint8Array(await file.arrayBuffer()), extension, context: session.game.record.game }, 1);
    });

  /** @param {string} text */
  function openText(text) {
    if (FEN.test(text.trim())) session.act(() => studyPosition(session, text.trim()).then(() => box.close()));
    else if (text.trim()) openFile(new Blob([text]));
  }

  /** @param {DataTransfer | null} data */
  const receive = (data) => (data?.files.length ? openFile(data.files[0]) : openText(data?.getData("text") ?? ""));

  const picker = byId("file", HTMLInputElement);
  button("choose-file").onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.length) openFile(picker.files[0]);
    picker.value = "";
  };
  byId("paste-form").onsubmit = (event) => {
    event.preventDefault();
    openText(byId("pasted", HTMLTextAreaElement).value);
  };
  addEventListener("paste", (event) => isTyping(event) || receive(event.clipboardData));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (isTyping(event) && !event.dataTransfer?.files.length) return;
    event.preventDefault();
    receive(event.dataTransfer);
  });
  gameNumber.onchange = () =>
    session.act(() => opened && gameNumber.value && gameNumber.reportValidity() && openSource(opened.source, Number(gameNumber.value)));
  button("open").onclick = () => {
    box.showModal();
    showShelf(session).catch(report);
  };
  session.on("draw", () => {
    byId("pager").hidden = opened?.game !== session.game || opened.count < 2;
    byId("pager-words").textContent = t("pager", { n: opened?.count ?? 0 });
    Object.assign(gameNumber, { max: opened?.count, value: opened?.number });
  });
}

/** @param {Session} session */
async function showShelf(session) {
  const rows = (await listShelf()).map(({ id, summary }) => {
    const resume = () => session.act(async () => id === session.game.id || session.visit(await takeFromShelf(id))).then(() => box.close());
    const remove = async () => {
      if (!(await confirmed(t("deleteQuestion"), t("delete")))) return;
      await request("DELETE", `games/${id}`);
      await showShelf(session);
    };
    return make(
      "li",
      {},
      make("button", { className: "plain", onclick: resume }, ...describe(summary)),
      make("button", { className: "plain", disabled: id === session.game.id, onclick: () => remove().catch(report) }, t("delete")),
    );
  });
  byId("shelf").replaceChildren(...(rows.length ? rows : [make("li", { className: "quiet" }, make("span", {}, t("noGames")))]));
}

/** @param {Summary} summary */
function describe({ game, names, plies, isOver, time }) {
  const settings = readSettings(game);
  const when = new Date(time).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
  const facts = [describeSettings(settings), t(isOver ? "pliesOver" : "plies", { n: plies }), when];
  return [
    make("b", {}, [t(`game.${settings.game}`), names.filter(Boolean).join(" – ")].filter(Boolean).join(" · ")),
    make("span", { className: "quiet" }, facts.filter(Boolean).join(" · ")),
  ];
}
